package manifest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

const head = "apiVersion: v1\nkind: Thing\n"

func only(t *testing.T, text string, form Form) *Document {
	t.Helper()
	block := Read(text, form)
	require.Empty(t, block.Diagnostics)
	require.Len(t, block.Documents, 1)
	return block.Documents[0]
}

func TestElisions(t *testing.T) {
	for body, want := range map[string]string{
		"spec:\n  ...\n":                       `null`,
		"spec:\n  a: 1\n  ....\n":              `{"a":1}`,
		"spec:\n  a: 1\n…\n":                   `{"a":1}`,
		"spec:\n  a: 1\n  ... (omitted)\n":     `{"a":1}`,
		"spec:\n  a: 1 # ...\n":                `{"a":1}`,
		"spec:\n\t#... more\n  a: 1\n":         `{"a":1}`,
		"spec:\n- a\n- ...\n":                  `["a"]`,
		"spec: [a, ..., b]\n":                  `["a","b"]`,
		"spec: {a: ..., b: 1, ...}\n":          `{"b":1}`,
		"spec: [...]\n":                        `null`,
		"spec: {a: [ ... ], b: 1}\n":           `{"b":1}`,
		"spec:\n  a: 1\n  # other fields...\n": `{"a":1}`,
		"spec:\n  a: 1\n  # (rest omitted)\n":  `{"a":1}`,
		"spec:\n  --8<-- \"spec.yaml\"\n":      `null`,
		"spec:\n  <more fields>\n":             `null`,
	} {
		document := only(t, head+"metadata: {}\n"+body, YAML)
		assert.True(t, document.Elided, body)
		assert.JSONEq(t, want, string(jsontree.Encode(document.Tree["spec"])), body)
	}
}

func TestDotsThatAreNoElision(t *testing.T) {
	for _, body := range []string{
		"spec: |\n  ...\n  # ...\n", "spec:\n- >-\n  ...\n", "spec: '...'\n", "spec: \"a\n  ...\n  b\"\n", "spec: wait...\n", "spec: a # and so on...\n",
	} {
		assert.False(t, only(t, head+body, YAML).Elided, body)
	}
	assert.False(t, only(t, head+"spec: a\n...\n", File).Elided)
	assert.False(t, only(t, head+"# Wait for it...\nspec: a\n", File).Elided)
}

func TestPlaceholdersKeepTheirTextAndGetNames(t *testing.T) {
	for written, named := range map[string]string{
		"<Your Name: any>": "your-name-any", "a-${B:-c}-d": "a-b-c-d", "{{ .Values.x }}": "values-x", "$HOST:80": "host:80", "{token}": "token", "<1>": "x1",
		"@IMAGE_TAG@": "image-tag", "[...].example.com": "x.example.com",
	} {
		document := only(t, head+"spec: [first, "+written+"]\n", YAML)
		require.Len(t, document.Placeholders, 1, written)
		placeholder := document.Placeholders[0]
		assert.Equal(t, jsontree.Path{"spec", "1"}, placeholder.Path)
		assert.Equal(t, []string{written, named}, []string{placeholder.Text, placeholder.Named()})
	}
	for _, plain := range []string{"a < b", "a <5 && b> 1", "{a: b}", "5$", "example", "me@example.com", "MY_NAME"} {
		assert.Empty(t, only(t, head+"spec: "+plain+"\n", YAML).Placeholders, plain)
	}
}

func TestSuspects(t *testing.T) {
	for written, filled := range map[string]string{
		"MY_NAME-web": "1-web", "job_ID_": "job1", "YOUR-BUCKET": "1", "A | B": "1", `"A" | "B"`: "1", "xx": "1", "XXGi": "1Gi", "n": "1", "boolean": "1", "PORT": "1",
	} {
		document := only(t, head+"spec:\n  hostPort: "+written+"\n", YAML)
		assert.Empty(t, document.Placeholders, written)
		require.Len(t, document.Suspects, 1, written)
		assert.Equal(t, filled, document.Suspects[0].Filled("1"), written)
	}
	for _, plain := range []string{"HTTP", "my_name", "myName", "false", "no", "xenon", "a | b c"} {
		assert.Empty(t, only(t, head+"spec:\n  SOME_KEY: "+plain+"\n", YAML).Suspects, plain)
	}
}

