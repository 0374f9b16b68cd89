package plan

import (
	"fmt"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/project/era"
)

// WhyFrozen says why the answers of a release's backend may not be written into the page, unless a directive asks for
// them. It returns "" if they may.
func (p *Page) WhyFrozen(release engine.Release) string {
	backend := p.Backend(release)
	named, isOther := p.Project.FolderOfOtherRelease(p.Absolute, backend.Engine.Versions())
	switch {
	case p.releaseInDoubt:
		return "it is not clear which release the page describes"
	case !backend.Runs:
		return fmt.Sprintf("the page describes %s, and only that release's own programs may rewrite it", backend.Release)
	case release != "":
	case isOther:
		return fmt.Sprintf("the page's folder is named for %s, and no `release` says that this engine answers for it", named)
	case era.IsPast(p.Project.Relative(p.Absolute), p.Source):
		return "the page is a dated post, release notes or a proposal, and so tells of another release"
	}
	return ""
}
