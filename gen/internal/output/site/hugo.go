package site

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bep/logg"
	"github.com/gohugoio/hugo/common/loggers"
	hugoconfig "github.com/gohugoio/hugo/config"
	"github.com/gohugoio/hugo/config/allconfig"
	"github.com/gohugoio/hugo/deps"
	"github.com/gohugoio/hugo/hugofs"
	"github.com/gohugoio/hugo/hugolib"
	"github.com/spf13/afero"
)

const (
	themeConfig   = "hugo.yaml"
	projectConfig = "project.json"
)

// Hugo acts on its own placeholders wherever they stand. A noncharacter splits any in users' text on
// the way in, and is removed on the way out.
const splitter = "\uFDD0"

var escapePlaceholders = strings.NewReplacer("HAHAHUGO", "HAHA"+splitter+"HUGO", "__h", "__"+splitter+"h")

// layOut runs Hugo on a staged project, and returns the files that it made.
func layOut(staged staging) (map[string]File, error) {
	memory := afero.NewMemMapFs()
	// The folder exists only in memory. Its name matters to the few parts of Hugo that keep a cache on disk.
	root := filepath.Join(os.TempDir(), "docproof-site")
	for name, data := range staged {
		if err := afero.WriteFile(memory, filepath.Join(root, name), data, 0o644); err != nil {
			return nil, err
		}
	}
	if err := runHugo(memory, root, themeConfig+","+projectConfig); err != nil {
		return nil, errors.New("laying out the site: " + strings.ReplaceAll(err.Error(), root+string(filepath.Separator), ""))
	}

	files := map[string]File{}
	public := filepath.Join(root, "public")
	err := afero.Walk(memory, public, func(absolute string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		data, err := afero.ReadFile(memory, absolute)
		name, _ := under(public, absolute)
		if bytes.Contains(data, []byte(splitter)) {
			data = bytes.ReplaceAll(data, []byte(splitter), nil)
		}
		files[name] = File{Data: data}
		return err
	})
	return files, err
}

// runHugo builds the project in a folder into its subfolder public.
func runHugo(disk afero.Fs, root, configFiles string) error {
	logger := loggers.New(loggers.Options{Level: logg.LevelError, StdOut: io.Discard, StdErr: io.Discard, StoreErrors: true})
	flags := hugoconfig.New()
	flags.Set("workingDir", root)
	flags.Set("cacheDir", filepath.Join(root, "cache"))
	configs, err := allconfig.LoadConfig(allconfig.ConfigSourceDescriptor{
		Fs: disk, Flags: flags, Filename: configFiles, Logger: logger, SkipNpmCheck: true,
		// Given no environment, Hugo would take the process's, and obey its HUGO_ variables.
		Environ: []string{"DOCPROOF=1"},
	})
	if err != nil {
		return err
	}
	sites, err := hugolib.NewHugoSites(deps.DepsCfg{Configs: configs, Fs: hugofs.NewFrom(disk, configs.LoadingInfo.BaseConfig), TestLogger: logger})
	if err != nil {
		return err
	}
	defer sites.Close()
	if err := sites.Build(hugolib.BuildCfg{NoBuildLock: true}); err != nil {
		return fmt.Errorf("%s", cmp.Or(strings.TrimSpace(logger.Errors()), err.Error()))
	}
	return nil
}
