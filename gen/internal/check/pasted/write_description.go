package pasted

import (
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// writeDescriptions keeps the tool's own text, and has an elision for each run of lines that are not known.
func writeDescriptions(reply engine.Reply) string {
	text := reply.Sample.Described
	var objects []string
	read := described.Read(text)
	for d, lines := range read[:min(len(read), len(reply.Descriptions))] {
		fields := reply.Descriptions[d].Fields
		// A rule under a heading is no line of its own, so each line has all that stands up to the next.
		end := len(text)
		if d+1 < len(read) {
			end = startOfLine(text, read[d+1][0].Offset)
		}
		var kept []string
		for i, line := range slices.Backward(lines[:min(len(lines), len(fields))]) {
			start := startOfLine(text, line.Offset)
			part := strings.TrimSuffix(text[start:end], "\n")
			end = start
			switch {
			case slices.Equal(line.Path, []string{"Events"}) && !line.Keyless:
				kept = append(kept[:0], writeEvents(reply, len(read) == 1))
			case slices.Equal(line.Path, []string{"Node"}) && fields[i].Kind != engine.CellUnknown:
				kept = append(kept, strings.TrimSuffix(part, "/")) // the node's address is not known
			case fields[i].Kind != engine.CellUnknown:
				kept = append(kept, part)
			case len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1]) == leftOut:
				kept[len(kept)-1] = indentOf(part) + leftOut
			default:
				kept = append(kept, indentOf(part)+leftOut)
			}
		}
		slices.Reverse(kept)
		objects = append(objects, strings.Join(kept, "\n"))
	}
	return strings.Join(objects, "\n\n\n")
}

func startOfLine(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// writeEvents has those that are recorded here. A real cluster has more.
func writeEvents(reply engine.Reply, isAlone bool) string {
	const gap = 2
	rows := [][]string{{"Type", "Reason", "Age", "From", "Message"}, {"----", "------", "----", "----", "-------"}}
	for _, event := range reply.Sample.Events {
		if isAlone && slices.Contains(reply.EventReasons, event.Reason) {
			rows = append(rows, []string{event.Type, event.Reason, event.Age, event.From, event.Message})
		}
	}
	if len(rows) == 2 {
		return leftOut
	}
	return "Events:\n  " + strings.ReplaceAll(inColumns(rows, 0, gap), "\n", "\n  ") + leftOut
}
