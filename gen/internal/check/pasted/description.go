package pasted

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/kubectl/described"
)

// descriptions compares the output of describe. Authors trim it, and each release adds keys, so only the lines that
// both have count.
func (c comparer) descriptions() (result Comparison) {
	text := []byte(strings.Repeat(" ", len(c.Text)))
	for i := range text {
		if c.Text[i] == '\n' {
			text[i] = '\n'
		}
	}
	for _, line := range c.lines {
		if !describedEvent.MatchString(line.text) {
			copy(text[line.offset:], line.text)
		}
	}
	judged := 0
	for _, stated := range described.Read(string(text)) {
		pair := c.closestDescription(stated)
		judged += pair.judged
		result.Differences, result.Edits = append(result.Differences, pair.Differences...), append(result.Edits, pair.Edits...)
		result.Partial = cmp.Or(pair.Partial, result.Partial)
		result.leaveAlone(pair.LeftAlone)
		result.OtherCapacity = result.OtherCapacity || pair.OtherCapacity
		result.OtherTotal = result.OtherTotal || pair.OtherTotal
	}
	judged += c.events(describedEvent, &result)
	if judged == 0 {
		return unchecked(cmp.Or(result.Partial, reason.NotSimulated.With("none of its lines is simulated")))
	}
	return result
}

// descriptionPair is the pasted lines of one object, and what the command says of one.
type descriptionPair struct {
	comparer
	Comparison
	printed []engine.Field
	// judged counts the values that were compared, other than names.
	judged int
}

func (c comparer) closestDescription(stated []described.Line) (best descriptionPair) {
	name, found := described.Value(stated, "Name"), false
	for _, description := range c.reply.Descriptions {
		pair := descriptionPair{comparer: c, printed: description.Fields}
		own := pair.fieldsAt([]string{"Name"})
		// If the command names one object, another name is a difference.
		if name != "" && len(own) > 0 && !matches(own[0].Cell, name) && (len(c.reply.Descriptions) > 1 || len(c.Command.Args) == 1 && !strings.Contains(c.Command.Args[0], "/")) {
			continue
		}
		pair.compare(stated)
		if !found || len(pair.Differences) < len(best.Differences) {
			best, found = pair, true
		}
	}
	if !found && name != "" {
		best.Partial = reason.OtherObjects.With("it describes " + name + ", which the page does not create")
	}
	return best
}

func matches(cell engine.Cell, stated string) bool {
	return cell.Matches(stated) || fitsHole(stated, cell.Text)
}

// fieldsAt takes a path that may lack its first keys. Through a filter it may have wrong ones too.
func (p *descriptionPair) fieldsAt(path []string) []engine.Field {
	having := func(test func([]string) bool) []engine.Field {
		return slices.DeleteFunc(slices.Clone(p.printed), func(field engine.Field) bool { return !test(field.Path) })
	}
	endingIn := func(keys []string) []engine.Field {
		return having(func(own []string) bool {
			return len(keys) > 0 && len(own) >= len(keys) && slices.Equal(own[len(own)-len(keys):], keys)
		})
	}
	exact := having(func(own []string) bool { return slices.Equal(own, path) })
	switch {
	case p.Cut:
		return endingIn(path[max(len(path)-1, 0):])
	case len(exact) > 0, len(path) > 0 && path[0] == "Data":
		return exact
	}
	return endingIn(path)
}

// closedKeys have keys below them that the page's manifests choose, so that one which is not printed is wrong.
var closedKeys = []string{"Limits", "Requests", "Environment", "Data"}

var (
	progressKey = regexp.MustCompile(`^(?:Replicas|Status|Pods Status(?:es)?|NewReplicaSet|Conditions|IP|Completed Indexes|Number of Nodes.*)$`)
	// underway matches the counts of a workload whose pods are not all as they should be yet.
	underway = regexp.MustCompile(`\b[1-9]\d* (?:unavailable|Waiting|Failed|Active)\b`)
	desired  = regexp.MustCompile(`^\d+ desired`)
)

func (p *descriptionPair) compare(stated []described.Line) {
	passing := slices.ContainsFunc(stated, func(line described.Line) bool {
		key := strings.Join(line.Path, ".")
		return progressKey.MatchString(key) && underway.MatchString(line.Value) && p.Plain ||
			strings.HasSuffix(key, ".State") && line.Value != "Running" || strings.HasSuffix(key, ".State.Reason")
	})
	p.OtherCapacity, p.OtherTotal = len(p.reply.Divisions) > 0, true
	for _, line := range stated {
		fields := p.fieldsAt(line.Path)
		if len(fields) > 1 && fields[0].Text == "" {
			fields = fields[1:] // the value stands below its key
		}
		isUnknown := func(field engine.Field) bool { return field.Kind == engine.CellUnknown }
		switch {
		case line.Value == "" || slices.Contains(line.Path, "Events"):
		case len(fields) == 0 && len(line.Path) > 1 && slices.Contains(closedKeys, line.Path[len(line.Path)-2]) && !p.Cut && p.knows(line.Path[:len(line.Path)-1]):
			p.wrong(line, "", "the command prints no %s")
		case len(fields) == 0 || slices.ContainsFunc(fields, isUnknown):
			p.Partial = reason.NotSimulated.With("some of its lines are not simulated")
		case slices.ContainsFunc(fields, func(field engine.Field) bool { return matches(field.Cell, line.Value) }):
			if key := strings.Join(line.Path, "."); key != "Name" && key != "Namespace" && fields[0].Kind != engine.CellAge {
				p.judged++
			}
		case passing && len(line.Path) > 0 && progressKey.MatchString(line.Path[0]) && desired.FindString(line.Value) == desired.FindString(fields[0].Text):
			p.Partial = takenTooEarly
		case len(fields) > 1:
			p.wrong(line, "", "the command prints no such item under %s")
		default:
			p.wrong(line, fields[0].Text, "the command prints another value for %s")
		}
	}
	p.OtherCapacity, p.OtherTotal = p.OtherCapacity && len(p.Differences) > 0, p.OtherTotal && len(p.Differences) > 0
}

func (p *descriptionPair) knows(path []string) bool {
	fields := p.fieldsAt(path)
	return len(fields) > 0 && fields[0].Kind != engine.CellUnknown
}

func (p *descriptionPair) wrong(line described.Line, actual, format string) {
	p.judged++
	at, key := piece{line.Value, line.Offset}.span(), cmp.Or(strings.Join(line.Path, "."), "its data")
	isProgress := len(line.Path) > 0 && progressKey.MatchString(line.Path[0])
	p.OtherCapacity, p.OtherTotal = p.OtherCapacity && isProgress, p.OtherTotal && isProgress
	p.differ(at, line.Value, actual, format, key)
	if actual != "" && (p.isValue(line.Value, actual) || rewrite.IsMadeOf(line.Value, Readable(actual))) {
		p.Edits = append(p.Edits, diag.Edit{Span: at, Text: Readable(actual)})
	} else {
		p.keep(line.Value)
	}
}
