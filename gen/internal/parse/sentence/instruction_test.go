package sentence

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag"
)

var moods = map[Mood]string{Described: "described", Denied: "denied", Offered: "offered", Narrated: "narrated", Told: "told"}

func commandsIn(paragraph string) (spans []diag.Span) {
	for _, at := range regexp.MustCompile("kubectl [^`]*").FindAllStringIndex(paragraph, -1) {
		spans = append(spans, diag.Span{Start: at[0], End: at[1]})
	}
	return spans
}

func TestInstructions(t *testing.T) {
	for paragraph, want := range map[string]string{
		"Now delete the pod, and create it a second time.":     "told delete",
		"Open the file and set `replicas` to 5.":               "told set",
		"To go on, you need to scale web.":                     "told scale",
		"The next step is to scale web.":                       "told scale",
		"You can also remove the label.":                       "offered remove",
		"Let’s update the image.":                              "told update",
		"After deleting the pod, look again.":                  "narrated delete",
		"The pod must be deleted first.":                       "told delete",
		"Use `kubectl edit` to change the image.":              "told change",
		"Give the Deployment 9 replicas.":                      "told scale",
		"Give it a few seconds.":                               "",
		"Now shut down east.":                                  "told shut fails",
		"Take the cluster offline.":                            "told take fails",
		"现在删除该 Pod。":                                           "told delete",
		"请将副本数修改为 5。":                                          "told edit",
		"我们需要模拟 east 集群故障。":                                    "narrated simulate fails",
		"The replica set is as before.":                        "",
		"Karmada will update the status and delete the pod.":   "",
		"The controller deletes the pod.":                      "",
		"Watch it make new pods and delete the old ones.":      "",
		"Label selectors pick pods.":                           "",
		"Do not delete the pod.":                               "",
		"To scale the Deployment, run this:":                   "",
		"Make sure that the cluster is not offline.":           "",
		"When a cluster goes offline, its pods stop.":          "",
		"`kubectl delete pod web` is one way.":                 "",
		"Karmada 会检测到故障，删除这些 Pod。":                             "",
		"删除策略不会影响 Pod。":                                        "",
		"The policy works by setting the weight of a cluster.": "",
	} {
		var got []string
		for _, told := range Instructions(paragraph, commandsIn(paragraph), []string{"east"}, func(word string) bool { return word == "web" }) {
			got = append(got, moods[told.Mood], told.Verb)
			if told.Failure {
				got = append(got, "fails")
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), paragraph)
	}
}

func TestMoodsOfCommands(t *testing.T) {
	for paragraph, want := range map[string]string{
		"Now run `kubectl a`.":                            "told",
		"Scale it with `kubectl a`, then `kubectl b`.":    "told told",
		"To see the pods, run `kubectl a`:":               "told",
		"Run `kubectl a` or `kubectl b`.":                 "told denied",
		"After you run `kubectl a`, there are more.":      "narrated",
		"执行 `kubectl a`。":                                 "told",
		"You can run `kubectl a` to clean up.":            "offered",
		"If it fails, run `kubectl a`.":                   "offered",
		"You could also run `kubectl a`.":                 "denied",
		"Alternatively, use `kubectl a`.":                 "denied",
		"Never run `kubectl a`.":                          "denied",
		"Running `kubectl a` would remove it.":            "denied",
		"不要执行 `kubectl a`。":                               "denied",
		"`kubectl a` removes it.":                         "described",
		"The script runs `kubectl a`.":                    "described",
		"Karmada treats it as it does `kubectl a` there.": "described",
	} {
		var got []string
		for _, command := range Commands(paragraph, commandsIn(paragraph)) {
			got = append(got, moods[command.Mood])
		}
		assert.Equal(t, want, strings.Join(got, " "), paragraph)
	}
}
