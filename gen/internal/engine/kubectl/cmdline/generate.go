package cmdline

import (
	"encoding/base64"
	"fmt"
	"path"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// generate reads a `create` that makes its own manifest. complete adds what the flags say.
func generate(apiVersion, kind string, complete func(jsontree.Map, *line) error) func(*engine.Command, *line) error {
	return func(c *engine.Command, l *line) error {
		c.Resources = namedBy(l)
		if len(l.args) != 1 {
			return fmt.Errorf("%s is followed only with one name", l.title())
		}
		manifest := jsontree.Map{"apiVersion": apiVersion, "kind": kind, "metadata": jsontree.Map{"name": l.args[0]}}
		if complete != nil {
			if err := complete(manifest, l); err != nil {
				return err
			}
		}
		c.Objects = []engine.Object{{Ref: engine.Ref{APIVersion: apiVersion, Kind: kind, Name: l.args[0]}, JSON: jsontree.Encode(manifest)}}
		return fillOutput(c, l)
	}
}

func configMap(manifest jsontree.Map, l *line) error {
	return addLiterals(manifest, l, func(value []byte) string { return string(value) })
}

func secret(manifest jsontree.Map, l *line) error {
	if kind := l.value("type"); kind != "" {
		manifest["type"] = kind
	}
	return addLiterals(manifest, l, base64.StdEncoding.EncodeToString)
}

func addLiterals(manifest jsontree.Map, l *line, encode func([]byte) string) error {
	for _, literal := range l.values["from-literal"] {
		key, value, found := strings.Cut(literal, "=")
		if !found || strings.ContainsAny(literal, "$`") {
			return fmt.Errorf("--from-literal=%s does not give a key and its value", literal)
		}
		jsontree.Set(manifest, encode([]byte(value)), "data", key)
	}
	return nil
}

// deployment follows CreateDeploymentOptions.createDeployment.
func deployment(manifest jsontree.Map, l *line) error {
	replicas, err := l.count("replicas")
	if err != nil {
		return err
	}
	port, err := l.count("port")
	if err != nil {
		return err
	}
	var containers jsontree.List
	for i, image := range l.list("image") {
		if isPlaceholder(image) {
			return fmt.Errorf("%s stands for a value that the page does not give", image)
		}
		name, _, _ := strings.Cut(strings.ReplaceAll(path.Base(image), "@", ":"), ":")
		if strings.ContainsAny(name, "_.") {
			return fmt.Errorf("kubectl gives the container of %s a random name", image)
		}
		container := jsontree.Map{"name": name, "image": image}
		if port != nil && i == 0 {
			container["ports"] = jsontree.List{jsontree.Map{"containerPort": *port}}
		}
		containers = append(containers, container)
	}
	labels := jsontree.Map{"app": l.args[0]}
	spec := jsontree.Map{
		"replicas": 1, "selector": jsontree.Map{"matchLabels": labels},
		"template": jsontree.Map{"metadata": jsontree.Map{"labels": labels}, "spec": jsontree.Map{"containers": containers}},
	}
	if replicas != nil {
		spec["replicas"] = *replicas
	}
	manifest["spec"] = spec
	jsontree.Set(manifest, labels, "metadata", "labels")
	return nil
}
