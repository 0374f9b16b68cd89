package driver

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
)

// addIncluded gives each included file the findings that its pages made in it. A fault that the file's own check
// or another page has found too counts once, with the highest of its severities.
func (r *run) addIncluded(files []*File) []*File {
	index := map[string]int{}
	for i, file := range files {
		index[file.Absolute] = i
	}
	for _, including := range files {
		for _, included := range including.included {
			_, listed := index[included.Path]
			if !listed {
				index[included.Path] = len(files)
				files = append(files, &File{Path: r.Project.Display(included.Path), Absolute: included.Path})
			}
			if len(included.Diagnostics) > 0 {
				// A later run may take over the file's own outcome, which must stay as it is.
				file := new(*files[index[included.Path]])
				files[index[included.Path]], file.Source, file.Findings = file, included.Source, slices.Clone(file.Findings)
				file.Add(r.Project.Scope(including.Absolute), r.Strict, included.Diagnostics...)
				file.Findings = withoutRepeats(file.Findings)
			}
		}
		if r.LastRun == nil {
			including.included = nil
		}
	}
	return files
}

func withoutRepeats(findings []diag.Finding) (kept []diag.Finding) {
	type identity struct {
		line, column int
		rule         diag.Rule
		message      string
	}
	places := map[identity]int{}
	for _, found := range findings {
		key := identity{found.Line, found.Column, found.Rule, found.Message}
		at, isRepeat := places[key]
		if !isRepeat {
			places[key] = len(kept)
			kept = append(kept, found)
		} else if found.Severity == diag.Error {
			kept[at] = found
		}
	}
	return kept
}
