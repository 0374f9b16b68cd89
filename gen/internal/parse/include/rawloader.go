package include

import (
	"iter"
	"strings"
)

var (
	requirePattern = pattern(`require\(\s*["'` + "`" + `]([^"'\s]*raw-loader[^"'\n]*?)["'` + "`" + `]\s*\)`)
	importPattern  = pattern(`\bimport\s+([^"';]+?)\s+from\s*["']([^"'\s]*raw-loader[^"'\n]*)["']`)
	usePattern     = pattern(`\{\s*([\pL_$][\pL\pN_$]*)\s*\}`)
	// requestPattern has raw-loader alone, since another loader may change the text.
	requestPattern = pattern(`^-?!*raw-loader(?:\?[^!]*)?![^!]+$`)
)

// readRequest reads what webpack is asked for: loaders, and then a file.
func readRequest(request string) Reference {
	found := Reference{Syntax: RawLoader}
	found.Path, _, _ = strings.Cut(request[strings.LastIndex(request, "!")+1:], "?")
	if !requestPattern().MatchString(request) {
		found.Unknown = request
	}
	return found
}

// Imports yields the statements that bind a file's text to a name, which is the reference's Name.
func Imports(text string) iter.Seq[Reference] {
	return matches(text, "raw-loader", importPattern, func(groups []string) Reference {
		found := readRequest(groups[1])
		found.Name = groups[0]
		return found
	})
}

// Uses yields the expressions that are one name, and so may show an import.
func Uses(text string) iter.Seq[Reference] {
	return matches(text, "{", usePattern, func(groups []string) Reference { return Reference{Syntax: RawLoader, Name: groups[0]} })
}
