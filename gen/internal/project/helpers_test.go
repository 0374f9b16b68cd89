package project

var rules Severities

// UseRules lets the external test package give the real rules, whose own package imports this one.
func UseRules(all Severities) { rules = all }
