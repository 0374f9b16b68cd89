package pasted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Writer writes the outputs of one page from the samples of their replies.
type Writer struct {
	// Placed is where any of the page's outputs has pods.
	Placed []engine.PodOnNode
	// names holds what the page has for the generated values of samples.
	names map[string]string
	// given holds the cells that the page has shown of its nodes and clusters.
	given map[givenCell]string
}

// Write returns what a command prints, less what is not known. If that cannot be left out, it says why there is no text.
// File is what the command names with -f.
func (w *Writer) Write(output Output, reply engine.Reply, file string) (string, reason.Reason) {
	sample, command := reply.Sample, output.Command
	var parts []string
	var why reason.Reason
	switch {
	case command.Verb == engine.VerbDescribe && output.Filter != nil:
		parts = matching(output.Filter, writeDescriptions(reply))
		if len(parts) != len(matching(output.Filter, sample.Described)) {
			why = notSimulated([]string{"a line that grep picks"})
		}
	case command.Verb == engine.VerbDescribe:
		parts = []string{writeDescriptions(reply)}
	case reply.EventReasons != nil:
		why = reason.NotSimulated.With("a real cluster records more events than are simulated")
	case len(reply.Uncounted) > 0:
		why = reason.NotSimulated.With("it is not known how many pods " + reply.Uncounted[0].String() + " has")
	case len(reply.Tables) > 0:
		parts, why = w.writeTables(output, reply)
	case len(reply.Documents) > 0:
		parts, why = writeDocument(command, reply)
	}
	for _, line := range inServerOrder(command, sample.Lines, reply.Lines) {
		if line.Unknown {
			why = cmp.Or(why, notSimulated([]string{"what it prints of " + cmp.Or(line.Subject.Name, "some objects")}))
		}
		parts = append(parts, line.Text)
	}
	parts = append(parts, strings.ReplaceAll(sample.Failure, engine.Masked, file))
	text := w.renamed(strings.Join(slices.DeleteFunc(parts, isEmpty), "\n"))
	var lines []string
	for line := range strings.Lines(engine.ReplaceMasks(text, leftOut)) {
		lines = append(lines, strings.TrimRight(line, " \t\n"))
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n"), why
}

// inServerOrder sorts the generated names that -o name lists. Printed are the same lines with their masks.
func inServerOrder(command engine.Command, lines, printed []engine.Line) []engine.Line {
	isGenerated := slices.ContainsFunc(printed, func(line engine.Line) bool { return engine.HasMask(line.Text) })
	if command.Format() != "name" || command.Flag("sort-by") != "" || !isGenerated && !command.OnMembers() {
		return lines
	}
	return slices.SortedFunc(slices.Values(lines), func(a, b engine.Line) int { return cmp.Compare(a.Text, b.Text) })
}

// usualCells holds what the incidental columns have where nothing has gone wrong.
var usualCells = map[string]string{"RESTARTS": "0", "NOMINATED NODE": "<none>", "EXTERNAL-IP": "<pending>"}

func (w *Writer) writeTables(output Output, reply engine.Reply) ([]string, reason.Reason) {
	var unknown []string
	var tables []string
	for t, table := range reply.Tables {
		rows := make([]engine.Row, len(table.Rows))
		for i, r := range table.Rows {
			rows[i] = engine.Row{Cluster: r.Cluster, Cells: make([]engine.Cell, len(r.Cells))}
			for n, column := range table.Columns {
				text, isKnown := w.cellText(r, n, column, reply.Sample.Tables[t].Rows[i].Cells[n].Text)
				rows[i].Cells[n] = engine.Cell{Text: text, Kind: r.Cells[n].Kind}
				if !isKnown {
					unknown = append(unknown, "its column "+column)
				}
			}
		}
		tables = append(tables, layOut(output, table.Columns, rows))
	}
	// karmadactl prints its kinds in the order of a map.
	if output.Command.Tool == engine.Karmadactl {
		slices.SortFunc(tables, func(a, b string) int { return cmp.Compare(firstRowOf(a), firstRowOf(b)) })
	}
	text := strings.TrimSuffix(strings.Join(tables, "\n"), "\n")
	switch {
	case output.Filter != nil:
		return matching(output.Filter, text), notSimulated(unknown)
	case reply.Sample.Incomplete:
		return []string{text, leftOut}, notSimulated(unknown)
	}
	return []string{text}, notSimulated(unknown)
}

func matching(grep *regexp.Regexp, text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !grep.MatchString(line) })
}

func firstRowOf(table string) string {
	_, rows, _ := strings.Cut(table, "\n")
	return rows
}

func (w *Writer) cellText(r engine.Row, n int, column, sample string) (text string, isKnown bool) {
	given, isGiven := w.given[givenCell{r.Subject, column}]
	switch kind := r.Cells[n].Kind; {
	case isGiven && (kind == engine.CellUnknown || kind == engine.CellAge):
		return given, true
	case kind == engine.CellUnknown:
		return usualCells[column], usualCells[column] != "" && !r.Subject.IsNode()
	case kind == engine.CellLabels:
		return "", false
	}
	return w.renamed(sample), true
}

// layOut puts rows in the order of their clusters, and those with generated names in the order that a server would.
func layOut(output Output, columns []string, rows []engine.Row) string {
	isGenerated := func(r engine.Row) bool {
		return slices.ContainsFunc(r.Cells[:min(len(r.Cells), 1+slices.Index(columns, nameColumn))], func(cell engine.Cell) bool { return cell.Kind == engine.CellGenerated })
	}
	byName := slices.ContainsFunc(rows, isGenerated) && len(output.Command.Args) == 1
	key := func(r engine.Row) []string {
		texts := []string{r.Cluster}
		for i := 0; byName && i <= slices.Index(columns, nameColumn); i++ {
			texts = append(texts, r.Cells[i].Text)
		}
		return texts
	}
	if output.Command.Flag("sort-by") == "" {
		slices.SortStableFunc(rows, func(a, b engine.Row) int { return slices.Compare(key(a), key(b)) })
	}
	var cells [][]string
	if !output.Command.Has("no-headers") {
		cells = append(cells, columns)
	}
	for _, r := range rows {
		cells = append(cells, cellTexts(r))
	}
	return inColumns(cells, minWidth, columnGap)
}

func cellTexts(r engine.Row) []string {
	texts := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		texts[i] = cell.Text
	}
	return texts
}

func writeDocument(command engine.Command, reply engine.Reply) ([]string, reason.Reason) {
	object := jsontree.DecodeMap(reply.Sample.Documents[0].JSON)
	for _, path := range pathsOf(reply.Documents[0].Unknown) {
		if len(path) == 0 || len(path) == 2 && path[0] == "items" {
			return nil, notSimulated([]string{"the object"})
		}
		remove(object, path)
	}
	encoded := jsontree.Encode(object)
	if command.Format() == "json" {
		var indented bytes.Buffer
		_ = json.Indent(&indented, encoded, "", "    ") // it has just been encoded
		return []string{indented.String()}, reason.Reason{}
	}
	text, _ := yaml.JSONToYAML(encoded) // likewise
	return []string{strings.TrimSuffix(string(text), "\n")}, reason.Reason{}
}

// remove takes a field out of an object, and with it each mapping that had nothing else.
func remove(object jsontree.Map, path jsontree.Path) {
	_, exists := jsontree.Get(object, path...)
	for ; exists && len(path) > 0; path = path[:len(path)-1] {
		jsontree.Delete(object, path...)
		parent := jsontree.At[jsontree.Map](object, path[:len(path)-1]...)
		exists = parent != nil && len(parent) == 0
	}
}
