// Package plain answers engine.Plain: it takes a page's steps on one cluster, and on a fork of it for each
// other way that the scheduler's ties can go.
package plain

import (
	"context"
	"slices"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/apiserver"
	"github.com/docproof/docproof/gen/internal/engine/cluster"
	"github.com/docproof/docproof/gen/internal/engine/kubectl"
)

// maxBranches is how many ways are followed at once when every tie is asked for.
const maxBranches = 32

// branch is one way that the steps can go.
type branch struct {
	cluster *cluster.Cluster
	session *kubectl.Session
	states  []engine.State
}

type run struct {
	engine.Plain
	branches []branch
	// untriedFrom is as in engine.Trial.
	untriedFrom int
	// turn is as in cluster.Ties.
	turn int
}

// Run takes the steps of a request whose objects the server has stored. The server's settings must be held.
func Run(ctx context.Context, server *admission.Server, request engine.Request, stored []engine.Object) (engine.Trial, *engine.Problem) {
	config := cluster.Config{
		Server: server, Installed: apiserver.Installed(request), Absent: request.Absent, Nodes: request.Plain.Nodes, Budget: &cluster.Budget{},
		Explain: request.Plain.Explain,
	}
	search := &run{Plain: *request.Plain}
	trial, problem := search.follow(ctx, config, request, stored)
	if !search.EveryTie || trial.UntriedFrom == 0 {
		return trial, problem
	}
	// A search that has run out may have put some pod on the same node every time. One more way for each other node shows what turns on that.
	config.Budget = &cluster.Budget{}
	nodes := slices.DeleteFunc(slices.Clone(stored), func(object engine.Object) bool { return !object.IsNode() })
	for turn := 1; turn < min(len(nodes), maxBranches); turn++ {
		turned := &run{Plain: *request.Plain, turn: turn}
		turned.EveryTie = false
		turned.Steps = turned.Steps[:len(trial.Branches[0].States)-1]
		other, failure := turned.follow(ctx, config, request, stored)
		if failure != nil {
			break
		}
		trial.Branches = append(trial.Branches, other.Branches...)
	}
	return trial, problem
}

// follow takes the steps on a new cluster.
func (r *run) follow(ctx context.Context, config cluster.Config, request engine.Request, stored []engine.Object) (engine.Trial, *engine.Problem) {
	first, err := cluster.New(ctx, config, stored)
	if err != nil {
		return engine.Trial{}, &engine.Problem{Kind: engine.Unsupported, Message: err.Error()}
	}
	r.branches = []branch{{cluster: first, session: kubectl.NewSession(request), states: []engine.State{{}}}}
	defer func() { closeAll(r.branches) }()
	if problem := r.problem(); problem != nil {
		return engine.Trial{}, problem
	}
	for i := range r.Steps {
		if problem := r.take(i); problem != nil {
			problem.Step = i + 1
			return r.trial(problem.Step), problem
		}
	}
	return r.trial(len(r.Steps) + 1), nil
}

func closeAll(branches []branch) {
	for _, b := range branches {
		b.cluster.Close()
	}
}

// trial holds so many states of each branch.
func (r *run) trial(states int) engine.Trial {
	trial := engine.Trial{UntriedFrom: r.untriedFrom}
	for _, b := range r.branches {
		taken := b.states[:states]
		if r.Explain {
			taken = slices.Clone(taken)
			taken[states-1].Workloads = b.cluster.Workloads()
		}
		trial.Branches = append(trial.Branches, engine.Branch{States: taken})
	}
	return trial
}

func (r *run) problem() *engine.Problem {
	for _, b := range r.branches {
		if err := b.cluster.Problem(); err != nil {
			return &engine.Problem{Kind: engine.Unsupported, Message: err.Error()}
		}
	}
	return nil
}

// take has every branch take a step.
func (r *run) take(index int) *engine.Problem {
	step := r.Steps[index]
	if step.Command != nil {
		r.keepAgreeing(step.Command.Shown)
	}
	for i := range r.branches {
		b := &r.branches[i]
		exposed := b.cluster.MayBeEvicted()
		state, problem := r.act(*b, index)
		if problem != nil {
			return problem
		}
		state.MayBeEvicted = exposed
		b.states = append(slices.Clip(b.states), state)
	}
	if !step.Reads() {
		r.settle(index)
	}
	return r.problem()
}

// keepAgreeing drops the branches on which the pods are not where the page shows them, unless that leaves none.
func (r *run) keepAgreeing(shown []engine.PodOnNode) {
	if len(shown) == 0 || len(r.branches) == 1 {
		return
	}
	var agreeing, others []branch
	for _, b := range r.branches {
		if b.cluster.Agrees(shown) {
			agreeing = append(agreeing, b)
		} else {
			others = append(others, b)
		}
	}
	if len(agreeing) > 0 {
		closeAll(others)
		r.branches = agreeing
	}
}

// settle lets the controllers act on a step. The branches that are nearer to the page get their forks first.
func (r *run) settle(index int) {
	ties := cluster.Ties{Shown: r.shownAfter(index), Turn: r.turn}
	var next []branch
	for i, b := range r.branches {
		if r.EveryTie {
			ties.Width = maxBranches - len(next) - (len(r.branches) - i - 1)
		}
		clusters, untried := b.cluster.Settle(ties)
		if untried && r.untriedFrom == 0 {
			r.untriedFrom = index + 1
		}
		for _, settled := range clusters {
			next = append(next, branch{cluster: settled, session: b.session.Fork(), states: b.states})
		}
	}
	r.branches = next
}

func (r *run) shownAfter(index int) (listings [][]engine.PodOnNode) {
	for _, step := range r.Steps[index+1:] {
		if step.Command != nil && len(step.Command.Shown) > 0 {
			listings = append(listings, step.Command.Shown)
		}
	}
	return listings
}
