package generator

import (
	"io/fs"
	"path"
	"regexp"
)

var bookSource = regexp.MustCompile(`(?m)^src\s*=\s*["']([^"']+)`)

func mdBookPages(tree fs.FS, site Site) string {
	settings, _ := readerOf(tree)(site.Config) // one that cannot be read sets nothing
	match := bookSource.FindSubmatch(settings)
	if match == nil {
		return path.Join(site.Root, "src")
	}
	return path.Join(site.Root, string(match[1]))
}
