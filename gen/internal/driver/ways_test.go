package driver_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
)

// way is one choice in writing a command and its output. Unless it obscures the command, the output must get a verdict.
type way struct {
	text     string
	obscures bool
}

func plainly(texts ...string) (ways []way) {
	for _, text := range texts {
		ways = append(ways, way{text: text})
	}
	return ways
}

func obscurely(texts ...string) (ways []way) {
	for _, text := range texts {
		ways = append(ways, way{text: text, obscures: true})
	}
	return ways
}

// In each way, a word in capitals between bars stands for a choice from another list.
var (
	promptWays = plainly("", "", "$ ", "$ ", "$", "% ", "> ", "# ", "❯ ", "λ ", "$\u00a0", "➜  shop ", "➜  ~ ", "➜  shop git:(main) ✗ ", "➜  shop git:(main) ",
		"me@box:~$ ", "root@box:/srv# ", "[root@box ~]# ", "(venv) me@box:~/a b$ ", "Air:shop me$ ", "me@Air shop % ", "box% ", "bash-5.2$ ", "controlplane $ ",
		"me@box ~/shop (main)> ", "~/shop> ", `PS C:\Users\me> `, "PS> ", `C:\>`, "(⎈|kind:default) ~ $ ", "[10:02:11] me@box $ ", "~ » ", "/ # ",
		"┌──(me㉿box)-[~]\n└─$ ", "╭─me@box ~/shop\n╰─➤  ", "~/shop on  main\n❯ ", "me@box MINGW64 ~/shop (main)\n$ ", "# me @ box in ~ [10:02]\n$ ")
	commandWays = slices.Concat(
		plainly("kubectl get deploy web", "k get deploy web", "kubectl\u00a0get\u00a0deploy web", "kubectl  get\tdeploy web", "./kubectl get deployments", "kubectl.exe get deploy/web",
			"time kubectl get deploy", "watch kubectl get deploy", "watch -n 2 'kubectl get deploy'", "sudo kubectl get deploy", "minikube kubectl -- get deploy",
			"kubectl get deploy && echo", "kubectl get deploy; echo", "kubectl get deploy;", "kubectl get deploy || true", "kubectl get deploy 2>&1", "sleep 5; kubectl get deploy",
			"cd shop && kubectl get deploy", "kubectl get deploy # look", "kubectl -n default get deploy", "kubectl get \\\n  deploy web", "kubectl get `\n  deploy web"),
		obscurely("kubectl get deploy -w", "kubectl get deploy | column -t", "ssh box kubectl get deploy", "kgd", "./show.sh", "kubectl get deploy $NAME", "kubectl get deploy && ls"),
	)
	outputWays = plainly("|TABLE|", "|TABLE|", "|TABLE|", "\n|TABLE|", "|TABLE|\n", "Cluster west is skipped, since it cannot be reached.\n\n|TABLE|", "Warning: it is old\n|TABLE|",
		"W0102 10:02:11.000001    7 a.go:1] slow\n|TABLE|", "the server is slow\n|TABLE|", "Every 2.0s: kubectl get deploy\n\n|TABLE|")
	gapWays      = plainly("   ", "   ", "\t", "\u00a0\u00a0\u00a0")
	languageWays = plainly("", "console", "sh", "shell", "text", "powershell", "yaml", "json", "ini", "go", "Bash", "shell-command", "{.sh .copy}", `bash title="Look"`, "diff")
	layoutWays   = slices.Concat(
		plainly("|FENCE|\n|COMMAND|\n|OUTPUT|\n```", "|FENCE|\n|COMMAND|\n|OUTPUT|\n```", "~~~\n|COMMAND|\n|OUTPUT|\n~~~", "Look:\n\n|INDENT||COMMAND|\n|OUTPUT|",
			"<pre>\n|COMMAND|\n|OUTPUT|\n</pre>", "{{< text bash >}}\n|COMMAND|\n|OUTPUT|\n{{< /text >}}", "{% highlight sh %}\n|COMMAND|\n|OUTPUT|\n{% endhighlight %}",
			"|FENCE|\n|COMMAND|\n```\n\n|BETWEEN||BLOCK|", "|FENCE|\n|COMMAND|\n```\n\n|BETWEEN||BLOCK|", "|FENCE|\n|COMMAND|\n```\n\n|BETWEEN||BLOCK|",
			"Run `kubectl get deploy`:\n\n|BLOCK|", "The output of `k get deploy web` is:\n\n|BLOCK|", "执行 `kubectl get deploy`，输出如下：\n\n|BLOCK|",
			"<Tabs>\n<TabItem value=\"a\">\n\n|FENCE|\n|COMMAND|\n```\n\n</TabItem>\n<TabItem value=\"b\">\n\n|BLOCK|\n\n</TabItem>\n</Tabs>"),
		obscurely("|BLOCK|", "|FENCE|\n|COMMAND|\n```\n\n## Next\n\n|BLOCK|", "|FENCE|\n|COMMAND|\n```\n\nYou see:\n|TABLE|"),
	)
	betweenWays = plainly("", "The output is:\n\n", "#### Output\n\n", "It takes a while.\n\nThat is usual.\n\nHave some tea.\n\nIn the end:\n\n", "![A terminal](a.png)\n\n")
	blockWays   = plainly("|FENCE|\n|OUTPUT|\n```", "|FENCE|\n|OUTPUT|\n```", "{{< output >}}\n|OUTPUT|\n{{< /output >}}", "{{% sample %}}\n|TABLE|\n{{% /sample %}}",
		"<details>\n<summary>Output</summary>\n\n|FENCE|\n|OUTPUT|\n```\n\n</details>", "<pre><code>|OUTPUT|\n</code></pre>", "<CodeBlock>\n{`|TABLE|`}\n</CodeBlock>")
	containerWays = [][2]string{{"", ""}, {"", ""}, {"1. Look.\n\n", "   "}, {"", "> "}, {"- A\n  - B\n\n", "    "}, {"=== \"Shell\"\n\n", "    "}, {"!!! note\n\n", "    "}}
	choiceMark    = regexp.MustCompile(`\|[A-Z]+\|`)
)

