package engine

// Match is the place in some kind that a fragment's keys fit.
type Match struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Path leads from the top of the object to the fragment. A list's index is 0.
	Path []string `json:"path,omitempty"`
	// Shared is set if the fragment fits as well in kinds that may have other rules for it. Only its fields and
	// their types can then be judged.
	Shared bool `json:"shared,omitempty"`
}
