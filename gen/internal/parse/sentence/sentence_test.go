package sentence

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func describe(paragraph string) string {
	var parts []string
	for _, s := range Find(paragraph, []string{"east", "west"}) {
		if s.Unclear != "" {
			parts = append(parts, "doubt")
			continue
		}
		if s.Total != nil {
			parts = append(parts, fmt.Sprint("of ", *s.Total))
		}
		for _, share := range s.Shares {
			parts = append(parts, fmt.Sprint(share.Cluster, map[bool]string{true: "+", false: "="}[share.Moved], share.Count))
		}
		if s.AfterEvent {
			parts = append(parts, "event")
		}
	}
	return strings.Join(parts, " ")
}

func TestStatements(t *testing.T) {
	for paragraph, want := range map[string]string{
		"So `east` runs **4** replicas and `west` runs 1 replica.":        "east=4 west=1",
		"You can see that 4 pods went to east,\nand 1 to west.":           "east=4 west=1",
		"For 6 replicas: east gets 2 (weight 1), west gets 4 (weight 2).": "of 6 east=2 west=4",
		"If it has 6 replicas, east gets 2 and west gets 4.":              "of 6 east=2 west=4",
		"It runs on east (two replicas) and west (one replica).":          "east=2 west=1",
		"It is done.\u00a0So east has\u00a04\u00a0replicas.":              "east=4",
		"Member7: 3 replicas":                                                 "member7=3",
		"east and west get 1 and 2 replicas respectively.":                    "east=1 west=2",
		"east and west each run 2 replicas.":                                  "east=2 west=2",
		"2 replicas moved to [east](https://a.b/3), while west keeps 1 pod.":  "east+2 west=1",
		"After east is tainted, west has 3 replicas.":                         "west=3 event",
		"East is tainted now. As a result west has 3 replicas.":               "west=3 event",
		"当前 east 集群运行 4 个副本，west 集群的1个副本保持不变。":                                "east=4 west=1",
		"总共 6 个副本：east 分到 2 个（权重 1），west 分到 4 个（权重 2）。":                       "of 6 east=2 west=4",
		"east 和 west 各有两个副本。":                                                 "east=2 west=2",
		"east 有十三个副本，west 有零个副本。":                                             "east=13 west=0",
		"east 的第一个副本已就绪。":                                                     "",
		"east 的副本数为 3。":                                                       "east=3",
		"After 5 minutes, the pod in east is gone.":                           "",
		"Start one pod in east. It has 3 nodes. <!-- east has 2 replicas -->": "",
		"| east | 2 replicas |":                                               "",
		"There are 3 replicas. They are in east.":                             "",
	} {
		assert.Equal(t, want, describe(paragraph), paragraph)
	}
}

func TestUnclearSentences(t *testing.T) {
	for _, paragraph := range []string{
		"Put the app (2 replicas) on east and west.",
		"If east fails, west gets 3 replicas.",
		"When east is lost, all is moved. In the end west has 3 replicas.",
		"east can fit 6 replicas.",
		"east gets at most 2 replicas.",
		"east gets 2 more replicas.",
		"east does not get 2 replicas.",
		"east gets 2 of the 3 replicas.",
		"east goes from 1 to 2 replicas.",
		"1 replica moves from east to west.",
		"east runs 2 canary pods.",
		"east gets 1 or 2 replicas.",
		"east has 1 replica, then east has 2 replicas.",
		"The app has 4 replicas in east, west.",
		"如果 east 故障，west 会有 3 个副本。",
		"east 最多容纳 6 个副本。",
		"在 east 和 west 部署 2 个副本。",
		"east 减少 1 个副本。",
		"So east ends up with 9.",
		"east runs nine pods.",
		"9 copies go to east.",
	} {
		assert.Equal(t, "doubt", describe(paragraph), paragraph)
	}
}

func TestOwners(t *testing.T) {
	for paragraph, want := range map[string]string{
		"The karmada-agent runs 2 replicas in east.":        "karmada-agent",
		"The coredns deployment has 2 pods in east.":        "coredns deployment",
		"The agent in east has 2 replicas.":                 "agent",
		"east runs 2 replicas of the ingress controller.":   "ingress",
		"etcd 在 east 运行 3 个副本。":                             "etcd",
		"For etcd, east has 3 replicas.":                    "etcd",
		"Prometheus, a monitor, has 1 replica in east.":     "prometheus",
		"The toleration has run out, and west has 6 pods.":  "",
		"As you see, 2 replicas were propagated to east.":   "",
		"You can see that 4 pods went to east.":             "",
		"There are now 4 replicas in east.":                 "",
		"Karmada assigns 4 replicas to east and 2 to west.": "",
		"The east cluster is given only 4 replicas.":        "",
		"The initial result is east with 1 replica.":        "",
	} {
		assert.Equal(t, want, strings.Join(Find(paragraph, []string{"east", "west"})[0].Owners, " "), paragraph)
	}
}

func TestTimeAndRest(t *testing.T) {
	read := func(paragraph string) Sentence { return Find(paragraph, []string{"east"})[0] }
	assert.True(t, read("At first east has 2 replicas.").Past)
	assert.False(t, read("Now the first member east has 2 replicas.").Past)
	assert.True(t, read("east has 2 replicas, and they use the same image.").SaysMore)
	assert.False(t, read("As you can see above, east has 2 replicas.").SaysMore)
}

func TestSpans(t *testing.T) {
	paragraph := "It is done, e.g. by us. 好。So east has 12 replicas. <!-- docproof says -->"
	found := Find(paragraph, []string{"east"})[0]
	assert.Equal(t, "So east has 12 replicas.", paragraph[found.Span.Start:found.Span.End])
	assert.Equal(t, "12", paragraph[found.Shares[0].Span.Start:found.Shares[0].Span.End])
}

func TestACountIsRespeltAsItWasWritten(t *testing.T) {
	for _, c := range []struct {
		written string
		count   int
		want    string
	}{
		{"3", 2, "2"}, {"two", 4, "four"}, {"Two", 0, "Zero"}, {"two", 11, "11"},
		{"一个", 2, "两个"}, {"两个", 10, "十个"}, {"两个", 12, "十二个"}, {"两个", 20, "二十个"}, {"两个", 0, "零个"}, {"两个", 120, "120个"},
	} {
		assert.Equal(t, c.want, Share{Written: c.written}.Respelt(c.count))
	}
}
