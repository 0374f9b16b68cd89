package sentence

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/docproof/docproof/gen/internal/diag"
)

// Instruction is a clause that has the reader change something, or make something fail.
type Instruction struct {
	// Verb is in English, and has no ending.
	Verb string
	Mood Mood
	// Object holds the words that say what is changed, and Words all of the sentence's. They are in lower case, and in English.
	Object, Words []string
	// Failure is set if a cluster or a node is to fail.
	Failure bool
	// At is the verb's offset in the paragraph.
	At int
}

var (
	changeVerbs = setOf("edit modify change update patch scale resize delete remove increase decrease raise lower reduce add set replace " +
		"taint untaint label annotate cordon uncordon drain join unjoin restart recreate roll bump")
	// stopVerbs make a place fail. causeVerbs do so only with one of failedWords.
	stopVerbs   = setOf("stop shut shutdown disconnect unplug kill crash pause")
	causeVerbs  = setOf("make take bring give turn power cut simulate suppose assume imagine")
	failedWords = setOf("down off offline unavailable unreachable unhealthy notready fail fails failure outage crashes")
	placeWords  = setOf("cluster clusters member members node nodes agent karmada-agent apiserver kubelet network")
	particles   = setOf("up down out in back off")
	// phraseEnds start what is no longer the verb's object.
	phraseEnds = setOf("so before after when while until because which if then")
)

// Instructions returns those of a paragraph. Commands are the spans that hold one, whose words are not prose.
// IsName tells the words that name something on the page.
func Instructions(paragraph string, commands []diag.Span, clusters []string, isName func(string) bool) (found []Instruction) {
	text := blanked(paragraph, commands)
	for _, written := range split(text) {
		words := tokenize(text, written, clusters)
		words = words[:min(len(words), maxWords)]
		for i := range words {
			instruction, is := words.instructionAt(i, text, isName)
			if is {
				found = append(found, instruction)
			}
		}
		found = append(found, chineseInstructions(text, written, words)...)
	}
	return found
}

func (t tokens) instructionAt(i int, text string, isName func(string) bool) (Instruction, bool) {
	word := t[i]
	change := stemIn(changeVerbs, word.text)
	verb := change + stemIn(stopVerbs, word.text) + stemIn(causeVerbs, word.text)
	inCode := func(word token) bool { return strings.HasSuffix(text[:word.span.Start], "`") }
	if verb == "" || inCode(word) {
		return Instruction{}, false
	}
	next := t.at(i + 1)
	opensObject := func(word token) bool {
		return determiners[word.text] || word.kind == cluster || isName(word.text) || word.text != "" && inCode(word)
	}
	object := t[i+1 : t.phraseEnd(i+1, opensObject)]
	mood := t.moodAt(i, verb == word.text)
	switch {
	case t.at(i-1).text == "to" && i >= 3 && stemIn(runVerbs, t[i-3].text) != "" && inCode(t[i-2]):
		mood = t.moodAt(i-3, runVerbs[t[i-3].text]) // "Use `kubectl edit` to change it"
	case t.at(i-1).text == "be" && (t.at(i-2).text == "must" || t.at(i-2).text == "to" && duties[t.at(i-3).text]):
		mood = Told
		object = t[:i]
	case t.at(i-1).kind == clauseBreak && !opensObject(next) && !particles[next.text] && next.kind != unit && next.kind != number && !placeWords[next.text]:
		mood = Described // it is a noun, as in "Label selectors pick pods"
	}
	isPlace := object.count(cluster) > 0 || object.find(placeWords) != ""
	fails := isPlace && (stopVerbs[verb] || causeVerbs[verb] && next.text != "sure" && object.find(failedWords) != "")
	if change == "" && !fails && object.count(unit) > 0 && object.count(number) > 0 {
		change = "scale" // "Give it 9 replicas"
		verb = change
	}
	if mood < Offered || change == "" && !fails {
		return Instruction{}, false
	}
	return Instruction{Verb: verb, Mood: mood, Object: object.texts(), Words: t.texts(), Failure: fails, At: word.span.Start}, true
}

