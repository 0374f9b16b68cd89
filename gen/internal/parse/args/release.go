package args

import (
	"maps"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
)

// ReleaseOfFolder stands for the release that a file's folder is named for, until the driver puts that in its place.
const ReleaseOfFolder engine.Release = "folder"

func readRelease(node *yaml.Node) (engine.Release, error) {
	text, err := readText(node)
	if err != nil || text == string(ReleaseOfFolder) {
		return engine.Release(text), err
	}
	release, ok := engine.ParseRelease(text)
	if !ok {
		// Without the v, YAML reads 1.20 as the number 1.2.
		return "", diag.Invalidf("%q is not a release of Karmada", text).WithHelp("write it like v1.16, with the v, or write next or folder")
	}
	return release, nil
}

// withWritten notes an argument's value in a form that depends on the author alone, and not on its layout or quotes.
func (v Values) withWritten(name string, value *yaml.Node) Values {
	written := map[string]string{}
	maps.Copy(written, v.Written)
	var text strings.Builder
	writeNode(&text, value)
	written[name], v.Written = text.String(), written
	return v
}

func writeNode(out *strings.Builder, node *yaml.Node) {
	if node = resolve(node); node.Kind == yaml.ScalarNode {
		out.WriteString(strconv.Quote(node.Value))
		return
	}
	brackets := "[]"
	if node.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	out.WriteByte(brackets[0])
	for _, child := range node.Content {
		writeNode(out, child)
	}
	out.WriteByte(brackets[1])
}
