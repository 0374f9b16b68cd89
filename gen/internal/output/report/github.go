package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// renderGitHub prints a workflow command for each finding. GitHub shows the first ten of each severity, so those that a
// change has brought come first.
func renderGitHub(run Run) []byte {
	var brought, earlier bytes.Buffer
	for _, file := range run.Files {
		path := escape.Line(escapeProperty.Replace(run.hosted(file.Absolute)))
		for _, found := range file.Findings {
			out := &brought
			if found.Earlier {
				out = &earlier
			}
			fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s\n",
				found.Severity, path, found.Line, found.Column, endColumn(found)-1,
				escapeProperty.Replace("docproof: "+string(found.Rule)),
				// The log shows only the message, so that names the place too.
				escapeData.Replace(escape.Text(explanation(found, run.hosted(file.Absolute))+
					fmt.Sprintf("\nat %s:%d:%d", run.hosted(file.Absolute), found.Line, found.Column))))
		}
	}
	w := &textWriter{}
	w.summary(run)
	return slices.Concat(brought.Bytes(), earlier.Bytes(), w.Bytes())
}

// endColumn is the column after the last character at fault.
func endColumn(found diag.Finding) int { return found.Column + max(found.Width, 1) }
