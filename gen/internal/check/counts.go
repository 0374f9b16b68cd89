package check

// Counts says how far the objects, policies and claims of a result, a file or a run came.
type Counts struct {
	// Objects counts the manifests, and the fragments that were taken for a part of one. Admitted counts those that were accepted
	// as written, and Partial those accepted as far as elisions, placeholders or being output allow.
	Objects  int `json:"objects"`
	Admitted int `json:"admitted"`
	Partial  int `json:"partial"`
	// WithoutCRD counts those that are unchecked because the project has no CRD of their kind.
	WithoutCRD int `json:"withoutCRD,omitempty"`
	// Policies counts propagation policies, and PoliciesRun those that reached the scheduler.
	Policies    int `json:"policies"`
	PoliciesRun int `json:"policiesRun"`
	// Claims counts the directives that held.
	Claims int `json:"claims"`
}

// Add adds other counts.
func (c *Counts) Add(more Counts) {
	c.Objects += more.Objects
	c.Admitted += more.Admitted
	c.Partial += more.Partial
	c.WithoutCRD += more.WithoutCRD
	c.Policies += more.Policies
	c.PoliciesRun += more.PoliciesRun
	c.Claims += more.Claims
}

// Tallied is a kind of result that the summary counts by status.
type Tallied struct {
	// Name is its label in the summary, and its key in the summary's JSON.
	Name string
	// Wrong is the summary's word for one that has failed.
	Wrong string
}

// Tally counts results by how they came out. Partial ones are among the Verified.
type Tally struct {
	Verified  int `json:"verified"`
	Partial   int `json:"partial"`
	Differing int `json:"differing"`
	Unchecked int `json:"unchecked"`
}

// TallyOf counts one result.
func TallyOf(status Status) Tally {
	switch status {
	case Verified:
		return Tally{Verified: 1}
	case Partial:
		return Tally{Verified: 1, Partial: 1}
	case Failed:
		return Tally{Differing: 1}
	default:
		return Tally{Unchecked: 1}
	}
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(more Tally) Tally {
	return Tally{t.Verified + more.Verified, t.Partial + more.Partial, t.Differing + more.Differing, t.Unchecked + more.Unchecked}
}
