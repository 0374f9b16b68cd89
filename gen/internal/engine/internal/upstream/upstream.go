// Package upstream lets tests read the source of the modules that the engine links, so that an
// upgrade names the glue to compare again.
package upstream

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// acceptVariable, when set, makes CheckHashes write the present hashes.
const acceptVariable = "DOCPROOF_ACCEPT_UPSTREAM"

// CheckHashes fails for each declaration in the list whose source has changed, comments and layout aside.
// A line of the list is "GLUE-FILE IMPORT-PATH NAME HASH", where NAME is Func, Type.Method, or a variable,
// constant or type. Blank lines and those that start with # are skipped.
func CheckHashes(t testing.TB, list string) {
	t.Helper()
	data, err := os.ReadFile(list)
	require.NoError(t, err)
	source, accept := sources{}, os.Getenv(acceptVariable) != ""
	lines := strings.Split(string(data), "\n")
	for i, line := range lines {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(line, "#") {
			continue
		}
		require.GreaterOrEqual(t, len(words), 3, "%s:%d: want a file, an import path and a name", list, i+1)
		glue, pkg, name := words[0], words[1], words[2]
		require.FileExists(t, glue, "%s:%d", list, i+1)
		hash := hashOf(t, source.find(t, pkg, name).node)
		if lines[i] = strings.Join([]string{glue, pkg, name, hash}, " "); !accept && words[len(words)-1] != hash {
			t.Errorf("%s:%d: %s in %s has changed. Compare it with %s, and then run this test with %s=1.", list, i+1, name, pkg, glue, acceptVariable)
		}
	}
	if accept {
		require.NoError(t, os.WriteFile(list, []byte(strings.Join(lines, "\n")), 0o644))
	}
}

func hashOf(t testing.TB, node ast.Node) string {
	var text bytes.Buffer
	require.NoError(t, printer.Fprint(&text, token.NewFileSet(), node))
	return fmt.Sprintf("%.6x", sha256.Sum256(bytes.Join(bytes.Fields(text.Bytes()), []byte(" "))))
}

// Constants returns the string constants that a package declares, by name.
func Constants(t testing.TB, pkg string) map[string]string {
	t.Helper()
	values := map[string]string{}
	for name, found := range (sources{}).load(t, pkg) {
		if value, ok := stringValue(found.node); ok {
			values[name] = value
		}
	}
	return values
}

// ImportedConstants returns, in order, the values of the constants called constant that a declaration
// takes from other packages: for "PluginName", those of lifecycle.PluginName, limitranger.PluginName and so on.
func ImportedConstants(t testing.TB, pkg, name, constant string) []string {
	t.Helper()
	source := sources{}
	found := source.find(t, pkg, name)
	var values []string
	for node := range ast.Preorder(found.node) {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || selector.Sel.Name != constant {
			continue
		}
		for _, imported := range found.file.Imports {
			from := strings.Trim(imported.Path.Value, `"`)
			local := path.Base(from)
			if imported.Name != nil {
				local = imported.Name.Name
			}
			if local == fmt.Sprint(selector.X) {
				value, ok := stringValue(source.find(t, from, constant).node)
				require.True(t, ok, "%s in %s is not a string", constant, from)
				values = append(values, value)
			}
		}
	}
	return values
}

func stringValue(node ast.Node) (string, bool) {
	if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
			value, err := strconv.Unquote(literal.Value)
			return value, err == nil
		}
	}
	return "", false
}

type declaration struct {
	file *ast.File
	node ast.Node
}

// sources holds declarations by import path and name. Packages are parsed, and not compiled.
type sources map[string]map[string]declaration

func (s sources) find(t testing.TB, pkg, name string) declaration {
	t.Helper()
	found, ok := s.load(t, pkg)[name]
	require.True(t, ok, "%s no longer declares %s", pkg, name)
	return found
}

func (s sources) load(t testing.TB, pkg string) map[string]declaration {
	t.Helper()
	if s[pkg] != nil {
		return s[pkg]
	}
	out, err := exec.Command("go", "list", "-find", "-f", "{{.Dir}}{{range .GoFiles}}\n{{.}}{{end}}", pkg).Output()
	require.NoError(t, err, "finding the source of %s", pkg)
	names := strings.Split(strings.TrimSpace(string(out)), "\n")
	s[pkg] = map[string]declaration{}
	for _, name := range names[1:] {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(names[0], name), nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		ast.Inspect(file, func(node ast.Node) bool {
			declared := namesOf(node)
			for _, name := range declared {
				s[pkg][name] = declaration{file, node}
			}
			return len(declared) == 0
		})
	}
	return s[pkg]
}

func namesOf(node ast.Node) (names []string) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv != nil {
			for part := range ast.Preorder(node.Recv.List[0].Type) {
				if receiver, ok := part.(*ast.Ident); ok {
					return []string{receiver.Name + "." + node.Name.Name}
				}
			}
		}
		return []string{node.Name.Name}
	case *ast.TypeSpec:
		return []string{node.Name.Name}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
