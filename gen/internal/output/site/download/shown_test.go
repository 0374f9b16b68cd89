package download_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/check"
	"github.com/docproof/docproof/gen/internal/output/site/download"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var yamlFence = regexp.MustCompile("(?ms)^```yaml[^\n]*\n(.*?)^```$")

// wholeObjects reads YAML with none of docproof's own parsers, and lists the objects by kind and name.
func wholeObjects(into map[string][]jsontree.Map, text string) {
	for document := range strings.SplitSeq(text, "\n---\n") {
		var tree jsontree.Map
		err := yaml.Unmarshal([]byte(document), &tree)
		name := jsontree.At[string](tree, "metadata", "name")
		if err == nil && name != "" && tree["apiVersion"] != nil {
			key := fmt.Sprint(tree["kind"], "/", name)
			into[key] = append(into[key], tree)
		}
	}
}

func TestEachDownloadOfTheGuideIsTheYAMLThatItsPageShows(t *testing.T) {
	_, report := checkGuide(t)
	compared, recounted := 0, 0
	for _, file := range report.Files {
		for _, result := range file.Marked(check.CardMark) {
			if !download.Exists(result) || !strings.Contains(file.Path, "guide") {
				continue
			}
			above := string(file.Source[:result.Span.End])
			shown := map[string][]jsontree.Map{}
			for _, fence := range yamlFence.FindAllStringSubmatch(above[strings.LastIndex(above, "\n## ")+1:], -1) {
				wholeObjects(shown, fence[1])
			}
			bundle, err := download.Of(result)
			require.NoError(t, err)
			given := map[string][]jsontree.Map{}
			for _, part := range bundle.Files {
				wholeObjects(given, string(part.Data))
			}
			for key, versions := range shown {
				// A section may show what a card does not use, or show an object again as a step or as a result.
				if len(given[key]) == 0 || len(versions) > 1 {
					continue
				}
				assert.Contains(t, given[key], versions[0], "%s:%d: %s", file.Path, result.Line, key)
				compared++
				workload, counts := result.Evidence.Counts()
				if len(counts) > 0 && workload.String() == key {
					recounted++
				}
			}
		}
	}
	t.Logf("%d objects, of which %d are run with other counts", compared, recounted)
	assert.Greater(t, compared, 20)
	assert.Positive(t, recounted)
}
