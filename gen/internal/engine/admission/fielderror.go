package admission

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
	"github.com/docproof/docproof/gen/internal/util/spelling"
)

// errorTypes holds upstream's types of field error, by the words that such an error's body starts with.
var errorTypes = map[string]field.ErrorType{
	"Invalid value": field.ErrorTypeInvalid, "Required value": field.ErrorTypeRequired, "Unsupported value": field.ErrorTypeNotSupported,
	"Duplicate value": field.ErrorTypeDuplicate, "Forbidden": field.ErrorTypeForbidden, "Not found": field.ErrorTypeNotFound,
	"Too long": field.ErrorTypeTooLong, "Too many": field.ErrorTypeTooMany, "Internal error": field.ErrorTypeInternal,
}

// fieldError is the body of one of upstream's field errors: `Invalid value: "x": must be so`.
// The registry and the webhooks both hand them over as text.
type fieldError struct {
	label string
	// value is JSON, and empty if the error shows none.
	value  json.RawMessage
	detail string
}

func parseFieldError(body string) fieldError {
	label, rest, _ := strings.Cut(body, ": ")
	parsed := fieldError{label: label, detail: rest}
	if !strings.HasSuffix(label, " value") && label != "Not found" || label == "Required value" {
		return parsed
	}
	value, length := leadingValue(rest)
	if detail, separated := strings.CutPrefix(rest[length:], ": "); length > 0 && (separated || detail == "") {
		parsed.value, parsed.detail = value, detail
	}
	return parsed
}

// leadingValue reads the value that a text starts with: a string as Go quotes it, or else JSON.
func leadingValue(text string) (value json.RawMessage, length int) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		return jsontree.Encode(must(strconv.Unquote(quoted))), len(quoted)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(&value) != nil {
		return nil, 0
	}
	return value, int(decoder.InputOffset())
}

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (e fieldError) String() string {
	if e.detail == "" {
		return e.label + shown(e.value)
	}
	return e.label + shown(e.value) + ": " + e.detail
}

func (e fieldError) isRequired() bool { return e.label == "Required value" }

// text is the value if that is a string.
func (e fieldError) text() string {
	var text string
	_ = json.Unmarshal(e.value, &text) // any other value leaves it empty
	return text
}

// maxShownValue keeps a message to what fits on a line or two.
const maxShownValue = 100

// shown writes a value for a message, after a colon. Long values are left out, and so are the dumps of
// internal types, whose field names start with a capital.
func shown(value json.RawMessage) string {
	if len(value) == 0 || len(value) > maxShownValue || string(value) == "null" || internalDump().Match(value) {
		return ""
	}
	return ": " + string(value)
}

var internalDump = lazyPattern(`^\[?\{"[A-Z]|^"&?[\w.]+\{`)

// reportFieldError records one error of validation.
func (r *request) reportFieldError(upstreamPath, body string) {
	err := parseFieldError(body)
	path := r.pathAsWritten(upstreamPath)
	if errorTypes[err.label] == "" && upstreamPath == "" { // an admission policy's denial
		r.report(engine.Invalid, nil, body)
		return
	}
	if len(path) == 0 {
		r.report(engine.Invalid, nil, cmp.Or(err.detail, err.label))
		return
	}
	written, _ := jsontree.Get(r.written, path...)
	if key, ok := offendingKey(written, err.text()); ok && isMap(shapeAt(r.shape, path)) {
		path, written = path.Child(key), key
	}
	found := rawFault{kind: engine.Invalid, path: path, message: fmt.Sprintf("%s: %s", path, err), cause: err}
	_, isObject := written.(jsontree.Map)
	switch {
	case strings.Contains(err.detail, " in body must be of type ") && written == nil: // a null in a list
		found.kind = engine.WrongType
	case written == nil, err.isRequired() && (isObject || isZero(written)):
		found.kind = engine.Missing
	}
	if err.label == "Unsupported value" {
		_, list, _ := strings.Cut(err.detail, `"`)
		supported := strings.Split(strings.TrimSuffix(list, `"`), `", "`)
		if meant, ok := spelling.Nearest(err.text(), supported); ok && err.text() != "" && meant != err.text() {
			found.help = fmt.Sprintf("did you mean %q?", meant)
		}
	}
	r.add(found)
}

// offendingKey finds the one entry of a map that an error is about. Errors in labels name only the map.
func offendingKey(written jsontree.Value, bad string) (string, bool) {
	entries, _ := written.(jsontree.Map)
	if _, isKey := entries[bad]; isKey {
		return bad, true
	}
	var keys []string
	for key, value := range entries {
		if value == bad {
			keys = append(keys, key)
		}
	}
	if bad == "" || len(keys) == 0 {
		return "", false
	}
	return slices.Min(keys), true
}

var warningPath = lazyPattern(`^[a-z]\w*(?:\.[\w/-]+|\[[^\]]*\])+`)

// AddWarning records a warning from a strategy. Most start with a path.
func (r *request) AddWarning(_, text string) {
	if len(r.rawFaults) < maxFieldErrors {
		r.report(engine.Deprecated, r.pathAsWritten(warningPath().FindString(text)), text)
	}
}
