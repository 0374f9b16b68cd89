package rewrite

import (
	"regexp"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	plainText = regexp.MustCompile(`^[A-Za-z/]([\w./=@-]|:[\w/])*$`)
	// kubectl reads these as booleans or as null.
	reservedWord = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// IsPlain reports whether a string needs no quotes in YAML, in a block or in a flow collection.
func IsPlain(text string) bool { return plainText.MatchString(text) && !reservedWord.MatchString(text) }

// Scalar writes a value of YAML on one line. With quote, a string has quotes even if it needs none.
func Scalar(value jsontree.Value, quote bool) string {
	text, isText := value.(string)
	if isText && IsPlain(text) && !quote {
		return text
	}
	return string(jsontree.Encode(value))
}
