package playground

import (
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// overrides says where an example that has run followed its other fields, and not its manifests.
func (e Example) overrides(evidence *scenario.Evidence) []Remark {
	values := e.values()
	if len(values.Replicas)+len(values.Clusters)+len(e.Files) == 0 {
		return nil
	}
	written := readObjects(e.Manifests)
	return slices.Concat(e.countOverrides(evidence), e.clusterOverrides(values.Clusters, written), e.fileOverrides(values.Steps, written))
}

// remark begins with where an argument was given: in its own field, or else among the steps and settings.
func remark(field Field, text, says string) Remark {
	if strings.TrimSpace(text) == "" {
		return Remark{Message: fmt.Sprintf("The argument %s under Steps and settings %s.", field, says)}
	}
	return Remark{field, fmt.Sprintf("The field %s%s %s.", strings.ToUpper(string(field[:1])), field[1:], says)}
}

func (e Example) countOverrides(evidence *scenario.Evidence) (remarks []Remark) {
	workload, counts := evidence.Counts()
	for _, in := range evidence.Inputs {
		if len(counts) == 0 || !in.Same(workload) || in.Origin == scenario.Assumed || in.HasOnly(counts) {
			continue
		}
		own := "the count"
		count, given := in.Count()
		if given {
			own = fmt.Sprintf(`"%s: %d"`, scenario.CountField(in.Ref), count)
		}
		remarks = append(remarks, remark(Replicas, e.Replicas, fmt.Sprintf("overrides %s of %s with %s", own, workload, scenario.CountsText(counts))))
	}
	return remarks
}

func (e Example) clusterOverrides(places []args.Place, written objects) (remarks []Remark) {
	var own, replaced, added []string
	for _, cluster := range written.where(engine.Ref.IsCluster) {
		own = append(own, cluster.Name)
	}
	for _, place := range places {
		switch {
		case !slices.Contains(own, place.Name):
			added = append(added, place.Name)
		case !place.IsBare():
			replaced = append(replaced, place.Name)
		}
	}
	say := func(format string, names []string) {
		if len(names) > 0 {
			remarks = append(remarks, remark(Clusters, e.Clusters, fmt.Sprintf(format, strings.Join(names, ", "))))
		}
	}
	say("overrides what the manifests say of %s", replaced)
	if len(own) > 0 {
		say("adds %s to the clusters of the manifests", added)
	} else if len(places) > 0 {
		say("lacks %s, which the manifests name", slices.DeleteFunc(written.clusterNames(), func(name string) bool { return slices.Contains(added, name) }))
	}
	return remarks
}

// fileOverrides finds the files that no step applies. They are part of the start, where they come after the manifests.
func (e Example) fileOverrides(steps []args.Step, written objects) (remarks []Remark) {
	for _, file := range e.Files {
		if slices.ContainsFunc(steps, func(step args.Step) bool { return slices.Contains(step.Apply, file.Name) }) {
			continue
		}
		for _, document := range readObjects(file.Text).documents {
			if written.has(document) {
				remarks = append(remarks, Remark{Message: fmt.Sprintf("%s under Steps and settings overrides %s from the start, since no step applies it.", file.Name, document.Ref)})
			}
		}
	}
	return remarks
}
