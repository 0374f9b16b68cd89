package site

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag"
)

// tally counts how a page, or an edition, came out.
type tally struct {
	Verified  int `json:"verified"`
	Computed  int `json:"computed"`
	Accepted  int `json:"accepted"`
	Unchecked int `json:"unchecked"`
	// Failed counts the results and blocks that are wrong, whatever the configuration makes of their findings.
	Failed   int `json:"failed"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// These link to the first of each.
	FailedAt   string `json:"failedat"`
	ErrorsAt   string `json:"errorsat"`
	WarningsAt string `json:"warningsat"`
}

func (t *tally) add(more tally) {
	t.Verified += more.Verified
	t.Computed += more.Computed
	t.Accepted += more.Accepted
	t.Unchecked += more.Unchecked
	t.Failed += more.Failed
	t.Errors += more.Errors
	t.Warnings += more.Warnings
}

// resultList is the page that lists what is verified.
type resultList struct {
	Total tally           `json:"total"`
	Pages []resultsOfPage `json:"pages"`
	// Errors lists those of all pages, and of the files that were checked and are no page.
	Errors []listedResult `json:"errors"`
	// Plain counts the pages with nothing to check.
	Plain int `json:"plain"`
}

type resultsOfPage struct {
	link
	Tally   tally          `json:"tally"`
	Entries []listedResult `json:"entries"`
}

type listedResult struct {
	link
	// Status is a check.Status, or a finding's severity.
	Status  string `json:"status"`
	Heading string `json:"heading"`
	Line    int    `json:"line"`
}

// summarise counts and lists all that a page's marks and messages say.
func (p *sitePage) summarise() (counts tally, entries []listedResult) {
	lines := diag.NewLines(p.file.Source)
	list := func(status, title, id string, line int) {
		section := p.document.HeadingAt(lines.Offset(line, 1))
		if id == "" {
			id = section.ID
		}
		entries = append(entries, listedResult{link{title, p.at + fragmentOf(id)}, status, section.Text, line})
	}
	count := func(counter *int, first *string, id string) {
		if *counter++; *counter == 1 {
			*first = p.at + fragmentOf(id)
		}
	}
	// idAt holds the marks by the lines that they cover.
	idAt := map[int]string{}
	for i, block := range p.blockResults {
		for line := lines.Number(block.Span.Start); line <= lines.Number(block.Span.End); line++ {
			idAt[line] = blockID(i)
		}
		// A block that a result frames has no mark of its own.
		framed := slices.IndexFunc(p.results, func(result check.Result) bool { return result.Verb != "" && result.Span == block.Span })
		if framed < 0 && block.Status == check.Failed {
			count(&counts.Failed, &counts.FailedAt, blockID(i))
			list(string(block.Status), block.Why(), blockID(i), lines.Number(block.Span.Start))
		}
	}
	inPart := map[string]bool{}
	for i, result := range p.results {
		inPart[cardID(i)] = result.Status == check.Partial
		for line := lines.Number(result.Span.Start); result.Verb != "" && line <= lines.Number(result.Span.End); line++ {
			idAt[line] = cardID(i)
		}
		switch result.Status {
		case check.Verified:
			counts.Verified++
		case check.Computed:
			counts.Computed++
		case check.Failed:
			count(&counts.Failed, &counts.FailedAt, cardID(i))
		default:
			idAt[result.Line] = cardID(i)
			continue
		}
		list(string(result.Status), p.cards[i].Title, cardID(i), result.Line)
	}
	for _, unchecked := range p.file.Unchecked {
		status := check.Unchecked
		if unchecked.Skipped {
			status = check.Skipped
		}
		if inPart[idAt[unchecked.Line]] {
			status = verifiedInPart
		}
		list(string(status), unchecked.Reason, idAt[unchecked.Line], unchecked.Line)
	}
	for _, found := range p.findings {
		if list(string(found.Severity), found.Message, found.ID, found.Line); found.Severity == diag.Error {
			count(&counts.Errors, &counts.ErrorsAt, found.ID)
		} else {
			count(&counts.Warnings, &counts.WarningsAt, found.ID)
		}
	}
	counts.Accepted, counts.Unchecked = p.file.Counts.Admitted+p.file.Counts.Partial, len(p.file.Unchecked)
	slices.SortStableFunc(entries, func(a, b listedResult) int { return a.Line - b.Line })
	return counts, entries
}

func (d *Draft) listResults(e *edition) *resultList {
	var made resultList
	for _, p := range e.pages() {
		if p.file == nil {
			continue
		}
		made.Total.add(p.tally)
		listed := resultsOfPage{link: *d.linkTo(p), Tally: p.tally}
		for _, entry := range p.entries {
			if entry.Status == string(diag.Error) {
				entry.Heading = fmt.Sprintf("%s, line %d", p.label(), entry.Line)
				made.Errors = append(made.Errors, entry)
			} else {
				listed.Entries = append(listed.Entries, entry)
			}
		}
		if p.tally == (tally{}) {
			made.Plain++
		} else {
			made.Pages = append(made.Pages, listed)
		}
	}
	if e == d.editions[0] {
		made.Errors = append(made.Errors, d.unpublishedErrors()...)
	}
	made.Total.Errors = len(made.Errors)
	return &made
}

// unpublishedErrors lists the errors of the files that were checked and are no page of the site. A message may
// quote its file, so readers get only the rule, and nothing of a draft.
func (d *Draft) unpublishedErrors() (errors []listedResult) {
	for _, file := range d.Report.Files {
		for _, found := range file.Findings {
			if found.Severity == diag.Error && d.byPath[file.Absolute] == nil && (d.options.Preview || !d.drafts[file.Absolute]) {
				fault := string(found.Rule)
				if d.options.Preview {
					fault = found.Message
				}
				title := fmt.Sprintf("%s:%d: %s", d.options.Project.Relative(file.Absolute), found.Line, fault)
				errors = append(errors, listedResult{link{title, d.editLink(file.Absolute)}, string(diag.Error), "not a page of this site", found.Line})
			}
		}
	}
	slices.SortStableFunc(errors, func(a, b listedResult) int { return strings.Compare(a.Title, b.Title) })
	return errors
}

func fragmentOf(id string) string { return (&url.URL{Fragment: id}).String() }
