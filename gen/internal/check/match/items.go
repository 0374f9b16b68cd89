package match

import (
	"slices"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// pairing finds the item of a printed list that each stated one stands for.
type pairing struct {
	Matcher
	list           field
	stated, actual jsontree.List
	// shown holds the indexes of the stated items that are no elisions.
	shown []int
	// owners holds the stated item of each actual one that has one.
	owners map[int]int
	trials map[[2]int]Result
}

func (m Matcher) compareItems(f field) (result Result) {
	p := pairing{Matcher: m, list: f, owners: map[int]int{}, trials: map[[2]int]Result{}}
	p.stated, _ = f.stated.(jsontree.List)
	p.actual, _ = f.actual.(jsontree.List)
	for i, item := range p.stated {
		if !isElision(item) {
			p.shown = append(p.shown, i)
		}
	}
	isList := func(path jsontree.Path) bool { return slices.Equal(path, f.path) }
	inOrder := p.pairInOrder()
	if !inOrder {
		p.pairInAnyOrder()
	}
	partners := map[int]int{}
	for j, i := range p.owners {
		partners[i] = j
	}
	isOpen := slices.ContainsFunc(m.Open, isList)
	for _, i := range p.shown {
		j, isPaired := partners[i]
		switch {
		case isPaired:
			result.add(p.trial(i, j))
		case isOpen:
			result.add(f.unjudged())
		default:
			result.add(field{path: f.path, written: f.written.Index(i), stated: p.stated[i]}.wrong(SurplusItem))
		}
	}
	switch {
	case p.lacksItems() && !isOpen && !m.Elided && len(p.shown) == len(p.stated):
		result.add(f.wrong(MissingItems))
	case !inOrder && len(result.Mismatches) == 0 && !isOpen && !slices.ContainsFunc(m.Unordered, isList):
		result.add(f.wrong(OtherOrder))
	}
	return result
}

func (p *pairing) trial(i, j int) Result {
	result, tried := p.trials[[2]int{i, j}]
	if !tried {
		result = p.compare(field{path: p.list.path.Index(j), written: p.list.written.Index(i), stated: p.stated[i], actual: p.actual[j]})
		p.trials[[2]int{i, j}] = result
	}
	return result
}

func (p *pairing) fits(i, j int) bool { return len(p.trial(i, j).Mismatches) == 0 }

// pairInOrder reports whether the stated items are some of the actual ones, in their order.
func (p *pairing) pairInOrder() bool {
	for j := range p.actual {
		// An item that is not known would take any, also one that belongs further down.
		isNeeded := len(p.actual)-j <= len(p.shown)-len(p.owners)
		if len(p.owners) < len(p.shown) && (isNeeded || !p.isUnknown(p.list.path.Index(j))) && p.fits(p.shown[len(p.owners)], j) {
			p.owners[j] = p.shown[len(p.owners)]
		}
	}
	return len(p.owners) == len(p.shown)
}

// pairInAnyOrder pairs as many items as can agree, and then each of the others with the one that is most alike.
func (p *pairing) pairInAnyOrder() {
	clear(p.owners)
	var left []int
	for _, i := range p.shown {
		if !p.seat(i, map[int]bool{}) {
			left = append(left, i)
		}
	}
	for _, i := range left {
		best := -1
		for j := range p.actual {
			_, isTaken := p.owners[j]
			if !isTaken && (best < 0 || p.trial(i, j).Agreed > p.trial(i, best).Agreed) {
				best = j
			}
		}
		if best >= 0 {
			p.owners[best] = i
		}
	}
}

// seat finds a stated item an actual one that agrees, and moves others on to make room. Those that are known come first.
func (p *pairing) seat(i int, visited map[int]bool) bool {
	for _, unknown := range []bool{false, true} {
		for j := range p.actual {
			if visited[j] || p.isUnknown(p.list.path.Index(j)) != unknown || !p.fits(i, j) {
				continue
			}
			visited[j] = true
			owner, isTaken := p.owners[j]
			if !isTaken || p.seat(owner, visited) {
				p.owners[j] = i
				return true
			}
		}
	}
	return false
}

func (p *pairing) lacksItems() bool {
	for j := range p.actual {
		_, isTaken := p.owners[j]
		if !isTaken && !p.isUnknown(p.list.path.Index(j)) {
			return true
		}
	}
	return false
}
