package timeline

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
	"github.com/docproof/docproof/gen/internal/parse/shell"
)

// MayStateResults is a quick test that spares a page with no pasted output, and no sentence about counts, from being read.
// Clusters are the names of the configured fleet.
func MayStateResults(source []byte, clusters []string) bool {
	if bytes.IndexByte(source, '\n') < 0 {
		source = bytes.ReplaceAll(source, []byte("\r"), []byte("\n"))
	}
	return mayHaveOutput(source) || mayHaveSentence(source, clusters)
}

// mayHaveOutput looks at what follows each line that runs a tool.
func mayHaveOutput(source []byte) bool {
	for rest := source; ; {
		at := bytes.Index(rest, []byte("ctl "))
		if at < 0 {
			return false
		}
		runs := bytes.HasSuffix(rest[:at], []byte("kube")) || bytes.HasSuffix(rest[:at], []byte("karmada"))
		line, after, _ := bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte("\n"))
		if rest = after; runs && !bytes.Contains(line, []byte("`")) && isFollowedByOutput(line, after) {
			return true
		}
	}
}

// maxLookAhead is how many lines may stand between a command and its output, heredocs aside.
const maxLookAhead = 12

func isFollowedByOutput(command, after []byte) bool {
	reads := bytes.Contains(command, []byte(" get ")) || bytes.Contains(command, []byte(" describe ")) || bytes.Contains(command, []byte(" events"))
	inHeredoc, continued := bytes.Contains(command, []byte("<<")), bytes.HasSuffix(bytes.TrimSpace(command), []byte(`\`))
	seen, fences := 0, 0
	for whole := range bytes.Lines(after) {
		line := bytes.Trim(whole, " \t\r\n>")
		switch {
		case len(line) == 0:
			continue
		case bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")):
			fences, inHeredoc = fences+1, false
		case continued:
			reads = reads || bytes.HasPrefix(line, []byte("get ")) || bytes.Contains(line, []byte(" get "))
			continued = line[len(line)-1] == '\\'
		case inHeredoc:
			inHeredoc = bytes.ContainsAny(line, ":-# ")
			continue
		case line[0] == '#' && fences == 1, bytes.Contains(line, []byte("ctl ")) && fences != 1 && !isError(string(line)):
			return false // a heading, or the next command, which gets its own turn
		case fences == 1 || line[0] == '#':
		case reads:
			// Only a table, YAML or JSON can be told from a command by its looks.
			isFreeText := slices.ContainsFunc([]string{"$ ", "# ", "|", "\\", "jsonpath", "name", "--no-headers"}, func(mark string) bool { return bytes.Contains(command, []byte(mark)) })
			return isFreeText || shell.LooksLikeOutput(string(line))
		default:
			return printed.LooksLikeReply(string(line)) || isError(string(line)) || bytes.HasPrefix(line, []byte("Switched to")) || bytes.Contains(command, []byte(" -o"))
		}
		if seen++; seen > maxLookAhead || fences > 2 {
			return false
		}
	}
	return false
}

// countMarks are parts of the words for replicas, and of "gets". Each starts with a rare byte, which makes a search fast.
var countMarks = [][]byte{[]byte("plica"), []byte("pod"), []byte("Pod"), []byte("gets "), []byte("副本"), []byte("实例")}

// mayHaveSentence looks around each word for replicas for a number, and for the name of a cluster.
func mayHaveSentence(source []byte, clusters []string) bool {
	const near, far = 32, 160
	// A policy may name any cluster.
	hasPolicy := sync.OnceValue(func() bool { return bytes.Contains(source, []byte("clusterNames:")) })
	// Most pages name no cluster, and are spared the searches for the marks.
	if len(clusters) == 0 && !hasUsualName(source) && !hasPolicy() {
		return false
	}
	for _, mark := range countMarks {
		for from := 0; ; {
			at := bytes.Index(source[from:], mark)
			if at < 0 {
				break
			}
			at, from = from+at, from+at+len(mark)
			before, after := source[max(at-near, 0):at], source[from:min(from+near, len(source))]
			before = before[bytes.LastIndexByte(before, '\n')+1:]
			after, _, _ = bytes.Cut(after, []byte("\n"))
			if isPartOfName(after) || !hasNumber(before) && !hasNumber(after) && !endsInNumberWord(before) {
				continue
			}
			if namesCluster(source[max(at-far, 0):min(from+far, len(source))], clusters) || hasPolicy() {
				return true
			}
		}
	}
	return false
}

// isPartOfName reports whether a mark goes on as a key of YAML or a longer word does.
func isPartOfName(after []byte) bool {
	after = bytes.TrimPrefix(after, []byte("s"))
	return len(after) > 0 && (isLetter(after[0]) || after[0] == '_' || after[0] == ':' && len(after) <= len(": 1000\r"))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// hasNumber reports whether some digits are a word of their own.
func hasNumber(text []byte) bool {
	joins := func(i int) bool {
		return 0 <= i && i < len(text) && (isLetter(text[i]) || strings.IndexByte("_/%-", text[i]) >= 0)
	}
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && (isDigit(text[i]) || i > start && text[i] == '.' && i+1 < len(text) && isDigit(text[i+1])) {
			i++
		}
		if i > start && !joins(start-1) && !joins(i) && bytes.IndexByte(text[start:i], '.') < 0 {
			return true
		}
	}
	return false
}

var numberEndings = strings.Fields("zero one two three four five six seven eight nine ten 零个 一个 二个 两个 三个 四个 五个 六个 七个 八个 九个 十个")

func endsInNumberWord(before []byte) bool {
	word := strings.ToLower(string(bytes.TrimRight(bytes.TrimSuffix(before, []byte("re")), " *`")))
	return slices.ContainsFunc(numberEndings, func(number string) bool { return strings.HasSuffix(word, number) })
}

// hasUsualName reports whether a text has a name like member1, cluster-2 or cluster-a.
func hasUsualName(text []byte) bool {
	for _, stem := range []string{"mber", "uster"} {
		for _, rest, found := bytes.Cut(text, []byte(stem)); found; _, rest, found = bytes.Cut(rest, []byte(stem)) {
			suffix, hyphen := bytes.CutPrefix(rest, []byte("-"))
			if len(suffix) > 0 && (isDigit(suffix[0]) || hyphen && isLetter(suffix[0]) && (len(suffix) == 1 || !isLetter(suffix[1]))) {
				return true
			}
		}
	}
	return false
}

func namesCluster(text []byte, clusters []string) bool {
	return slices.ContainsFunc(clusters, func(name string) bool { return bytes.Contains(text, []byte(name)) }) || hasUsualName(text)
}