// phraseEnd returns where the object that starts at i ends. It goes on after "and" or "to" only with another thing.
func (t tokens) phraseEnd(i int, opensObject func(token) bool) int {
	for ; i < len(t); i++ {
		if phraseEnds[t[i].text] || (t[i].kind == clauseBreak || t[i].text == "to") && (t[i].text != "and" && t[i].text != "to" || !opensObject(t.at(i+1))) {
			break
		}
	}
	return i
}

func (t tokens) texts() []string {
	var texts []string
	for _, word := range t {
		texts = append(texts, strings.TrimSuffix(word.text, "'s"))
	}
	return texts
}

var (
	chineseVerbs = map[string]string{
		"修改": "edit", "编辑": "edit", "更改": "edit", "更新": "update", "调整": "edit", "设置": "set", "设为": "set", "改为": "set", "改成": "set", "删除": "delete", "删掉": "delete",
		"移除": "remove", "添加": "add", "增加": "add", "减少": "reduce", "扩容": "scale", "缩容": "scale", "重启": "restart", "打上": "label",
		"停止": "stop", "停掉": "stop", "关闭": "stop", "关掉": "stop", "断开": "stop", "下线": "stop", "模拟": "simulate",
	}
	chineseNouns = map[string]string{
		"副本": "replicas", "策略": "policy", "服务": "service", "节点": "node", "集群": "cluster", "镜像": "image", "权重": "weight", "标签": "label", "污点": "taint",
		"注解": "annotation", "命名空间": "namespace", "工作负载": "workload", "应用": "workload", "网络": "network", "它": "it", "将其": "it",
		"故障": "failure", "宕机": "failure", "失联": "failure",
	}
	chineseClauseEnd = regexp.MustCompile(`[，；：。,;]|以便|$`)
)

// chineseVerbsIn returns where the first verbs start and end. Each has two characters.
func chineseVerbsIn(text string) (found [][2]int) {
	const size = len("修改")
	for at := 0; at+size <= len(text) && len(found) < maxVerbs; at++ {
		if text[at] > unicode.MaxASCII && utf8.RuneStart(text[at]) && chineseVerbs[text[at:at+size]] != "" {
			found = append(found, [2]int{at, at + size})
			at += size - 1
		}
	}
	return found
}

func chineseInstructions(text string, written diag.Span, words tokens) (found []Instruction) {
	whole := text[written.Start:written.End]
	for _, at := range chineseVerbsIn(whole) {
		mood := chineseMood(whole[:at[0]])
		if mood < Offered || strings.HasPrefix(whole[at[1]:], "的") || strings.HasPrefix(whole[at[1]:], "后的") {
			continue
		}
		start := len(chineseBreak.FindString(whole[:at[0]]))
		end := at[1] + chineseClauseEnd.FindStringIndex(whole[at[1]:])[0]
		if strings.Contains(whole[at[1]:end], "会") {
			continue // the change is the clause's subject
		}
		clause := slices.DeleteFunc(slices.Clone(words), func(word token) bool {
			return word.span.Start < written.Start+start || word.span.Start >= written.Start+end
		})
		object := clause.texts()
		for _, noun := range slices.Sorted(maps.Keys(chineseNouns)) {
			if strings.Contains(whole[start:end], noun) {
				object = append(object, chineseNouns[noun])
			}
		}
		if strings.HasSuffix(whole[start:end], "后") || strings.HasSuffix(whole[start:end], "时") {
			mood = min(mood, Narrated)
		}
		verb := chineseVerbs[whole[at[0]:at[1]]]
		isPlace := clause.count(cluster) > 0 || slices.ContainsFunc(object, func(word string) bool { return placeWords[word] })
		fails := isPlace && (verb == "stop" || verb == "simulate" && slices.Contains(object, "failure"))
		if changeVerbs[verb] || fails {
			found = append(found, Instruction{Verb: verb, Mood: mood, Object: object, Words: words.texts(), Failure: fails, At: written.Start + at[0]})
		}
	}
	return found
}

// A sentence is read again for each of its verbs, so both have a bound.
const (
	maxVerbs = 20
	maxWords = 500
)
