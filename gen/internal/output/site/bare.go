package site

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/spf13/afero"
)

// BareHugo builds a folder of Markdown with Hugo's defaults and a layout of one line, and checks
// nothing. It is the baseline for the time that a build takes. It writes only in work, an empty folder.
func BareHugo(content, work string) error {
	content, err := filepath.Abs(content)
	if err != nil {
		return err
	}
	if work, err = filepath.Abs(work); err != nil {
		return err
	}
	config, err := json.Marshal(map[string]string{"contentDir": content})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(work, "layouts"), 0o777); err != nil {
		return err
	}
	for name, data := range (staging{projectConfig: config, "layouts/all.html": []byte("<h1>{{ .Title }}</h1>{{ .Content }}")}) {
		if err := os.WriteFile(filepath.Join(work, name), data, 0o666); err != nil {
			return err
		}
	}
	return runHugo(afero.NewOsFs(), work, projectConfig)
}