// writeOneWay returns a command and its table, in which |n| is the count of replicas.
func writeOneWay(random *rand.Rand) (text string, obscures bool) {
	pick := func(ways []way) string {
		picked := ways[random.IntN(len(ways))]
		obscures = obscures || picked.obscures
		return picked.text
	}
	text = pick(layoutWays)
	for choiceMark.MatchString(strings.ReplaceAll(text, "|INDENT|", "")) {
		text = choiceMark.ReplaceAllStringFunc(text, func(mark string) string {
			switch mark {
			case "|COMMAND|":
				prompt := pick(promptWays)
				command := pick(commandWays)
				// After these, only a call of the tool is told from a comment or a variable.
				obscures = obscures || (prompt == "# " || prompt == "$") && !strings.HasPrefix(command, "kubectl get deploy")
				return prompt + command
			case "|TABLE|":
				return strings.ReplaceAll("NAME READY UP-TO-DATE AVAILABLE AGE\nweb |n|/|n| |n| |n| 5m", " ", pick(gapWays))
			case "|FENCE|":
				return "```" + pick(languageWays)
			case "|INDENT|":
				return mark
			}
			return pick(map[string][]way{"|OUTPUT|": outputWays, "|BETWEEN|": betweenWays, "|BLOCK|": blockWays}[mark])
		})
	}
	indented := func(text, prefix string) string { return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) }
	before, code, isIndented := strings.Cut(text, "|INDENT|")
	if isIndented {
		text = before + indented(code, "    ")
	}
	container := containerWays[random.IntN(len(containerWays))]
	return container[0] + indented(text, container[1]) + "\n", obscures
}

func TestAFalseRowIsReportedOrCountedHoweverItIsWritten(t *testing.T) {
	const opening = "```sh\nkubectl create deployment web --image=web:1 --replicas=2\n```\n\nThat is all.\n\n"
	random := rand.New(rand.NewPCG(24, 1))
	files := map[string]string{}
	obscured := map[string]bool{}
	for i := range 600 {
		text, obscures := writeOneWay(random)
		for name, count := range map[string]string{"true": "2", "false": "9"} {
			name = fmt.Sprintf("%s-%d.md", name, i)
			files[name] = opening + strings.ReplaceAll(text, "|n|", count)
			obscured[name] = obscures
		}
	}
	for _, file := range run(t, optionsFor(t, files)).Files {
		written := strings.TrimPrefix(files[file.Path], opening)
		isReported := slices.ContainsFunc(file.Findings, func(found diag.Finding) bool { return found.Rule == diag.StaleOutput })
		switch {
		case strings.HasPrefix(file.Path, "true"):
			assert.Empty(t, errorsOf(file), "a false alarm:\n%s", written)
		case obscured[file.Path]:
			assert.True(t, isReported || file.Tallies["outputs"].Unchecked > 0, "not counted:\n%s", written)
		default:
			assert.True(t, isReported, "not reported:\n%s", written)
		}
	}
}

func TestAnUnknownFlagIsJudgedByThePagesRelease(t *testing.T) {
	const removed, misspelt = "```sh\nkarmadactl get pods --gone\n```\n", "```sh\nkarmadactl get pods --namepsace a\n```\n"
	const next, older = "---\ndocproof: {release: next}\n---\n", "---\ndocproof: {release: v1.9}\n---\n"
	files := map[string]string{
		"now.md": removed, "next.md": next + removed, "older.md": older + removed, "blog/post.md": removed,
		"next-slip.md": next + misspelt, "older-slip.md": older + misspelt,
	}
	got := map[string]diag.Severity{}
	for _, file := range run(t, optionsFor(t, files)).Files {
		for _, found := range file.Findings {
			got[file.Path] = found.Severity
		}
	}
	assert.Equal(t, map[string]diag.Severity{"now.md": diag.Error, "next.md": diag.Warning, "next-slip.md": diag.Error, "older-slip.md": diag.Warning}, got)
}
