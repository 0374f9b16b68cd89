package registry

import (
	"github.com/docproof/docproof/gen/internal/check"
)

// Checks is empty in the browser, whose engine explains manifests and reads no page. That keeps them out of its download.
var Checks []*check.Check
