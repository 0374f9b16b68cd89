package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/docproof/docproof/gen/internal/output/site"
	"github.com/docproof/docproof/gen/internal/project"
)

// browserFolder stands beside the program, in a release archive and after `make wasm`.
const browserFolder = "docproof-browser"

// findBrowserEngine returns the engine that a site is to carry, or nil.
func findBrowserEngine(config project.Site) (*site.BrowserEngine, error) {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return nil, err
	}
	return browserEngineIn(filepath.Join(filepath.Dir(program), browserFolder), config)
}

func browserEngineIn(folder string, config project.Site) (*site.BrowserEngine, error) {
	if config.Playground != nil && !*config.Playground {
		return nil, nil
	}
	found, err := site.ReadBrowserEngine(folder)
	switch {
	case err == nil && found == nil && config.Playground != nil:
		return nil, fmt.Errorf("site.playground is true, and there is no %s; it comes with a release archive, or from `make wasm`", folder)
	case err != nil:
		err = fmt.Errorf("%w; take %s from a release archive again, or run `make wasm`", err, browserFolder)
	case found == nil || found.Version == version:
		return found, nil
	default:
		// Its answers could differ from the results on the page.
		err = fmt.Errorf("%s is from docproof %s, and this is %s; take both from one archive, or run `make wasm`", folder, found.Version, version)
	}
	if config.Playground != nil {
		return nil, err
	}
	remark("note: the site has no playground, since %v", err)
	return nil, nil
}
