package site

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

type shownFinding struct {
	ID       string        `json:"id"`
	Severity diag.Severity `json:"severity"`
	Rule     diag.Rule     `json:"rule"`
	Line     int           `json:"line"`
	Message  string        `json:"message"`
	Stated   string        `json:"stated"`
	Actual   string        `json:"actual"`
	Help     string        `json:"help"`
	// Missing is set if the page lacks Actual, and the line above the finding is sound.
	Missing bool `json:"missing"`
	// Quoted is the line at fault, where the finding cannot stand right under it.
	Quoted string `json:"quoted"`
	// Next is the id of the page's next error.
	Next string `json:"next"`

	offset int
}

func findingID(index int) string { return "finding-" + strconv.Itoa(index+1) }

// authorsOnly lists the rules that say nothing about an example, and whose warnings readers are spared.
var authorsOnly = []diag.Rule{diag.BrokenLink, diag.FrontMatter, diag.Renderer}

func (d *Draft) findingsToShow(p *sitePage) []shownFinding {
	var shown []shownFinding
	lines, lastError := diag.NewLines(p.file.Source), -1
	for _, f := range p.published.Findings {
		if f.Severity != diag.Error && !d.options.Preview && slices.Contains(authorsOnly, f.Rule) {
			continue
		}
		// Only the other generator knows where a link leads, and what its front matter may hold.
		if d.isExport && (f.Rule == diag.BrokenLink || f.Rule == diag.FrontMatter) {
			continue
		}
		made := shownFinding{
			ID: findingID(len(shown)), Severity: f.Severity, Rule: f.Rule, Line: f.Line, Message: f.Message,
			Stated: f.Stated, Actual: f.Actual, Help: d.helpToShow(f.Rule, f.Help), Missing: f.IsOmission(), offset: lines.Offset(f.Line, f.Column),
		}
		isClaimed := func(result check.Result) bool { return isTutorial(result) && covers(result.ClaimedBy, made.offset) }
		if f.Rule == diag.Directive && !d.options.Preview && slices.ContainsFunc(p.results, isClaimed) {
			made.Message = "this was meant to be checked, and could not be"
		}
		if f.Severity == diag.Error {
			if lastError >= 0 {
				shown[lastError].Next = made.ID
			}
			lastError = len(shown)
		}
		shown = append(shown, made)
	}
	return shown
}

var (
	// mendsThePage lists the rules whose help tells how to bring a page into line, and nothing about its example.
	mendsThePage = []diag.Rule{
		diag.Diverged, diag.StaleOutput, diag.StaleProse, diag.Directive, diag.Limit, diag.StaleRecord, diag.Translation, diag.Renderer,
		"incomplete", "unschedulable",
	}
	// The help of other rules does so now and then, as when a gate is to be named on the page.
	aboutThePage = regexp.MustCompile(`docproof|directive|\bthe page\b`)
)

// helpToShow keeps from readers the advice that only an author can follow.
func (d *Draft) helpToShow(rule diag.Rule, help string) string {
	if !d.options.Preview && (slices.Contains(mendsThePage, rule) || aboutThePage.MatchString(help)) {
		return ""
	}
	return help
}

// findingsIn returns the shown findings that point into a span.
func (r *rendered) findingsIn(span diag.Span) []shownFinding {
	index := func(offset int) int {
		at, _ := slices.BinarySearchFunc(r.findings, offset, func(f shownFinding, offset int) int { return cmp.Compare(f.offset, offset) })
		return at
	}
	return r.findings[index(span.Start):index(max(span.Start, span.End))]
}
