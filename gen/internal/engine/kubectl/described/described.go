// Package described reads the text of `kubectl describe`, as the tool prints it or as a page has it.
package described

import (
	"regexp"
	"slices"
	"strings"
)

// Line is a line that has a key, an item of a list, or a row of a table, whose first cell counts as its key.
type Line struct {
	// Path holds the keys of the lines above that are less indented, and then its own. An item has its list's path.
	Path  []string
	Value string
	// Offset is where the value starts in the text.
	Offset int
	// Keyless is set for an item, and for the rest of a value that is wrapped.
	Keyless bool
}

var (
	keyed = regexp.MustCompile(`^([^\s:](?:[^\s:]| [^\s:])*):(?:\s+|$)`)
	row   = regexp.MustCompile(`^(\S(?:\S| \S)*)\s{2,}`)
	rule  = regexp.MustCompile(`^[-=\s]+$`)
)

// Read returns the lines of each object. The first has no Name if the text starts in the middle of one.
func Read(text string) (objects [][]Line) {
	type parent struct {
		key string
		// value is the column of its value, or 0 if it has none.
		indent, value int
	}
	var parents []parent
	var data dataSection
	end := 0
	for whole := range strings.Lines(text) {
		end += len(whole)
		line := strings.TrimSpace(whole)
		if path, value, isData := data.read(line, text[end:]); isData && len(objects) > 0 {
			if path != nil {
				offset := end - len(whole) + strings.Index(whole, line) + len(line) - len(value)
				objects[len(objects)-1] = append(objects[len(objects)-1], Line{Path: path, Value: value, Offset: offset})
			}
			continue
		}
		if line == "" || rule.MatchString(line) {
			continue
		}
		indent := strings.Index(whole, line)
		parents = slices.DeleteFunc(parents, func(p parent) bool { return p.indent >= indent })
		read := Line{Value: line, Offset: end - len(whole) + indent, Keyless: true}
		for _, p := range parents {
			read.Path = append(read.Path, p.key)
		}
		match := keyed.FindStringSubmatch(line)
		if match == nil {
			match = row.FindStringSubmatch(line)
		}
		isItem := len(parents) > 0 && parents[len(parents)-1].value > 0 && indent >= parents[len(parents)-1].value
		if match != nil && !isItem {
			read.Path, read.Value, read.Offset = append(read.Path, match[1]), line[len(match[0]):], read.Offset+len(match[0])
			read.Keyless = false
			own := parent{key: match[1], indent: indent}
			if read.Value != "" {
				own.value = indent + len(match[0])
			}
			parents = append(parents, own)
		}
		if objects == nil || slices.Equal(read.Path, []string{"Name"}) {
			objects = append(objects, nil)
		}
		objects[len(objects)-1] = append(objects[len(objects)-1], read)
	}
	return objects
}

// Value returns that of the first line with a key at the top, or "".
func Value(object []Line, key string) string {
	for _, line := range object {
		if slices.Equal(line.Path, []string{key}) {
			return line.Value
		}
	}
	return ""
}

// dataSection reads the part of a ConfigMap or a Secret whose keys are not indented.
type dataSection struct {
	// path is nil outside it. It ends in a key while a ConfigMap's value is being read.
	path []string
}

// read takes a line with the text after it. The path is nil for a line that says nothing.
func (d *dataSection) read(line, after string) (path []string, value string, isData bool) {
	next, _, _ := strings.Cut(after, "\n")
	next = strings.TrimSpace(next)
	match := keyed.FindStringSubmatch(line)
	switch {
	case (line == "Data" || line == "BinaryData") && next == "====":
		d.path = []string{line}
		return d.path, "", true
	case d.path == nil:
	case match != nil && (match[1] == "Events" || match[1] == "Name" && len(d.path) == 1):
		d.path = nil
	case line == "" || rule.MatchString(line):
		return nil, "", true
	case match != nil && next == "----":
		d.path = []string{d.path[0], match[1]}
		return d.path, "", true
	case match != nil && len(d.path) == 1:
		return []string{d.path[0], match[1]}, line[len(match[0]):], true
	default:
		return d.path, line, true
	}
	return nil, "", false
}