func TestBracesThatKubectlCannotRead(t *testing.T) {
	for body, want := range map[string]string{
		"a: {{b}}-{{c}}": "{{b}}", "a: [x{{ b }}]": "{{ b }}", "{{- if .a }}\na: 1": "{{- if .a }}", "a: '{{b}}'": "", "a: x-{{b}}": "", "a: |\n  {{b}}": "",
	} {
		text := head + body + "\n"
		braces := Read(text, File).Braces
		assert.Equal(t, want, text[braces.Start:braces.End], body)
	}
}

func TestJSONObjectsInARowAreAStream(t *testing.T) {
	const oneLine, indented = `{"apiVersion": "v1", "kind": "A", "spec": {}}`, "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"B\",\n  \"spec\": [\n{\"a\": 1},\n{\"a\": 2}]\n}"
	for _, form := range []Form{Code, File, Session} {
		block := Read(oneLine+"\n"+indented+"\n\n"+oneLine+"\n", form)
		assert.Empty(t, block.Diagnostics)
		assert.Len(t, block.Documents, 3)
	}
}

func TestApplied(t *testing.T) {
	body := head + "spec: {}\n"
	for text, want := range map[string]bool{
		"kubectl -n a apply -f - <<EOF\n" + body + "EOF\n":   true,
		"cat <<EOF | kubectl create -f -\n" + body + "EOF\n": true,
		"echo '" + body + "' | kubectl apply -f -\n":         true,
		"cat <<EOF > thing.yaml\n" + body + "EOF\n":          false,
		body: false,
	} {
		assert.Equal(t, want, only(t, text, Session).Applied, text)
	}
}

func TestAFragmentIsPlaced(t *testing.T) {
	text := "- name: <name>\n  ports: ...\n  image: web\n"
	fragment := Read(text, YAML).Fragments[0]
	assert.JSONEq(t, `[{"name": null, "ports": null, "image": "web"}]`, string(fragment.JSON()))
	document, _ := fragment.Place(engine.Match{APIVersion: "v1", Kind: "Pod", Path: []string{"spec", "containers"}})
	span := document.Locate(jsontree.Path{"spec", "containers", "0", "image"})
	assert.Equal(t, "image", text[span.Start:span.End])

	assert.False(t, Read("# my-values.yaml\n"+text, YAML).Fragments[0].MayBePart())
	assert.False(t, Read(text, File).Fragments[0].MayBePart())
}

func TestEmbeddedManifests(t *testing.T) {
	text := head + "spec:\n  ref: {apiVersion: v1, kind: Secret, name: a}\n  items:\n  - {apiVersion: v1, kind: Pod, metadata: {name: <b>}}\n"
	embedded := only(t, text, YAML).Embedded()
	require.Len(t, embedded, 1)
	name := jsontree.Path{"metadata", "name"}
	assert.Equal(t, "spec.items[0]", embedded[0].Path.String())
	assert.True(t, embedded[0].IsUnknown(name))
	assert.Equal(t, strings.LastIndex(text, "name"), embedded[0].Locate(name).Start)
}

func TestLocateFindsTheKeyOrTheNearestAbove(t *testing.T) {
	text := "$ cat <<EOF\n  apiVersion: v1\n  kind: Thing\n  spec:\n    é: {{ a }}\n    list: [{ü: <x>, \"b.c/d\": 1}]\nEOF\n"
	document := only(t, text, Session)
	for path, want := range map[string]string{
		"spec.é": "é", "spec.list[0].b.c/d": `"b.c/d"`, "spec.list[0].absent.deeper": "ü", "spec.absent": "spec", "absent": "apiVersion",
	} {
		parsed, err := jsontree.ParsePath(path)
		require.NoError(t, err)
		span := document.Locate(parsed)
		assert.Equal(t, want, text[span.Start:span.End], path)
	}
}

func TestOutput(t *testing.T) {
	for text, want := range map[string]bool{
		"$ kubectl -n a get thing -o yaml\n" + head + "spec: {}\n":               true,
		"# karmadactl get thing -oyaml\n" + head + "spec: {}\n":                  true,
		head + "status: {phase: Ready}\n":                                        true,
		head + "metadata: {creationTimestamp: \"2024-01-01T00:00:00Z\"}\n":       true,
		"$ cat thing.yaml\n" + head + "spec: {}\n":                               false,
		head + "metadata: {creationTimestamp: null}\nstatus: {conditions: []}\n": false,
		"apiVersion: v1\nkind: Node\nstatus: {allocatable: {cpu: 1}}\n":          false,
	} {
		assert.Equal(t, want, only(t, text, YAML).Output, text)
	}
}

