package pasted

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// WhyHidden says why a new output may not go into the page, or returns "". The text is that output. Objects are those
// that the page makes, and unshown the ones that it takes from files.
func (s Shown) WhyHidden(reply engine.Reply, objects, unshown []engine.Object) string {
	const secret = "it would write a Secret's value"
	for _, document := range reply.Documents {
		if len(secretsIn(jsontree.DecodeMap(document.JSON))) > 0 {
			return secret
		}
	}
	printsText := s.Command.Format() != "name" && slices.ContainsFunc(reply.Lines, func(line engine.Line) bool { return !isReply(line.Text) })
	if s.picksFromSecrets() && len(reply.Tables)+len(reply.Lines) > 0 || printsText && slices.Contains(reply.Kinds, "Secret") {
		return "it picks fields of a Secret, and so could write its value"
	}
	for _, object := range objects {
		for _, value := range secretsIn(jsontree.DecodeMap(object.JSON)) {
			decoded, _ := base64.StdEncoding.DecodeString(value) // that of stringData is not encoded
			if s.tells(value) || s.tells(string(decoded)) {
				return secret
			}
		}
	}
	// The tools' own tables and replies tell how an object is doing, and not what it holds.
	printsFields := printsText || s.Command.PrintsDocument() || s.Command.Template() != "" || s.Command.Verb == engine.VerbDescribe
	for _, object := range unshown {
		if (printsFields || len(reply.Errors) > 0) && slices.ContainsFunc(contentsOf(object), s.tells) {
			return "it would write what the file of " + object.String() + " holds, which the page does not show"
		}
	}
	return ""
}

// tells reports whether the text has a line of a value that the page lacks.
func (s Shown) tells(value string) bool {
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if strings.Contains(s.Text, line) && !strings.Contains(s.Page, line) {
			return true
		}
	}
	return false
}

// contentsOf lists the texts of a manifest, but for those that name it.
func contentsOf(object engine.Object) (texts []string) {
	jsontree.Walk(jsontree.DecodeMap(object.JSON), func(_ jsontree.Path, value jsontree.Value) {
		text, isText := value.(string)
		if isText && !slices.Contains([]string{object.APIVersion, object.Kind, object.Namespace, object.Name}, text) {
			// YAML folds a long text, and escapes some of its characters.
			texts = append(append(texts, text), slices.DeleteFunc(nameInText.FindAllString(text, -1), func(word string) bool { return len(word) < 6 })...)
		}
	})
	return texts
}
