package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/card"
	"github.com/docproof/docproof/gen/internal/output/site/download"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// shownCard is one result.
type shownCard struct {
	mark
	Verb  string `json:"verb"`
	Title string `json:"title"`
	// Settings are the profile, gates and flags that differ from the release's own.
	Settings []string `json:"settings"`
	// Notes are what else a reader must know to read the result rightly.
	Notes []note `json:"notes,omitempty"`
	// Header and Rows are the true result, where the page does not show it. Wrong lists the cells in which the
	// page differs, as "row,column", and Missing those that it lacks. Message is a result that is no table.
	Header  []string   `json:"header"`
	Rows    [][]string `json:"rows"`
	Wrong   []string   `json:"wrong,omitempty"`
	Missing []string   `json:"missing,omitempty"`
	Message string     `json:"message"`
	cardParts
	// MoreFiles are those that the download names.
	Download  string `json:"download"`
	MoreFiles []link `json:"morefiles,omitempty"`
	// Example is the link to the playground's form as JSON, for a card that can be edited.
	Example string `json:"example,omitempty"`
}

type note struct {
	Severity diag.Severity `json:"severity"`
	Message  string        `json:"message"`
	Help     string        `json:"help"`
	// Printed is text whose lines and columns must be kept.
	Printed string `json:"printed,omitempty"`
}

// cardParts are what a card takes from the run itself. Copies of a block share them.
type cardParts struct {
	// Pods takes the place of Chart on the card of a `nodes` table.
	Chart *card.Chart  `json:"chart"`
	Pods  *card.PodMap `json:"pods"`
	// Sweep is a check.Split as JSON, for the slider. Start is the index of the row that it opens at.
	Sweep  string            `json:"sweep"`
	Start  int               `json:"start"`
	Inputs []card.InputGroup `json:"inputs"`
	// Cases is the explanation of each row and count as JSON, if there are several. Why is the one at the index Case.
	Why   []*explain.Node `json:"why"`
	Cases string          `json:"cases"`
	Case  int             `json:"case"`

	files   []download.File
	example []byte
	err     error
}

const nodesVerb = "nodes"

type cardKey struct {
	evidence *scenario.Evidence
	split    *check.Split
}

func cardID(index int) string  { return "result-" + strconv.Itoa(index+1) }
func blockID(index int) string { return "block-" + strconv.Itoa(index+1) }

func (d *Draft) card(p *sitePage, index int, result check.Result) (shownCard, error) {
	made := shownCard{
		mark: d.markOf(cardID(index), result),
		Verb: result.Verb, Title: card.Title(result), Message: result.Message, Settings: result.Settings.Describe(), Notes: d.notesOf(p, result),
	}
	if actual := result.Actual; len(actual.Rows) > 0 && len(actual.Header) > 0 && result.Status != check.Verified {
		made.Header, made.Rows = actual.Header, actual.Rows
		for _, cell := range actual.Differences {
			cells := &made.Wrong
			if cell.Stated == (diag.Span{}) {
				cells = &made.Missing
			}
			*cells = append(*cells, fmt.Sprintf("%d,%d", cell.Row, cell.Column))
		}
	}
	if result.Inline || result.Split == nil && result.Evidence == nil {
		return made, nil
	}
	made.cardParts = *d.cache.cards.get(cardKey{result.Evidence, result.Split}, func() *cardParts { return partsOf(result, d.hasPlayground()) })
	if made.example != nil {
		name := hashedName("examples/example", ".json", made.example)
		p.files[name], made.Example = File{Data: made.example}, d.href(name)
	}
	for i, file := range made.files {
		name := ownFolder + "examples/" + file.Name
		if p.files[name] = (File{Data: file.Data}); i == 0 {
			made.Download = d.href(name)
		} else {
			made.MoreFiles = append(made.MoreFiles, link{file.Label, d.href(name)})
		}
	}
	return made, made.err
}