func TestAnElisionInAListCoversItsOwnItem(t *testing.T) {
	block := Read("apiVersion: v1\nkind: ThingList\nitems:\n- metadata: {name: a}\n  ...\n- metadata: {name: b}\n", YAML)
	require.Len(t, block.Documents, 2)
	assert.Equal(t, "Thing/b", block.Documents[1].String())
	assert.Equal(t, []bool{true, false}, []bool{block.Documents[0].Elided, block.Documents[1].Elided})
}

func TestAPieceIsPutWhereItBelongs(t *testing.T) {
	text := "clusterNames: [a]\n"
	document := ReadPiece(text, jsontree.Path{"spec", "placement", "clusterAffinities", "0"}).Documents[0]
	assert.JSONEq(t, `{"placement":{"clusterAffinities":[{"clusterNames":["a"]}]}}`, string(jsontree.Encode(document.Tree["spec"])))
	span := document.Locate(jsontree.Path{"spec", "placement", "clusterAffinities", "0", "clusterNames", "0"})
	assert.Equal(t, "a", text[span.Start:span.End])
}

func requireSpansAreSound(t *testing.T, text string, block *Block) {
	t.Helper()
	inText := func(span diag.Span) {
		require.True(t, 0 <= span.Start && span.Start <= span.End && span.End <= len(text), "%v", span)
	}
	for _, note := range block.Diagnostics {
		inText(note.Span)
	}
	for _, fragment := range block.Fragments {
		inText(fragment.Span)
	}
	for _, document := range block.Documents {
		jsontree.Walk(document.Tree, func(path jsontree.Path, _ jsontree.Value) {
			inText(document.Locate(path))
			document.Line(document.Locate(path))
		})
	}
}

// blockText is as package page hands a block over.
func blockText(t *testing.T, text string) string {
	t.Helper()
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
		t.Skip()
	}
	return text + "\n"
}

// BenchmarkContinuedLines reads a page's worth of lines that end in a backslash.
func BenchmarkContinuedLines(b *testing.B) {
	continued := strings.Repeat("abcdefgh\\\n", 45_000)
	text := "cat " + continued + " <<EOF\napiVersion: v1\nkind: ConfigMap\ndata:\n  a: " + continued + "b\nEOF\n"
	for b.Loop() {
		require.Len(b, Read(text, Session).Documents, 1)
	}
}

func FuzzHeredocs(f *testing.F) {
	for _, seed := range []string{
		"cat <<EOF\n" + head + "a: $(b)\nEOF", "$ k apply <<-'X' \\\n -f -\n> " + head, "echo '" + head + "a: b' | kubectl", "$ kubectl get a\n" + head + "a: b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = blockText(t, text)
		requireSpansAreSound(t, text, Read(text, Session))
	})
}

// FuzzElisions also checks that masking changes nothing in YAML that has no marks.
func FuzzElisions(f *testing.F) {
	for _, seed := range []string{
		"a:\n  ...\n      b: c", "a: [b, ...] # ...", "a: |\n  # ...\nb: {{ c }}", "a: &b {c: 'd # e'}\nf: *b", "- <a>: \"b\\\"\n  c\"", "a: >\n b\n\n # c\nd: e",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		text := blockText(t, head+body)
		block := Read(text, YAML)
		requireSpansAreSound(t, text, block)
		requireSpansAreSound(t, body+"\n", ReadSubset(body+"\n", nil))
		requireSpansAreSound(t, body+"\n", ReadPiece(body+"\n", jsontree.Path{"spec"}))

		if len(block.Documents) != 1 || strings.ContainsAny(body, "<>{$%?") && !strings.Contains(body, ": >") || strings.Contains(body, "---") {
			return
		}
		if document := block.Documents[0]; !document.Elided && len(document.Placeholders) == 0 {
			if plain, err := decodeAsKubectl(text); err == nil {
				require.JSONEq(t, string(jsontree.Encode(plain)), string(document.JSON))
			}
		}
	})
}
