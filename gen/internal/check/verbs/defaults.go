package verbs

import (
	"cmp"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/table"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var defaults = &check.Verb{
	Verb: plan.Verb{
		Name: "defaults", Anchor: plan.BeforeTable,
		Args:  args.InputsAnd(args.Columns),
		Reads: check.NamedFields,
	},
	Title: "Fields of %s as stored",
	Run:   run((*claim).defaults),
}

var (
	fieldColumn = table.Column{Name: "field", Input: true}
	valueColumn = table.Column{Name: "value", Free: true}
	setByColumn = table.Column{Name: "set by"}
)

func (c *claim) defaults() error {
	written, err := c.Assemble()
	if err != nil {
		return err
	}
	object, err := c.pickStored(written, "propagation policy", engine.Ref.IsPropagationPolicy)
	if err == nil {
		err = c.showAdmission(written, object)
	}
	if err != nil {
		return err
	}
	columns := []table.Column{fieldColumn, valueColumn, setByColumn}
	diff, err := table.Read(c.table(), columns, columns)
	if err != nil {
		return err
	}
	if !diff.Has(fieldColumn) || len(diff.StatedRows()) > 0 && !diff.States(fieldColumn) {
		return diag.Invalidf("the table has no `field` column")
	}
	admitted := readStages(object.Admission)
	if len(admitted.stages) == 0 && diff.Has(setByColumn) {
		c.Reason = reason.HiddenLive.With("a live server does not tell what set a field; only the values were compared")
	}
	for _, row := range diff.StatedRows() {
		stated := diff.Cell(row, fieldColumn)
		path, err := jsontree.ParsePath(table.Value(stated))
		if err != nil {
			c.Report(diag.Newf(diag.Directive, stated.Span, "%q is not a field's path: %v", stated.Text, err))
			return diag.ErrReported
		}
		if err := object.CheckWritten(path); err != nil {
			return err
		}
		truth := admitted.row(table.Value(stated), path)
		truth.Stated = row
		diff.Rows = append(diff.Rows, truth)
	}
	if len(diff.Rows) == 0 {
		for _, path := range admitted.filledIn(object.Tree) {
			if object.CheckWritten(path) == nil {
				diff.Rows = append(diff.Rows, admitted.row(path.String(), path))
			}
		}
	}
	c.compare(diff)
	return nil
}

// stagedObject is an object at each step of its admission.
type stagedObject struct {
	stored  jsontree.Map
	stages  []jsontree.Map
	setters []engine.Setter
}

func readStages(admission engine.Admission) stagedObject {
	h := stagedObject{stored: jsontree.DecodeMap(admission.Stored.JSON)}
	for _, stage := range admission.Stages {
		h.stages, h.setters = append(h.stages, jsontree.DecodeMap(stage.JSON)), append(h.setters, stage.By)
	}
	return h
}

func (h stagedObject) row(field string, path jsontree.Path) table.Row {
	setBy := table.Cell{Text: cmp.Or(string(h.setter(path)), table.None)}
	if len(h.stages) == 0 {
		setBy.Accepts = table.Anything
	}
	return table.Row{About: field, Cells: map[table.Column]table.Cell{
		fieldColumn: {Text: field, Code: true},
		valueColumn: valueCell(jsontree.LookUp(h.stored, path)),
		setByColumn: setBy,
	}}
}

// setter names the last step that changed a field. A number that is only respelt as a string has not changed.
func (h stagedObject) setter(path jsontree.Path) engine.Setter {
	final := jsontree.LookUp(h.stored, path)
	if final == nil {
		return ""
	}
	var setter engine.Setter
	for i, stage := range slices.Backward(h.stages) {
		if value := jsontree.LookUp(stage, path); value == nil || jsontree.Text(value) != jsontree.Text(final) {
			break
		}
		setter = h.setters[i]
	}
	return setter
}

// filledIn lists the fields that admission set, or failing any, those that it kept. Bookkeeping is left out.
func (h stagedObject) filledIn(written jsontree.Map) []jsontree.Path {
	for _, before := range []jsontree.Map{written, nil} {
		var paths []jsontree.Path
		for _, change := range jsontree.Diff(before, h.stored) {
			_, empty := change.After.(jsontree.Map)
			if change.After != nil && change.After != engine.Masked && !empty && !slices.Contains([]string{"metadata", "status"}, change.Path[0]) {
				paths = append(paths, change.Path)
			}
		}
		if len(paths) > 0 {
			return paths
		}
	}
	return nil
}
