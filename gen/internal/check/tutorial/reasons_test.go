package tutorial_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/driver"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/local"
	"github.com/docproof/docproof/gen/internal/project"
)

const deployment = "```yaml\n" + `apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: app, image: nginx}]}
` + "```"

const policy = "```yaml\n" + `apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinity: {clusterNames: [member1, member2]}
    replicaScheduling: {weightPreference: {%s}}
` + "```"

var shorthand = strings.NewReplacer(
	"WEB", fmt.Sprintf(deployment, "web", 3),
	"API", fmt.Sprintf(deployment, "api", 2),
	"SPLIT", fmt.Sprintf(policy, "staticWeightList: [{targetCluster: {clusterNames: [member1]}, weight: 2}, {targetCluster: {clusterNames: [member2]}, weight: 1}]"),
	"BY-CAPACITY", fmt.Sprintf(policy, "dynamicWeight: AvailableReplicas"),
)

var inProcess = local.New()

func checkPage(t *testing.T, page string) *driver.File {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(root, "page.md"), []byte(shorthand.Replace(page)), 0o644))
	found, err := project.Find(root, driver.Severities)
	require.NoError(t, err)
	report, err := driver.Check(t.Context(), driver.Options{
		Project: found, Keep: driver.KeepResults, Engine: func(string) (engine.Engine, error) { return inProcess, nil },
	})
	require.NoError(t, err)
	return report.Files[0]
}

func statementsOf(t *testing.T, page string) (statements []*check.Result) {
	t.Helper()
	for result := range check.Leaves(checkPage(t, page).Results) {
		if result.Check == "tutorial" && result.Tally != "" {
			statements = append(statements, result)
		}
	}
	require.NotEmpty(t, statements)
	slices.SortStableFunc(statements, func(a, b *check.Result) int { return a.Span.Start - b.Span.Start })
	return statements
}

func lastStatement(t *testing.T, page string) *check.Result {
	t.Helper()
	statements := statementsOf(t, page)
	return statements[len(statements)-1]
}

// The groups are the opening mark, and a value's two forms.
var choice = regexp.MustCompile(`([«⟦])(.*?)¦(.*?)[»⟧]`)

// choose writes a page with the second form of the values that it is told to change. Judged ones count from 0.
func choose(page string, changesCovered bool, changedJudged int) string {
	judged := -1
	return choice.ReplaceAllStringFunc(page, func(marked string) string {
		match := choice.FindStringSubmatch(marked)
		isCovered := match[1] == "«"
		if !isCovered {
			judged++
		}
		if isCovered && changesCovered || !isCovered && judged == changedJudged {
			return match[3]
		}
		return match[2]
	})
}

func TestEachReasonCoversItsValuesAndNoOthers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/reasons.txtar")
	require.NoError(t, err)
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			page := string(file.Data)
			code, _, _ := strings.Cut(strings.TrimSuffix(file.Name, ".md"), "/")
			judged := strings.Count(page, "⟦")
			written := lastStatement(t, choose(page, false, -1))
			assert.Equal(t, reason.Code(code), written.Reason.Code, written.Reason.Text)
			assert.Contains(t, []check.Status{check.Partial, check.Unchecked}, written.Status)
			if judged > 0 {
				assert.Equal(t, check.Partial, written.Status)
			}

			changed := lastStatement(t, choose(page, true, -1))
			assert.Equal(t, written.Status, changed.Status, "a covered value has changed the verdict")
			assert.Equal(t, written.Reason.Code, changed.Reason.Code)

			for i := range judged {
				assert.Equal(t, check.Failed, lastStatement(t, choose(page, false, i)).Status, "judged value %d", i)
			}
		})
	}
}

func TestStatementsPastTheLimitAreCounted(t *testing.T) {
	const limit = 300
	statements := statementsOf(t, "```console\n$ kubectl create namespace a\n"+strings.Repeat("$ kubectl get namespace a -o name\nnamespace/a\n", limit+1)+"```\n")
	require.Len(t, statements, limit+1)
	assert.Equal(t, check.Verified, statements[limit-1].Status)
	assert.Equal(t, reason.TutorialLimit, statements[limit].Reason.Code)
}

