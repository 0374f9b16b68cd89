package main

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// shape is the size of one version of a site. All versions have the same manifests, and prose of their own.
type shape struct{ versions, pages, blocks int }

// karmadaShape is that of Karmada's site: 3,291 pages of 27 MB with 3,116 manifest blocks, a tenth of them distinct.
var karmadaShape = shape{versions: 10, pages: 329, blocks: 312}

func (s shape) oneVersion() shape { return shape{versions: 1, pages: s.pages, blocks: s.blocks} }

// As on that site, about a third of the pages have manifests, and they hold over half of the text.
const (
	pagesPerExamplePage = 3
	examplePageBytes    = 13_500
	plainPageBytes      = 5_200
)

// Also as on that site, one page in thirteen is a tutorial, whose history differs between the two languages.
const (
	pagesPerTutorial = 13
	languages        = 2
)

//go:embed tutorial.md
var tutorial string

//go:embed blocks.txtar
var blocksArchive []byte

// blockMix repeats each sample block as often as the number before its name says, in a fixed order.
func blockMix() []string {
	var mix []string
	for _, file := range txtar.Parse(blocksArchive).Files {
		share, _ := strconv.Atoi(strings.Fields(file.Name)[0])
		for range share {
			mix = append(mix, string(file.Data))
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(mix), func(i, j int) { mix[i], mix[j] = mix[j], mix[i] })
	return mix
}

func writeSite(out string, s shape) error {
	mix, examplePages := blockMix(), s.pages/pagesPerExamplePage
	for version := range s.versions {
		for number := range s.pages {
			random := rand.New(rand.NewPCG(uint64(version), uint64(number)))
			var blocks []string
			size := plainPageBytes
			for i := number; number < examplePages && i < s.blocks; i += examplePages {
				blocks, size = append(blocks, strings.ReplaceAll(mix[i%len(mix)], "NAME", fmt.Sprint("app", i))), examplePageBytes
			}
			page := writePage(random, blocks, size)
			if len(blocks) == 0 && s.pages-number <= s.pages/pagesPerTutorial {
				page += strings.ReplaceAll(tutorial, "@name@", fmt.Sprint("app", number, "-", version%languages))
			}
			path := filepath.Join(out, fmt.Sprint("v", version), fmt.Sprint("topic", number%20), fmt.Sprint("page", number, ".md"))
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

func writePage(random *rand.Rand, blocks []string, size int) string {
	var page strings.Builder
	fmt.Fprintf(&page, "---\ntitle: %s\n---\n\n", words(random, 3))
	for part := range len(blocks) + 1 {
		for page.Len() < size*(part+1)/(len(blocks)+1)-300 {
			fmt.Fprintf(&page, "## %s\n\n%s `%s` %s **%s** [%s](https://example.com/%s).\n%s.\n\n- %s\n- %s\n\n", words(random, 3),
				words(random, 12), words(random, 1), words(random, 9), words(random, 2), words(random, 2), words(random, 1), words(random, 25), words(random, 8), words(random, 8))
			// Half of the sections have a command, and few show its output.
			if draw := random.IntN(64); draw == 0 {
				fmt.Fprintf(&page, "```shell\n$ kubectl get pods\nNAME   READY   AGE\n%s   1/1   5m\n```\n\n", words(random, 1))
			} else if draw < 32 {
				fmt.Fprintf(&page, "```shell\nkubectl get %s\n```\n\n", words(random, 1))
			}
		}
		if part < len(blocks) {
			page.WriteString("```yaml\n" + blocks[part] + "```\n\n")
		}
	}
	return page.String()
}

var vocabulary = strings.Fields("the a of to and in is that cluster policy member replica workload scheduler resource control plane " +
	"propagates selects creates each when with from template status field default namespace")

func words(random *rand.Rand, count int) string {
	chosen := make([]string, count)
	for i := range chosen {
		chosen[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(chosen, " ")
}

const pageWithTable = "```yaml" + `
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    replicaScheduling:
      weightPreference:
        staticWeightList:
          - {targetCluster: {clusterNames: [member1]}, weight: 2}
          - {targetCluster: {clusterNames: [member2]}, weight: 1}
` + "```" + `

<!-- docproof placement -->

| replicas | member1 | member2 |
|---:|---:|---:|
| 1 | 1 | 0 |
| 2 | 1 | 1 |
| 3 | 2 | 1 |
`
