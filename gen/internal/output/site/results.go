package site

import (
	"github.com/docproof/docproof/gen/internal/claim"
	"github.com/docproof/docproof/gen/internal/diag"
)

// tally counts how a page, or the site, came out.
type tally struct {
	Verified  int `json:"verified"`
	Computed  int `json:"computed"`
	Accepted  int `json:"accepted"`
	Unchecked int `json:"unchecked"`
	Errors    int `json:"errors"`
}

func (t *tally) add(p *sitePage) {
	if p.file == nil {
		return
	}
	for _, proof := range p.file.Proofs {
		switch proof.Status {
		case claim.Verified:
			t.Verified++
		case claim.Computed:
			t.Computed++
		}
	}
	t.Accepted += p.file.Counts.Admitted + p.file.Counts.Partial
	t.Unchecked += len(p.file.Unchecked)
	for _, found := range p.file.Findings {
		if found.Severity == diag.Error {
			t.Errors++
		}
	}
}

// resultList is the page that lists what is verified.
type resultList struct {
	Total tally           `json:"total"`
	Pages []resultsOfPage `json:"pages"`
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
	Status  claim.Status `json:"status"`
	Heading string       `json:"heading"`
	Line    int          `json:"line"`
}

func (d *Draft) listResults() *resultList {
	var made resultList
	for _, p := range d.tree.pages {
		if p.file == nil {
			continue
		}
		listed := resultsOfPage{link: *d.linkTo(p)}
		listed.Tally.add(p)
		made.Total.add(p)
		for i, proof := range p.file.Proofs {
			if proof.Status != claim.Skipped && proof.Status != claim.Unchecked {
				listed.Entries = append(listed.Entries, listedResult{link{p.cards[i].Title, listed.Href + "#" + cardID(i)}, proof.Status, proof.Heading, proof.Line})
			}
		}
		for _, unchecked := range p.file.Unchecked {
			status := claim.Unchecked
			if unchecked.Skipped {
				status = claim.Skipped
			}
			listed.Entries = append(listed.Entries, listedResult{link: link{Title: unchecked.Reason}, Status: status, Line: unchecked.Line})
		}
		if listed.Tally == (tally{}) && len(listed.Entries) == 0 {
			made.Plain++
		} else {
			made.Pages = append(made.Pages, listed)
		}
	}
	return &made
}
