package shell

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// describe writes a line a command: words between bars, ? before an unknown one, and the output after =>.
func describe(text string, transcript Transcript) string {
	var lines []string
	if span := transcript.Output; span.End > 0 {
		lines = append(lines, "=> "+text[span.Start:span.End])
	}
	for _, command := range transcript.Commands {
		var calls []string
		for _, call := range command.Calls {
			var words []string
			for _, word := range call.Words {
				words = append(words, map[bool]string{true: "?"}[word.Unknown]+word.Text)
			}
			for _, mark := range [][2]string{{"<", call.Reads}, {">", call.Writes}, {"@", call.Kubeconfig}} {
				if mark[1] != "" {
					words = append(words, mark[0]+mark[1])
				}
			}
			calls = append(calls, strings.Join(words, "|")+map[bool]string{true: "<<"}[call.Heredoc])
		}
		line := strings.Join(calls, " -> ") + command.Problem
		if command.Host != "" {
			line = command.Host + ": " + line
		}
		if span := command.Output; span.End > 0 {
			line += " => " + text[span.Start:span.End]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestRead(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"prompts":                 {"$ kubectl get po\nNAME  AGE\nweb   1s\n\n# next\n$  ls\n", "kubectl|get|po => NAME  AGE\nweb   1s\nls"},
		"no prompts":              {"kubectl apply -f a.yaml\nservice/a created\nkubectl get svc\nNAME  AGE\na  1s\n", "kubectl|apply|-f|a.yaml => service/a created\nkubectl|get|svc => NAME  AGE\na  1s"},
		"script":                  {"kubectl get po\nvelero backup get\n", "kubectl|get|po\nvelero|backup|get"},
		"host":                    {"[root@east ~]# kubectl get po\nme@west:~/x$ ls\n", "east: kubectl|get|po\nwest: ls"},
		"root prompt":             {"# kubectl get po\nNAME  AGE\n", "kubectl|get|po => NAME  AGE"},
		"commented out":           {"# kubectl delete po a\nkubectl get po\n", "kubectl|get|po"},
		"how to apply":            {"# kubectl apply -f a.yaml\napiVersion: v1\n", "=> apiVersion: v1"},
		"output alone":            {"NAME   READY\nkind   1/1\n", "=> NAME   READY\nkind   1/1"},
		"continued":               {"$ kubectl get \\ \n>   po -o jsonpath=\\\n'{.a}'\nx\n", "kubectl|get|po|-o|jsonpath={.a} => x"},
		"quote across lines":      {"kubectl patch x -p '{\n\"a\": 1}'\n", "kubectl|patch|x|-p|{\n\"a\": 1}"},
		"escapes":                 {`kubectl patch -p "{\"a\":\"\n\"}" a\ b` + "\n", `kubectl|patch|-p|{"a":"\n"}|a b`},
		"heredoc":                 {"cat <<EOF | kubectl apply -f -\n$ a: `\n  EOF\nx/y created\n", "cat<< -> kubectl|apply|-f|- => x/y created"},
		"prompted heredoc":        {"$ cat > a.yaml << 'END'\n> a: 1\n> END\n$ ls\n", "cat|>a.yaml<<\nls"},
		"variables":               {"export A=web F='-n x'\nkubectl get $F \"$A\" ${A}-1 $B $(date) ${A:-x}\n", "kubectl|get|-n|x|web|web-1|?$B|?$(date)|?${A:-x}"},
		"kubeconfig":              {"export KUBECONFIG=$HOME/a\nls\nKUBECONFIG=b ls\nunset KUBECONFIG\nls\n", "ls|@~/a\nls|@b\nls"},
		"placeholders":            {"kubectl logs <pod name> -n {ns} '<名字>'\n", "kubectl|logs|?<pod name>|-n|?{ns}|?'<名字>'"},
		"aliases and sudo":        {"alias k='kubectl -n a'\nk get po\nsudo -E watch -n 1 kubectl get po 2>/dev/null\n", "kubectl|-n|a|get|po\nkubectl|get|po"},
		"lists":                   {"$ a && b; c || true\nout\n", "a\nb\nc => out"},
		"loop":                    {"for c in a b; do\n kubectl --context $c get po\ndone\n", "kubectl|--context|a|get|po\nkubectl|--context|b|get|po"},
		"condition":               {"if a; then b; fi\n", "it is a compound command"},
		"open quote":              {"$ echo 'a\n$ ls\n", "it does not end\nls"},
		"not shell":               {"$ a ) b\n", "it is not valid shell"},
		"any prompt":              {"➜  shop git:(main) ✗ k get po\nx\n➜  shop velero get\n➜  shop\n", "kubectl|get|po => x\nvelero|get"},
		"fish and cmd":            {"me@mac ~/a (main)> kubectl get po\nx\nC:\\Users\\me>kubectl get ^\n  svc\n", "mac: kubectl|get|po => x\nkubectl|get|svc"},
		"two-line prompt":         {"shop on main\n❯ kubectl get po\nx\n\nshop on main took 2s\n❯ ls\n", "kubectl|get|po => x\nls"},
		"no-break space":          {"$\u00a0kubectl\u00a0get po -l 'a=\u00a0'\n", "kubectl|get|po|-l|a=\u00a0"},
		"wrappers":                {"time env KUBECONFIG=a timeout 5s minikube kubectl -- get po\nwatch -n 2 'k get po'\n(kubectl get svc)\n", "kubectl|get|po|@a\nkubectl|get|po\nkubectl|get|svc"},
		"indentation parts words": {"kubectl run a --\\\n  date -u\n", "kubectl|run|a|--|date|-u"},
		"signs in output":         {"$ curl a\n% Total  % Received\n> GET /\n100%\n# not a command\n", "curl|a => % Total  % Received\n> GET /\n100%"},
		"printed script":          {"$ kubectl get cm a -o jsonpath={.data.a}\nkubectl delete po a\n", "kubectl|get|cm|a|-o|jsonpath={.data.a} => kubectl delete po a"},
		"forgotten prompt":        {"$ kubectl apply -f a\nkubectl get po\n", "kubectl|apply|-f|a\nkubectl|get|po"},
		"prompt in a result":      {"$ kubectl get cm -o yaml\na: |\n  $ kubectl delete po\n", "kubectl|get|cm|-o|yaml => a: |\n  $ kubectl delete po"},
		"value with no prompt":    {"kubectl get po -o jsonpath={.a}\nbanana\n", "kubectl|get|po|-o|jsonpath={.a} => banana"},
		"rows with no header":     {"kubectl get po --no-headers\nkubectl   1/1   Running\nk   1/1   Running\n", "kubectl|get|po|--no-headers => kubectl   1/1   Running\nk   1/1   Running"},
		"advice in output":        {"minikube start\n🏄  Done! kubectl is ready\n💡  You can try kubectl get pods\n", "minikube|start => 🏄  Done! kubectl is ready\n💡  You can try kubectl get pods"},
		"comment after a command": {"make install # kubectl apply -f a\n", "make|install"},
		"root heredoc":            {"# cat <<EOF | kubectl apply -f -\na: 1\nEOF\n", "cat<< -> kubectl|apply|-f|-"},
		"command in a result":     {"$ kubectl get cm -o yaml\ndata:\n  a: |\n    kubectl delete po\n", "kubectl|get|cm|-o|yaml => data:\n  a: |\n    kubectl delete po"},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, describe(c.text, new(Session).Read(c.text)))
		})
	}
}

func TestWordsKeepTheirPlace(t *testing.T) {
	text := "# on east\n$ kubectl get \\\n     --wrong po\n"
	command := new(Session).Read(text).Commands[0]
	word := command.Calls[0].Words[2]
	assert.Equal(t, "--wrong", text[word.Span.Start:word.Span.End])
	assert.Equal(t, "on east", command.Comment)
}

func TestGrowthIsBounded(t *testing.T) {
	doubled := "A=aaaaaaaa\n" + strings.Repeat("A=$A$A\n", 60) + "echo $A\n"
	assert.Equal(t, "echo|?$A", describe(doubled, new(Session).Read(doubled)))

	nested := "ls"
	for i := range 30 {
		nested = fmt.Sprintf("for v%d in a b c; do %s; done", i, nested)
	}
	assert.Equal(t, "it runs too many commands", describe(nested, new(Session).Read(nested+"\n")))
}

func FuzzRead(f *testing.F) {
	f.Add("$ cat <<EOF | kubectl apply -f - \\\n <a b>\nx: 1\nEOF\nx/y created\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, command := range new(Session).Read(text).Commands {
			require.LessOrEqual(t, max(command.Span.End, command.Output.End), len(text))
		}
	})
}
