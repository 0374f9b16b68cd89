package caption

import (
	"regexp"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/page"
)

// The parts of what Of writes.
const (
	word     = `[\w.:/@=+%-]*[\w=%]`
	amount   = `\d[\w.]* (?:cpu|memory|pods|storage|ephemeral-storage|hugepages-\w+|[\w.-]+/` + word + `)`
	trait    = `(?:(?:provider|region|zone|taint) ` + word + `|(?:replicas|parallelism|step) \d+|[\w./-]+=[\w.-]*|(?:requests )?` + amount + `(?: and ` + amount + `)*)`
	input    = word + `(?: \(` + trait + `(?:, ` + trait + `)*\))?`
	setting  = `profile [\w-]+|\w+=(?:true|false)|--[\w-]+=\S*?`
	step     = `scale to \d+|(?:(?:apply|delete|taint|untaint|wait|patch|down|up|healthy|unhealthy) )?` + word
	releases = `^` + page.CaptionOpening + ` v[\d.]*\d(?: and Kubernetes v[\d.]*\d)?(?:\.|$)`
)

func listOf(label, item string) string {
	return `(?: ` + label + `: (?:` + item + `)(?:, (?:and \d+ more|` + item + `))*\.\B)?`
}

var written = regexp.MustCompile(releases + listOf("Settings", setting) + listOf("(?:Clusters|Nodes)", input) +
	listOf("Not shown", input) + listOf("Assumed", input) + listOf("Replicas", `\d+`) + listOf("Steps", step))

var withoutMarks = strings.NewReplacer(`\`, "", "*", "", "_", "", " ", "")

// OwnText returns what a caption's paragraph holds beside the words that Of writes, or nothing.
func OwnText(stated *page.Caption) string {
	rest := strings.TrimSpace(stated.Text[len(written.FindString(stated.Text)):])
	if rest == "" && withoutMarks.Replace(stated.Markdown) != withoutMarks.Replace(stated.Text) {
		return stated.Markdown // it has a link, a comment or the like
	}
	return rest
}
