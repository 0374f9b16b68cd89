package tutorial_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag/reason"
)

const threeNodes = "$ kubectl get nodes\nNAME   STATUS\nash    Ready\nelm    Ready\noak    Ready\n"

func console(parts ...string) string { return "```console\n" + strings.Join(parts, "") + "```\n" }

func createsJob(mode string, completions int) string {
	return fmt.Sprintf(`$ kubectl create -f - <<EOF
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  completionMode: %s
  completions: %d
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: busybox}]}
EOF
`, mode, completions)
}

// listsPods takes rows such as "web elm".
func listsPods(rows ...string) string {
	table := "$ kubectl get pods -o wide\n"
	for _, row := range append([]string{"NAME NODE"}, rows...) {
		pod, node, _ := strings.Cut(row, " ")
		table += fmt.Sprintf("%-16s%s\n", pod, node)
	}
	return table
}

func TestThePodsOfAnIndexedJobAreToldApart(t *testing.T) {
	start := threeNodes + createsJob("Indexed", 3)
	const taint = "$ kubectl taint node oak repair:NoExecute\n"
	for page, want := range map[string]check.Status{
		start + listsPods("batch-0-tvtjp oak", "batch-1-74xn6 elm", "batch-2-vcnwr ash"): check.Verified,
		start + listsPods("batch-0-tvtjp oak", "batch-1-74xn6 elm", "batch-3-vcnwr ash"): check.Failed,
		start + taint + listsPods("batch-0-tvtjp elm", "batch-2-vcnwr elm"):              check.Verified,
		start + taint + listsPods("batch-0-tvtjp elm", "batch-2-vcnwr oak"):              check.Failed,
	} {
		assert.Equal(t, want, lastStatement(t, console(page)).Status, page)
	}
}

func TestFinishedPodsCountTowardsAListing(t *testing.T) {
	var rows []string
	for i, node := range strings.Fields("ash ash ash ash elm elm elm elm oak oak oak oak") {
		rows = append(rows, fmt.Sprintf("batch-bcdf%c %s", "bcdfghjklmnp"[i], node))
	}
	page := console(threeNodes, createsJob("NonIndexed", len(rows)), listsPods(rows...))
	assert.Equal(t, check.Verified, lastStatement(t, page).Status)
}

// Nothing keeps bare pods apart, so each way to put them on the nodes is a true one.
func TestNoWayThatTiesCanGoIsWrong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, nodes := range []string{threeNodes, ""} {
		for _, eviction := range []string{"taint node oak repair:NoExecute", "drain oak --force", "delete node oak"} {
			page := nodes
			var left []string
			for i := range 7 {
				page += fmt.Sprintf("$ kubectl run p%d --image=nginx\n", i)
				if i == 0 || random.IntN(2) == 0 {
					left = append(left, fmt.Sprint("p", i))
				}
			}
			page += "$ kubectl " + eviction + "\n"
			for _, view := range []string{
				"$ kubectl get pods\nNAME   STATUS\n" + strings.Join(left, "     Running\n") + "     Running\n",
				"$ kubectl get pods -o jsonpath='{.items[*].metadata.name}'\n" + strings.Join(left, " ") + "\n",
				"$ kubectl get pod p6\nError from server (NotFound): pods \"p6\" not found\n",
				"$ kubectl delete pod p5\npod \"p5\" deleted\n",
			} {
				assert.Empty(t, checkPage(t, console(page, view)).Findings, page+view)
			}
		}
	}
}

func TestWhatNoTieChangesIsJudgedPastTheLimit(t *testing.T) {
	page := threeNodes + "$ kubectl create deployment web --image=nginx --replicas=2\n"
	for i := range 5 {
		page += fmt.Sprintf("$ kubectl run p%d --image=nginx\n", i)
	}
	page += "$ kubectl taint node oak repair:NoExecute\n$ kubectl get deployment web\nNAME   READY\nweb    1/2\n"
	assert.Equal(t, check.Failed, lastStatement(t, console(page)).Status)
}

func TestAnEvictionIsJudgedIfThePageSaysEnough(t *testing.T) {
	const (
		run          = "$ kubectl run web --image=nginx\n"
		prefersAZone = `$ kubectl run web --image=nginx --overrides='{"spec":{"affinity":{"nodeAffinity":{"preferredDuringSchedulingIgnoredDuringExecution":` +
			`[{"weight":1,"preference":{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"Exists"}]}}]}}}}'` + "\n"
		taint   = "$ kubectl taint node oak repair:NoExecute\n"
		remains = "$ kubectl get pod web\nNAME   STATUS\nweb    Running\n"
		isGone  = "$ kubectl get pod web\nError from server (NotFound): pods \"web\" not found\n"
	)
	assert.Equal(t, reason.UnknownNodes, lastStatement(t, console(run, taint, remains)).Reason.Code)
	for name, page := range map[string]string{
		"it was shown there":     console(run, listsPods("web oak"), taint, remains),
		"every node is tainted":  console(threeNodes, prefersAZone, "$ kubectl taint nodes --all repair:NoExecute\n", remains),
		"it is made afterwards":  console(taint, run, "$ kubectl label node oak disk=ssd\n", isGone),
		"it is made once more":   console(run, taint, "$ kubectl delete pod web --ignore-not-found\n", run, isGone),
		"the taint evicts none":  console(run, "$ kubectl taint node oak repair:NoSchedule\n", isGone),
		"the drain is a dry run": console(run, "$ kubectl drain oak --force --dry-run=client\n", isGone),
	} {
		assert.Equal(t, check.Failed, lastStatement(t, page).Status, name)
	}
}
