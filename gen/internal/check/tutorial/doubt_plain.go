package tutorial

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/timeline"
)

// doubtOnPlain is doubtAbout for one cluster.
func (c *checker) doubtOnPlain(step int, subjects []timeline.Object) string {
	command := c.Steps[step].Command
	changesNodes := false
	for i := range step + 1 {
		changesNodes = changesNodes || c.namesNodes(i) && !c.Steps[i].Reads()
	}
	hasPods := slices.ContainsFunc(subjects, func(object timeline.Object) bool { return object.IsWorkload() })
	isTable := command.Verb == engine.VerbGet && (command.Format() == "" || command.Format() == "wide")
	switch {
	case c.namesNodes(step) && !changesNodes:
		return "it describes the reader's own nodes"
	case !command.Reads():
		return ""
	case hasPods && c.speaksOfKarmada() && len(c.Nodes.All) == 0:
		return "the page speaks of Karmada, and does not say which cluster it reads"
	case hasPods && !isTable && c.showsFailure():
		return "the page shows containers that fail, and here all work"
	}
	return cmp.Or(c.Nodes.Doubt, doubtAboutOperators(c.ObjectsAfter(step), subjects))
}

// doubtAboutOperators finds a subject that a third party's controller may act on: one that has its labels or
// annotations, or that one of its objects names.
func doubtAboutOperators(objects, subjects []timeline.Object) string {
	const message = "a controller of %s may act on %s, and none runs here"
	for _, subject := range subjects {
		if isCustom(subject.Ref) {
			continue
		}
		if bytes.Contains(subject.JSON, []byte(".x-k8s.io/")) {
			return fmt.Sprintf(message, "an add-on", subject.Ref)
		}
		for _, custom := range objects {
			name := []byte(`"` + subject.Name + `"`)
			isNamed := bytes.Count(custom.JSON, name) > 1 || bytes.Contains(custom.JSON, name) && custom.Name != subject.Name
			if isCustom(custom.Ref) && (isNamed || bytes.Contains(subject.JSON, []byte(custom.Group()+"/"))) {
				return fmt.Sprintf(message, custom.Group(), subject.Ref)
			}
		}
	}
	return ""
}

func isCustom(object engine.Ref) bool {
	return strings.Contains(object.Group(), ".") && !strings.HasSuffix(object.Group(), ".k8s.io")
}
