package report

import "github.com/docproof/docproof/gen/internal/diag"

// fault is a finding, and its copies in other versions and translations of the page.
type fault struct {
	diag.Finding
	copies []diag.Finding
}

func (f fault) files() []string {
	files := []string{f.File}
	for _, copied := range f.copies {
		files = append(files, copied.File)
	}
	return files
}

// faults folds copies into the first finding of their kind. Repeats within one file stay apart.
func (r Run) faults() []fault {
	type identity struct {
		fingerprint, message, actual string
		severity                     diag.Severity
	}
	var faults []fault
	known := map[identity][]int{}
	for _, file := range r.Files {
		repeats := map[identity]int{}
		for _, found := range file.Findings {
			id := identity{found.Fingerprint, found.Message, found.Actual, found.Severity}
			if nth := repeats[id]; nth < len(known[id]) && found.Fingerprint != "" {
				first := &faults[known[id][nth]]
				first.copies = append(first.copies, found)
			} else {
				known[id] = append(known[id], len(faults))
				faults = append(faults, fault{Finding: found})
			}
			repeats[id]++
		}
	}
	return faults
}
