package main

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/explain"
	"github.com/docproof/docproof/gen/internal/config"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/output/report"
	"github.com/docproof/docproof/gen/internal/output/serve"
	"github.com/docproof/docproof/gen/internal/output/site"
	"github.com/docproof/docproof/gen/internal/verify"
)

type serveCommand struct {
	*session
	port uint16
	// base is shared by all builds, and so is its cache. latest is the project as the last build found it.
	base   verify.Options
	latest atomic.Pointer[config.Project]
	// reported is the findings that were last printed.
	reported string
}

func newServeCommand(s *session) *cobra.Command {
	c := &serveCommand{session: s}
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Preview the site while you write",
		Long: `Serve builds the site in memory and serves it on 127.0.0.1. It rebuilds and reloads when a file is
saved, shows findings in place, and adds a playground for pasted YAML. DIR is as for build.`,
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
	sources.Files = []string{filepath.Join(c.project.Root, config.FileName)}
	if options.Project, err = config.Find(c.project.WorkDir); err != nil {
		return nil, sources, err
	}
	c.latest.Store(options.Project)
	options, siteOptions, err := forSite(options)
	if err != nil {
		return nil, sources, err
	}
	sources.Folders = foldersOf(options, siteOptions)

	siteOptions.Preview = true
	checked, draft, err := prepareSite(ctx, options, siteOptions)
	if err != nil {
		return nil, sources, err
	}
	for _, file := range checked.Files {
		sources.Files = append(sources.Files, file.Reads...)
	}
	built, err := draft.Build(ctx)
	if err != nil {
		return nil, sources, err
	}

	run := report.Run{Report: checked}
	if findings := string(run.FindingsText()); findings != c.reported {
		c.reported = findings
		if err := c.write([]byte(findings)); err != nil {
			return nil, sources, err
		}
	}
	remark("Built %s in %s. %s.", built, time.Since(started).Round(time.Millisecond), run.Verdict())
	return built, sources, nil
}

func foldersOf(options verify.Options, siteOptions site.Options) []string {
	project := options.Project
	folders := []string{siteOptions.Root}
	if len(options.Paths) == 0 {
		folders = project.ContentRoots()
	}
	for _, setting := range []string{project.Config.Site.Layouts, project.Config.Site.Static} {
		if setting != "" {
			folders = append(folders, filepath.Join(project.Root, setting))
		}
	}
	return folders
}

// explain reads the playground's fields as the explain command reads its flags.
func (c *serveCommand) explain(ctx context.Context, question serve.Request) (serve.Response, error) {
	form := &cobra.Command{}
	arguments := addArgumentFlags(form)
	for _, field := range [][2]string{{"replicas", question.Replicas}, {"clusters", question.Clusters}} {
		if name, text := field[0], strings.TrimSpace(field[1]); text != "" {
			if err := form.Flags().Set(name, text); err != nil {
				return serve.Response{}, err
			}
		}
	}
	options := c.base
	options.Project, options.Progress = c.latest.Load(), nil
	evidence, findings, err := verify.Explain(ctx, options, []verify.Source{{Name: "playground", Data: []byte(question.Manifests)}}, arguments)
	if err != nil {
		return serve.Response{}, err
	}
	text := string(report.Run{Report: &verify.Report{Files: []*verify.File{{Findings: findings}}}}.FindingsText())
	if evidence != nil {
		text += explain.Of(evidence).Text()
	}
	failed := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Error })
	return serve.Response{Text: text, Failed: failed}, nil
}
