package report

import (
	"encoding/xml"
	"fmt"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/util/escape"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitProblem `xml:"failure"`
	Skipped *junitProblem `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func renderJUnit(run Run) ([]byte, error) {
	all := junitSuites{Name: "docproof"}
	for _, file := range run.Files {
		suite := junitSuiteOf(file, run.hosted(file.Absolute))
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Skipped += suite.Skipped
		all.Suites = append(all.Suites, suite)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	return []byte(xml.Header + string(encoded) + "\n"), err
}

// junitSuiteOf has a failed case for each error, a passed one for each warning, a skipped one for whatever
// was not checked, and a passed one for a file with no errors.
func junitSuiteOf(file *driver.File, path string) junitSuite {
	name := escape.Line(path)
	suite := junitSuite{Name: name}
	repeats := map[string]int{}
	add := func(c junitCase) {
		// Readers take cases of one name for one case.
		if repeats[c.Name]++; repeats[c.Name] > 1 {
			c.Name += fmt.Sprintf(" (%d)", repeats[c.Name])
		}
		c.Class, c.File = name, name
		suite.Cases = append(suite.Cases, c)
		suite.Tests++
	}
	for _, found := range file.Findings {
		c := junitCase{Name: fmt.Sprintf("%s at %s:%d:%d", found.Rule, name, found.Line, found.Column), Line: found.Line}
		text := escape.Text(explanation(found, path))
		if found.Severity == diag.Error {
			c.Failure = &junitProblem{Message: escape.Line(found.Message), Type: string(found.Rule), Text: text}
			suite.Failures++
		} else {
			c.Output = "warning: " + text
		}
		add(c)
	}
	for _, item := range file.Unchecked {
		add(junitCase{Name: fmt.Sprintf("unchecked at %s:%d", name, item.Line), Line: item.Line, Skipped: &junitProblem{Message: escape.Line(withCode(item))}})
		suite.Skipped++
	}
	if suite.Failures == 0 {
		add(junitCase{Name: name})
	}
	return suite
}
