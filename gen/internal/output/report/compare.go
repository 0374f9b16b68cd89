package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/command/behaviour"
	"github.com/docproof/docproof/gen/internal/command/compare"
	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

// Comparison is what the report of `compare` is made from.
type Comparison struct {
	*compare.Differences
	// Explain adds each side's explanation of a changed example, and Verbose lists what was not compared.
	Explain, Verbose, Colour bool
}

// Render prints a comparison as JSON, as Markdown, or else as text.
func (c Comparison) Render(format Format) ([]byte, error) {
	switch format {
	case JSON:
		return c.json()
	case Markdown:
		return []byte(c.markdown()), nil
	default:
		return c.text(), nil
	}
}

// side is one release's view of a changed example.
type side struct {
	label         string
	result, other *check.Result
}

func (c Comparison) sides(example behaviour.Example) []side {
	return []side{{labelOf(c.Old), example.Before, example.After}, {labelOf(c.New), example.After, example.Before}}
}

func labelOf(versions engine.Versions) string {
	switch {
	case versions.Recorded:
		return "recorded with " + versions.Karmada
	case versions.Live:
		return versions.Karmada + ", live"
	}
	return versions.Karmada
}

func (c Comparison) explanation(result *check.Result) *explain.Explanation {
	if !c.Explain {
		return nil
	}
	return explain.OfResult(result)
}

type faultGroup struct {
	title    string
	findings []diag.Finding
}

func (c Comparison) faults() []faultGroup {
	return []faultGroup{{"only " + c.New.Karmada + " rejects", c.Rejected}, {"only " + c.Old.Karmada + " rejects", c.Accepted}}
}

func (c Comparison) verdict() string {
	verdict := fmt.Sprintf("%s and %s", count(len(c.Changed), "result changes", "results change"), count(c.Same, "stays", "stay"))
	if faults := len(c.Rejected) + len(c.Accepted); faults > 0 {
		verdict += "; " + count(faults, "fault is", "faults are") + " found by one release only"
	}
	if len(c.Uncompared) > 0 {
		verdict += "; " + count(len(c.Uncompared), "example is", "examples are") + " not compared"
	}
	return verdict
}

func (c Comparison) text() []byte {
	w := &textWriter{colour: c.Colour}
	for _, example := range c.Changed {
		result := example.After
		title := strings.TrimSpace(cmp.Or(result.Verb, "placement") + " " + strings.TrimPrefix(result.Subject.String(), "/"))
		if result.Heading != "" {
			title += ", under " + result.Heading
		}
		w.line(w.paint(bold, fmt.Sprintf("%s:%d:", example.File, result.Line)), " ", w.paint(yellow, "changed:"), " ", w.paint("", title))
		for _, side := range c.sides(example) {
			w.line("  ", w.paint(blue, side.label+":"))
			text := aligned(side.result)
			if explanation := c.explanation(side.result); explanation != nil {
				text += "\n" + explanation.Text()
			}
			for line := range strings.Lines(text) {
				w.line(strings.TrimRight("    "+w.paint("", strings.TrimSuffix(line, "\n")), " "))
			}
		}
		w.line("")
	}
	for _, group := range c.faults() {
		for _, found := range group.findings {
			w.line(w.paint(bold, position(found)+":"), " ", w.paint(yellow, group.title+":"), " ", w.paint("", found.Message))
		}
	}
	verdict := c.verdict()
	for _, item := range c.Uncompared {
		if !c.Verbose {
			verdict += " (--verbose says why)"
			break
		}
		w.line(w.paint(bold, fmt.Sprintf("%s:%d:", item.File, item.Line)), " ", w.paint(blue, "not compared:"), " ", w.paint("", withCode(item)))
	}
	w.line(w.paint(bold, verdict))
	w.line("  old  ", w.paint("", c.Old.String()))
	w.line("  new  ", w.paint("", c.New.String()))
	return w.Bytes()
}

func aligned(result *check.Result) string {
	actual := result.Actual
	if len(actual.Header) == 0 {
		return strings.TrimRight(actual.Rows[0][0], "\n") + "\n"
	}
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{actual.Header}, actual.Rows...) {
		for _, cell := range row {
			fmt.Fprint(columns, escape.Line(strings.Join(strings.Fields(cell), " ")), "\t")
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // a builder cannot fail
	return out.String()
}

func (c Comparison) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Behaviour from Karmada %s to %s\n\n%s.\n\n", markdownText(c.Old.Karmada), markdownText(c.New.Karmada), c.verdict())
	for _, example := range c.Changed {
		out.WriteString(exampleTitle(example))
		for _, side := range c.sides(example) {
			out.WriteString(result(markdownText(side.label), side.result, side.other))
			if explanation := c.explanation(side.result); explanation != nil {
				out.WriteString(codeBlock(escape.Text(explanation.Text())))
			}
		}
	}
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "#### %s\n\n- %s\n\n", markdownText(title), strings.Join(lines, "\n- "))
		}
	}
	for _, group := range c.faults() {
		var lines []string
		for _, found := range group.findings {
			lines = append(lines, code(position(found))+" "+markdownText(found.Message))
		}
		list("What "+group.title, lines)
	}
	if c.Verbose {
		var lines []string
		for _, item := range c.Uncompared {
			lines = append(lines, code(fmt.Sprintf("%s:%d", item.File, item.Line))+" "+markdownText(item.Reason))
		}
		list("Not compared", lines)
	}
	return out.String()
}

type jsonComparison struct {
	SchemaVersion int                `json:"schemaVersion"`
	Old           engine.Versions    `json:"old"`
	New           engine.Versions    `json:"new"`
	Changed       []jsonChange       `json:"changed"`
	Same          int                `json:"same"`
	Rejected      []diag.Finding     `json:"rejected"`
	Accepted      []diag.Finding     `json:"accepted"`
	Uncompared    []driver.Unchecked `json:"uncompared"`
}

type jsonChange struct {
	File    string     `json:"file"`
	Line    int        `json:"line"`
	Verb    string     `json:"verb,omitempty"`
	Subject engine.Ref `json:"subject,omitzero"`
	Old     jsonResult `json:"old"`
	New     jsonResult `json:"new"`
}

type jsonResult struct {
	Header      []string             `json:"header,omitempty"`
	Rows        [][]string           `json:"rows"`
	Explanation *explain.Explanation `json:"explanation,omitempty"`
}

func (c Comparison) json() ([]byte, error) {
	out := jsonComparison{
		SchemaVersion: schemaVersion, Old: c.Old, New: c.New, Changed: []jsonChange{}, Same: c.Same,
		Rejected: append([]diag.Finding{}, c.Rejected...), Accepted: append([]diag.Finding{}, c.Accepted...),
		Uncompared: append([]driver.Unchecked{}, c.Uncompared...),
	}
	of := func(result *check.Result) jsonResult {
		return jsonResult{result.Actual.Header, result.Actual.Rows, c.explanation(result)}
	}
	for _, example := range c.Changed {
		out.Changed = append(out.Changed, jsonChange{example.File, example.After.Line, example.After.Verb, example.After.Subject, of(example.Before), of(example.After)})
	}
	return escape.JSON(out)
}
