package admission

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	registration "k8s.io/api/admissionregistration/v1"
	webhook "sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

func TestWebhooksAreWiredAsKarmadaWiresThem(t *testing.T) {
	folder, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/karmada-io/karmada").Output()
	require.NoError(t, err)
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "artifacts", "deploy", "webhook-configuration.yaml"))
	require.NoError(t, err)

	var want []string
	for document := range strings.SplitSeq(strings.ReplaceAll(string(data), "{{caBundle}}", `""`), "\n---") {
		var configuration registration.ValidatingWebhookConfiguration // both kinds have the fields read here
		require.NoError(t, yaml.Unmarshal([]byte(document), &configuration))
		for _, hook := range configuration.Webhooks {
			for _, rule := range hook.Rules {
				for _, operation := range rule.Operations {
					if operation != registration.Delete {
						want = append(want, fmt.Sprint(operation, " ", rule.Resources[0], " ", path.Base(*hook.ClientConfig.URL)))
					}
				}
			}
		}
	}

	var got []string
	for name, found := range karmadaResources() {
		for operation, old := range map[string]jsontree.Map{"CREATE": nil, "UPDATE": {}} {
			r := request{server: &Server{}, gvk: name.WithVersion(""), kind: found.Kind, old: old}
			for verb, handler := range map[string]webhook.Handler{"mutate": r.webhooks().mutating, "validate": r.webhooks().validating} {
				if handler != nil {
					subject := path.Base(reflect.TypeOf(handler).Elem().PkgPath())
					if subject == "configuration" {
						subject = "resourceinterpreterwebhookconfiguration"
					}
					got = append(got, fmt.Sprint(operation, " ", found.Plural, " ", verb, "-", subject))
				}
			}
		}
	}
	assert.ElementsMatch(t, want, got)
}
