package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/check/match"
	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// descriptionPair is the pasted lines of one object, and what the command says of one.
type descriptionPair struct {
	comparer
	Comparison
	stated  []described.Line
	printed engine.Description
	// unknown names the lines that are not judged, and closed holds the keys below which nothing more is looked at.
	unknown []string
	closed  [][]string
	// reached holds, for each list whose order has meaning, the last field that a line has shown.
	reached map[string]int
	// knownKeys returns the printed keys that a line could misspell.
	knownKeys func() []string
}

func (p *descriptionPair) compare() {
	isBehind := p.isBehind()
	p.reached = map[string]int{}
	p.knownKeys = sync.OnceValue(p.listKnownKeys)
	p.OtherCapacity = len(p.reply.Divisions) > 0
	for i := 0; i < len(p.stated); i++ {
		line := p.stated[i]
		fields := p.fieldsOf(i)
		switch {
		case slices.ContainsFunc(p.closed, func(above []string) bool { return startsWith(line.Path, above) }):
		case len(line.Path) == 0 && len(fields) == 0:
			p.passOver(reason.NotCompared.With("its line " + strconv.Quote(line.Value) + " has no key, and is not compared"))
		case len(fields) == 0:
			p.absent(i)
		case slices.ContainsFunc(fields, p.isUnknown):
			p.leaveUnknown(line)
		case isBehind && len(line.Path) > 0 && progressKey.MatchString(line.Path[0]):
			p.compareDesired(line, p.printed.Fields[fields[0]].Text)
		case line.Value != "":
			i += p.compareValue(i, fields)
		}
	}
	p.passOver(notSimulated(p.unknown))
	p.OtherCapacity = p.OtherCapacity && len(p.Differences) > 0
}

func (p *descriptionPair) isUnknown(field int) bool {
	return p.printed.Fields[field].Kind == engine.CellUnknown
}

func (p *descriptionPair) leaveUnknown(line described.Line) {
	p.unknown = append(p.unknown, cmp.Or(lastKey(line.Path), strconv.Quote(line.Value)))
	// A section may repeat the keys of another, as a status does those of a spec. But after an elision, a line may only
	// seem to stand under one that has a value.
	if len(line.Path) > 0 && (line.Value == "" || !p.elided) {
		p.closed = append(p.closed, line.Path)
	}
}

func startsWith(path, start []string) bool {
	return len(path) >= len(start) && slices.Equal(path[:len(start)], start)
}

func (p *descriptionPair) fieldsWhere(test func(path []string) bool) (fields []int) {
	for i, field := range p.printed.Fields {
		if test(field.Path) {
			fields = append(fields, i)
		}
	}
	return fields
}

// fieldsAt takes a path that may lack some of its keys, since authors trim and indent as they like.
func (p *descriptionPair) fieldsAt(path []string) []int {
	exact := p.fieldsWhere(func(own []string) bool { return slices.Equal(own, path) })
	if len(exact) > 0 || len(path) == 0 || path[0] == "Data" {
		return exact
	}
	return p.fieldsWhere(func(own []string) bool {
		rest := path
		for _, key := range own {
			if len(rest) > 0 && engine.Fits(key, rest[0]) {
				rest = rest[1:]
			}
		}
		return len(rest) == 0 && engine.Fits(lastKey(own), lastKey(path))
	})
}

// fieldsOf returns the fields that a line may show.
func (p *descriptionPair) fieldsOf(line int) []int {
	path := p.stated[line].Path
	if len(path) == 0 {
		// After a cut, the items of a list have lost their key.
		return slices.DeleteFunc(p.fieldsWhere(func([]string) bool { return true }), func(i int) bool {
			return p.isUnknown(i) || p.printed.Fields[i].Text != p.stated[line].Value
		})
	}
	fields := p.fieldsAt(path)
	if p.Cut || len(fields) == 0 && !p.hasSureParent(line) {
		return p.fieldsWhere(func(own []string) bool { return lastKey(own) == lastKey(path) })
	}
	return fields
}

// hasSureParent reports whether a line stands under the key that it seems to, or at the top if it seems to.
func (p *descriptionPair) hasSureParent(line int) bool {
	path := p.stated[line].Path
	parent := path[:len(path)-1]
	if p.Cut {
		return false
	}
	if len(parent) == 0 {
		return slices.ContainsFunc(p.stated, func(other described.Line) bool {
			return len(other.Path) == 1 && other.Path[0] != "Labels" && len(p.fieldsWhere(func(own []string) bool { return slices.Equal(own, other.Path) })) > 0
		})
	}
	for _, above := range slices.Backward(p.stated[:line]) {
		if slices.Equal(above.Path, parent) {
			between := diag.Span{Start: above.Offset, End: p.stated[line].Offset}
			return !slices.ContainsFunc(p.elisions, between.Contains) && above.Value == "" && len(p.fieldsAt(parent)) > 0
		}
	}
	return false
}

// absent is for a line whose key the command does not print.
func (p *descriptionPair) absent(i int) {
	line := p.stated[i]
	key, parent := lastKey(line.Path), line.Path[:len(line.Path)-1]
	known := p.knownKeys()
	isOpen := len(parent) == 0 && p.printed.Open || len(parent) > 0 && slices.ContainsFunc(p.fieldsAt(parent), p.isUnknown)
	isSure := p.hasSureParent(i) && !isOpen && len(known) > 0
	if described.IsOccasional(key) || !isSure && !match.IsMisspelt(key, known) {
		p.leaveUnknown(line)
		return
	}
	p.closed = append(p.closed, line.Path)
	p.wrong(line, "", "the command prints no %s")
}

