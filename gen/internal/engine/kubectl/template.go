package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// printTemplate is -o jsonpath.
func (r *run) printTemplate(s shown) error {
	if readsUnknown(r.Output.Template, s.unknown) {
		return fmt.Errorf("%s reads a field that is not simulated", r.Output.Template)
	}
	texts, err := inEveryOrder(s.content, func(content jsontree.Map) (string, error) {
		var text strings.Builder
		template, err := parseTemplate(r.Output.Template)
		if err == nil {
			err = template.Execute(&text, content)
		}
		// A masked number has become a string.
		return strings.TrimRight(strings.ReplaceAll(text.String(), strconv.Quote(engine.Masked), engine.Masked), "\n"), err
	})
	if err != nil || texts[0] == "" {
		return err
	}
	for i, text := range strings.Split(texts[0], "\n") {
		line := engine.Line{Text: text}
		for _, other := range texts[1:] {
			if lines := strings.Split(other, "\n"); i < len(lines) && lines[i] != text && !slices.Contains(line.Also, lines[i]) {
				line.Also = append(line.Also, lines[i])
			}
		}
		r.reply.Lines = append(r.reply.Lines, line)
	}
	return nil
}

// customTable follows NewCustomColumnsPrinterFromSpec and printOneObject.
func (r *run) customTable(l *listing) (table engine.Table, err error) {
	var templates []string
	for column := range strings.SplitSeq(r.Output.Template, ",") {
		header, path, found := strings.Cut(column, ":")
		if !found {
			return table, failf("unexpected custom-columns spec: %s, expected <header>:<json-path-expr>", column)
		}
		table.Columns = append(table.Columns, header)
		templates = append(templates, "{."+strings.TrimPrefix(strings.Trim(path, "{}"), ".")+"}")
	}
	for _, t := range slices.Concat(l.found, l.preinstalled) {
		var row engine.Row
		s := r.show([]target{t}, true)
		for _, template := range templates {
			texts, err := inEveryOrder(s.content, func(content jsontree.Map) (string, error) { return customValue(template, content) })
			if err != nil {
				return table, err
			}
			cell := textCell(texts[0])
			if len(texts) > 1 {
				cell.Also = texts[1:]
			}
			if readsUnknown(template, s.unknown) {
				cell.Kind = engine.CellUnknown
			}
			row.Cells = append(row.Cells, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

func customValue(template string, content jsontree.Map) (string, error) {
	parsed, err := parseTemplate(template)
	if err != nil {
		return "", err
	}
	results, err := parsed.FindResults(content)
	var values []string
	for _, value := range slices.Concat(results...) {
		values = append(values, fmt.Sprint(value.Interface()))
	}
	if len(values) == 0 {
		return "<none>", err
	}
	return strings.Join(values, ","), err
}

func parseTemplate(template string) (*jsonpath.JSONPath, error) {
	parsed := jsonpath.New("").AllowMissingKeys(true)
	return parsed, parsed.Parse(template)
}

// maxReordered is the most clusters whose orders are all tried.
const maxReordered = 4

// inEveryOrder returns the distinct texts that render gives with a binding's clusters in each of their orders,
// the stored one first. The scheduler's order turns on capacity and on chance.
func inEveryOrder(content jsontree.Map, render func(jsontree.Map) (string, error)) (texts []string, err error) {
	var lists []jsontree.List
	for _, object := range append(jsontree.Maps(content, "items"), content) {
		if clusters := jsontree.At[jsontree.List](object, "spec", "clusters"); len(clusters) > 1 && strings.HasSuffix(jsontree.At[string](object, "kind"), bindingKind.Kind) {
			lists = append(lists, clusters)
		}
	}
	try := func() {
		text, failed := render(content)
		if err = cmp.Or(err, failed); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	try()
	for _, clusters := range lists {
		before := len(texts)
		permute(clusters[:min(len(clusters), maxReordered)], 0, try)
		slices.Reverse(clusters)
		try()
		slices.Reverse(clusters)
		if len(texts) > before && (len(clusters) > maxReordered || len(lists) > 1) {
			return nil, errors.New("the output turns on the order of many clusters, which differs from run to run")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the template cannot be run: %w", err)
	}
	return texts, nil
}

// permute visits every order of list[from:], and leaves it as it was.
func permute(list jsontree.List, from int, visit func()) {
	if from == len(list) {
		visit()
	}
	for i := from; i < len(list); i++ {
		list[from], list[i] = list[i], list[from]
		permute(list, from+1, visit)
		list[from], list[i] = list[i], list[from]
	}
}

// readsUnknown reports whether a JSONPath template may print or test one of the fields.
func readsUnknown(template string, unknown []jsontree.Path) bool {
	parsed, err := jsonpath.Parse("", template)
	if err != nil {
		return false // running it gives the error
	}
	var fields []jsontree.Path
	for _, path := range unknown {
		fields = append(fields, slices.DeleteFunc(slices.Clone(path), func(element string) bool { _, err := strconv.Atoi(element); return err == nil }))
	}
	ranges := []jsontree.Path{nil}
	for _, node := range parsed.Root.Nodes {
		action, isAction := node.(*jsonpath.ListNode)
		if !isAction {
			continue
		}
		var first jsonpath.Node = action // {@} has no nodes
		if len(action.Nodes) > 0 {
			first = action.Nodes[0]
		}
		reached, tested := follow(ranges[len(ranges)-1], action)
		switch keyword, _ := first.(*jsonpath.IdentifierNode); {
		case keyword != nil && keyword.Name == "end":
			ranges = ranges[:max(len(ranges)-1, 1)]
		case keyword != nil:
			ranges, tested = append(ranges, reached), append(tested, reached.Child(""))
		case first.Type() != jsonpath.NodeText:
			tested = append(tested, reached)
		}
		if slices.ContainsFunc(tested, func(field jsontree.Path) bool { return overlaps(field, fields) }) {
			return true
		}
	}
	return false
}

// follow returns the field that an expression leads to, without list indices, and those that its filters test.
func follow(from jsontree.Path, expression *jsonpath.ListNode) (reached jsontree.Path, tested []jsontree.Path) {
	reached = from
	for _, node := range expression.Nodes {
		switch node := node.(type) {
		case *jsonpath.FieldNode:
			if node.Value != "" {
				reached = reached.Child(node.Value)
			}
		case *jsonpath.FilterNode:
			field, inner := follow(reached, node.Left)
			tested = append(append(tested, inner...), field)
		case *jsonpath.WildcardNode, *jsonpath.RecursiveNode, *jsonpath.UnionNode:
			return reached, append(tested, reached)
		}
	}
	return reached, tested
}
