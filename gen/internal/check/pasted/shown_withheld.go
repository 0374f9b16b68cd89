package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// Withheld stands for a true value that a finding does not give.
const Withheld = "(not repeated)"

const withheldHelp = "no report gives the true value, since it may hold what the page leaves out on purpose"

// withhold takes the true value out of each difference that would give away more than the page shows.
func (s Shown) withhold(differences []diag.Diagnostic, printed string) []diag.Diagnostic {
	if len(differences) == 0 {
		return differences
	}
	var secrets []string
	if s.Command.PrintsDocument() {
		secrets = secretsIn(treeOf(printed))
	}
	differences = slices.Clone(differences)
	mayFix := true
	for i, found := range differences {
		if found.Actual == "" || strings.Contains(s.Page, found.Actual) || startsError(found.Actual) {
			continue
		}
		isSecret := s.picksFromSecrets() || slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(found.Actual, secret) })
		if !isSecret && !s.goesPastPage(found) {
			continue
		}
		mayFix = mayFix && !isSecret && !hasHole(found)
		differences[i].Message, differences[i].Actual, differences[i].Help = s.withoutValue(found), Withheld, cmp.Or(found.Help, withheldHelp)
	}
	// The differences of one output share their fix.
	for i := 0; !mayFix && i < len(differences); i++ {
		differences[i].Fix = nil
	}
	return differences
}

func (s Shown) withoutValue(found diag.Diagnostic) string {
	if s.Command.PrintsTable() {
		return "the command prints another row" // the message names a row by one of its cells
	}
	const other = "another value"
	return strings.NewReplacer(strconv.Quote(found.Actual), other, string(jsontree.Encode(found.Actual)), other, found.Actual, other).Replace(found.Message)
}

// secretsIn lists the values of the Secrets in a tree, as they read in text and in JSON. A List or a Work may hold some.
func secretsIn(tree jsontree.Map) (secrets []string) {
	jsontree.Walk(jsontree.List{tree}, func(_ jsontree.Path, object jsontree.Value) {
		if jsontree.At[string](object, "kind") != "Secret" {
			return
		}
		for _, field := range []string{"data", "stringData"} {
			for _, value := range jsontree.At[jsontree.Map](object, field) {
				secrets = append(secrets, jsontree.Text(value), string(jsontree.Encode(value)))
			}
		}
	})
	return secrets
}

var secretType = regexp.MustCompile(`(?i)^secrets?(?:\.|$)`)

// picksFromSecrets reports whether a template may print a Secret's values, which nothing then tells from its other fields.
func (s Shown) picksFromSecrets() bool {
	template := s.Command.Template()
	return template != "" && (strings.Contains(template, "manifests") && strings.Contains(template, ".data") ||
		slices.ContainsFunc(s.Command.Resources(), func(resource engine.Resource) bool { return secretType.MatchString(resource.Type) }) ||
		slices.ContainsFunc(s.Command.Objects, func(object engine.Object) bool { return object.Kind == "Secret" }))
}

var jsonKey = regexp.MustCompile(`[{,]"([^"]+)":`)

// goesPastPage reports whether a true value has fields that the output lacks, or is one of which it shows only a part.
func (s Shown) goesPastPage(found diag.Diagnostic) bool {
	if slices.ContainsFunc(jsonKey.FindAllStringSubmatch(found.Actual, -1), func(key []string) bool { return !strings.Contains(s.Text, key[1]) }) {
		return true
	}
	isField := s.Command.PrintsDocument() || s.Command.Template() != ""
	return isField && (hasHole(found) || strings.Contains(strings.TrimSpace(found.Actual), "\n"))
}

// hasHole reports whether the page has a placeholder where the true value has more than a generated part.
func hasHole(found diag.Diagnostic) bool {
	return engine.HasPlaceholder(found.Stated) && !strings.Contains(found.Actual, Readable(engine.Masked))
}
