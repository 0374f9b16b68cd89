package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// maxShown bounds the differences on a page. One fault often shows in every field of an object.
const maxShown = 8

// pageWriter is a page as it is written.
type pageWriter struct{ strings.Builder }

// reproduction writes a page that states the live answer, so that checking it in process shows the disagreement.
func reproduction(name string, got comparedRun) string {
	var page pageWriter
	page.heading(name, got.differences)
	request := got.request
	if settings := request.Settings; settings.Profile != "" || len(settings.Gates)+len(settings.Flags) > 0 {
		page.directive("given", settings)
	}
	for _, crd := range request.CRDs {
		page.block("", crd.JSON)
	}
	for i, object := range request.Objects {
		if i < len(got.live.Admissions) && got.live.Admissions[i].Rejected() {
			faults := got.live.Admissions[i].Faults
			first := slices.IndexFunc(faults, func(fault engine.Fault) bool { return fault.Kind.Rejects() })
			page.directive("rejected", jsontree.Map{"because": faults[first].Message})
		}
		page.block("", object.JSON)
	}
	switch {
	case len(got.live.Trials) > 0:
		page.placements(request, got.live.Trials)
	case got.live.Pods != nil:
		page.pods(*request.PlacePods, *got.live.Pods)
	default:
		for _, admission := range got.live.Admissions {
			if admission.Stored.JSON != nil {
				page.directive("manifest", jsontree.Map{"object": admission.Stored.String()})
				page.block("", admission.Stored.JSON)
			}
		}
	}
	return page.String()
}

func (d *pageWriter) heading(name string, differences []string) {
	shown := slices.Compact(slices.Clone(differences[:min(len(differences), maxShown)]))
	fmt.Fprintf(d, "# Disagreement in %s\n\n```text\n%s\n```\n", name, strings.Join(shown, "\n"))
}

func (d *pageWriter) directive(verb string, arguments jsontree.Value) {
	// An escape keeps a message from ending the comment.
	fmt.Fprintf(d, "\n<!-- docproof %s %s -->\n", verb, strings.ReplaceAll(string(jsontree.Encode(arguments)), ">", `\u003e`))
}

func (d *pageWriter) block(id string, manifests ...[]byte) {
	var documents []string
	for _, manifest := range manifests {
		document, _ := yaml.JSONToYAML(manifest) // Both engines have read it as JSON.
		documents = append(documents, string(document))
	}
	fmt.Fprintf(d, "\n```%s\n%s```\n", strings.TrimSpace("yaml "+id), strings.Join(documents, "---\n"))
}

func (d *pageWriter) table(header []string, rows [][]string) {
	fmt.Fprintf(d, "\n| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Fprintf(d, "| %s |\n", strings.Join(row, " | "))
	}
}

// alternatives writes a cell of a tie.
func alternatives(values []string) string {
	if len(slices.Compact(slices.Clone(values))) == 1 {
		return values[0]
	}
	return strings.Join(values, " or ")
}

func (d *pageWriter) placements(request engine.Request, trials []engine.Trial) {
	ask := request.Propagate
	var clusters []string
	objects, steps := slices.Clone(request.Objects), jsontree.List{}
	for i, step := range ask.Steps {
		steps, objects = append(steps, d.step(i, step)), append(objects, step.Objects()...)
	}
	for _, object := range objects {
		if object.IsCluster() && !slices.Contains(clusters, object.Name) {
			clusters = append(clusters, object.Name)
		}
	}
	for n, trial := range trials {
		for _, start := range trial.Branches[0].States[0].Bindings {
			arguments := jsontree.Map{"object": start.Object.String()}
			if len(ask.Replicas) > 0 && start.Object.Same(ask.Workload) {
				arguments["replicas"] = ask.Replicas[n]
			}
			if len(steps) > 0 {
				arguments["steps"] = steps
			}
			var rows [][]string
			for step := range trial.Branches[0].States {
				rows = append(rows, placementRow(trial, step, start, clusters))
			}
			header := slices.Concat([]string{"step"}, clusters, []string{"outcome"})
			if len(steps) == 0 {
				header, rows[0] = header[1:], rows[0][1:]
			}
			d.directive("placement", arguments)
			d.table(header, rows)
			for _, delivery := range start.Deliveries {
				if delivery.JSON != nil && !delivery.Suspended && len(steps) == 0 && len(trial.Branches) == 1 {
					d.directive("manifest", jsontree.Map{"object": start.Object.String(), "cluster": delivery.Cluster})
					d.block("", delivery.JSON)
				}
			}
		}
	}
}

