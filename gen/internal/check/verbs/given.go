package verbs

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/parse/args"
)

var given = &check.Verb{Name: "given", Role: check.SetDefaults, Args: args.Defaults}
