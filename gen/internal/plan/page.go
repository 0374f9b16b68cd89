package plan

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// Page is a file with its plan. A YAML file is a page with one block.
type Page struct {
	*File
	// Parsed has nothing but the source if IsYAML is set.
	Parsed *page.Page
	IsYAML bool
	// Digest is a hash of the source, which the page's unchanged copies share.
	Digest memo.Key
	// Refused is set if the file cannot be read or is past a limit. It has a finding that says so, and is not checked.
	Refused bool
	// Defaults are the arguments that the project and the front matter give.
	Defaults args.Values
	// Blocks, Claims and Givens are in page order. Givens are the sound directives that set defaults, and Claims all others.
	Blocks         []*Block
	Claims, Givens []*Claim
	Includes       []Included

	// Diagnostics are those that have been reported in the file so far, and Included those in the files that it includes.
	Diagnostics []diag.Diagnostic
	Included    []*IncludedFile
	// Gaps are what could not be planned.
	Gaps []Gap
	// Reads lists the absolute paths of the other files that the results depend on, found or not.
	Reads []string
	// Public are the files that `use` names and that hold no more than a card's download would, as absolute paths.
	Public []string

	lines    *diag.Lines
	texts    *texts
	loose    *LooseFile
	backends map[engine.Release]Backend
	// usedTexts holds the files that `use` has named, and unusable lists those that it has named in vain.
	usedTexts map[diag.TextID]string
	unusable  []string
	// needed holds the settings that the page names, and without which one of its blocks is rejected.
	needed []engine.Settings
	// releaseInDoubt is set if defaults that name a release could not be read.
	releaseInDoubt bool
	// listedPatches gives the names of the files that the page's kustomizations list as patches.
	listedPatches func() map[string]bool
}

func (f *File) newPage() *Page {
	return &Page{
		File: f, Parsed: &page.Page{Source: f.Source}, IsYAML: project.IsYAML(f.Absolute), Digest: sha256.Sum256(f.Source),
		lines: diag.NewLines(f.Source), texts: &texts{}, backends: map[engine.Release]Backend{}, usedTexts: map[diag.TextID]string{},
		listedPatches: sync.OnceValue(func() map[string]bool { return patchNames(f.Source) }),
	}
}

// Plan reads a file. It fails only when it cannot do its job: whatever is wrong with the file is in the page.
func (f *File) Plan(ctx context.Context) (*Page, error) {
	p := f.newPage()
	if p.IsYAML {
		return p, p.planYAML(ctx)
	}
	return p, p.planMarkdown(ctx)
}

func (p *Page) planYAML(ctx context.Context) (err error) {
	diagnostic, unreadable := project.Unreadable(p.Source)
	if unreadable {
		p.Report(diagnostic)
		p.Refused = true
		return nil
	}
	p.Defaults, err = p.configured(ctx)
	if err != nil {
		return err
	}
	text := page.WholeFile(p.Source)
	held, warnings, err := p.readFile(p.Absolute, text)
	if err != nil {
		return err
	}
	p.ReportIn(0, warnings...)
	p.addBlock(nil, text, held).Args = p.Defaults
	p.Refused = p.hasTooManyObjects()
	return nil
}

func (p *Page) planMarkdown(ctx context.Context) (err error) {
	p.Parsed = p.parse(p.Digest, p.Source)
	p.Diagnostics = slices.Clone(p.Parsed.Diagnostics)
	for _, fence := range p.Parsed.Fences {
		p.readFence(fence)
	}
	p.Refused, err = p.readIncludes()
	if p.Refused || err != nil {
		return err
	}
	p.Defaults, err = p.configured(ctx)
	p.Refused = p.hasTooManyObjects()
	if p.Refused || err != nil {
		return err
	}
	p.Defaults, err = p.withFrontMatter(ctx, p.Defaults)
	if err != nil {
		return err
	}
	err = p.placeFragments(ctx)
	if err != nil {
		return err
	}
	p.Claims = p.planClaims(ctx, p.Defaults)
	p.reportMisplaced()
	return p.liftRejections(ctx)
}

// Lines turns the file's offsets into lines.
func (p *Page) Lines() *diag.Lines { return p.lines }
