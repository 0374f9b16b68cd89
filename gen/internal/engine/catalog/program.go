package catalog

import "strings"

// Program is a server, or one subcommand of kubectl or karmadactl.
type Program struct {
	// Name is like kube-scheduler or "karmadactl top node".
	Name   string
	Origin Origin
	// Flags includes those that a subcommand inherits.
	Flags map[string]*Flag
	Gates map[string]*Gate
}

// IsTool reports whether the program is kubectl or karmadactl, or a subcommand of one.
func (p *Program) IsTool() bool {
	return strings.HasPrefix(p.Name, "kubectl") || strings.HasPrefix(p.Name, "karmadactl")
}

// Flag returns the flag of that name, or nil. All these programs take an underscore for a dash.
func (p *Program) Flag(name string) *Flag { return p.Flags[strings.ReplaceAll(name, "_", "-")] }

// Flag is a flag, named without its dashes.
type Flag struct {
	Name string `json:"name"`
	// Type is pflag's name for it, such as bool, duration or stringSlice.
	Type string `json:"type,omitempty"`
	// Default is as --help prints it. Varies is set in its place if it depends on the machine or the build.
	Default    string `json:"default,omitempty"`
	Varies     bool   `json:"varies,omitempty"`
	Doc        string `json:"doc,omitempty"`
	DefaultDoc string `json:"defaultDoc,omitempty"`
}

// Gate is a feature gate.
type Gate struct {
	Name string `json:"name"`
	// Stage is Alpha, Beta, GA or Deprecated.
	Stage string `json:"stage,omitempty"`
	On    bool   `json:"on,omitempty"`
	// About is upstream's comment on it.
	About string `json:"about,omitempty"`
}

// Entry is a line of a generated table: a flag or a gate, with the programs that have it in just that form.
type Entry struct {
	Flag     *Flag    `json:"flag,omitempty"`
	Gate     *Gate    `json:"gate,omitempty"`
	Programs []string `json:"of"`
}
