package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/jsonpath"
	"k8s.io/kubectl/pkg/cmd/get"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// shown is what a command prints fields of: one object, or a list.
type shown struct {
	content jsontree.Map
	unknown []jsontree.Path
	items   []engine.Item
}

// whole follows GetOptions.printGeneric: one object that is named stands alone, and any others make a list.
func (r *run) whole() shown {
	if len(r.calls) == 1 && r.calls[0].Verb == "get" && len(r.shown) == 1 {
		return shown{r.shown[0].Object, r.unknownFields(r.targets[0]), []engine.Item{itemOf(r.targets[0], nil)}}
	}
	items, unknown := jsontree.List{}, []jsontree.Path{{"metadata"}}
	var subjects []engine.Item
	for i, t := range r.targets {
		items = append(items, r.shown[i].Object)
		subjects = append(subjects, itemOf(t, jsontree.Path{"items"}.Index(i)))
		for _, path := range r.unknownFields(t) {
			unknown = append(unknown, jsontree.Path{"items"}.Index(i).Child(path...))
		}
	}
	return shown{jsontree.Map{"apiVersion": "v1", "kind": "List", "items": items}, unknown, subjects}
}

func itemOf(t target, at jsontree.Path) engine.Item {
	return engine.Item{Path: at.String(), Cluster: t.cluster, Subject: subjectOf(t)}
}

// checkOrder refuses fields that come in an order which is not known.
func (r *run) checkOrder() error {
	for _, t := range r.targets {
		if t.cluster != r.targets[0].cluster {
			return fmt.Errorf("karmadactl prints the clusters in any order with -o %s", r.Format())
		}
		if !r.isSteady(t.cluster, subjectOf(t)) && subjectOf(t) != t.ref() && t.ref().IsWorkload() {
			return fmt.Errorf("it is not known which pods %s has", subjectOf(t))
		}
	}
	if r.Flag("sort-by") != "" && (r.Format() != "jsonpath" || !r.sortsByKnownField()) {
		return fmt.Errorf("--sort-by=%s is not supported with -o %s", r.Flag("sort-by"), r.Format())
	}
	return nil
}

func (r *run) readDocuments(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil || strings.Contains(text, "\n---\n") {
		return errors.New("the command prints several documents")
	}
	if !r.printsFields() {
		return r.readWritten(jsontree.DecodeMap(data))
	}
	if err := r.checkOrder(); err != nil {
		return err
	}
	whole, printed := r.whole(), jsontree.DecodeMap(data)
	if items := jsontree.Maps(printed, "items"); whole.content["items"] == nil && len(items) == 1 {
		printed = items[0] // the empty file that it is given besides makes it print a list
	}
	r.addDocument(shown{printed, whole.unknown, whole.items})
	return nil
}

// readWritten is for a command that prints the object which it makes or changes.
func (r *run) readWritten(printed jsontree.Map) error {
	object := &unstructured.Unstructured{Object: printed}
	resource := r.server(r.Member).Catalog.Kind(object.GroupVersionKind().GroupKind())
	if resource == nil {
		return errors.New("the command prints several objects")
	}
	t := target{resource, r.Member, object}
	r.addDocument(shown{r.mask(t).Object, append(slices.Clip(unknownMetadata), jsontree.Path{"status"}), []engine.Item{itemOf(t, nil)}})
	return nil
}

func (r *run) addDocument(printed shown) {
	document := engine.Document{JSON: jsontree.Encode(printed.content), Items: printed.items}
	for _, path := range printed.unknown {
		document.Unknown = append(document.Unknown, path.String())
	}
	for _, path := range unorderedLists(printed.content) {
		document.Unordered = append(document.Unordered, path.String())
	}
	r.reply.Documents = append(r.reply.Documents, document)
}

