package generator

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// hazard is one way in which a directive breaks a page.
type hazard struct {
	// breaks lists the generators. A page of an unknown one is warned of what is cheap to avoid.
	breaks        []Generator
	test          func(*page.Page, *page.Directive) bool
	message, help string
}

var (
	mdx1       = []Generator{Docusaurus2, Unknown}
	mdx3       = []Generator{Docusaurus3, Unknown}
	docusaurus = []Generator{Docusaurus2, Docusaurus3}

	braceOpensLine = regexp.MustCompile(`\n[ \t]*\{`)
)

const starSlashHelp = `put the value in double quotes, and write *\x2f there`

// A directive gets the first of these that holds.
var hazards = []hazard{
	{
		[]Generator{Docusaurus2, Hugo, MkDocs, MdBook}, isMDX,
		"the page's renderer has no MDX comments, and shows this directive as text", "write it between <!-- and -->",
	},
	{
		mdx3, func(p *page.Page, d *page.Directive) bool { return isMDX(p, d) && strings.Contains(d.Arguments, "*/") },
		"*/ in the arguments ends an MDX comment, and fails a Docusaurus build", starSlashHelp,
	},
	{
		// MDX 1 turns an HTML comment into one of JavaScript.
		mdx1, func(_ *page.Page, d *page.Directive) bool { return strings.Contains(d.Arguments, "*/") },
		"*/ in the arguments fails a Docusaurus 2 build", starSlashHelp,
	},
	{
		// It starts an expression, which ends the paragraph before the comment is read.
		mdx3, func(_ *page.Page, d *page.Directive) bool { return !d.Alone && braceOpensLine.MatchString(d.Arguments) },
		"inside a paragraph, a brace that starts a line fails a Docusaurus build", "move the brace to the end of the line above",
	},
	{
		mdx1, func(p *page.Page, d *page.Directive) bool {
			return !d.Alone && !isMDX(p, d) && strings.Contains(d.Arguments, "--")
		},
		"inside a paragraph, Docusaurus 2 shows a comment that holds -- as text", `put the value in double quotes, and write -\x2d there`,
	},
	{
		append(slices.Clone(docusaurus), Unknown), hidesTitle,
		"with a directive above the title, Docusaurus names the page after its file", "move it below the title, or give its arguments under `docproof:` in the front matter",
	},
	{
		docusaurus, becomesDescription,
		"Docusaurus takes this directive for the page's description", "put a sentence above it, or give `description` in the front matter",
	},
}

// Hazards returns a warning for each directive that docproof can read, and that would break the page's own site. It
// asks for the page's generator only if the answer matters.
func Hazards(p *page.Page, generatorOf func() Generator) (found []diag.Diagnostic) {
	for _, directive := range p.Directives {
		for _, h := range hazards {
			if h.test(p, directive) && slices.Contains(h.breaks, generatorOf()) {
				found = append(found, diag.Newf(diag.Renderer, directive.Span, "%s", h.message).WithHelp(h.help))
				break
			}
		}
	}
	return found
}

func isMDX(p *page.Page, d *page.Directive) bool { return p.Source[d.Span.Start] == '{' }