func TestADirectiveVouchesForWhatIsAssumed(t *testing.T) {
	page := "WEB\nBY-CAPACITY\n\n<!-- docproof output -->\n\n```console\n$ karmadactl get deploy --operation-scope members\nNAME   CLUSTER   READY\nweb    member1   3/3\n```\n"
	assert.Equal(t, check.Failed, lastStatement(t, page).Status)
	assert.Equal(t, check.Partial, lastStatement(t, strings.Replace(page, "<!-- docproof output -->", "", 1)).Status)
}

func TestOutputThatNeedsAMissingScopeIsWrong(t *testing.T) {
	const table = "\nNAME   CLUSTER   READY\nweb    member1   2/2\n```\n"
	page := "WEB\nSPLIT\n```console\n$ karmadactl get deploy \\\n  -C member1" + table
	assert.Equal(t, check.Failed, lastStatement(t, page).Status)
	findings := checkPage(t, page).Findings
	require.Len(t, findings, 1)
	command := strings.TrimPrefix(findings[0].Help, "write ")
	assert.Equal(t, check.Verified, lastStatement(t, "WEB\nSPLIT\n```console\n$ "+command+table).Status)
}

func TestStepsThatMustFail(t *testing.T) {
	const inShop = "kubectl create namespace shop\nkubectl create deploy till --image=nginx -n shop\n"
	for commands, want := range map[string]string{
		"kubectl scale deploy wbe --replicas=2":                                      "error",
		"kubectl get deployment/webb":                                                "error",
		"kubectl delete deploy wb":                                                   "error",
		inShop + "kubectl get deploy till -n shpo":                                   "error",
		inShop + "kubectl get deploy till":                                           "warning",
		"kubectl scale deploy web --replicas=2":                                      "",
		"kubectl get deploy web2":                                                    "",
		"kubectl get deploy shop":                                                    "",
		"kubectl get service wbe":                                                    "",
		"kubectl delete deploy wbe --ignore-not-found":                               "",
		"./setup.sh\nkubectl get deploy wbe":                                         "",
		"kubectl get deploy wbe\nkubectl create deploy wbe --image=nginx":            "",
		"$ kubectl scale deploy wbe --replicas=2\nerror: no objects passed to scale": "",
	} {
		var got []string
		for _, found := range checkPage(t, "WEB\n```sh\nkubectl get deploy\n```\n```sh\n"+commands+"\n```\n").Findings {
			if found.Rule == "command" {
				got = append(got, string(found.Severity))
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), commands)
	}
}

func TestTheMarkOfAnUnendedLineIsNoPartOfAValue(t *testing.T) {
	const page = "WEB\n```console\n%% kubectl get deploy web -o jsonpath='{.spec.replicas}'\n%d%%\n```\n"
	assert.Equal(t, check.Verified, lastStatement(t, fmt.Sprintf(page, 3)).Status)
	assert.Equal(t, check.Failed, lastStatement(t, fmt.Sprintf(page, 4)).Status)
}

func TestAReplyMayBeThatOfTheLastCommandAlone(t *testing.T) {
	const commands = "$ kubectl create configmap a\n$ kubectl create configmap b\n$ kubectl create configmap c\n$ kubectl get configmap a\n" +
		"$ kubectl label configmap a tier=one\n$ kubectl label configmap b c tier=two\n"
	for output, want := range map[string]check.Status{
		"configmap/b labeled\nconfigmap/c labeled\n":                      check.Verified,
		"configmap/a labeled\nconfigmap/b labeled\nconfigmap/c labeled\n": check.Verified,
		"configmap/b labeled\nconfigmap/c created\n":                      check.Failed,
		"configmap/a labeled\nconfigmap/b labeled\n":                      check.Failed,
	} {
		assert.Equal(t, want, lastStatement(t, console(commands, output)).Status, output)
	}
}
