package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
)

func describeStep(step engine.Step) string {
	switch {
	case step.Scale != nil:
		return fmt.Sprintf("scale to %d", *step.Scale)
	case step.Delete != nil:
		return "delete " + step.Delete.String()
	case step.WaitSeconds != nil:
		return "wait " + (time.Duration(*step.WaitSeconds) * time.Second).String()
	case len(step.Taint) > 0:
		return joinEach(step.Taint, describeTaint)
	case step.Command != nil:
		return string(step.Command.Tool) + " " + step.Command.Name()
	case step.Patch != nil:
		return "patch " + step.Patch.Object.String()
	case step.Unhealthy+step.Healthy+step.Down+step.Up != "":
		return string(step.Kind()) + " " + step.Unhealthy + step.Healthy + step.Down + step.Up
	default:
		return "apply " + joinEach(step.Apply, engine.Object.String)
	}
}

func describeTaint(change engine.TaintChange) string {
	if change.Remove {
		return fmt.Sprintf("remove the taint %s from %s", change.Taint(), change.Cluster)
	}
	return fmt.Sprintf("taint %s with %s", change.Cluster, change.Taint())
}

func joinEach[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

func count[N int | int32](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
