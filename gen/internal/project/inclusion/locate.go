package inclusion

import (
	"bytes"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/parse/include"
)

// locate returns the absolute path of a reference's file, or why there is none. From is the file that holds the reference.
func (x *expansion) locate(reference include.Reference, from string) (path, why string, err error) {
	const absent = "is not in the project"
	if strings.Contains(reference.Path, "://") {
		return "", absent, nil
	}
	where := x.locator.Search(reference, from)
	if where.Unknown != "" {
		return "", "depends on " + where.Unknown + ", which is not understood", nil
	}
	at := slices.IndexFunc(where.Paths, x.isFile)
	if at >= 0 {
		return where.Paths[at], "", nil
	}
	guessed := slices.DeleteFunc(slices.Clone(where.Guesses), func(guess string) bool { return !x.isFile(guess) })
	if len(guessed) == 0 {
		if len(where.Paths) > 0 && len(where.Guesses) == 0 && x.files.Contains(where.Paths[0]) {
			return "", absent + ", where it would be " + x.files.Relative(where.Paths[0]), nil
		}
		return "", absent, nil
	}
	for _, other := range guessed[1:] {
		same, err := x.areAlike(guessed[0], other)
		if err != nil || !same {
			return "", "may be " + x.files.Relative(guessed[0]) + " or " + x.files.Relative(other), err
		}
	}
	return guessed[0], "", nil
}

func (x *expansion) isFile(path string) bool {
	if !x.files.Contains(path) {
		return false
	}
	x.Tried = append(x.Tried, path)
	target, info, err := x.files.Resolve(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	x.Tried = append(x.Tried, target)
	return true
}

func (p *Page) areAlike(path, other string) (bool, error) {
	first, err := p.load(path)
	if err != nil {
		return false, err
	}
	second, err := p.load(other)
	return err == nil && bytes.Equal(first.Source, second.Source), err
}
