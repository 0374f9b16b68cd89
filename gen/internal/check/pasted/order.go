package pasted

import (
	"regexp"

	"github.com/docproof/docproof/gen/internal/engine"
)

// ownField matches the fields that a manifest decides. The order by any other may differ from run to run.
var ownField = regexp.MustCompile(`^\{?\.?(?:metadata\.(?:name|labels)|spec\.(?:replicas|priority|containers|template))\b`)

// checkOrder holds the rows to the order that --sort-by gives. Without that flag, authors are free to arrange them.
func (p *tablePair) checkOrder(result *Comparison) {
	if !ownField.MatchString(p.Command.Flag("sort-by")) || len(result.Differences) > 0 {
		return
	}
	last := -1
	for i, stated := range p.grid.rows {
		name, _ := p.printed(p.partners[i], nameColumn)
		namesakes := p.namesakesOf(stated)
		if len(namesakes) == 0 || name.Kind != engine.CellExact || name.Text == "" || p.Command.AllNamespaces() {
			continue
		}
		at := namesakes[0].places[0]
		if at < last {
			result.differ(stated.line.span(), squeezed(stated.line.text), "", "--sort-by puts %s before the row above", name.Text)
			result.leaveAlone("it does not move rows")
			return
		}
		last = at
	}
}
