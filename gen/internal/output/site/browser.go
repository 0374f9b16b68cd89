package site

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/docproof/docproof/site"
)

const licencesPath = ownFolder + "engine-licenses.txt"

// BrowserEngine is the engine as `make wasm` builds it.
type BrowserEngine struct {
	// Version is that of the docproof which it was built with.
	Version string
	// module is gzipped, and worker is the script that runs it. Whoever hosts them must pass the licences on.
	module, worker, licences []byte
	// modulePath and workerPath are where a site has them. Each holds a hash, so that browsers can keep them for good.
	modulePath, workerPath string
}

// ReadBrowserEngine reads the folder that `make wasm` writes. It returns nil if there is none.
func ReadBrowserEngine(folder string) (*BrowserEngine, error) {
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	version, versionErr := os.ReadFile(filepath.Join(folder, "VERSION"))
	module, moduleErr := os.ReadFile(filepath.Join(folder, "engine.wasm.gz"))
	runtime, runtimeErr := os.ReadFile(filepath.Join(folder, "wasm_exec.js"))
	licences, licencesErr := os.ReadFile(filepath.Join(folder, "THIRD_PARTY_LICENSES"))
	script, scriptErr := site.Theme.ReadFile("assets/worker/worker.js")
	if err := cmp.Or(versionErr, moduleErr, runtimeErr, licencesErr, scriptErr); err != nil {
		return nil, fmt.Errorf("the browser engine is incomplete: %w", err)
	}
	e := &BrowserEngine{Version: strings.TrimSpace(string(version)), module: module, worker: slices.Concat(runtime, script), licences: licences}
	// Some servers declare a .gz file as encoded and others do not. All leave a .bin file alone.
	e.modulePath, e.workerPath = hashedName("engine", ".bin", e.module), hashedName("worker", ".js", e.worker)
	return e, nil
}

// addTo publishes the engine with its licences, and returns their paths.
func (e *BrowserEngine) addTo(s *Site) []string {
	s.Files[e.modulePath] = File{Data: e.module}
	s.Files[e.workerPath] = File{Data: e.worker}
	s.Files[licencesPath] = File{Data: e.licences}
	return []string{e.modulePath, e.workerPath, licencesPath}
}

func hashedName(stem, extension string, data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%s%s.%x%s", ownFolder, stem, sum[:8], extension)
}

// browserParams tell a page's script where the engine is.
type browserParams struct {
	Worker string `json:"worker"`
	Module string `json:"module"`
	Bytes  int    `json:"bytes"`
}

func (d *Draft) browserParams() *browserParams {
	e := d.options.Browser
	if e == nil {
		return nil
	}
	return &browserParams{d.href(e.workerPath), d.href(e.modulePath), len(e.module)}
}

// hasPlayground reports whether anything can answer a reader: the preview's server, or the reader's own browser.
func (d *Draft) hasPlayground() bool { return d.options.Preview || d.options.Browser != nil }

// playgroundHolder returns the edition that has the playground of an edition's readers. There is one for each language,
// and not for each version, since the engine holds one release.
func (d *Draft) playgroundHolder(of *edition) (holder *edition) {
	first := d.editions[0]
	isMain := func(e *edition) bool { return e.Section == first.Section && e.Version.ID == first.Version.ID }
	for _, e := range d.editions {
		if e.Language.ID == of.Language.ID && (holder == nil || isMain(e) && !isMain(holder)) {
			holder = e
		}
	}
	return holder
}
