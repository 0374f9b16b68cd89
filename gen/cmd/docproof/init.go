package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/docproof/docproof/gen/internal/command/scaffold"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

func newInitCommand(s *session) *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a docproof.yaml for a docs tree",
		Long: `Init writes docproof.yaml in DIR, else in the working directory. It finds the pages of a Docusaurus,
Hugo, MkDocs or mdBook site, the folders of examples and the repository's CRDs, and makes translations,
frozen versions, proposals and dated blog posts advisory. In Karmada's own docs it sets the release
of each version. It never overwrites a file.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(strings.Join(args, ""), ".")
			layout := scaffold.Detect(os.DirFS(dir)).Enforcing(local.New().Versions().Release())
			text, err := layout.Config()
			if err != nil {
				return err
			}
			path := filepath.Join(dir, project.FileName)
			if err := createFile(path, text); err != nil {
				return err
			}
			article := "a"
			if strings.HasPrefix(strings.ToLower(layout.Generator), "m") {
				article = "an"
			}
			said := fmt.Sprintf("Wrote %s for %s %s tree.\n", path, article, cmp.Or(layout.Generator, "plain Markdown"))
			if len(layout.CRDs) > 0 {
				said += "CRDs: " + strings.Join(layout.CRDs, ", ") + "\n"
			}
			if len(layout.Releases) > 0 {
				said += "The versions were taken for Karmada's own. If they are another project's, remove each `release`.\n"
			}
			if len(layout.Advisory) > 0 {
				said += "Advisory, with warnings only: " + strings.Join(layout.Advisory, ", ") + "\n"
			}
			return s.writeText(said + "Next, run 'docproof check' in that folder.\n")
		},
	}
}

func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is there already, and is left as it is", path)
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
