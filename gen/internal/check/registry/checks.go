//go:build !js

package registry

import (
	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/check/block"
	"github.com/docproof/docproof/gen/internal/check/caption"
	"github.com/docproof/docproof/gen/internal/check/override"
	"github.com/docproof/docproof/gen/internal/check/reference"
	"github.com/docproof/docproof/gen/internal/check/renderer"
	"github.com/docproof/docproof/gen/internal/check/translation"
	"github.com/docproof/docproof/gen/internal/check/tutorial"
	"github.com/docproof/docproof/gen/internal/check/verbs"
)

// Checks lists every check, in the order that they run. Each sees the results of those before it: captions and
// blocks read those of claims, a block's mark shows the errors found in it so far, and expectations read all findings.
var Checks = []*check.Check{
	translation.Check,
	renderer.Check,
	verbs.Claims,
	tutorial.Check,
	override.Check,
	caption.Check,
	reference.Check,
	block.Check,
	verbs.Expectations,
}
