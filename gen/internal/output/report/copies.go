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

// faultsOf folds copies into the first finding of their kind. Repeats within one file stay apart.
func faultsOf(findings []diag.Finding) []fault {
	type identity struct {
		fingerprint, message, actual string
		severity                     diag.Severity
		earlier                      bool
	}
	type inFile struct {
		identity
		file string
	}
	var faults []fault
	known, repeats := map[identity][]int{}, map[inFile]int{}
	for _, found := range findings {
		id := identity{found.Fingerprint, found.Message, found.Actual, found.Severity, found.Earlier}
		nth := repeats[inFile{id, found.File}]
		if nth < len(known[id]) && found.Fingerprint != "" {
			first := &faults[known[id][nth]]
			first.copies = append(first.copies, found)
		} else {
			known[id] = append(known[id], len(faults))
			faults = append(faults, fault{Finding: found})
		}
		repeats[inFile{id, found.File}]++
	}
	return faults
}
