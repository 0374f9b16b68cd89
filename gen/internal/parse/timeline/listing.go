package timeline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// listing is a pasted table, read only for what it tells of nodes. Comparing it is another's job.
type listing struct {
	columns []string
	rows    []map[string]string
	// whole is set if no row is left out or unreadable.
	whole bool
}

var columnGap = regexp.MustCompile(`\s{2,}|\t`)

func readListing(text string) listing {
	l := listing{whole: true}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		cells := columnGap.Split(line, -1)
		if len(cells) == 1 || len(strings.Fields(line)) == len(l.columns) {
			cells = strings.Fields(line)
		}
		switch {
		case line == "" || line[0] == '#':
		case isTable(line):
			l.columns = cells
		case len(cells) > len(l.columns) || 2*len(cells) <= len(l.columns):
			l.whole = false
		default:
			// Only the last columns of the tables that matter here can be empty.
			row := map[string]string{}
			for i, cell := range cells {
				row[l.columns[i]] = cell
			}
			l.rows = append(l.rows, row)
		}
	}
	return l
}

var (
	nodeName = regexp.MustCompile(`^[a-z0-9](?:[a-z0-9-]|\.[a-z0-9]){0,62}$`)
	assigned = regexp.MustCompile(`Successfully assigned (?:\S+/)?(\S+) to (\S+)`)
)

func isNodeName(name string) bool {
	return nodeName.MatchString(name) && !strings.HasSuffix(name, "-") && !strings.Contains(name, "-.")
}

// podsShownBy returns where a command's output has pods.
func podsShownBy(c *command) (shown []engine.PodOnNode) {
	if c.output == nil || !c.isTool() || !c.Invocation.Command.Reads() {
		return nil
	}
	add := func(pod, node string) {
		found := engine.PodOnNode{Pod: strings.TrimPrefix(pod, "pod/"), Node: node}
		if pod != "" && isNodeName(node) && !slices.Contains(shown, found) {
			shown = append(shown, found)
		}
	}
	text, asked := c.output.Text(), c.Invocation.Command
	named := ""
	if resources := asked.Resources(); len(resources) == 1 && resources[0].IsPod() {
		named = resources[0].Name
	}
	switch {
	case asked.Verb == engine.VerbDescribe:
		for _, object := range described.Read(text) {
			node, _, _ := strings.Cut(described.Value(object, "Node"), "/")
			add(described.Value(object, "Name"), node)
		}
	case strings.Trim(asked.Template(), `'"{}\n`) == ".spec.nodeName":
		add(named, strings.TrimSpace(text))
	default:
		pod, node := columnOf(asked, ".metadata.name", "NAME"), columnOf(asked, ".spec.nodeName", "NODE")
		for _, row := range readListing(text).rows {
			add(row[pod], row[node])
			if row["STATUS"] == "Pending" && row["READY"] != "" && !isNodeName(row[node]) {
				shown = append(shown, engine.PodOnNode{Pod: strings.TrimPrefix(row[pod], "pod/")})
			}
		}
	}
	for _, match := range assigned.FindAllStringSubmatch(text, -1) {
		add(match[1], match[2])
	}
	return shown
}

// CustomColumns returns the field that each header of a command stands for.
func CustomColumns(asked engine.Command) map[string]string {
	fields := map[string]string{}
	for spec := range strings.SplitSeq(asked.Template(), ",") {
		if header, field, found := strings.Cut(spec, ":"); found && asked.Format() == "custom-columns" {
			fields[header] = "." + strings.ReplaceAll(strings.Trim(field, "{.}"), `\`, "")
		}
	}
	return fields
}

func columnOf(asked engine.Command, field, usual string) string {
	for header, shown := range CustomColumns(asked) {
		if shown == field {
			return header
		}
	}
	return usual
}
