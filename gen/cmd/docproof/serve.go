package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/playground"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/output/serve"
	"github.com/docproof/docproof/gen/internal/output/site"
	"github.com/docproof/docproof/gen/internal/project"
)

type serveCommand struct {
	*session
	port uint16
	// base is shared by all builds, and so is its cache. latest is the project as the last build found it.
	base   driver.Options
	latest atomic.Pointer[project.Project]
	cache  site.Cache
	// reported and notices are what was last printed.
	reported string
	notices  []string
}

func newServeCommand(s *session) *cobra.Command {
	c := &serveCommand{session: s}
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Preview the site while you write",
		Long: `Serve builds the site in memory and serves it on 127.0.0.1. It rebuilds and reloads when a file is
saved, shows findings in place, and adds a playground for pasted YAML. DIR is as for build, and its
own docproof.yaml counts wherever serve is run.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	cmd.Flags().Uint16Var(&c.port, "port", 1313, "listen on port `N`; 0 takes any free one")
	cmd.Flags().BoolVar(&s.strict, "strict", false, "treat warnings as errors")
	return cmd
}

func (c *serveCommand) run(ctx context.Context, args []string) (err error) {
	if c.base, err = c.options(args); err != nil {
		return err
	}
	c.base.LastRun = &driver.LastRun{}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(c.port))))
	if err != nil {
		return fmt.Errorf("%w\nChoose another port with --port", err)
	}
	return serve.Run(ctx, listener, serve.Options{
		Build:   c.build,
		Explain: c.explain,
		Ready:   func() { remark("Serving at http://%s/ (Ctrl+C stops it)", listener.Addr()) },
		Failed:  func(err error) { remark("docproof: %v", err) },
	})
}

func (c *serveCommand) build(ctx context.Context) (_ *site.Site, sources serve.Sources, err error) {
	started := time.Now()
	options, err := c.configure()
	sources.Root, sources.Files = options.Project.Root, c.configurations(options.Project)
	if err != nil {
		return nil, sources, err
	}
	c.latest.Store(options.Project)
	options, siteOptions, err := forSite(options)
	if err != nil {
		return nil, sources, err
	}
	sources.Folders = foldersOf(options, siteOptions)

	siteOptions.Preview, siteOptions.Cache = true, &c.cache
	draft, err := prepareSite(ctx, options, siteOptions)
	if err != nil {
		return nil, sources, err
	}
	sources.Files = append(sources.Files, draft.Reads...)
	for _, file := range draft.Report.Files {
		sources.Files = append(sources.Files, file.Reads...)
	}
	built, err := draft.Build(ctx)
	if err != nil {
		return nil, sources, err
	}

	run := report.Run{Report: draft.Report}
	if findings := string(run.FindingsText()); findings != c.reported || !slices.Equal(draft.Notices, c.notices) {
		c.reported, c.notices = findings, draft.Notices
		for _, notice := range draft.Notices {
			remark("note: %s", notice)
		}
		if err := c.write([]byte(findings)); err != nil {
			return nil, sources, err
		}
	}
	remark("Built %s in %s. %s.", built, time.Since(started).Round(time.Millisecond), run.Verdict())
	return built, sources, nil
}

// configure finds the configuration afresh for each build. DIR's own comes before the working directory's, and if DIR is
// its project's root, the project's own site is served. The options have a project even with an error.
func (c *serveCommand) configure() (driver.Options, error) {
	options := c.base
	found, err := project.Find(c.project.WorkDir, driver.Severities)
	if err != nil {
		return options, err
	}
	folder := c.folder()
	own, err := project.Find(folder, driver.Severities)
	if err != nil {
		return options, err
	}
	if own.File != "" && own.File != found.File {
		found = own
		if own.Root == folder && len(own.Config.Content) > 0 {
			options.Paths = nil
		}
	}
	// Paths are still shown from the working directory.
	found.WorkDir = c.project.WorkDir
	options.Project = found
	return options, nil
}

// folder is DIR, or else the working directory. The build reports a DIR that is no folder.
func (c *serveCommand) folder() string {
	if len(c.base.Paths) == 0 {
		return c.project.WorkDir
	}
	folder := c.project.Absolute(c.base.Paths[0])
	info, err := os.Stat(folder)
	if err != nil || !info.IsDir() {
		return c.project.WorkDir
	}
	return folder
}

// configurations lists where a docproof.yaml would count, up to the one in use or the root of the checkout.
func (c *serveCommand) configurations(current *project.Project) (files []string) {
	for _, folder := range []string{c.folder(), c.project.WorkDir} {
		for {
			file := filepath.Join(folder, project.FileName)
			files = append(files, file)
			_, err := os.Lstat(filepath.Join(folder, ".git"))
			if file == current.File || err == nil || folder == filepath.Dir(folder) {
				break
			}
			folder = filepath.Dir(folder)
		}
	}
	return append(files, filepath.Join(current.Root, project.FileName))
}

func foldersOf(options driver.Options, siteOptions site.Options) []string {
	config := options.Project.Config
	folders := []string{siteOptions.Root}
	if len(options.Paths) == 0 {
		folders = options.Project.ContentRoots()
	}
	settings := []string{config.Site.Layouts, config.Site.Static}
	for _, glob := range config.CRDs {
		if strings.ContainsAny(glob, "*?[{") {
			glob, _ = doublestar.SplitPattern(glob)
		}
		settings = append(settings, glob)
	}
	for _, setting := range settings {
		if setting != "" {
			folders = append(folders, filepath.Join(options.Project.Root, setting))
		}
	}
	return folders
}

func (c *serveCommand) explain(ctx context.Context, example playground.Example) playground.Answer {
	options := c.base
	options.Project, options.Progress = c.latest.Load(), nil
	return playground.Run(ctx, options, example)
}
