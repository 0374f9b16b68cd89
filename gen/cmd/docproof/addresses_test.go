package main

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

// TestOwnSite builds this project's site with no broken link, and follows the links that lead into it from outside.
func TestOwnSite(t *testing.T) {
	out := filepath.Join(t.TempDir(), "public")
	build := exec.CommandContext(t.Context(), "docproof", "build", "--strict", "--out", out)
	build.Dir = repository
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	site := builtSite{os.DirFS(out)}

	t.Run("released addresses", func(t *testing.T) {
		for _, address := range releasedAddresses(t) {
			assert.NoError(t, site.follow(address, maxForwards), "%s: forward it with movedFrom or movedSections", address)
		}
	})
	t.Run("links of the files that are no pages", func(t *testing.T) {
		for _, name := range []string{"README.md", "CHANGELOG.md"} {
			for _, address := range addressesLinkedBy(t, name) {
				assert.NoError(t, site.follow(address, 0), name)
			}
		}
	})
	t.Run("what is gone is noticed", func(t *testing.T) {
		for _, address := range []string{"/manual/gone/", "/manual/ci/#gone", "/manual/architecture/#gone"} {
			assert.Error(t, site.follow(address, maxForwards), address)
		}
	})
}

func releasedAddresses(t *testing.T) (addresses []string) {
	list, err := os.ReadFile("testdata/addresses.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(list)) {
		if !strings.HasPrefix(line, "/") {
			continue
		}
		words := strings.Fields(line)
		addresses = append(addresses, words[0])
		for _, anchor := range words[1:] {
			addresses = append(addresses, words[0]+"#"+anchor)
		}
	}
	require.NotEmpty(t, addresses)
	return addresses
}

var linkToPage = regexp.MustCompile(`\]\(content(/[^)#]+?)(?:/_index)?\.md(#[^)]+)?\)`)

func addressesLinkedBy(t *testing.T, name string) (addresses []string) {
	text, err := os.ReadFile(filepath.Join(repository, name))
	require.NoError(t, err)
	for _, link := range linkToPage.FindAllStringSubmatch(string(text), -1) {
		addresses = append(addresses, link[1]+"/"+link[2])
	}
	return addresses
}

// maxForwards ends a loop of forwards.
const maxForwards = 4

type builtSite struct{ fs.FS }

// follow goes where a browser would, and fails unless that ends at a file that has the anchor.
func (s builtSite) follow(address string, forwards int) error {
	link, err := url.Parse(address)
	if err != nil {
		return err
	}
	name := strings.TrimPrefix(link.Path, "/")
	if strings.HasSuffix(link.Path, "/") {
		name = path.Join(name, "index.html")
	}
	text, err := fs.ReadFile(s, name)
	if err != nil {
		return err
	}
	page, err := html.Parse(strings.NewReader(string(text)))
	if err != nil {
		return err
	}
	next, err := forwardOf(page, link.Fragment)
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	if next == "" {
		return nil
	}
	if forwards == 0 {
		return fmt.Errorf("%s still leads on, to %s", address, next)
	}
	return s.follow(next, forwards-1)
}

// forwardOf returns where a page sends the reader who comes for an anchor, or nothing if the reader has arrived.
func forwardOf(page *html.Node, anchor string) (string, error) {
	moved := ""
	for node := range page.Descendants() {
		switch {
		// The site is built with no host, so only a redirect has a canonical link.
		case attribute(node, "rel") == "canonical":
			return attribute(node, "href") + "#" + anchor, nil
		case anchor == "":
		case attribute(node, "id") == anchor:
			return "", nil
		case attribute(node, "data-anchor") == anchor:
			moved = attribute(node, "content")
		}
	}
	if anchor != "" && moved == "" {
		return "", errors.New("the page has no such anchor")
	}
	return moved, nil
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
