package update_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/docproof/docproof/gen/internal/command/update"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

// kind is one kind of thing that update edits: a page with a stale result between its head and its tail.
type kind struct {
	name, head, stale, tail string
	// corrected is empty for a result that update leaves alone.
	corrected string
}

// readKinds reads pairs of files. The first has its stale result between « and », and the archive's comment stands before it.
func readKinds(t *testing.T) (kinds []kind) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/kinds.txtar")
	require.NoError(t, err)
	for pair := range slices.Chunk(archive.Files, 2) {
		head, rest, _ := strings.Cut(string(archive.Comment)+string(pair[0].Data), "«")
		stale, tail, _ := strings.Cut(rest, "»")
		kinds = append(kinds, kind{pair[0].Name, head, stale, tail, strings.TrimSuffix(string(pair[1].Data), "\n")})
	}
	// An output is corrected with no directive as it is with one.
	for _, k := range kinds {
		head := strings.Replace(k.head, "<!-- docproof output -->\n\n", "", 1)
		if head != k.head {
			kinds = append(kinds, kind{k.name + " with no directive", head, k.stale, k.tail, k.corrected})
		}
	}
	return kinds
}

var (
	inProcess = local.New()
	cache     = &driver.Cache{}
)

// outcome is a page after `update --prose`, with the errors that are left.
type updatedPage struct {
	text   string
	errors []diag.Finding
	// notes lack the file's name.
	notes     []string
	unchecked []driver.Unchecked
}

func updateAll(t *testing.T, pages []string) []updatedPage {
	t.Helper()
	return updateWith(t, driver.Options{}, pages)
}

func updateWith(t *testing.T, options driver.Options, pages []string) []updatedPage {
	t.Helper()
	root, outcomes := t.TempDir(), make([]updatedPage, len(pages))
	index := map[string]int{}
	for i, page := range pages {
		name := fmt.Sprintf("%d.md", i)
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(page), 0o600))
		outcomes[i].text, index[name] = page, i
	}
	found, err := project.Find(root, driver.Severities)
	require.NoError(t, err)
	options.Project = found
	options.Cache = cmp.Or(options.Cache, cache)
	options.Engine = func(string) (engine.Engine, error) { return inProcess, nil }
	plan, err := update.Prepare(t.Context(), options, true)
	require.NoError(t, err)
	for _, change := range plan.Changes {
		outcomes[index[change.Path]].text = string(change.After)
	}
	for _, note := range plan.Notes {
		name, text, _ := strings.Cut(note, ":")
		outcomes[index[name]].notes = append(outcomes[index[name]].notes, text)
	}
	for _, file := range plan.Left.Files {
		outcomes[index[file.Path]].unchecked = file.Unchecked
	}
	for _, finding := range plan.Left.Findings() {
		if finding.Severity == diag.Error {
			at := index[finding.File]
			outcomes[at].errors = append(outcomes[at].errors, finding)
		}
	}
	return outcomes
}

// savings are ways to nest and to save a page.
var savings = []func(string) string{
	func(page string) string { return page },
	func(page string) string { return diag.BOM + strings.ReplaceAll(page, "\n", "\r\n") },
	func(page string) string {
		return strings.ReplaceAll("> "+strings.ReplaceAll(strings.TrimSuffix(page, "\n"), "\n", "\n> "), "> \n", ">\n")
	},
}

func TestCleanResultsAreCorrected(t *testing.T) {
	for _, k := range readKinds(t) {
		t.Run(k.name, func(t *testing.T) {
			var pages []string
			for _, save := range savings {
				pages = append(pages, save(k.head+k.stale+k.tail))
			}
			for i, got := range updateAll(t, pages) {
				if k.corrected != "" {
					assert.Equal(t, savings[i](k.head+k.corrected+k.tail), got.text)
					assert.Empty(t, got.errors)
					continue
				}
				assert.Equal(t, pages[i], got.text)
				require.NotEmpty(t, got.errors)
				assert.Contains(t, got.errors[len(got.errors)-1].Help, "leaves this")
			}
		})
	}
}

var (
	// remarks follow a word, and notes have lines of their own. In each, @ becomes a word that nothing else has.
	remarks = []string{
		" @", "   @", " (@)", "(@)", " # @", " # ⚠️", " ✅", " <-- @", " // @", ", but see @", " or @", "（@很重要）", "注意", "[^@]", " <!-- @ -->", " [@](#why)",
	}
	notes = []string{
		"@", "@.", "Then @", "see @", "NOTE: @ comes first", "# @", "\n@", "\n@ sync --all", "- @", "请先备份", "| @ |", "@ | or not",
		"\nIn @:\nNAME   READY\nshop   1/1", "# in @\nNAME   READY\nshop   1/1", "\n# later, @\nshop   east   1/1   5m   Y",
	}
	wordEnd = regexp.MustCompile(`\S+`)
	lineEnd = regexp.MustCompile(`(?m)^.*$`)
)

// planting is a result with an author's text in it.
type planting struct{ result, own string }

// plantings put each remark and each note somewhere, and something after each word and around each line.
func plantings(random *rand.Rand, result string) (all []planting) {
	plant := func(at int, before, form, after string) {
		own := strings.ReplaceAll(form, "@", "quokka")
		all = append(all, planting{result[:at] + before + own + after + result[at:], strings.TrimSpace(own)})
	}
	words, lines := wordEnd.FindAllStringIndex(result, -1), lineEnd.FindAllStringIndex(result, -1)
	for _, word := range words {
		plant(word[1], "", remarks[random.IntN(len(remarks))], "")
	}
	for _, remark := range remarks {
		plant(words[random.IntN(len(words))][1], "", remark, "")
		plant(lines[random.IntN(len(lines))][1], "", remark, "")
	}
	for _, note := range notes {
		plant(0, "", note, "\n")
		for _, line := range lines {
			plant(line[1], "\n", note, "")
		}
	}
	return all
}

func TestAuthorsTextSurvivesInEveryKindOfResult(t *testing.T) {
	for seed, k := range readKinds(t) {
		t.Run(k.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			planted := plantings(random, k.stale)
			// Beside a table in comments, one that is planted is the command's output.
			if strings.HasPrefix(k.stale, "# NAME") {
				planted = slices.DeleteFunc(planted, func(one planting) bool { return strings.Contains(one.own, "NAME") })
			}
			var pages []string
			for _, one := range planted {
				pages = append(pages, savings[random.IntN(len(savings))](k.head+one.result+k.tail))
			}
			for i, got := range updateAll(t, pages) {
				shown := "before:\n" + planted[i].result + "\nafter:\n" + got.text[min(len(k.head), len(got.text)):]
				for line := range strings.SplitSeq(planted[i].own, "\n") {
					// A corrected row may be aligned anew.
					assert.Contains(t, squeezed(got.text), squeezed(line), shown)
				}
				for _, found := range got.errors {
					assert.Nil(t, found.Fix, "a fix is left over\n%s", shown)
					isExplained := (found.Rule != diag.Diverged || found.Help != "") && (found.Rule != diag.StaleOutput || strings.Contains(found.Help, "leaves this"))
					assert.True(t, isExplained, "no reason is given for %q\n%s", found.Message, shown)
				}
			}
		})
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
