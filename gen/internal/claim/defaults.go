package claim

import (
	"cmp"
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	fieldColumn = column{name: "field"}
	valueColumn = column{name: "value"}
	setByColumn = column{name: "set by"}
)

func (t *trial) defaults(ctx context.Context) error {
	member, err := t.stored(ctx, "propagation policy", engine.Ref.IsPropagationPolicy)
	if err != nil {
		return err
	}
	columns := []column{fieldColumn, valueColumn, setByColumn}
	s, err := t.newSheet(columns, columns, func(c column) bool { return c == valueColumn || c == setByColumn })
	if err != nil {
		return err
	}
	if !s.has(fieldColumn) || len(s.statedRows()) > 0 && !s.states(fieldColumn) {
		return example.Lacks("the table has no `field` column")
	}
	history := readHistory(member.Admission)
	if len(history.stages) == 0 && s.has(setByColumn) {
		t.Reason = "a live server does not tell what set a field; only the values were compared"
	}
	for _, row := range s.statedRows() {
		stated := s.cell(row, fieldColumn)
		path, err := jsontree.ParsePath(stated.Text)
		if err != nil {
			t.note(diag.Newf(diag.Directive, stated.Span, "%q is not a field's path: %v", stated.Text, err))
			return errNoted
		}
		if err := checkWritten(member, path); err != nil {
			return err
		}
		truth := history.row(stated.Text, path)
		truth.stated = row
		s.rows = append(s.rows, truth)
	}
	if len(s.rows) == 0 {
		for _, path := range history.filledIn(member.Tree) {
			if checkWritten(member, path) == nil {
				s.rows = append(s.rows, history.row(path.String(), path))
			}
		}
	}
	s.judge()
	return nil
}

// stored picks the object of a claim about admission.
func (t *trial) stored(ctx context.Context, noun string, test func(engine.Ref) bool) (*example.Member, error) {
	if t.Arguments.Own("steps") || t.Arguments.Own("replicas") {
		return nil, example.Lacks("`steps` and `replicas` need a `cluster` here, since without one nothing is scheduled")
	}
	written, err := t.assemble(ctx)
	if err != nil {
		return nil, err
	}
	written = written.WithoutSteps()
	if len(written.Where(test)) == 0 && len(written.Members) == 1 {
		test = written.Members[0].Same
	}
	member, err := written.Pick(noun, test)
	switch {
	case err != nil:
		return nil, err
	case member.Admission.Unchecked != "":
		return nil, example.Lacks("what a server stores for %s is not known: %s", member.Ref, member.Admission.Unchecked)
	}
	if t.Subject = member.Ref; t.ForSite {
		t.Evidence, err = written.WithMembers([]*example.Member{member}).Admissions(ctx)
	}
	return member, err
}

// history is an object at each step of its admission.
type history struct {
	stored  jsontree.Map
	stages  []jsontree.Map
	setters []engine.Setter
}

func readHistory(admission engine.Admission) history {
	h := history{stored: jsontree.DecodeMap(admission.Stored.JSON)}
	for _, stage := range admission.Stages {
		h.stages, h.setters = append(h.stages, jsontree.DecodeMap(stage.JSON)), append(h.setters, stage.By)
	}
	return h
}

func (h history) row(field string, path jsontree.Path) sheetRow {
	setBy := cell{text: cmp.Or(string(h.setter(path)), none)}
	if len(h.stages) == 0 {
		setBy.accepts = anything
	}
	return sheetRow{about: field, cells: map[column]cell{
		fieldColumn: {text: field, code: true},
		valueColumn: valueCell(lookUp(h.stored, path)),
		setByColumn: setBy,
	}}
}

// setter names the last step that changed a field. A number that is only respelt as a string has not changed.
func (h history) setter(path jsontree.Path) engine.Setter {
	final := lookUp(h.stored, path)
	if final == nil {
		return ""
	}
	var setter engine.Setter
	for i, stage := range slices.Backward(h.stages) {
		if value := lookUp(stage, path); value == nil || jsontree.Text(value) != jsontree.Text(final) {
			break
		}
		setter = h.setters[i]
	}
	return setter
}

// filledIn lists the fields that admission set, or failing any, those that it kept. Bookkeeping is left out.
func (h history) filledIn(written jsontree.Map) []jsontree.Path {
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