func (p *descriptionPair) listKnownKeys() (known []string) {
	for n, field := range p.printed.Fields {
		if !p.isUnknown(n) && lastKey(field.Path) != "Name" && lastKey(field.Path) != "Namespace" {
			known = append(known, lastKey(field.Path))
		}
	}
	return known
}

// orderedKeys have items or keys below them whose order has meaning.
var orderedKeys = []string{"Command", "Args", "Environment"}

// maxWrapped bounds the lines onto which one is wrapped.
const maxWrapped = 16

// compareValue returns how many further lines the value is wrapped onto.
func (p *descriptionPair) compareValue(i int, fields []int) (wrapped int) {
	line := p.stated[i]
	if len(fields) > 1 && p.printed.Fields[fields[0]].Text == "" {
		fields = fields[1:] // the value stands below its key
	}
	value := line.Value
	for wrapped = 0; wrapped < maxWrapped; wrapped++ {
		fitting := slices.DeleteFunc(slices.Clone(fields), func(field int) bool { return !p.printed.Fields[field].Matches(value) })
		if len(fitting) > 0 {
			p.agrees(line, fitting)
			return wrapped
		}
		if i+wrapped+1 == len(p.stated) || !p.stated[i+wrapped+1].Keyless {
			break
		}
		value += "\n" + p.stated[i+wrapped+1].Value
	}
	switch first := p.printed.Fields[fields[0]]; {
	case len(fields) > 1:
		p.wrong(line, "", "the command prints no such item under %s")
	case first.Kind == engine.CellAge:
		p.wrong(line, "", "the command prints a time for %s")
	default:
		p.wrong(line, first.Text, "the command prints another value for %s")
	}
	return 0
}

func (p *descriptionPair) agrees(line described.Line, fields []int) {
	field, key := p.printed.Fields[fields[0]], strings.Join(line.Path, ".")
	if key != "Name" && key != "Namespace" && field.Kind != engine.CellAge && engine.IsJudged(field.Text, line.Value) {
		p.Judged++
	}
	depth := slices.IndexFunc(line.Path, func(key string) bool { return slices.Contains(orderedKeys, key) })
	if depth < 0 || p.Cut {
		return
	}
	list := strings.Join(line.Path[:depth+1], ".")
	at := slices.IndexFunc(fields, func(field int) bool { return field >= p.reached[list] })
	if at < 0 {
		p.wrong(line, "", "the command prints %s in another order")
		return
	}
	p.reached[list] = fields[at] + 1
}

var (
	progressKey = regexp.MustCompile(`^(?:Replicas|Status|Pods Status(?:es)?|NewReplicaSet|Conditions|IP|Completed Indexes|Number of Nodes.*)$`)
	// These match the counts of pods that are as they should be, that are not yet, and that have failed.
	settled  = regexp.MustCompile(`\b(\d+) (?:updated|available|Running|Succeeded)\b`)
	underway = regexp.MustCompile(`\b(\d+) (?:unavailable|Waiting|Active)\b`)
	failed   = regexp.MustCompile(`\b(\d+) Failed\b`)
	desired  = regexp.MustCompile(`^\d+ desired`)
)

// isBehind reports whether the lines are of a moment before the pods had settled, or of pods that fail.
func (p *descriptionPair) isBehind() bool {
	return slices.ContainsFunc(p.stated, func(line described.Line) bool {
		key := strings.Join(line.Path, ".")
		fields := p.fieldsAt(line.Path)
		return progressKey.MatchString(key) && p.Plain && len(fields) > 0 && countsLess(line.Value, p.printed.Fields[fields[0]].Text) ||
			strings.HasSuffix(key, ".State") && line.Value != "Running" || strings.HasSuffix(key, ".State.Reason")
	})
}

// countsLess reports whether some counts of pods tell of less progress than others.
func countsLess(stated, actual string) bool {
	return sumOf(failed, stated) > sumOf(failed, actual) || sumOf(underway, stated) > 0 && sumOf(settled, stated) < sumOf(settled, actual)
}

func sumOf(counts *regexp.Regexp, text string) (total int) {
	for _, found := range counts.FindAllStringSubmatch(text, -1) {
		count, _ := strconv.Atoi(found[1]) // too many digits count as the largest number
		total += count
	}
	return total
}

const notSettled = "it shows pods that had not settled, and how far those had come is not known"

// compareDesired judges all that is sure of a line that tells how far a workload has come.
func (p *descriptionPair) compareDesired(line described.Line, actual string) {
	p.passOver(takenTooEarly)
	switch want := desired.FindString(actual); {
	case desired.FindString(line.Value) != want:
		p.wrong(line, actual, "the command prints another value for %s")
		p.leaveAlone(notSettled)
	case want != "":
		p.Judged++
	}
}

func (p *descriptionPair) wrong(line described.Line, actual, format string) {
	p.Judged++
	at, key := piece{line.Value, line.Offset}.span(), cmp.Or(strings.Join(line.Path, "."), "its data")
	isProgress := len(line.Path) > 0 && progressKey.MatchString(line.Path[0])
	p.OtherCapacity = p.OtherCapacity && isProgress
	if line.Value == "" {
		at = diag.Span{Start: p.lineStart(line.Offset), End: line.Offset}
	}
	p.differ(at, line.Value, actual, format, key)
	if actual != "" && (p.isValue(line.Value, actual) || rewrite.IsMadeOf(line.Value, Readable(actual))) {
		p.Edits = append(p.Edits, diag.Edit{Span: at, Text: p.withValues(actual, line.Value)})
	} else {
		p.keep(cmp.Or(line.Value, key))
	}
}
