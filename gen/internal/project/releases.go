package project

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// DefaultRecords is the folder of records where the configuration names none.
const DefaultRecords = "docproof-records"

// RecordFile returns the absolute path at which the record of a release is kept.
func (p *Project) RecordFile(release engine.Release) string {
	return filepath.Join(p.Root, cmp.Or(p.Config.Records, DefaultRecords), string(release)+".yaml")
}

var versionFolder = regexp.MustCompile(`^(?:(?:docs|release|version)-)?v?(\d+)[.-](\d+)(?:[.-](?:\d+|x))?(?:-docs)?$`)

// ReleaseOfFolder returns the release that the innermost such folder of a slash-separated path is named for.
func ReleaseOfFolder(path string) (engine.Release, bool) {
	for _, name := range slices.Backward(strings.Split(path, "/")) {
		if match := versionFolder.FindStringSubmatch(name); match != nil {
			return engine.ParseRelease("v" + match[1] + "." + match[2])
		}
	}
	return "", false
}

// IsRecord reports whether an absolute path is that of a release's record.
func (p *Project) IsRecord(absolute string) bool {
	name, isYAML := strings.CutSuffix(filepath.Base(absolute), ".yaml")
	if !isYAML {
		return false
	}
	release, named := engine.ParseRelease(name)
	return named && absolute == p.RecordFile(release)
}
