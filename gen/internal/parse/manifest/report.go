package manifest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	// opensManifest matches the first line of an object, or of a piece of a policy.
	opensManifest = regexp.MustCompile(`^(?:\{\s*(?:"|$|apiVersion|kind)|(?:- )?["']?(?i:apiVersion|kind)["']?\s*:|(?:metadata|items|spec|data|rules|resourceSelectors|placement|failover|` +
		`replicaScheduling\w*|weightPreference|staticWeightList|cluster(?:Affinity|Affinities|Tolerations)|spreadConstraints|workloadAffinity):(?:\s*$|\s+[{\[#]|\s+\w+$))`)
	fieldLine  = regexp.MustCompile(`^["']?([a-z][\w./-]*)["']?\s*:(?:\s|$)`)
	fenceLine  = regexp.MustCompile("^(?:```|~~~|</?(?:pre|code|details)|EOF$)")
	quoteMarks = regexp.MustCompile(`^(?:> ?)+`)
)

// IsPlain reports whether a file read as whole manifests and nothing else. A sentence with a colon in it reads as a key.
func (b *Block) IsPlain() bool {
	return len(b.Diagnostics)+len(b.Fragments) == 0 && !slices.ContainsFunc(b.Documents, func(d *Document) bool {
		return slices.ContainsFunc(jsontree.Keys(d.Tree), func(key string) bool {
			first, _ := utf8.DecodeRuneInString(key)
			return unicode.IsLetter(first) && !unicode.IsLower(first) || d.hasLabel(key)
		})
	})
}

// topFields are those with a plain word for a name that Kubernetes' own kinds have beside their metadata.
var topFields = strings.Fields("apiVersion kind metadata spec status data items rules subjects subsets endpoints ports secrets webhooks template " +
	"type value description immutable provisioner parameters handler driver")

// hasLabel reports whether a key at the top is a word of prose, such as "policy:", above or around a manifest.
func (d *Document) hasLabel(key string) bool {
	inner := jsontree.At[jsontree.Map](d.Tree, key)
	return !slices.Contains(topFields, key) && (d.Tree[key] == nil || inner["kind"] != nil && inner["metadata"] != nil)
}

// isLabel reports whether the first line, which has a key, is such a word. A misspelt or misplaced field is not:
// it has fields below it, or a value and no gap above it.
func isLabel(all lines, key string, afterGap bool) bool {
	if slices.Contains(topFields, key) {
		return false
	}
	_, value, _ := strings.Cut(all[0].text, ":")
	below, _ := all[1:].opening()
	switch {
	case !(line{text: value}).isBlank():
		return afterGap && key == strings.ToLower(key)
	case below.indent() > all[0].indent():
		at := slices.Index(all, below)
		inner := all[at : at+manifestLength(all[at:])].dedented()
		return inner.hasTopKey("kind") && inner.hasTopKey("metadata")
	}
	return !strings.HasPrefix(below.content(), "- ") && !startsWithDots(below.content())
}

// unquoted returns the lines of a text without the marks of a quoted reply.
func unquoted(text string) lines {
	all := splitLines(text)
	for i, l := range all {
		all[i] = l.from(len(quoteMarks.FindString(l.text)))
	}
	return all
}

// ReadReport finds the manifests in any text, such as a bug report: in fences or not, quoted, or under a
// prompt line. It reports whether the text holds anything else.
func ReadReport(text string) (block *Block, hasProse bool) {
	block = &Block{}
	all := unquoted(text)
	for len(all) > 0 {
		length := 1
		if opensManifest.MatchString(all[0].content()) {
			length = manifestLength(all)
			block.read(all[:length].dedented(), snippet{}, YAML)
		} else if !all[0].isBlank() && !isDocumentMarker(all[0].content()) {
			hasProse = true
		}
		all = all[length:]
	}
	return block, hasProse
}

// manifestLength counts the lines of the document that the first line opens.
func manifestLength(all lines) int {
	margin, seen, length := all[0].indent(), map[string]bool{}, 1
	isRepeated := func(l line) bool {
		key := fieldLine.FindStringSubmatch(l.content())
		return key != nil && l.indent() == margin && seen[key[1]] && (key[1] == "apiVersion" || key[1] == "kind")
	}
	for i, l := range all {
		content := l.content()
		key := fieldLine.FindStringSubmatch(content)
		switch adjoins := i > 0 && all[i-1].content() != ""; {
		case i > 0 && l.isBlank() && l.indent() <= margin:
			// Between fields this is a comment, and after them it may be a heading.
			continue
		case i == 0, l.indent() > margin:
		case l.indent() < margin, isDocumentMarker(content), isRepeated(l), fenceLine.MatchString(content), shell.OpensCommand(content):
			return length
		case key != nil && (seen["apiVersion"] || seen["kind"] || !opensManifest.MatchString(content)) && isLabel(all[i:], key[1], !adjoins):
			return length
		case key != nil, startsWithDots(content):
		case strings.HasPrefix(content, "}"):
			return i + 1
		case strings.HasPrefix(content, "- ") && (adjoins || strings.HasSuffix(all[length-1].content(), ":")):
		case adjoins && i+1 < len(all) && all[i+1].indent() >= margin && keyLine.MatchString(all[i+1].text) && !isRepeated(all[i+1]):
			// A stray line between two fields is a fault of the manifest, and must not cut it short unseen.
		default:
			return length
		}
		if length = i + 1; key != nil && l.indent() == margin {
			seen[key[1]] = true
		}
	}
	return length
}
