// Package sentence finds the sentences, in English or Chinese, that pair clusters with replica counts. It goes by
// names, numbers and clause breaks, and gives up on any sentence that could be read in a second way.
// All spans are offsets in the paragraph's text.
package sentence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Sentence is one that has a cluster's name and a count of replicas.
type Sentence struct {
	Span diag.Span
	// Unclear, if set, says why the sentence cannot be taken as a statement. It then has no Shares.
	Unclear string
	// Vague is set if its number may not be a count of replicas at all.
	Vague  bool
	Shares []Share
	// Placement is set in place of Shares for a sentence about nodes that has no counts.
	Placement *Placement
	// Total is the workload's count, if the sentence gives it, as in "With 3 replicas".
	Total *int
	// Past is set when the sentence may be about an earlier moment.
	Past bool
	// AfterEvent is set when it, or its paragraph before it, tells of a failure, a taint or a change of scale.
	AfterEvent bool
	// Owners are the words that say whose replicas it counts, if they may name something else than the page's workload.
	Owners []string
	// SaysMore is set if a clause states something else than counts.
	SaysMore bool
	// Words are its words in Latin letters, among which a workload's name may be.
	Words []string
}

// Share is what a sentence says that one cluster has.
type Share struct {
	Cluster string
	Count   int
	// Span is where the count is written, and Written is how.
	Span    diag.Span
	Written string
	// Moved is set when the count may be only those replicas that arrived.
	Moved bool
}

var usualName = regexp.MustCompile(`^(?i:member|cluster)(?:-?\d+|-[a-z])$`)

// mayNameCluster is a quick test for a usual name in a text that is in lower case.
func mayNameCluster(text string) bool {
	for _, stem := range []string{"member", "cluster"} {
		for _, rest, found := strings.Cut(text, stem); found; _, rest, found = strings.Cut(rest, stem) {
			if rest != "" && (rest[0] == '-' || '0' <= rest[0] && rest[0] <= '9') {
				return true
			}
		}
	}
	return false
}

func mayName(text string, clusters []string) bool {
	text = strings.ToLower(text)
	return mayNameCluster(text) || slices.ContainsFunc(clusters, func(name string) bool { return strings.Contains(text, name) })
}

// Find returns the sentences of a paragraph that pair a cluster with a count. A cluster is one of the
// given ones, or has a name like member1.
func Find(paragraph string, clusters []string) []Sentence {
	if !mayName(paragraph, clusters) {
		return nil
	}
	var found []Sentence
	var before scene
	for _, written := range split(paragraph) {
		words := tokenize(paragraph, written, clusters).withoutAsides()
		words.markCounts()
		if words.count(cluster) > 0 && words.count(count) > 0 {
			found = append(found, read(written, words, before))
		} else if slices.ContainsFunc(words.clauses(), tokens.mayCountReplicas) {
			found = append(found, Sentence{Span: written, Unclear: "it is not clear what its number counts", Vague: true})
		}
		before = before.after(words)
	}
	return found
}

// scene is what the sentences of a paragraph so far mean for those that follow.
type scene struct {
	hasEvent bool
	// condition is the first word that sets one.
	condition string
}

func (s scene) after(words tokens) scene {
	return scene{hasEvent: s.hasEvent || words.find(eventWords) != "", condition: cmp.Or(s.condition, words.find(conditionWords))}
}

func read(span diag.Span, words tokens, before scene) Sentence {
	s := Sentence{Span: span, Past: words.isPast(), AfterEvent: before.after(words).hasEvent}
	for _, word := range words {
		s.Words = append(s.Words, word.text)
	}
	var stating tokens
	clauses := words.clauses()
	if total := slices.IndexFunc(clauses, tokens.givesTotal); total >= 0 {
		s.Total = &clauses[total].all(count)[0].value
		clauses = slices.Delete(clauses, total, total+1)
	}
	for _, clause := range clauses {
		stating = append(stating, clause...)
	}
	condition := before.after(stating).condition
	hedge := stating.find(hedgeWords)
	switch {
	case condition != "":
		s.Unclear = "it depends on a condition (" + condition + ")"
	case hedge != "":
		s.Unclear = "its counts may not be what the clusters have (" + hedge + ")"
	default:
		s.Shares = pair(stating, clauses)
		if s.Shares == nil {
			s.Unclear = "it is not clear which count belongs to which cluster"
		}
	}
	s.Owners = ownersIn(clauses)
	s.SaysMore = saysMore(clauses)
	return s
}

// isPast takes "first" only where it tells of a time.
func (t tokens) isPast() bool {
	first := slices.IndexFunc(t, func(word token) bool { return word.text == "first" })
	return t.find(pastWords) != "" || first >= 0 && !determiners[t.at(first-1).text]
}