// rowValue is one way that a row can read.
type rowValue struct {
	shares  []int32
	outcome string
}

func rowValueOf(state engine.State, subject engine.Binding, clusters []string) rowValue {
	binding, exists := state.Binding(subject.Object)
	end := rowValue{shares: make([]int32, len(clusters)), outcome: cmp.Or(binding.Failure, "scheduled")}
	for _, target := range binding.Targets {
		i := slices.Index(clusters, target.Cluster)
		if end.shares[i] = target.Replicas; !subject.HasReplicas {
			end.shares[i] = 1
		}
	}
	switch {
	case len(state.Rejections) > 0:
		end.outcome = "is refused"
	case !exists:
		end.outcome = "does not exist"
	case binding.Stalled != nil:
		end.outcome = binding.Stalled.Reason
	}
	return end
}

func placementRow(trial engine.Trial, step int, subject engine.Binding, clusters []string) []string {
	var values []rowValue
	for _, branch := range trial.Branches {
		values = append(values, rowValueOf(branch.States[step], subject, clusters))
	}
	order := func(a, b rowValue) int {
		return cmp.Or(slices.Compare(b.shares, a.shares), cmp.Compare(a.outcome, b.outcome))
	}
	slices.SortFunc(values, order)
	values = slices.CompactFunc(values, func(a, b rowValue) bool { return order(a, b) == 0 })
	row := []string{fmt.Sprint(step)}
	for i := range len(clusters) + 1 {
		var cells []string
		for _, end := range values {
			switch {
			case i == len(clusters):
				cells = append(cells, end.outcome)
			case subject.HasReplicas:
				cells = append(cells, fmt.Sprint(end.shares[i]))
			default:
				cells = append(cells, []string{"no", "yes"}[end.shares[i]])
			}
		}
		row = append(row, alternatives(cells))
	}
	return row
}

// step returns a step as a directive has it, and writes the block that it applies.
func (d *pageWriter) step(n int, step engine.Step) jsontree.Map {
	switch {
	case step.Scale != nil:
		return jsontree.Map{"scale": *step.Scale}
	case step.Delete != nil:
		return jsontree.Map{"delete": step.Delete.String()}
	case step.WaitSeconds != nil:
		return jsontree.Map{"wait": fmt.Sprintf("%ds", *step.WaitSeconds)}
	case step.Command != nil:
		return jsontree.Map{"command": *step.Command}
	case step.Patch != nil:
		patch, _ := yaml.YAMLToJSON([]byte(step.Patch.Text)) // Both engines have read it.
		return jsontree.Map{"patch": jsontree.Map{step.Patch.Object.String(): json.RawMessage(patch)}}
	case step.Unhealthy+step.Healthy+step.Down+step.Up != "":
		return jsontree.Map{string(step.Kind()): step.Unhealthy + step.Healthy + step.Down + step.Up}
	case len(step.Taint) > 0:
		taints := jsontree.Map{}
		for _, change := range step.Taint {
			text := strings.TrimSuffix(strings.TrimSuffix(change.Key+"="+change.Value, "=")+":"+change.Effect, ":")
			if change.Remove {
				text += "-"
			}
			taints[change.Cluster] = append(jsontree.At[jsontree.List](taints, change.Cluster), text)
		}
		return jsontree.Map{"taint": taints}
	}
	id := fmt.Sprint("step", n+1)
	var manifests [][]byte
	for _, object := range step.Apply {
		manifests = append(manifests, object.JSON)
	}
	d.block("id="+id, manifests...)
	return jsontree.Map{"apply": id}
}

func (d *pageWriter) pods(ask engine.PlacePods, placement engine.PodPlacement) {
	arguments := jsontree.Map{"object": ask.Workload.String()}
	if ask.Replicas != nil {
		arguments["replicas"] = *ask.Replicas
	}
	var rows [][]string
	for i, node := range append(slices.Clone(placement.Nodes), engine.NodeVerdict{Node: "(pending)"}) {
		var cells []string
		for _, spread := range placement.Spreads {
			cells = append(cells, fmt.Sprint(append(slices.Clone(spread.Pods), spread.Pending)[i]))
		}
		rows = append(rows, []string{node.Node, alternatives(cells)})
	}
	d.directive("nodes", arguments)
	d.table([]string{"node", "pods"}, rows)
}
