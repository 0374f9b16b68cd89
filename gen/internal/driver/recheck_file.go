package driver

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"os"

	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// savedRun is a LastRun on disk. Only the build that wrote it reads it, so its format needs no version.
type savedRun struct {
	Build  string
	Shared memo.Key
	Files  map[string]remembered
}

// LoadLastRun reads what Save wrote. Anything else, such as what another build wrote, counts as no run.
func LoadLastRun(data []byte, build string) *LastRun {
	var saved savedRun
	body := data[min(len(data), sha256.Size):]
	if sum := sha256.Sum256(body); !bytes.HasPrefix(data, sum[:]) || gob.NewDecoder(bytes.NewReader(body)).Decode(&saved) != nil ||
		saved.Build != build || saved.Files == nil {
		return &LastRun{}
	}
	for _, last := range saved.Files {
		last.File.included = last.Included
	}
	return &LastRun{shared: saved.Shared, files: saved.Files}
}

// Save encodes the outcomes of runs with KeepFindings. It returns nil if there is nothing new.
func (l *LastRun) Save(build string) ([]byte, error) {
	if !l.changed {
		return nil, nil
	}
	saved := savedRun{build, l.shared, map[string]remembered{}}
	for path, last := range l.files {
		_, err := os.Lstat(path)
		if err == nil {
			saved.Files[path] = last.forSaving()
		}
	}
	var body bytes.Buffer
	err := gob.NewEncoder(&body).Encode(saved)
	sum := sha256.Sum256(body.Bytes())
	return append(sum[:], body.Bytes()...), err
}

// forSaving keeps, of what a page includes, the files and their findings. The rest points into the parsed page.
func (r remembered) forSaving() remembered {
	file := *r.File
	file.Includes = nil
	for _, included := range r.File.Includes {
		file.Includes = append(file.Includes, plan.Included{Files: included.Files})
	}
	return remembered{File: &file, Trace: r.Trace, Included: file.included}
}
