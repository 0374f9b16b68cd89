package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/output/site"
	"github.com/docproof/docproof/gen/internal/output/site/folder"
)

var completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

type buildCommand struct {
	*session
	out, baseURL string
	keepGoing    bool
}

func newBuildCommand(s *session) *cobra.Command {
	c := &buildCommand{session: s}
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Check the docs, then build a site from them",
		Long: `Build checks a folder of pages and publishes it as a static site. With no DIR it checks the content
folders of docproof.yaml and publishes the first with its versions and translations, else the folder
"content". It publishes the pages that are no drafts, the files that they link to, and the static folder.

If the docs have errors, the previous site is left as it was. Build never replaces a folder that it
did not make, or a file that it did not write.`,
		Example: `  docproof build
  docproof build docs --out public --base-url https://example.com/docs/`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeFolders,
		RunE:              func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	s.addCheckFlags(cmd)
	cmd.Flags().StringVar(&c.out, "out", "", "write the site to `DIR` (default: site/public in the project)")
	cmd.Flags().StringVar(&c.baseURL, "base-url", "", "the `URL` or path at which the site is hosted")
	cmd.Flags().BoolVar(&c.keepGoing, "keep-going", false, "publish in spite of errors, each marked in place; still exit 1")
	return cmd
}

func (c *buildCommand) run(ctx context.Context, args []string) error {
	options, err := c.options(args)
	if err != nil {
		return err
	}
	options, siteOptions, err := forSite(options)
	if err != nil {
		return err
	}
	siteOptions.BaseURL, siteOptions.Verbose = cmp.Or(c.baseURL, c.project.Config.Site.BaseURL), c.verbose
	if _, err := site.ParseBaseURL(siteOptions.BaseURL); err != nil {
		return err
	}
	if siteOptions.Browser, err = findBrowserEngine(c.project.Config.Site); err != nil {
		return err
	}
	out := c.project.Absolute(cmp.Or(c.out, filepath.Join(c.project.Root, "site", "public")))
	if err := folder.Check(out, siteOptions.Root, c.project.WorkDir, c.project.Absolute(c.output)); err != nil {
		return err
	}

	buildGarbage.apply()
	draft, err := prepareSite(ctx, options, siteOptions)
	if err != nil {
		return err
	}
	err = c.spare(draft.Linked()...)
	if err != nil {
		return err
	}
	for _, notice := range draft.Notices {
		remark("note: %s", notice)
	}
	verdict := c.finish(draft.Report)
	if verdict != nil && !errors.Is(verdict, errFindings) {
		return verdict
	}
	if verdict != nil && !c.keepGoing {
		remark("No site was written. --keep-going publishes one with its errors marked.")
		return verdict
	}
	built, err := draft.Build(ctx)
	if err != nil {
		return err
	}
	if err := writeFolder(ctx, built, out); err != nil {
		return err
	}
	remark("Built %s in %s", built, c.project.Display(out))
	return verdict
}

// writeFolder writes a site or an export, and names what else its folder holds.
func writeFolder(ctx context.Context, made *site.Site, out string) error {
	kept, err := made.Write(ctx, out)
	if err == nil && len(kept) > 0 {
		remark("note: kept, since docproof did not write them: %s", strings.Join(kept, ", "))
	}
	return err
}

// forSite turns the options of a check into those of a site, whose folder is the path given, if any.
func forSite(options driver.Options) (driver.Options, site.Options, error) {
	project := options.Project
	root := project.SiteRoot()
	if len(options.Paths) > 0 {
		root = project.Absolute(options.Paths[0])
	} else if len(project.Config.Content) == 0 {
		options.Paths = []string{root}
	}
	if info, err := os.Stat(root); os.IsNotExist(err) || err == nil && !info.IsDir() {
		return options, site.Options{}, fmt.Errorf("%s is not a folder; name the one that holds the pages", project.Display(root))
	}
	options.Keep = driver.KeepEvidence
	return options, site.Options{Project: project, Root: root, Strict: options.Strict}, nil
}

func prepareSite(ctx context.Context, options driver.Options, siteOptions site.Options) (*site.Draft, error) {
	checked, err := driver.Check(ctx, options)
	if err != nil {
		return nil, err
	}
	return site.Prepare(ctx, siteOptions, checked)
}
