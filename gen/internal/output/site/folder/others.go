package folder

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/project"
)

// This file tells docproof's files from those that someone else has put among them, and keeps the latter.

// listHeading starts a marker. Each line below it stands for a file, by a hash, since the marker is published too.
const listHeading = "docproof made this folder. It will replace the files that these lines stand for, and keep any others.\n"

func lineFor(name string) string { return fmt.Sprintf("%.10x", sha256.Sum256([]byte(name))) }

// namesIn lists the files and the empty folders under a root, with forward slashes, but for its marker.
func namesIn(root string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name == "." || name == project.SiteMarker {
			return err
		}
		if len(names) > 0 && names[len(names)-1] == path.Dir(name) {
			names = names[:len(names)-1] // that folder is not empty
		}
		names = append(names, name)
		return nil
	})
	return names, err
}

// mark lists all that a folder holds as docproof's.
func mark(folder string) error {
	names, err := namesIn(folder)
	if err != nil {
		return err
	}
	text := bytes.NewBufferString(listHeading)
	for _, name := range names {
		text.WriteString(lineFor(name) + "\n")
	}
	return os.WriteFile(filepath.Join(folder, project.SiteMarker), text.Bytes(), 0o666)
}

// exportFile matches what an export holds. Its marker may be older than the list, or have lost lines in a merge.
var exportFile = regexp.MustCompile(`^(?:index\.json|pages/[0-9a-f]{64}\.json|docproof/cards\.(?:css|js)|docproof/examples/(?:.*-)?[0-9a-f]{12}(?:-[\w-]+)?\.yaml)$`)

// othersIn lists what docproof did not write in a folder that it made.
func othersIn(out string) ([]string, error) {
	marker, err := os.ReadFile(filepath.Join(out, project.SiteMarker))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // the folder is absent or empty
	} else if err != nil {
		return nil, err
	}
	names, err := namesIn(out)
	isExport := slices.Contains(names, "index.json") && !slices.Contains(names, "index.html")
	// A site with no list was promised to be replaced whole, and may hold files that should never have been published.
	if err != nil || !isExport && !bytes.Contains(marker, []byte(strings.TrimSpace(listHeading))) {
		return nil, err
	}
	listed := map[string]bool{}
	for line := range strings.FieldsSeq(string(marker)) {
		listed[line] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return listed[lineFor(name)] || isExport && exportFile.MatchString(name) }), nil
}

// keepOthers gives a fresh folder what others have put in the one that it will replace, and lists that.
func keepOthers(out, fresh string) (kept []string, err error) {
	others, err := othersIn(out)
	if err != nil {
		return nil, err
	}
	for _, name := range others {
		from, to := filepath.Join(out, name), filepath.Join(fresh, name)
		_, err := os.Lstat(to)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			kept, err = append(kept, name), carry(from, to)
		case !isSame(from, to):
			err = errors.New("the new output needs its place; move it away")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot keep %s, which docproof did not write: %w", from, err)
		}
	}
	return kept, nil
}

// isSame reports whether two paths are both folders, or files with the same content.
func isSame(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr != nil || secondErr != nil || !first.Mode().IsRegular() {
		return firstErr == nil && secondErr == nil && first.IsDir() && second.IsDir()
	}
	firstData, firstErr := os.ReadFile(a)
	secondData, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(firstData, secondData)
}

// carry makes a file, a link or a folder again at another path, with the folders above it, and leaves it where it was.
func carry(from, to string) error {
	_, err := os.Lstat(filepath.Dir(to))
	if errors.Is(err, fs.ErrNotExist) {
		err = carry(filepath.Dir(from), filepath.Dir(to))
	}
	if err != nil {
		return err
	}
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return os.Mkdir(to, info.Mode().Perm()|0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	}
	err = os.Link(from, to)
	if err == nil || !info.Mode().IsRegular() {
		return err
	}
	// Some file systems have no hard links.
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode().Perm())
}