// readTemplate is for -o jsonpath.
func (r *run) readTemplate(text string) error {
	whole := r.whole()
	if readsUnknown(r.Template(), whole.unknown) {
		return fmt.Errorf("%s reads a field that is not simulated", r.Template())
	}
	if len(r.Objects) > 0 {
		return errors.New("-o jsonpath is not supported with -f")
	}
	if err := r.checkOrder(); err != nil || len(r.reply.Errors) > 0 {
		return err
	}
	others, err := inEveryOrder(whole.content, func(content jsontree.Map) (string, error) {
		var text strings.Builder
		template, err := parseTemplate(r.Template())
		if err == nil {
			err = template.Execute(&text, content)
		}
		return unquoted(text.String()), err
	})
	if err != nil || unquoted(text) == "" {
		return err
	}
	lines, subject := strings.Split(unquoted(text), "\n"), r.onlySubject()
	moves := len(generatedIn(whole.content)) > 1 || readsInAnyOrder.MatchString(r.Template())
	// If each object has lines of its own, it is those that change places, and not their words.
	hasOwnLines := strings.Contains(r.Template(), "range") && len(lines) >= max(len(r.targets), 2)
	for i, text := range lines {
		line := engine.Line{Text: text, AnyOrder: moves && !hasOwnLines, Ordered: !moves && len(others) == 1, Subject: subject}
		for _, other := range others[1:] {
			if lines := strings.Split(other, "\n"); i < len(lines) && lines[i] != text && !slices.Contains(line.Also, lines[i]) {
				line.Also = append(line.Also, lines[i])
			}
		}
		r.reply.Lines = append(r.reply.Lines, line)
	}
	return nil
}

// unquoted undoes that a masked number has become a string.
func unquoted(text string) string {
	for _, mask := range []string{engine.MaskedCount, engine.MaskedPort} {
		text = strings.ReplaceAll(text, strconv.Quote(mask), mask)
	}
	return strings.TrimRight(text, "\n")
}

// generatedIn returns the indexes of a list's items that have generated names, by which they are sorted.
func generatedIn(content jsontree.Map) (indexes []int) {
	for i, item := range jsontree.Maps(content, "items") {
		if strings.Contains(jsontree.At[string](item, "metadata", "name"), engine.Masked) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// columnCell is a value of custom-columns. Path is as it is written there.
func (r *run) columnCell(row int, path, text string) (engine.Cell, error) {
	template, _ := get.RelaxedJSONPathExpression(path) // the command has read it
	if readsUnknown(template, r.unknownFields(r.targets[row])) {
		return unknownCell, nil
	}
	cell := textCell(text)
	if !isBinding(r.targets[row].resource) {
		return cell, nil
	}
	texts, err := inEveryOrder(r.shown[row].Object, func(content jsontree.Map) (string, error) {
		parsed, err := parseTemplate(template)
		if err != nil {
			return "", err
		}
		results, err := parsed.FindResults(content)
		var values []string
		for _, value := range slices.Concat(results...) {
			values = append(values, fmt.Sprint(value.Interface()))
		}
		return strings.Join(values, ","), err
	})
	if len(texts) > 1 {
		cell.Also = texts[1:]
	}
	return cell, err
}

func parseTemplate(template string) (*jsonpath.JSONPath, error) {
	parsed := jsonpath.New("").AllowMissingKeys(true)
	return parsed, parsed.Parse(template)
}

// maxReordered is the most clusters whose orders are all tried, and maxSwapped the most objects that are tried as the first.
const (
	maxReordered = 4
	maxSwapped   = 20
)

// inEveryOrder returns the distinct texts that render gives with a binding's clusters in each of their orders,
// the stored one first. The scheduler's order turns on capacity and on chance. It also lets each of some objects with
// generated names take the place of the first of its like.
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
	items, generated := jsontree.At[jsontree.List](content, "items"), generatedIn(content)
	for _, i := range generated[:min(len(generated), maxSwapped)] {
		name := jsontree.At[string](items[i], "metadata", "name")
		first := slices.IndexFunc(items, func(item jsontree.Value) bool { return jsontree.At[string](item, "metadata", "name") == name })
		items[first], items[i] = items[i], items[first]
		try()
		items[first], items[i] = items[i], items[first]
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
