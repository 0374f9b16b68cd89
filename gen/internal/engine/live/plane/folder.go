package plane

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/process"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// The programs of a control plane, by file name.
const (
	etcd             = "etcd"
	apiServer        = "kube-apiserver"
	kubeScheduler    = "kube-scheduler"
	kubeManager      = "kube-controller-manager"
	aggregatedServer = "karmada-aggregated-apiserver"
	webhook          = "karmada-webhook"
	karmadaScheduler = "karmada-scheduler"
	karmadaManager   = "karmada-controller-manager"
)

var programs = []string{etcd, apiServer, kubeScheduler, kubeManager, aggregatedServer, webhook, karmadaScheduler, karmadaManager}

const (
	crdFolder   = "crds"
	webhookFile = "webhook-configuration.yaml"
)

// Folder holds one release's programs, CRDs and webhook configuration.
type Folder struct {
	Versions engine.Versions

	path     string
	crds     []jsontree.Map
	webhooks []jsontree.Map
	// help holds what Karmada's programs print for --help.
	help map[string]string
}

// OpenFolder checks that a folder is complete, and asks its programs for their versions and flags.
func OpenFolder(ctx context.Context, path string) (*Folder, error) {
	if !process.Supported {
		return nil, errors.New("a live control plane runs on Linux only; use a Linux container or virtual machine")
	}
	if err := checkComplete(path); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{path: absolute, help: map[string]string{}, Versions: engine.Versions{Live: true}}
	if f.crds, err = readManifests(filepath.Join(path, crdFolder), isFullCRD); err != nil {
		return nil, err
	}
	if f.webhooks, err = readManifests(filepath.Join(path, webhookFile), isWebhookConfiguration); err != nil {
		return nil, err
	}
	if f.Versions.Kubernetes, err = f.version(ctx, apiServer, "--version"); err != nil {
		return nil, err
	}
	for _, program := range []string{webhook, karmadaScheduler, karmadaManager} {
		if f.help[program], err = process.Output(ctx, f.program(program), "--help"); err != nil {
			return nil, err
		}
	}
	f.Versions.Karmada, err = f.version(ctx, karmadaScheduler, "version")
	return f, err
}

func checkComplete(path string) error {
	var missing []string
	for _, program := range programs {
		if info, err := os.Stat(filepath.Join(path, program)); err != nil || info.IsDir() {
			missing = append(missing, program)
		} else if info.Mode()&0o111 == 0 {
			missing = append(missing, "permission to execute "+program)
		}
	}
	for _, name := range []string{crdFolder + "/", webhookFile} {
		if _, err := os.Stat(filepath.Join(path, name)); err != nil {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s is not a whole control plane: it lacks %s", path, strings.Join(missing, ", "))
	}
	return nil
}

// isFullCRD passes over the patches that Karmada ships beside its CRDs.
func isFullCRD(object jsontree.Map) bool {
	return object["kind"] == "CustomResourceDefinition" && jsontree.At[string](object, "spec", "group") != ""
}

func isWebhookConfiguration(object jsontree.Map) bool {
	return strings.HasSuffix(jsontree.At[string](object, "kind"), "WebhookConfiguration")
}

// installerBlank is what Karmada's install scripts fill in, such as {{caBundle}}.
var installerBlank = regexp.MustCompile(`\{\{\s*\w+\s*\}\}`)

// readManifests returns the wanted objects of a YAML file, or of all those below a folder.
func readManifests(root string, wanted func(jsontree.Map) bool) ([]jsontree.Map, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	var objects []jsontree.Map
	err = filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(installerBlank.ReplaceAll(text, []byte("blank"))))
		for {
			var document json.RawMessage
			if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if object := jsontree.DecodeMap(document); wanted(object) {
				objects = append(objects, object)
			}
		}
	})
	if err == nil && len(objects) == 0 {
		err = fmt.Errorf("%s holds none of Karmada's manifests", root)
	}
	return objects, err
}

func (f *Folder) program(name string) string { return filepath.Join(f.path, name) }

var versionPattern = regexp.MustCompile(`v\d+\.\d+\.\d+[\w.+-]*`)

func (f *Folder) version(ctx context.Context, program, argument string) (string, error) {
	out, err := process.Output(ctx, f.program(program), argument)
	if err != nil {
		return "", err
	}
	version := versionPattern.FindString(out)
	if version == "" {
		return "", fmt.Errorf("%s %s names no version", f.program(program), argument)
	}
	return version, nil
}

// supportedArgs returns those of the --name=value arguments that this release of a program takes.
func (f *Folder) supportedArgs(program string, args ...string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return !strings.Contains(f.help[program], " "+name+" ")
	})
}

// Trim leaves out the arguments that this release does not take.
func (f *Folder) Trim(settings Settings) Settings {
	settings.Webhook = f.supportedArgs(webhook, settings.Webhook...)
	settings.Scheduler = f.supportedArgs(karmadaScheduler, settings.Scheduler...)
	settings.Manager = f.supportedArgs(karmadaManager, settings.Manager...)
	return settings
}

var gatePattern = regexp.MustCompile(`(\w+)=true\|false \(`)

// Gates lists the release's feature gates.
func (f *Folder) Gates() []string {
	var gates []string
	for _, match := range gatePattern.FindAllStringSubmatch(f.help[karmadaManager], -1) {
		gates = append(gates, match[1])
	}
	return gates
}
