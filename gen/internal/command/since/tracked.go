package since

import (
	"context"
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/util/git"
)

// Tracked returns a test for the files that git tracks, which are those that a commit can hold. A link counts if what
// it leads to does, and so does a file outside the checkout, of which git cannot know.
func Tracked(ctx context.Context, dir string) (func(absolute string) bool, error) {
	checkout, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	names, err := checkout.Tracked(ctx)
	index := map[string]string{}
	for _, name := range names {
		index[name] = name
	}
	holds := func(absolute string) bool {
		name := nameIn(checkout.Root, absolute)
		return !filepath.IsLocal(name) || isAmong(index, name)
	}
	return func(absolute string) bool { return holds(absolute) || holds(resolve(absolute)) }, err
}
