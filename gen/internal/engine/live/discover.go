package live

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// Planes lists the folder itself, as "", and its subfolders, as far as they hold Karmada's programs.
func (r *Releases) Planes() (names []string) {
	entries, _ := os.ReadDir(r.dir) // Engine says what is wrong with a folder that cannot be read
	names = []string{""}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(r.dir, name, "karmada-scheduler"))
		return err != nil
	})
}

// Of returns the engine whose programs say that they are of a release, or nil. Folders' names only decide which is asked first.
func (r *Releases) Of(release engine.Release) (engine.Engine, error) {
	names := r.Planes()
	position := func(name string) uint { return uint(strings.Index(name, string(release))) }
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(position(a), position(b)) })
	for _, name := range names {
		if found, err := r.Engine(name); err != nil || found.Versions().Release() == release {
			return found, err
		}
	}
	return nil, nil
}
