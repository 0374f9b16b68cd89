package cmdline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
)

// This file classes every subcommand and flag of the two tools, and a test fails for one that it lacks. Pages come
// from anyone, so nothing runs that could reach a file, a socket, a program or the environment, or that could wait.

// run lists the subcommands that an engine carries out. Each of create's own subcommands is among them, but for token and tls.
var run = map[engine.Tool][]string{
	engine.Kubectl: list(`annotate, apply, autoscale, cordon, create, delete, describe, drain, events, expose, get, label, patch, replace,
		rollout history, rollout pause, rollout restart, rollout resume, rollout status, rollout undo, run, scale,
		set env, set image, set resources, set selector, set serviceaccount, set subject, taint, uncordon, wait,` + creators),
	engine.Karmadactl: list(`annotate, apply, cordon, create, delete, describe, get, label, patch, taint, uncordon,` + creators),
}

const creators = `create clusterrole, create clusterrolebinding, create configmap, create cronjob, create deployment, create ingress,
	create job, create namespace, create poddisruptionbudget, create priorityclass, create quota, create role, create rolebinding,
	create secret docker-registry, create secret generic, create service clusterip, create service externalname,
	create service loadbalancer, create service nodeport, create serviceaccount`

// Of those that are not run, harmless ones leave every object as it is. A name stands for its subcommands too.
var (
	harmless = list(`alpha, api-resources, api-versions, apply view-last-applied, attach, auth can-i, auth whoami, cluster-info, completion,
		config, cp, create token, diff, exec, explain, help, interpret, krew, kustomize, logs, options, plugin, port-forward, proxy, token, top, version`)
	notRun = list(`addons, apply edit-last-applied, apply set-last-applied, auth reconcile, certificate, create secret tls, debug, deinit, edit,
		init, join, promote, register, unjoin, unregister`)
)

var (
	// passed are the flags that the tool is given.
	passed = strings.Fields(`aggregation-rule all all-clusters all-namespaces allow-missing-template-keys annotation annotations append-hash
		cascade class cluster-ip clusterip clusterrole clusters command containers cpu cpu-percent current-replicas default-backend
		delete-emptydir-data description disable-eviction docker-email docker-password docker-server docker-username dry-run env expose
		external-ip external-name field-manager field-selector for force force-conflicts from from-literal global-default grace-period group
		hard ignore-daemonsets ignore-not-found image image-pull-policy keys label-columns labels limits list load-balancer-ip local max
		max-unavailable memory min min-available name no-headers node-port non-resource-url now operation-scope output override-type
		overrides overwrite patch pod-selector port preemption-policy prefix privileged protocol quiet replicas requests resolve resource
		resource-name restart role rule save-config schedule scopes selector server-side serviceaccount session-affinity show-events
		show-kind show-labels sort-by target-port tcp to-revision type types validate value verb`)
	// read are those that docproof reads itself, or that change neither the effect nor the reply once nothing is waited for.
	read = strings.Fields(`cache-dir chunk-size context disable-compression filename insecure-skip-tls-verify karmada-context kubeconfig kustomize
		match-server-version namespace openapi-patch pod-running-timeout recursive request-timeout timeout wait`)
	refused = strings.Fields(`add-dir-header alsologtostderr as as-group as-uid as-user-extra attach certificate-authority client-certificate
		client-key cluster edit from-env-file from-file help interactive kuberc leave-stdin-open log-backtrace-at log-dir log-file
		log-file-max-size log-flush-frequency logtostderr one-output output-watch-events password patch-file profile profile-output prune
		prune-allowlist raw record resource-version revision rm server server-print show-managed-fields skip-headers skip-log-headers
		skip-wait-for-delete-timeout stderrthreshold stdin subresource template tls-server-name token tty user username v vmodule
		warnings-as-errors watch watch-only windows-line-endings`)
)

func list(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// isRead reports whether a flag stays out of the command.
func isRead(c engine.Command, flag string) bool {
	return slices.Contains(read, flag) || flag == "watch" && c.Name() == "rollout status"
}

func isPassed(c engine.Command, flag string) bool {
	switch flag {
	case "cluster":
		return c.Tool == engine.Karmadactl
	case "user":
		return strings.HasSuffix(c.Name(), "rolebinding") || c.Name() == "set subject"
	}
	return slices.Contains(passed, flag)
}

func isHarmless(c engine.Command) bool {
	return c.Verb == "" || slices.Contains(harmless, string(c.Verb)) || slices.Contains(harmless, c.Name())
}

// Check returns why no engine may run a command, or nil.
func Check(c engine.Command) error {
	title := strings.TrimSpace(string(c.Tool) + " " + c.Name())
	if !slices.Contains(run[c.Tool], c.Name()) {
		return fmt.Errorf("%s is not supported", title)
	}
	for _, flag := range c.Flags {
		switch {
		case !isPassed(c, flag.Name):
			return fmt.Errorf("%s --%s is not supported", title, flag.Name)
		case flag.Name == "output" && !isFormat(c, flag.Value):
			return fmt.Errorf("%s -o %s is not supported", title, strings.Split(flag.Value, "=")[0])
		case (flag.Name == "output" || flag.Name == "sort-by" || flag.Name == "for") && !isModest(flag.Value):
			return fmt.Errorf("%s has a JSONPath that could take too long", title)
		case flag.Name == "for" && strings.EqualFold(flag.Value, "create"), flag.Name == "env" && flag.Value == "-":
			return fmt.Errorf("%s --%s=%s is not supported", title, flag.Name, flag.Value)
		}
	}
	if at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
		return fmt.Errorf("%s is not supported with the argument %s", title, c.Args[at])
	}
	if len(c.Resources()) > engine.MaxNamed {
		return fmt.Errorf("%s names more than %d objects", title, engine.MaxNamed)
	}
	if c.Piped != nil {
		return Check(*c.Piped)
	}
	return nil
}

func isFormat(c engine.Command, output string) bool {
	format, _, _ := strings.Cut(output, "=")
	if c.Verb == engine.VerbGet {
		return slices.Contains([]string{"wide", "name", "yaml", "json", "jsonpath", "custom-columns"}, format)
	}
	return format == "name" || (format == "yaml" || format == "json") && !c.Reads()
}

var union = regexp.MustCompile(`\[[^\]]*,[^\]]*\]`)

// isModest bounds the parts of a JSONPath that multiply its results.
func isModest(template string) bool {
	unions := strings.Join(union.FindAllString(template, -1), "")
	return len(template) <= 2_000 && strings.Count(template, "..") <= 2 && strings.Count(unions, ",") <= 8
}
