package verbs

import (
	"cmp"
	"fmt"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var value = &check.Verb{
	Verb: plan.Verb{
		Name: "value", Anchor: plan.AfterCode,
		Args:  args.InputsAnd(args.Replicas, args.Steps, args.Field, args.Cluster),
		Reads: karmadaReads,
		Validate: func(_ *page.Directive, values args.Values) error {
			return need(values.Field != nil, "`value` needs a `field`")
		},
	},
	Title: "A field of %s",
	Run:   run((*claim).value),
}

func (c *claim) value() error {
	path := c.Args.Field
	object, rendered, err := c.render([]jsontree.Path{path})
	if err != nil {
		return err
	}
	known := object.CheckWritten
	if !jsontree.Equal(jsontree.LookUp(rendered[0].tree, path), jsontree.LookUp(object.Tree, path)) {
		known = object.CheckKnown // the value is not the assumed one, so something else gave it
	}
	if err := cmp.Or(known(path), rendered[0].checkKnown(path)); err != nil {
		return err
	}
	var cells []table.Cell
	for _, one := range rendered {
		cells = append(cells, valueCell(jsontree.LookUp(one.tree, path)))
	}
	about := fmt.Sprintf("%s of %s", path, object.Ref)
	if c.Args.Cluster != "" {
		about += " on " + c.Args.Cluster
	}
	c.compareInline(about, cells, cmp.Or(rendered[0].absence, absenceHelp(rendered[0].tree, path)))
	return nil
}
