package tutorial

// stepsWithinLimit returns how many steps the first MaxStatements statements can tell of.
// The rest get no verdict, so their steps are not worth running.
func (p Page) stepsWithinLimit() int {
	if len(p.Statements) <= MaxStatements {
		return len(p.Steps)
	}
	steps := 0
	for _, statement := range p.Statements[:MaxStatements] {
		for _, step := range statement.Steps {
			steps = max(steps, step+len(statement.Others)+1)
		}
	}
	// A sentence may announce the changes that come right after it.
	for steps < len(p.Steps) && !p.Steps[steps].Reads() {
		steps++
	}
	return steps
}
