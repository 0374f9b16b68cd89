package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// form is how much a report says of each finding.
type form int

const (
	// full has the source line and every note.
	full form = iota
	// compact has each message once, with its advice and its other places.
	compact
	// bare is compact with no advice.
	bare
	// counted has only a count by rule. It is never used for errors.
	counted
)

const (
	// fewFaults are always printed in full.
	fewFaults = 10
	// namedPlaces is how many other places of a message are named.
	namedPlaces = 8
)

// byMessage folds the findings that say the same into the first of them, wherever they are.
func byMessage(findings []diag.Finding) (faults []fault) {
	type saying struct {
		rule            diag.Rule
		message, actual string
		earlier         bool
	}
	known := map[saying]int{}
	for _, found := range findings {
		key := saying{found.Rule, found.Message, found.Actual, found.Earlier}
		at, isKnown := known[key]
		if isKnown {
			faults[at].copies = append(faults[at].copies, found)
		} else {
			known[key] = len(faults)
			faults = append(faults, fault{Finding: found})
		}
	}
	return faults
}

func (w *textWriter) compactFault(f fault, shape form) {
	w.headline(f.Finding)
	if shape == compact {
		for _, n := range []note{{"what happens", f.Actual}, {"help", f.Help}} {
			// Many a message quotes what happens.
			if n.text != "" && !strings.Contains(strings.TrimSpace(n.text), "\n") && !strings.Contains(f.Message, n.text) {
				w.note(" ", n)
			}
		}
	}
	if len(f.copies) > 0 {
		w.note(" ", note{"also", otherPlaces(f)})
	}
}

// otherPlaces names a fault's other lines and pages, and counts its copies in each other version or translation.
func otherPlaces(f fault) string {
	originals := []diag.Finding{f.Finding}
	var files, folders []string
	lines, copies := map[string][]string{}, map[string]int{}
	unnamed := 0
	for _, found := range f.copies {
		folder := folderOfCopy(found, originals)
		switch {
		case folder != "" && (copies[folder] > 0 || len(folders) < namedPlaces):
			folders = appendNew(folders, folder)
			copies[folder]++
		case folder == "" && len(originals) <= namedPlaces:
			originals = append(originals, found)
			files = appendNew(files, found.File)
			lines[found.File] = append(lines[found.File], strconv.Itoa(found.Line))
		default:
			unnamed++
		}
	}
	var places []string
	for _, file := range files {
		lead := file + ":"
		if file == f.File {
			lead = "at line "
		}
		places = append(places, lead+strings.Join(lines[file], ", "))
	}
	for _, folder := range folders {
		places = append(places, count(copies[folder], "copy", "copies")+" in "+folder+"/")
	}
	if unnamed > 0 {
		places = append(places, fmt.Sprint(unnamed, " more"))
	}
	return escape.Line(strings.Join(places, "; "))
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// folderOfCopy returns where a finding's path parts from that of a page with the same name and the same fault, if there is one.
func folderOfCopy(found diag.Finding, originals []diag.Finding) string {
	at := slices.IndexFunc(originals, func(original diag.Finding) bool {
		return original.File != found.File && original.Fingerprint == found.Fingerprint && path.Base(original.File) == path.Base(found.File)
	})
	if at < 0 {
		return ""
	}
	folder, other := found.File, originals[at].File
	for folder != "." && folder != "/" && path.Base(folder) == path.Base(other) {
		folder, other = path.Dir(folder), path.Dir(other)
	}
	if folder == "." {
		return ""
	}
	return folder
}
