package site

import (
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/docproof/docproof/site"
)

// addEmbeddedTheme adds the theme's styles and scripts, confined to elements of the class docproof. With an engine
// they have the editor too, and it returns the paths of the engine's files.
func (s *Site) addEmbeddedTheme(browser *BrowserEngine) (engineFiles []string, err error) {
	join := func(folder string, names ...string) (text string) {
		for _, name := range names {
			data, failure := site.Theme.ReadFile(fmt.Sprintf("assets/%s/%s.%[1]s", folder, name))
			text += string(data)
			if failure != nil {
				err = failure
			}
		}
		return text
	}
	styles := strings.ReplaceAll(join("css", "tokens", "prose", "card", "editor", "embedded"), ":root", "&")
	// The minifiers of other generators cannot read nested rules.
	flat := api.Transform(".docproof {\n"+styles+"}\n", api.TransformOptions{
		Loader: api.LoaderCSS, Supported: map[string]bool{"nesting": false}, MinifyWhitespace: true,
	})
	if len(flat.Errors) > 0 {
		return nil, fmt.Errorf("the theme's styles: %s", flat.Errors[0].Text)
	}
	script := join("js", "dom", "card", "overflow")
	if browser != nil {
		engineFiles = browser.addTo(s)
		script += fmt.Sprintf(engineSettings, path.Base(browser.workerPath), path.Base(browser.modulePath), len(browser.module))
		script += join("js", "engine", "link", "form", "answer", "editor", "edits", "card-editor")
	}
	s.Files[ownFolder+"cards.css"] = File{Data: flat.Code}
	s.Files[ownFolder+"cards.js"] = File{Data: []byte(script + join("js", "embedded"))}
	return engineFiles, err
}

// engineSettings stands in for page.js. The engine lies beside the script, wherever a site publishes the two.
const engineSettings = `const settings = { worker: new URL(%q, import.meta.url).href, module: new URL(%q, import.meta.url).href, bytes: "%d" };
`
