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
	// matchers is parallel to the actual items. Each has only the paths that lead into its item.
	matchers []Matcher
	// These are parallel to the items, and are set only for pairing in any order. A twin is the first actual item that
	// compares as another does, as the pods of one Deployment do.
	statedSketches, actualSketches []sketch
	twins                          []int
}

func (m Matcher) compareItems(f field) (result Result) {
	p := pairing{Matcher: m, list: f, owners: map[int]int{}, trials: map[[2]int]Result{}}
	p.stated, _ = f.stated.(jsontree.List)
	p.actual, _ = f.actual.(jsontree.List)
	p.matchers = m.byItem(f.path, len(p.actual))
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

func (p *pairing) isUnknownItem(j int) bool {
	return slices.ContainsFunc(p.matchers[j].Unknown, func(path jsontree.Path) bool { return len(path) == len(p.list.path)+1 })
}

func (p *pairing) trial(i, j int) Result {
	result, tried := p.trials[[2]int{i, j}]
	if !tried {
		result = p.matchers[j].compare(field{path: p.list.path.Index(j), written: p.list.written.Index(i), stated: p.stated[i], actual: p.actual[j]})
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
		if len(p.owners) < len(p.shown) && (isNeeded || !p.isUnknownItem(j)) && p.fits(p.shown[len(p.owners)], j) {
			p.owners[j] = p.shown[len(p.owners)]
		}
	}
	return len(p.owners) == len(p.shown)
}

// pairInAnyOrder pairs as many items as can agree, and then each of the others with the one that is most alike.
func (p *pairing) pairInAnyOrder() {
	clear(p.owners)
	p.sketchItems()
	var left []int
	// Where no room could be made for one item, none can be for the next, until an item has moved.
	visited := make([]bool, len(p.actual))
	for _, i := range p.shown {
		if p.seat(i, visited) {
			clear(visited)
		} else {
			left = append(left, i)
		}
	}
	for _, i := range left {
		best := p.mostAlike(i)
		if best >= 0 {
			p.owners[best] = i
		}
	}
}

func (p *pairing) sketchItems() {
	for _, item := range p.stated {
		p.statedSketches = append(p.statedSketches, Matcher{}.sketchOf(nil, item))
	}
	first := map[string]int{}
	for j, item := range p.actual {
		at := p.list.path.Index(j)
		p.actualSketches = append(p.actualSketches, p.matchers[j].sketchOf(at, item))
		key := p.matchers[j].pathsBelow(at) + string(jsontree.Encode(item))
		_, hasTwin := first[key]
		if !hasTwin {
			first[key] = j
		}
		p.twins = append(p.twins, first[key])
	}
}

// mostAlike returns the first of the free actual items that agree with a stated one in the most values, or -1.
func (p *pairing) mostAlike(i int) int {
	best := -1
	agreed := -1
	for j := range p.actual {
		_, isTaken := p.owners[j]
		if isTaken || p.statedSketches[i].values-p.conflicts(i, j) <= agreed {
			continue
		}
		result := p.trial(i, p.twins[j])
		if result.Agreed > agreed {
			best = j
			agreed = result.Agreed
		}
	}
	return best
}

func (p *pairing) conflicts(i, j int) int { return p.statedSketches[i].conflicts(p.actualSketches[j]) }

// seat finds a stated item an actual one that agrees, and moves others on to make room. Those that are known come first.
func (p *pairing) seat(i int, visited []bool) bool {
	for _, unknown := range []bool{false, true} {
		for j := range p.actual {
			if visited[j] || p.isUnknownItem(j) != unknown || p.conflicts(i, j) > 0 || !p.fits(i, p.twins[j]) {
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
		if !isTaken && !p.isUnknownItem(j) {
			return true
		}
	}
	return false
}
