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
	// from is the folder whose configuration counts.
	from  string
	cache site.Cache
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
	c.from, c.base.LastRun = c.project.WorkDir, &driver.LastRun{}
	if len(args) > 0 {
		if err := c.enter(c.project.Absolute(args[0])); err != nil {
			return err
		}
	}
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
	options := c.base
	sources.Root, sources.Files = c.project.Root, []string{filepath.Join(c.project.Root, project.FileName)}
	if options.Project, err = c.findProject(); err != nil {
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

// findProject reads the configuration afresh. Paths are still shown from the working directory.
func (c *serveCommand) findProject() (*project.Project, error) {
	found, err := project.Find(c.from, driver.Severities)
	if err == nil {
		found.WorkDir = c.project.WorkDir
	}
	return found, err
}

// enter takes the configuration of a folder that has another one than the working directory. If that folder is
// its project's root, the project's own site is served.
func (c *serveCommand) enter(folder string) error {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // the build says that it is no folder
	}
	own := c.project
	c.from = folder
	found, err := c.findProject()
	if err != nil {
		return err
	} else if found.File == "" || found.File == own.File {
		c.from = own.WorkDir
		return nil
	}
	if c.project = found; found.Root == folder && len(found.Config.Content) > 0 {
		c.base.Paths = nil
	}
	return nil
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
