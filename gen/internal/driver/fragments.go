package driver

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/args"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/parse/page"
	"github.com/docproof/docproof/gen/internal/project"
	"github.com/docproof/docproof/gen/internal/scenario"
)

// crdSet is the CRDs that a fragment is compared with.
type crdSet struct {
	objects []engine.Object
	digest  digest
}

func (s crdSet) with(crds []project.CRD) crdSet {
	sum := sha256.New()
	sum.Write(s.digest[:])
	s.objects = slices.Clip(s.objects)
	for _, crd := range crds {
		sum.Write(crd.JSON)
		s.objects = append(s.objects, crd.Object)
	}
	s.digest = digest(sum.Sum(nil))
	return s
}

// placeFragments finds the kind that each of the page's fragments is a part of.
func (c *checker) placeFragments(ctx context.Context) error {
	var crds *crdSet
	for _, b := range c.blocks {
		if !slices.ContainsFunc(b.Fragments, manifest.Fragment.MayBePart) || manifest.NamesSettings(b.fence.Title) || c.isOwned(b.fence) {
			continue
		}
		if crds == nil {
			var own []project.CRD
			for _, other := range c.blocks {
				own = appendCRDs(own, other.sources)
			}
			crds = new(c.projectCRDs().with(own))
		}
		held := *b.content
		held.digest = sha256.Sum256(slices.Concat(b.digest[:], crds.digest[:]))
		placed, err := c.Cache.contents.get(held.digest, len(b.text.String), func() (_ *content, err error) {
			held.Block, err = c.runner(args.Values{}, 0, nil).PlaceFragments(ctx, held.Block, crds.objects)
			return &held, err
		})
		if err != nil {
			return err
		}
		b.content = placed
	}
	return nil
}

// isOwned reports whether a directive takes a fence for its own.
func (c *checker) isOwned(fence *page.Fence) bool {
	return slices.ContainsFunc(c.page.Directives, func(d *page.Directive) bool { return d.Fence == fence && verbOf(d).Block != check.BlockIsExample })
}

// adoptPolicyParts gives a claim that has no policy the fragments of one above it, as if at= had placed them.
func (c *checker) adoptPolicyParts(cl *claim, in *inputs) {
	all := slices.Concat(in.Start, slices.Concat(in.Applied...))
	hasPolicy := slices.ContainsFunc(all, func(s *scenario.Source) bool { return s.IsPropagationPolicy() || s.IsOverridePolicy() })
	hasSubject := slices.ContainsFunc(all, func(s *scenario.Source) bool { return !s.IsCluster() })
	if hasPolicy || hasSubject && !slices.Contains(cl.verb.Reads, "placement") && !slices.Contains(cl.verb.Reads, "replicaSchedulingType") {
		return
	}
	for _, b := range in.blocks {
		in.Start = append(in.Start, b.adoptPolicyParts()...)
	}
}

// adoptPolicyParts makes a block's fragments of a policy its objects, and returns them. The author has now
// vouched for what they are, so their faults become errors.
func (b *block) adoptPolicyParts() []*scenario.Source {
	if !slices.ContainsFunc(b.Parts, isRunnablePolicy) {
		return nil
	}
	held, known := *b.content, len(b.Documents)
	held.Block, held.digest = b.Adopt(isRunnablePolicy), sha256.Sum256(append(b.digest[:], "adopted"...))
	b.content, b.sources = &held, append(b.sources, sourcesOf(held.Documents[known:], b.in)...)
	return b.sources[known:]
}

func isRunnablePolicy(d *manifest.Document) bool { return d.IsPropagationPolicy() && !d.ShapeOnly() }
