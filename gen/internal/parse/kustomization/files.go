package kustomization

// Files gives the text of a file by its path from the reader's folder.
type Files struct {
	// YAML has the page's files, and the project's YAML files.
	YAML func(name string) (string, bool)
	// Shown has only the page's. A generator would put any other file's text where a report could repeat it.
	Shown func(name string) (string, bool)
}
