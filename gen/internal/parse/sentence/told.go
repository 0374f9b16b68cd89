package sentence

import "github.com/docproof/docproof/gen/internal/diag"

var (
	toldChangeWords = setOf("edit modify change update scale delete remove increase decrease reduce add set taint label join unjoin apply " +
		"editing modifying changing updating deleting removing increasing adding setting " +
		"修改 编辑 更改 更新 删除 移除 调整 设置 添加 增加 减少 改为 改成")
	// alsoNouns ask for nothing after a determiner.
	alsoNouns        = setOf("label taint")
	determiners      = setOf("a the this that its such no any each same")
	placeWords       = setOf("cluster clusters member members node nodes agent karmada-agent apiserver network 集群 节点 网络")
	toldFailureWords = setOf("stop shut shutdown disconnect unplug kill crash crashes pause outage offline 停止 停掉 关闭 关机 断开 宕机 下线")
)

// Tells returns a word by which a paragraph may ask the reader to change an object, and one by which it may ask
// them to make a cluster fail. Either is empty if there is none.
func Tells(paragraph string, clusters []string) (change, failure string) {
	words := tokenize(paragraph, diag.Span{End: len(paragraph)}, clusters)
	const near = 4
	for i, word := range words {
		around := words[max(i-near, 0):min(i+near+1, len(words))]
		if toldFailureWords[word.text] && (around.count(cluster) > 0 || around.find(placeWords) != "") {
			failure = word.text
		}
	}
	for i, word := range words {
		if toldChangeWords[word.text] && (!alsoNouns[word.text] || !determiners[words.at(i-1).text]) && !seeingWords[words.at(i+1).text] {
			return word.text, failure
		}
	}
	return "", failure
}

// Clusters returns the clusters that a text names.
func Clusters(text string, clusters []string) []string {
	if !mayName(text, clusters) {
		return nil
	}
	var names []string
	for _, word := range tokenize(text, diag.Span{End: len(text)}, clusters).all(cluster) {
		names = append(names, word.text)
	}
	return names
}