// mayCountReplicas reports whether a clause gives a cluster a number of something that it does not call replicas.
func (t tokens) mayCountReplicas() bool {
	name := slices.IndexFunc(t, func(word token) bool { return word.kind == cluster })
	at := slices.IndexFunc(t, func(word token) bool { return word.kind == number })
	if name < 0 || at < 0 || t.find(asideWords) != "" {
		return false
	}
	_, isSpelt := numberWords[t[at].text]
	if isSpelt && t.at(at+1).kind != unit && (t[at].text == "one" || t[at].text == "一个") {
		return false
	}
	// It is like "east has 9" or "9 copies go to east", and not like "it has 8 CPUs in east".
	if name < at {
		return at >= len(t)-3 && !determiners[t.at(at+1).text]
	}
	isSubject := afterBareWords[t.at(at+1).text] || afterBareWords[t.at(at+2).text] && !prepositions[t.at(at+2).text]
	return t[at].text != "one" && (isSubject || t.at(at+1).kind == unit)
}

// saysMore reports whether a clause after the counts has none. What stands before them only sets the scene.
func saysMore(clauses []tokens) bool {
	counted := false
	for _, clause := range clauses {
		counted = counted || clause.count(count) > 0
		if counted && clause.count(count)+clause.count(cluster) == 0 && len(clause) > 2 {
			return true
		}
	}
	return false
}

// Clusters returns the clusters that a text names.
func Clusters(text string, clusters []string) []string {
	if !mayName(text, clusters) {
		return nil
	}
	return tokenize(text, diag.Span{End: len(text)}, clusters).all(cluster).texts()
}

// givesTotal reports whether a clause is like "with 3 replicas".
func (t tokens) givesTotal() bool {
	return t.count(count) == 1 && t.count(cluster)+t.count(number) == 0 && t.find(totalWords) != "" && t.find(hedgeWords) == "" && t.find(eventWords) == ""
}

// pair returns nil unless every cluster and every count has exactly one partner.
func pair(all tokens, clauses []tokens) []Share {
	var shares []Share
	clusters, counts := all.all(cluster), all.all(count)
	add := func(name, n token, context tokens) {
		shares = append(shares, Share{Cluster: name.text, Count: n.value, Span: n.span, Written: n.written, Moved: context.find(moveWords) != ""})
	}
	inOrder, alike := all.find(inOrderWords) != "", all.find(alikeWords) != ""
	switch {
	case inOrder && len(clusters) == len(counts) && all.count(number) == 0:
		for i, name := range clusters {
			add(name, counts[i], all)
		}
	case alike && len(counts) == 1 && len(clusters) > 1 && all.count(number) == 0:
		for _, name := range clusters {
			add(name, counts[0], all)
		}
	case inOrder || alike:
		return nil
	default:
		for _, clause := range clauses {
			names, numbers := clause.all(cluster), clause.all(count)
			// In "after east is tainted", the cluster has no share to state.
			if len(numbers) == 0 && (len(names) == 0 || clause.find(eventWords) != "") {
				continue
			}
			if len(names) != 1 || len(numbers) != 1 || clause.count(number) > 0 {
				return nil
			}
			add(names[0], numbers[0], clause)
		}
	}
	for i, share := range shares {
		if slices.ContainsFunc(shares[:i], func(other Share) bool { return other.Cluster == share.Cluster }) {
			return nil
		}
	}
	if slices.ContainsFunc(counts, func(n token) bool { return n.qualified }) {
		return nil
	}
	return shares
}

// clauses cuts at commas and conjunctions. A colon after a cluster's name introduces its count.
func (t tokens) clauses() []tokens {
	clauses := []tokens{nil}
	for i, word := range t {
		last := &clauses[len(clauses)-1]
		introduces := (word.text == ":" || word.text == "：") && last.count(cluster) == 1 && last.count(count) == 0 && t.at(i+1).kind == count
		if word.kind == clauseBreak && !introduces {
			clauses = append(clauses, nil)
		} else {
			*last = append(*last, word)
		}
	}
	return clauses
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?][*_)"']*(?:[\s\x{a0}]|$)|[。！？]`)
	// Comments, tags, the targets of links and the rows of tables are not prose.
	notProse     = regexp.MustCompile(`(?s:<!--.*?-->|\{/\*.*?\*/\})|</?[A-Za-z][^<>]*>|\]\([^)]*\)|(?m:^\s*\|.*$)`)
	abbreviation = regexp.MustCompile(`(?:\be\.g|\bi\.e|\bvs)$`)
)

// visible blanks what is not prose, and keeps all offsets.
func visible(text string) string {
	if !strings.ContainsAny(text, "<{]|") {
		return text
	}
	return notProse.ReplaceAllStringFunc(text, func(hidden string) string { return strings.Repeat(" ", len(hidden)) })
}

func split(paragraph string) []diag.Span {
	var spans []diag.Span
	text, start := visible(paragraph), 0
	add := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			from := start + strings.Index(text[start:end], part)
			spans = append(spans, diag.Span{Start: from, End: from + len(part)})
		}
		start = end
	}
	for _, end := range sentenceEnd.FindAllStringIndex(text, -1) {
		if !abbreviation.MatchString(text[max(end[0]-4, 0):end[0]]) {
			add(end[1])
		}
	}
	add(len(text))
	return spans
}
