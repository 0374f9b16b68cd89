package timeline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/shell"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	// localPrograms change nothing in a cluster.
	localPrograms = strings.Fields("awk base64 cat cd chmod clear cp cut date diff echo git grep head jq less ls mkdir mv nano printf pwd rm sed sort " +
		"tail tar tee touch tree true unzip vi vim wc wget which yq")
	// machinePrograms may take a member or a node away for good, or add one.
	machinePrograms = strings.Fields("aws az docker eksctl gcloud k3d kind kubeadm minikube ssh systemctl")
	// loadPrograms change nothing either, but for what an autoscaler makes of their requests.
	loadPrograms = strings.Fields("ab curl fortio hey k6 siege stress vegeta wrk")
)

// followProgram deals with a command that runs neither kubectl nor karmadactl.
func (r *reader) followProgram(c *command) {
	if c.Problem != "" {
		r.applyPending(false)
		r.leaveUnfollowed(c, c.Problem, ScopedReason{})
		return
	}
	for _, call := range c.Calls {
		switch program := call.Program(); {
		case program == "sleep" && len(call.Words) == 2:
			r.sleep(call.Words[1].Text, r.line(c.span()))
		case slices.Contains(localPrograms, program) || isDocker(call, "cp", "pull", "build", "push", "tag", "images", "ps") || isListing(call):
		case slices.Contains(loadPrograms, program) || isDocker(call, "exec") && slices.ContainsFunc(call.Arguments(), isLoadProgram):
			r.noteLoad()
		case r.started || len(r.pending) > 0:
			r.applyPending(false)
			scopes := []ScopedReason{{}}
			if slices.Contains(machinePrograms, program) {
				scopes = append(scopes, ScopedReason{Values: Placement, Later: true})
			}
			r.leaveUnfollowed(c, program+" is not run", scopes...)
			return
		case r.Plain && (program == "helm" || program == "istioctl" || len(r.Steps) > 0):
			r.noteAddOn(c, "what line %d installs")
		}
	}
}

func isLoadProgram(word string) bool { return slices.Contains(loadPrograms, word) }

func isDocker(call shell.Call, subcommands ...string) bool {
	return call.Program() == "docker" && len(call.Words) > 1 && slices.Contains(subcommands, call.Words[1].Text)
}

// isListing reports whether a call is like `helm list`.
func isListing(call shell.Call) bool {
	return slices.ContainsFunc(call.Arguments()[1:], func(word string) bool {
		return slices.Contains([]string{"list", "get", "version", "status", "--help"}, word) || call.Program() == "minikube" && slices.Contains([]string{"ip", "service"}, word)
	})
}

// IsAutoscaler reports whether an object scales a workload by its load.
func IsAutoscaler(object engine.Ref) bool {
	return object.Kind == "FederatedHPA" || object.Kind == "HorizontalPodAutoscaler"
}

// ScaledBy returns the name of the workload that an autoscaler scales. One that is made from flags is named after it.
func ScaledBy(autoscaler engine.Object) string {
	return cmp.Or(jsontree.At[string](jsontree.DecodeMap(autoscaler.JSON), "spec", "scaleTargetRef", "name"), autoscaler.Name)
}

func (r *reader) sleep(length string, line int) {
	wait, err := time.ParseDuration(length)
	if err != nil {
		wait, _ = time.ParseDuration(length + "s")
	}
	if r.applyPending(false); r.started && wait >= time.Second {
		r.Steps = append(r.Steps, Step{Step: engine.Step{WaitSeconds: new(int64(wait.Seconds()))}, Line: line})
	}
}
