package sentence

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var (
	unitWords    = setOf("replica replicas pod pods 副本 实例")
	breakWords   = setOf(", ; : . ! ， ； ： 、 。 ！ and while whereas but so 而 和 与 以及 且")
	readyWords   = setOf("ready running")
	gettingWords = setOf("gets receives 获得 分到 得到")
	// afterBareWords may follow a count that has no unit.
	afterBareWords = setOf("to on in go goes are is were was each respectively 在 分")
	asideWords     = setOf("weight weights 权重")
	seeingWords    = setOf("see find observe notice confirm verify")

	totalWords   = setOf("with for of given if when total has 对于 共 总共 一共 如果 当")
	inOrderWords = setOf("respectively 分别")
	alikeWords   = setOf("each both 各 都 均")
	moveWords    = setOf("move moves moved migrate migrates migrated back rescheduled added created 迁移 迁回 回到 创建")
	pastWords    = setOf("before earlier previously originally initially initial original had 之前 此前 原来 原先 原本 最初 初始")
	eventWords   = setOf("fail fails failed failure failover down unhealthy recover recovers recovered evict evicts evicted eviction taint tainted " +
		"scale scales scaled scaling increase increased decrease decreased rebalance rebalanced rebalancing 故障 宕机 恢复 驱逐 污点 扩容 缩容")

	conditionWords = setOf("if when whenever unless suppose supposing assume assuming imagine would otherwise without 如果 假如 假设 假定 若 当 一旦 否则")
	// hedgeWords make a count a bound, a wish, a change, a capacity or something that is not so.
	hedgeWords = setOf("? ？ ~ = may might could can cannot possible possibly perhaps probably about approximately roughly or either " +
		"not never longer don't doesn't didn't won't can't isn't aren't instead rather than most least up until " +
		"more fewer less additional extra another other others remaining new old from by per every lose loses lost gain gains gained " +
		"remove removes removed delete deletes deleted add adds pending unready unavailable terminating " +
		"want wants need needs let's wish goal try e.g example " +
		"fit fits hold accommodate room capacity available quota limit limited max maximum min minimum weight weights weighted ratio priority " +
		"可能 也许 或 大约 约 左右 不 没有 未 无法 最多 至多 至少 最少 最大 最小 超过 额外 另外 其余 剩余 剩下 新增 新 旧 再 多出 增加 减少 删除 从 每 " +
		"需要 希望 想 让 例如 比如 容纳 容量 可用 配额 上限 权重 比例 优先级")

	// neutralWords hold a word of another set, and do not mean it.
	neutralWords = setOf("当前 不变 重新 更新 平均 均匀 均衡 从而 若干 分发 分配 分布")
)

// chineseWords holds all that are longer than a character, by their first one, and the longest first.
var chineseWords = sync.OnceValue(func() map[rune][]string {
	words := slices.Collect(maps.Keys(numberWords))
	for _, s := range []set{
		unitWords, breakWords, gettingWords, asideWords, totalWords, inOrderWords, moveWords, pastWords, eventWords,
		conditionWords, hedgeWords, neutralWords,
	} {
		words = slices.AppendSeq(words, maps.Keys(s))
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		first, size := utf8.DecodeRuneInString(word)
		return !unicode.Is(unicode.Han, first) || size == len(word)
	})
	slices.Sort(words)
	slices.Reverse(words)
	byFirst := map[rune][]string{}
	for _, word := range slices.Compact(words) {
		first, _ := utf8.DecodeRuneInString(word)
		byFirst[first] = append(byFirst[first], word)
	}
	return byFirst
})
