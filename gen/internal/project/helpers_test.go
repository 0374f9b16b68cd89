package project

import registry "github.com/docproof/docproof/gen/internal/check/rules"

var rules = func() Severities {
	severities := Severities{}
	for _, rule := range registry.All {
		severities[rule.Name] = rule.Severity
	}
	return severities
}()
