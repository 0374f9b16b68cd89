package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/plan"
)

var given = &check.Verb{Verb: plan.Verb{Name: "given", Role: plan.SetDefaults, Args: args.Defaults}}