// MissingDownloads tells the author of a file which of its cards have no download for what that would publish.
func MissingDownloads(file *driver.File) (notices []string) {
	for _, result := range file.Marked(check.CardMark) {
		input, isPrivate := result.PrivateInput()
		if isPrivate && download.Exists(result) {
			notices = append(notices, fmt.Sprintf("%s:%d: the card has no download, since it would publish %s, which the page does not show", file.Path, result.Line, input))
		}
	}
	return notices
}

// notesOf gathers the warnings about a result's example, and the reason why it is not verified even where that
// rule is turned off. It leaves out what already stands inside the card.
func (d *Draft) notesOf(p *sitePage, result check.Result) (notes []note) {
	add := func(n note) {
		inside := slices.ContainsFunc(p.findingsIn(result.Span), func(f shownFinding) bool { return f.Message == n.Message })
		if (!inside || result.Verb == "" || result.Inline) && !slices.Contains(notes, n) {
			notes = append(notes, n)
		}
	}
	for _, found := range result.Errors {
		// A tutorial's mark says in readers' words why its directive had no effect.
		if d.options.Preview || found.Rule != diag.Directive || !isTutorial(result) {
			add(note{Severity: diag.Error, Message: found.Message, Help: d.helpToShow(found.Rule, found.Help)})
		}
	}
	// Output and sentences that no directive claims have a warning for a reason, and that may be turned off.
	if actual := result.Actual; result.Status == check.Failed && len(result.Errors) == 0 && len(actual.Header) == 0 && len(actual.Rows) == 1 &&
		len(p.findingsIn(result.Span)) == 0 {
		add(note{Severity: diag.Error, Message: "What happens:", Printed: strings.Join(actual.Rows[0], " ")})
	}
	for _, found := range result.Warnings {
		if d.options.Project.Scope(p.file.Absolute).Severity(found.Rule) != diag.Off {
			add(note{Severity: diag.Warning, Message: found.Message, Help: d.helpToShow(found.Rule, found.Help)})
		}
	}
	for _, caveat := range result.Caveats {
		add(note{Severity: diag.Warning, Message: caveat})
	}
	return notes
}

func partsOf(result check.Result, hasPlayground bool) *cardParts {
	parts := &cardParts{}
	if result.Verb == nodesVerb {
		parts.Pods = card.PodMapOf(result.Split)
	} else {
		parts.Chart = card.ChartOf(result.Split)
	}
	encode := func(value any) string {
		encoded, err := json.Marshal(value)
		parts.err = errors.Join(parts.err, err)
		return string(encoded)
	}
	if sweep := result.Sweep; sweep != nil && len(sweep.Rows) > 1 {
		parts.Sweep, parts.Start = encode(sweep), startOf(sweep, result.Split)
	}
	if result.Evidence == nil {
		return parts
	}
	if parts.Inputs = card.GroupInputs(result.Evidence); !download.Exists(result) {
		return parts
	}
	cases, shown := card.CasesOf(result)
	if parts.Why, parts.Case = cases[shown].Reasons, shown; len(cases) > 1 {
		parts.Cases = encode(cases)
	}
	_, isPrivate := result.PrivateInput()
	if isPrivate {
		return parts
	}
	bundle, err := download.Of(result)
	parts.files, parts.err = bundle.Files, errors.Join(parts.err, err)
	if hasPlayground && download.IsEditable(result) {
		example, err := download.Editable(result)
		parts.err = errors.Join(parts.err, err)
		parts.example = []byte(encode(example))
	}
	return parts
}

// startOf opens the slider at the table's last count.
func startOf(sweep, shown *check.Split) int {
	if shown == nil || len(shown.Rows) == 0 {
		return 0
	}
	last := shown.Rows[len(shown.Rows)-1].Replicas
	return max(slices.IndexFunc(sweep.Rows, func(row check.SplitRow) bool { return row.Replicas == last }), 0)
}
