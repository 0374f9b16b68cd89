package plan

import (
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/parse/page"
)

// readFile finds the objects of a YAML file, with what its place in the project says about them.
// The warning is for a plain file that kubectl cannot read, though docproof can.
func (p *Page) readFile(path string, text page.Text) (held *Content, warnings []diag.Diagnostic, err error) {
	if held, err = p.withFilePatches(path, p.readWhole(path, text)); err != nil || held.Braces == (diag.Span{}) || p.isInChart(path) {
		return held, nil, err
	}
	return held, []diag.Diagnostic{
		bracesWarning(text.Span(held.Braces)).WithHelp("put the value in quotes or, if the file is a template, list it under `exclude` in docproof.yaml"),
	}, nil
}

func bracesWarning(at diag.Span) diag.Diagnostic {
	return diag.Diagnostic{Rule: diag.Syntax, Uncertain: true, Span: at, Message: "kubectl cannot read {{ }} without quotes, which YAML takes for a mapping"}
}

// isInChart reports whether a file is one of a Helm chart's, which are rendered before anything reads them as YAML.
func (p *Page) isInChart(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, _, err := p.Files.Resolve(filepath.Join(dir, "Chart.yaml")); err == nil {
			return true
		}
	}
	return false
}
