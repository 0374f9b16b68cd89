package match

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// byItem returns a matcher for each item of a list, so that none has to look through the paths of all the others.
func (m Matcher) byItem(list jsontree.Path, items int) []Matcher {
	unknown := pathsByItem(m.Unknown, list)
	unordered := pathsByItem(m.Unordered, list)
	open := pathsByItem(m.Open, list)
	matchers := make([]Matcher, items)
	for j := range matchers {
		index := strconv.Itoa(j)
		m.Unknown = unknown[index]
		m.Unordered = unordered[index]
		m.Open = open[index]
		matchers[j] = m
	}
	return matchers
}

func pathsByItem(paths []jsontree.Path, list jsontree.Path) map[string][]jsontree.Path {
	byIndex := map[string][]jsontree.Path{}
	for _, path := range paths {
		if len(path) > len(list) && path.HasPrefix(list) {
			index := path[len(list)]
			byIndex[index] = append(byIndex[index], path)
		}
	}
	return byIndex
}

// pathsBelow writes the paths of an item's matcher as they go on from the item.
func (m Matcher) pathsBelow(item jsontree.Path) string {
	var text strings.Builder
	for _, paths := range [][]jsontree.Path{m.Unknown, m.Unordered, m.Open} {
		for _, path := range paths {
			fmt.Fprintf(&text, "%q", []string(path[len(item):]))
		}
		text.WriteByte(';')
	}
	return text.String()
}
