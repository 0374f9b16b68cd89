package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// The types here are what layouts receive. Their keys are in lower case, as Hugo makes those of parameters.

// mark says how far a result or a block can be trusted.
type mark struct {
	Status     check.Status `json:"status"`
	Reason     string       `json:"reason"`
	Karmada    string       `json:"karmada"`
	Kubernetes string       `json:"kubernetes"`
	Live       bool         `json:"live"`
}

func markOf(status check.Status, reason string, versions engine.Versions) mark {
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
	// Sweep is a check.Split as JSON, for the slider. Start is the index of the row that it opens at.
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
	Name   string          `json:"name"`
	Origin scenario.Origin `json:"origin"`
	Traits []string        `json:"traits"`
}

func cardID(index int) string { return "result-" + strconv.Itoa(index+1) }

func (d *Draft) card(p *sitePage, index int, proof check.Result) (card, error) {
	made := card{
		mark: markOf(proof.Status, proof.Reason, proof.Versions),
		ID:   cardID(index), Verb: proof.Verb, Title: titleOf(proof), Message: proof.Message, Settings: proof.Settings.Describe(),
	}
	switch actual := proof.Actual; {
	case len(actual.Rows) == 0:
	case len(actual.Header) > 0 && proof.Status != check.Verified:
		made.Header, made.Rows = actual.Header, actual.Rows
	}
	if proof.Inline {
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
	if proof.Evidence == nil {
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
func startOf(sweep, shown *check.Split) int {
	if shown == nil || len(shown.Rows) == 0 {
		return 0
	}
	last := shown.Rows[len(shown.Rows)-1].Replicas
	return max(slices.IndexFunc(sweep.Rows, func(row check.SplitRow) bool { return row.Replicas == last }), 0)
}

func titleOf(proof check.Result) string {
	format := proof.Title
	switch {
	case format == "":
		return ""
	case proof.Subject.Kind == "":
		return fmt.Sprintf(format, "this example")
	case proof.Subject.IsPropagationPolicy() && format == check.PlacementTitle:
		return "Placement by " + proof.Subject.String()
	}
	return fmt.Sprintf(format, proof.Subject)
}

const maxInputsShown = 12

func groupInputs(inputs []scenario.Input) []inputGroup {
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
