package reference

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/check/reference/prose"
	"github.com/docproof/docproof/gen/internal/engine/catalog"
)

// form is the sort of value that a field or a flag takes, or that prose writes.
type form int

const (
	noForm form = iota
	boolean
	number
	// seconds is a number that counts them.
	seconds
	duration
	text
)

func formOfField(field *catalog.Field) form {
	switch {
	case !field.IsScalar():
		return noForm
	case field.Type == catalog.Boolean:
		return boolean
	case field.Type == catalog.String:
		return text
	case strings.Contains(field.Name, "Seconds"):
		return seconds
	}
	return number
}

func formOfFlag(flag *catalog.Flag) form {
	switch strings.TrimRight(flag.Type, "0123456789") {
	case "bool":
		return boolean
	case "int", "uint", "float":
		return number
	case "duration":
		return duration
	case "string", "ip":
		return text
	}
	return noForm
}

// literal is a value with its meaning. A duration's amount is in seconds.
type literal struct {
	form   form
	amount float64
}

func (l literal) isText() bool { return l.form == text }

func parseLiteral(value prose.Value) literal {
	written := unquoted(value.Text)
	if written == "zero" {
		written = "0"
	}
	amount, err := strconv.ParseFloat(written, 64)
	isNumber := err == nil && strings.ContainsAny(written, "0123456789")
	switch {
	case strings.EqualFold(written, "true"):
		return literal{boolean, 1}
	case strings.EqualFold(written, "false"):
		return literal{boolean, 0}
	case isNumber && value.Unit == "?":
		return literal{}
	case isNumber && value.Unit == "":
		return literal{number, amount}
	case isNumber:
		written += value.Unit
	}
	length, err := time.ParseDuration(written)
	if err == nil {
		return literal{duration, length.Seconds()}
	}
	return literal{form: text}
}

func unquoted(written string) string { return strings.Trim(written, `"' `) }

func plainValue(written string) prose.Value { return prose.Value{Term: &prose.Term{Text: written}} }

// couldBe reports whether a value is of the sort that a fact's subject takes.
func (f fact) couldBe(value prose.Value) bool {
	l := parseLiteral(value)
	written := unquoted(value.Text)
	switch {
	case f.form == seconds:
		return l.form == number || l.form == duration
	case f.form != text:
		return f.form != noForm && l.form == f.form
	case len(f.choices) > 0:
		return slices.ContainsFunc(f.choices, func(choice string) bool {
			return choice == written || value.Style != prose.Plain && strings.EqualFold(choice, written)
		})
	case written == "" || l.form == noForm || slices.Contains(noValues, strings.ToLower(written)) && written != "default" || strings.ContainsAny(written, "<>${} "):
		return false
	}
	// A plain word is part of the sentence, unless it is a number, an address or the like.
	return value.Style != prose.Plain || strings.ContainsAny(written[:1], "0123456789")
}

// normal writes a value as the catalog would.
func (f fact) normal(value prose.Value) string {
	l := parseLiteral(value)
	switch {
	case f.form == seconds || f.form == number:
		return strconv.FormatFloat(l.amount, 'f', -1, 64)
	case l.form == duration:
		return time.Duration(l.amount * float64(time.Second)).String()
	case l.form == boolean:
		return strings.ToLower(unquoted(value.Text))
	}
	return unquoted(value.Text)
}

func (f fact) equals(value prose.Value, known string) bool {
	stated, actual := f.normal(value), f.normal(plainValue(known))
	// A mode such as 0644 is in octal.
	octal, err := strconv.ParseInt(value.Text, 8, 64)
	isMode := err == nil && strings.Contains(f.name, "Mode") && strconv.FormatInt(octal, 10) == actual
	return isMode || strings.EqualFold(stated, actual) || strings.TrimPrefix(stated, "0.0.0.0") == strings.TrimPrefix(actual, "0.0.0.0")
}

func (f fact) agrees(value prose.Value) bool {
	return slices.ContainsFunc(f.values, func(known string) bool { return f.equals(value, known) })
}

// writtenLike returns the default as it would stand in a value's place, or "" if the unit after it would not fit.
func (f fact) writtenLike(value prose.Value) string {
	stated, actual := parseLiteral(value), parseLiteral(plainValue(f.values[0]))
	switch {
	case stated.form != duration:
		return strings.Replace(value.Text, unquoted(value.Text), f.values[0], 1)
	case value.Unit == "" && f.form == seconds:
		return f.values[0] + "s"
	case value.Unit == "":
		return shortDuration(f.values[0])
	}
	count := actual.amount / parseLiteral(plainValue("1"+value.Unit)).amount
	if count != float64(int64(count)) {
		return ""
	}
	return strconv.FormatInt(int64(count), 10)
}

// shortDuration writes 5m0s as 5m.
func shortDuration(written string) string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(written)
}
