// Package card makes the parts of a result's card. A site lays them out with templates, and the playground with a script.
package card

import (
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
)

// Title heads a result's card.
func Title(result check.Result) string {
	switch format := result.Title; {
	case format == check.PlacementTitle && len(result.Caveats) > 0:
		return "Where " + result.Subject.String() + " is scheduled"
	case !strings.Contains(format, "%s"):
		return format
	case result.Subject.Kind == "":
		return strings.Replace(format, "%s", "this example", 1)
	case result.Subject.IsPropagationPolicy() && format == check.PlacementTitle:
		return "Placement by " + result.Subject.String()
	}
	return strings.Replace(result.Title, "%s", result.Subject.String(), 1)
}
