package plan

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
	"github.com/docproof/docproof/gen/internal/util/memo"
)

// crdSet is the CRDs that a fragment is compared with.
type crdSet struct {
	objects []engine.Object
	digest  memo.Key
}

func (s crdSet) with(crds []project.CRD) crdSet {
	sum := sha256.New()
	sum.Write(s.digest[:])
	s.objects = slices.Clip(s.objects)
	for _, crd := range crds {
		sum.Write(crd.JSON)
		s.objects = append(s.objects, crd.Object)
	}
	s.digest = memo.Key(sum.Sum(nil))
	return s
}

// placeFragments finds the kind that each of the page's fragments is a part of.
func (p *Page) placeFragments(ctx context.Context) error {
	var crds *crdSet
	for _, b := range p.Blocks {
		if !slices.ContainsFunc(b.Fragments, manifest.Fragment.MayBePart) || manifest.NamesSettings(b.Fence.Title) || p.isOwned(b.Fence) {
			continue
		}
		if crds == nil {
			var own []project.CRD
			for _, other := range p.Blocks {
				own = appendCRDs(own, other.Sources)
			}
			crds = new(p.projectCRDs().with(own))
		}
		held := *b.Content
		held.digest = sha256.Sum256(slices.Concat(b.digest[:], crds.digest[:]))
		placed, err := memo.Get(p.Memo, held.digest, len(b.Text.String), func() (_ *Content, err error) {
			held.Block, err = p.Runner(args.Values{}, 0, nil).PlaceFragments(ctx, held.Block, crds.objects)
			return &held, err
		})
		if err != nil {
			return err
		}
		b.Content = placed
	}
	return nil
}

// isOwned reports whether a directive takes a fence for its own.
func (p *Page) isOwned(fence *page.Fence) bool {
	return slices.ContainsFunc(p.Parsed.Directives, func(d *page.Directive) bool { return d.Fence == fence && p.verbOf(d).Block != BlockIsExample })
}

// adoptPolicyParts gives a claim that has no policy the fragments of one above it, as if at= had placed them.
func (p *Page) adoptPolicyParts(cl *Claim, in *Inputs) {
	all := in.All()
	hasPolicy := slices.ContainsFunc(all, func(s *scenario.Source) bool { return s.IsPropagationPolicy() || s.IsOverridePolicy() })
	hasSubject := slices.ContainsFunc(all, func(s *scenario.Source) bool { return !s.IsCluster() })
	if hasPolicy || hasSubject && !slices.Contains(cl.Verb.Reads, "placement") && !slices.Contains(cl.Verb.Reads, "replicaSchedulingType") {
		return
	}
	for _, b := range in.Blocks {
		in.Start = append(in.Start, b.adoptPolicyParts()...)
	}
}

// adoptPolicyParts makes a block's fragments of a policy its objects, and returns them. The author has now
// vouched for what they are, so their faults become errors.
func (b *Block) adoptPolicyParts() []*scenario.Source {
	if !slices.ContainsFunc(b.Parts, isRunnablePolicy) {
		return nil
	}
	held, known := *b.Content, len(b.Documents)
	held.Block, held.digest = b.Adopt(isRunnablePolicy), sha256.Sum256(append(b.digest[:], "adopted"...))
	b.Content, b.Sources = &held, append(b.Sources, SourcesOf(held.Documents[known:], b.In)...)
	return b.Sources[known:]
}

func isRunnablePolicy(d *manifest.Document) bool { return d.IsPropagationPolicy() && !d.ShapeOnly() }
