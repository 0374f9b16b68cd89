package since

import (
	"context"

	"github.com/docproof/docproof/gen/internal/util/git"
)

// Tracked returns a test for the files that git tracks, which are those that a commit can hold.
func Tracked(ctx context.Context, dir string) (func(absolute string) bool, error) {
	checkout, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	names, err := checkout.Tracked(ctx)
	index := change{checkout: checkout, former: map[string]string{}}
	for _, name := range names {
		index.former[name] = name
	}
	return index.touches, err
}
