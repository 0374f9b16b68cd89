package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// The types here are what layouts receive. Their keys are in lower case, as Hugo makes those of parameters.

// mark says how far a result or a block can be trusted.
type mark struct {
	Status     claim.Status `json:"status"`
	Reason     string       `json:"reason"`
	Karmada    string       `json:"karmada"`
	Kubernetes string       `json:"kubernetes"`
	Live       bool         `json:"live"`
}

func markOf(status claim.Status, reason string, versions engine.Versions) mark {
	return mark{status, reason, versions.Karmada, versions.Kubernetes, versions.Live}
}

// card is one proof.
type card struct {
	mark
	ID    string `json:"id"`
	Verb  string `json:"verb"`
	Title string `json:"title"`
	// Settings are the profile, gates and flags that differ from the release's own.
	Settings []string `json:"settings"`
	// Header and Rows are the true result, where the page does not show it. Message is one that is no table.
	Header  []string   `json:"header"`
	Rows    [][]string `json:"rows"`
	Message string     `json:"message"`
	Chart   *chart     `json:"chart"`
	// Sweep is a claim.Split as JSON, for the slider. Start is the index of the row that it opens at.
	Sweep    string          `json:"sweep"`
	Start    int             `json:"start"`
	Inputs   []inputGroup    `json:"inputs"`
	Why      []*explain.Node `json:"why"`
	Download string          `json:"download"`
}

type inputGroup struct {
	Name  string  `json:"name"`
	Items []input `json:"items"`
	// More counts the items that there is no room for.
	More int `json:"more"`
}

type input struct {
	Name   string         `json:"name"`
	Origin example.Origin `json:"origin"`
	Traits []string       `json:"traits"`
}

func isInline(proof claim.Proof) bool {
	return slices.Contains([]page.Verb{page.SchedulingType, page.Value, page.Winner}, page.Verb(proof.Verb))
}

func cardID(index int) string { return "result-" + strconv.Itoa(index+1) }

func (d *Draft) card(p *sitePage, index int, proof claim.Proof) (card, error) {
	made := card{
		mark: markOf(proof.Status, proof.Reason, proof.Versions),
		ID:   cardID(index), Verb: proof.Verb, Title: titleOf(proof), Settings: proof.Settings.Describe(),
	}
	switch actual := proof.Actual; {
	case len(actual.Rows) == 0:
	case len(actual.Header) > 0 && proof.Status != claim.Verified:
		made.Header, made.Rows = actual.Header, actual.Rows
	case len(actual.Header) == 0 && page.Verb(proof.Verb) == page.Rejected && len(actual.Rows[0]) > 0:
		made.Message = actual.Rows[0][0]
	}
	if isInline(proof) {
		return made, nil
	}
	made.Chart = chartOf(proof.Split)
	if sweep := proof.Sweep; sweep != nil && len(sweep.Rows) > 1 {
		encoded, err := json.Marshal(sweep)
		if err != nil {
			return card{}, err
		}
		made.Sweep, made.Start = string(encoded), startOf(sweep, proof.Split)
	}
	if proof.Evidence == nil || page.Verb(proof.Verb) == page.Rejected {
		return made, nil
	}
	made.Inputs, made.Why = groupInputs(proof.Evidence.Inputs), reasonsOf(proof.Evidence)
	name, manifests, err := download(proof)
	if err != nil {
		return card{}, err
	}
	p.files[name], made.Download = File{Data: manifests}, d.href(name)
	return made, nil
}

// startOf opens the slider at the table's last count.
func startOf(sweep, shown *claim.Split) int {
	if shown == nil || len(shown.Rows) == 0 {
		return 0
	}
	last := shown.Rows[len(shown.Rows)-1].Replicas
	return max(slices.IndexFunc(sweep.Rows, func(row claim.SplitRow) bool { return row.Replicas == last }), 0)
}

var titles = map[page.Verb]string{
	"":                  "Where %s lands",
	page.Placement:      "Where %s lands",
	page.Defaults:       "Fields of %s as stored",
	page.Nodes:          "Nodes for %s",
	page.SchedulingType: "Scheduling type of %s",
	page.Value:          "A field of %s",
	page.Winner:         "The policy that claims %s",
	page.Manifest:       "What becomes of %s",
	page.Rejected:       "The server refuses %s",
	page.Warned:         "A warning about %s",
}

func titleOf(proof claim.Proof) string {
	format, ok := titles[page.Verb(proof.Verb)]
	switch {
	case !ok:
		return ""
	case proof.Subject.Kind == "":
		return fmt.Sprintf(format, "this example")
	case proof.Subject.IsPropagationPolicy() && format == titles[page.Placement]:
		return "Placement by " + proof.Subject.String()
	}
	return fmt.Sprintf(format, proof.Subject)
}

const maxInputsShown = 12

func groupInputs(inputs []example.Input) []inputGroup {
	workloads, policies := &inputGroup{Name: "Workload"}, &inputGroup{Name: "Policy"}
	clusters, nodes := &inputGroup{Name: "Clusters"}, &inputGroup{Name: "Nodes"}
	for _, in := range inputs {
		group, name := workloads, in.String()
		switch {
		case in.IsCluster():
			group, name = clusters, in.Name
		case in.IsNode():
			group, name = nodes, in.Name
		case in.IsKarmada():
			group = policies
		case in.IsCRD():
			continue
		}
		if len(group.Items) == maxInputsShown {
			group.More++
		} else {
			group.Items = append(group.Items, input{name, in.Origin, in.Traits})
		}
	}
	groups := []inputGroup{*workloads, *policies, *clusters, *nodes}
	return slices.DeleteFunc(groups, func(group inputGroup) bool { return len(group.Items) == 0 })
}
