package admission

import (
	"maps"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// fieldErrorStart matches where the next error begins in the text of an aggregate of field errors.
var fieldErrorStart = lazyPattern(`, [a-zA-Z]\w*(?:\.[\w/-]+|\[[^\]]*\])*: (?:` + strings.Join(slices.Sorted(maps.Keys(errorTypes)), "|") + `)`)

// reportDenial takes a webhook's message apart, since a denial is only text.
func (r *request) reportDenial(message string) {
	rest := message
	if strings.HasPrefix(rest, "[") {
		rest = strings.TrimSuffix(rest[1:], "]")
	}
	if start := fieldErrorStart().FindStringIndex(", " + rest); start == nil || start[0] != 0 {
		r.report(engine.Invalid, fieldOfDenial(message), sortLimitErrors(message))
		return
	}
	for count := 0; rest != "" && count < maxFieldErrors; count++ {
		path, body, _ := strings.Cut(rest, ": ")
		// The next error is looked for after this one's value, which may hold anything.
		end := 0
		if label, afterLabel, _ := strings.Cut(body, ": "); !strings.Contains(label, ",") {
			_, length := leadingValue(afterLabel)
			end = len(label) + length
		}
		if next := fieldErrorStart().FindStringIndex(body[end:]); next != nil {
			body, rest = body[:end+next[0]], body[end+next[0]+len(", "):]
		} else {
			rest = ""
		}
		r.reportFieldError(path, body)
	}
	r.truncated = r.truncated || rest != ""
}

var limitErrorStart = lazyPattern(`, (m(?:in|ax)imum \S+ usage per |\S+ max limit to request ratio per )`)

// sortLimitErrors orders LimitRanger's errors, which upstream lists in the order of a map.
func sortLimitErrors(message string) string {
	head, list, found := strings.Cut(message, " is forbidden: [")
	if !found {
		return message
	}
	errs := strings.Split(limitErrorStart().ReplaceAllString(strings.TrimSuffix(list, "]"), "\n$1"), "\n")
	slices.Sort(errs)
	return head + " is forbidden: [" + strings.Join(errs, ", ") + "]"
}

var namedLabel = lazyPattern(`label:? (\S+/\S+)`)

// fieldOfDenial knows the field of each denial that has no path in it.
func fieldOfDenial(message string) jsontree.Path {
	for _, known := range []struct{ words, field string }{
		{"schedulerName should not be updated", "schedulerName"},
		{"the integer value of priority", "priority"},
		{"the string value of PreemptionPolicy", "preemptionPolicy"},
		{"pod rejected: Pod Overhead set", "overhead"},
		{"pod rejected: Pod's Overhead", "overhead"},
	} {
		if strings.Contains(message, known.words) {
			return jsontree.Path{"spec", known.field}
		}
	}
	if _, rest, found := strings.Cut(message, "InterpreterOperation("); found {
		operation, _, _ := strings.Cut(rest, ")")
		customization, known := map[string]string{
			"AggregateStatus": "statusAggregation", "InterpretComponent": "componentResource",
			"InterpretDependency": "dependencyInterpretation", "InterpretHealth": "healthInterpretation",
			"InterpretReplica": "replicaResource", "InterpretStatus": "statusReflection",
			"Retain": "retention", "ReviseReplica": "replicaRevision",
		}[operation]
		if known {
			return jsontree.Path{"spec", "customizations", customization, "luaScript"}
		}
	}
	if match := namedLabel().FindStringSubmatch(message); match != nil {
		return jsontree.Path{"metadata", "labels", match[1]}
	}
	return nil
}
