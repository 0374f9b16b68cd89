package kubectl

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
)

// Custom columns need not have the name, so they get a first column that says which object a row is of.
const (
	rowHeader = "DOCPROOF-ROW"
	rowField  = "docproofRow"
	rowColumn = rowHeader + ":." + rowField
)

// numbered returns the object that was seen last, as a command with custom columns is shown it.
func (r *run) numbered(object *unstructured.Unstructured) *unstructured.Unstructured {
	if r.Format() != "custom-columns" {
		return object
	}
	marked := &unstructured.Unstructured{Object: maps.Clone(object.Object)}
	marked.Object[rowField] = strconv.Itoa(len(r.targets) - 1)
	return marked
}

// grid is a table as the tool has printed it.
type grid struct {
	columns []string
	// starts holds where each column starts, in runes.
	starts []int
	rows   [][]string
}

var header = regexp.MustCompile(`\S+(?: \S+)*`)

// cutTables needs no guesses: the tool pads every cell to its column.
func cutTables(text string) (grids []*grid) {
	var current *grid
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		switch {
		case line == "":
			current = nil
		case current == nil || strings.HasPrefix(line, rowHeader):
			current = &grid{}
			for _, at := range header.FindAllStringIndex(line, -1) {
				current.columns, current.starts = append(current.columns, line[at[0]:at[1]]), append(current.starts, utf8.RuneCountInString(line[:at[0]]))
			}
			grids = append(grids, current)
		default:
			current.rows = append(current.rows, current.cut([]rune(line)))
		}
	}
	return grids
}

func (g *grid) cut(line []rune) (cells []string) {
	for i, start := range g.starts {
		end := len(line)
		if i+1 < len(g.starts) {
			end = min(g.starts[i+1], end)
		}
		cells = append(cells, strings.TrimSpace(string(line[min(start, end):end])))
	}
	return cells
}

func (g *grid) cell(row []string, column string) string {
	if at := slices.Index(g.columns, column); at >= 0 {
		return row[at]
	}
	return ""
}

var errUncut = errors.New("a value has a line break or a tab, so the table cannot be cut into cells")

func (r *run) readTables(text string) error {
	read := r.serverRow
	if r.Format() == "custom-columns" {
		read = r.customRow
	}
	index := r.indexTargets()
	for _, g := range cutTables(text) {
		table := engine.Table{Columns: slices.DeleteFunc(slices.Clone(g.columns), func(column string) bool { return column == rowHeader })}
		for _, texts := range g.rows {
			t, cells, err := read(g, texts, index)
			if err != nil {
				return err
			}
			table.Rows = append(table.Rows, r.rowOf(t, cells))
		}
		// karmadactl prints custom columns cluster by cluster, in any order.
		if last := len(r.reply.Tables) - 1; last >= 0 && r.Format() == "custom-columns" {
			r.reply.Tables[last].Rows = append(r.reply.Tables[last].Rows, table.Rows...)
		} else {
			r.reply.Tables = append(r.reply.Tables, table)
		}
	}
	r.noteUncounted()
	return nil
}

func (r *run) rowOf(t target, cells []engine.Cell) engine.Row {
	// The fleet may be an assumed one, and authors leave out what every cluster has.
	isGiven := apiserver.IsPreinstalled(t.ref()) || t.resource.GroupKind() == clusterKind ||
		t.resource.GroupKind() == namespaceKind && !r.makes(namespaceKind.Kind, t.object.GetName())
	return engine.Row{
		Cells: cells, Cluster: t.cluster, Subject: subjectOf(t), Updated: t.ref().IsWorkload() && t.object.GetGeneration() > 1,
		Optional: isGiven && !slices.ContainsFunc(r.Resources(), func(named engine.Resource) bool { return named.Name != "" }),
	}
}

// noteUncounted lists the workloads whose pods may be more or fewer. Where pods do not run, a rollout or a StatefulSet stops.
func (r *run) noteUncounted() {
	for _, c := range r.calls {
		if kind := c.Resource.GroupKind(); kind != podKind && kind != replicaSetKind || r.isControlPlane(c.cluster) {
			continue
		}
		doubts := r.doubtsOf(c.cluster)
		for _, workload := range slices.Concat(doubts.Counted, doubts.Running) {
			if workload.Kind != podKind.Kind && !slices.Contains(r.reply.Uncounted, workload) {
				r.reply.Uncounted = append(r.reply.Uncounted, workload)
			}
		}
	}
}

// targetIndex holds the targets by the names under which a table may list them.
type targetIndex map[string][]target

func (r *run) indexTargets() targetIndex {
	index := targetIndex{}
	for _, t := range r.targets {
		for _, name := range []string{t.object.GetName(), strings.ToLower(t.resource.GroupKind().String()) + "/" + t.object.GetName()} {
			index[name] = append(index[name], t)
		}
	}
	return index
}

func (r *run) serverRow(g *grid, texts []string, index targetIndex) (t target, cells []engine.Cell, _ error) {
	named := index[g.cell(texts, "NAME")]
	at := slices.IndexFunc(named, func(t target) bool {
		inNamespace := !r.AllNamespaces() || t.object.GetNamespace() == g.cell(texts, "NAMESPACE")
		return inNamespace && (r.Tool == engine.Kubectl || cmp.Or(t.cluster, controlPlaneLabel) == g.cell(texts, "CLUSTER"))
	})
	if at < 0 {
		return t, nil, errUncut
	}
	t = named[at]
	mask := r.textMask(t)
	for i, text := range texts {
		text = mask(text)
		cell := r.cell(t, g.columns[i], text)
		if r.sampling {
			cell = r.cellSample(t, g.columns[i], cell, text)
		}
		cells = append(cells, cell)
	}
	return t, cells, nil
}

func (r *run) customRow(_ *grid, texts []string, _ targetIndex) (t target, cells []engine.Cell, _ error) {
	row, err := strconv.Atoi(texts[0])
	specs := strings.Split(r.Template(), ",")
	if err != nil || row < 0 || row >= len(r.targets) || len(specs) != len(texts)-1 {
		return t, nil, errUncut
	}
	for i, spec := range specs {
		_, path, _ := strings.Cut(spec, ":")
		cell, err := r.columnCell(row, path, texts[i+1])
		if err != nil {
			return t, nil, err
		}
		cells = append(cells, cell)
	}
	return r.targets[row], cells, nil
}
