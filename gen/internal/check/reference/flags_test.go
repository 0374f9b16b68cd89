package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/docproof/docproof/gen/internal/diag/reason"
)

func code(text string) string { return "'''\n" + text + "\n'''\n" }

func TestFlags(t *testing.T) {
	testStatements(t, []statement{
		{"error stale-flag", true, code("$ sudo ./bin/kube-scheduler -v=2 --«leader-elect|leader-elct» | grep --color x")},
		{"error stale-flag", false, code("[Service]\nExecStart=/bin/karmada-webhook \\\n  --secure-port 8443 \\\n  --«cert-dir|keys» /etc")},
		{"error stale-flag", false, code("command:\n- /bin/karmada-agent\n# ...\n- \"--«cluster-name|secure-port»=a\"")},
		{"error stale-flag", false, code("command: [/bin/karmada-agent, --v=2, --«cluster-name|port»=a]")},
		{"error stale-flag", false, code("- args:\n  - --«cluster-name|port»=a\n  name: a\n  command: [\"karmada-agent\"]\n- args:\n  - --other")},
		{"error stale-flag", false, code("- image: registry.k8s.io/kube-scheduler:v1.35.0\n  args: [--«config|policy-config-file»=a]")},
		{"warning stale-flag", false, code("- image: registry.k8s.io/kube-scheduler:v1.20.0\n  command:\n  - kube-scheduler\n  - --«config|policy-config-file»=a")},
		{"error stale-flag", false, "Run 'kube-apiserver --«secure-port|insecure-bind»=1'."},
		{"error stale-flag", false, "Set '--«plugins|controllers»' on karmada-scheduler."},
		{"error stale-flag", false, "在 'karmada-scheduler' 中设置 '--«plugins|controllers»'。"},
		{"error stale-flag", false, "## karmada-scheduler\n\n| Flag | Use |\n|---|---|\n| '--«plugins|extensions»' | Which |"},
		{"error stale-flag", false, "# karmadactl join\n\n" + code("  --«cluster-context|member» string   Which\n  --dry-run   Try")},
		{"error stale-flag", true, "# kube-apiserver\n\n" + code("  --secure-port int   Where. (default «6443|443»)")},
		{"error stale-flag", true, "# kube-apiserver\n\n<table>\n<td colspan=\"2\">--secure-port int&nbsp;Default: «6443|443»</td>\n</table>"},
		{"warning stale-flag", false, "Start karmada-scheduler with '--«enable-scheduler-estimator|enable-exact-estimator»'."},
		{"warning stale-flag", true, "Karmada waits for the '«graceful-eviction-timeout|graceful-evicton-timeout»' flag."},
		{"error command", false, "Run 'kubectl get pods --«all-namespaces|all-namespace»'."},
		{"error command", false, "Run 'karmadactl «api-resources|api-resource»'."},
	})
}

func TestGates(t *testing.T) {
	const karmada = "# Karmada\n\n"
	testStatements(t, []statement{
		{"error stale-gate", false, code("karmada-agent --feature-gates \"Failover=true,«PropagateDeps|SidecarContainers»=false\"")},
		{"error stale-gate", true, code("kube-apiserver --feature-gates=kube:«SidecarContainers|SidecarContainer»=true")},
		{"error stale-gate", true, karmada + "The 'Failover' feature gate is «Beta|Alpha»."},
		{"error stale-gate", true, karmada + "The 'Failover' feature gate has been Beta since v1.4. It is «disabled|enabled» by default."},
		{"error stale-gate", true, karmada + "'PropagateDeps' 特性开关默认«开启|关闭»。"},
		{"error stale-gate", true, karmada + "| Gate | Default | Stage |\n|---|---|---|\n| 'GracefulEviction' | '«true|false»' | Beta |"},
		{"error stale-gate", true, karmada + "| Feature | Default | Maturity | Since |\n|---|---|---|---|\n| 'StatefulFailoverInjection' | false | «Alpha|Beta» | v1.12 |"},
		{"error stale-gate", true, "# karmada-agent\n\n" + code("  --feature-gates map   Gates:\n     Failover=true|false («BETA|ALPHA» - default=false)")},
		{"warning stale-gate", true, karmada + "| | |\n|---|---|\n| Feature gate | 'Failover' |\n| Stage | «Beta|Alpha» |"},
		{"warning stale-gate", false, karmada + "Turn on the '«PriorityBasedScheduling|PriorityScheduling»' feature gate."},
		{"warning stale-gate", true, "Turn on the '«InPlacePodVerticalScaling|InPlacePodVerticalScalling»' feature gate."},
		{"warning stale-gate", false, "Give karmada-scheduler this:\n\n" + code("--feature-gates=«Failover|Evacuation»=true")},
	})
}

func TestWhatOnlyLooksLikeAFlagOrAGate(t *testing.T) {
	testSilence(t,
		code("make karmada-scheduler --jobs 2\nkarmada-scheduler version --short\nkube-scheduler is started with --magic"),
		code("cosign verify \\\n  docker.io/karmada/karmada-agent \\\n  --certificate-oidc-issuer=x"),
		code("- name: karmada-scheduler\n  image: karmada/karmada-scheduler\n  command: [sh]\n  args: [--login]"),
		code("args:\n- --component\n- kube-scheduler\n- --watch"),
		code("kube-scheduler --config=a\nkubelet --node-ip=b\nkube-apiserver --some-flag --feature-gates=MyFeature=true"),
		"# kube-apiserver\n\nThe kubelet needs '--rotate-server-certificates'. Give etcd '--cipher-suites'.",
		"# karmada-scheduler\n\nInstall it with '--set a=b'.\n\n- etcd: '--listen-client-urls'",
		"The flag '--port' of kube-scheduler has been removed.",
		"Install 'kubectl krew' and run 'kubectl get <kind> [flags]' or 'kubectl ... --all'.",
		"# Queues\n\nThe 'Failover' feature gate is GA, and the 'TopologyAwareScheduling' feature gate is on by default.",
		"In Kubernetes v1.28, the 'SidecarContainers' feature gate is alpha.",
		"| Gate | Default | Stage | Since | Until |\n|---|---|---|---|---|\n| 'SidecarContainers' | 'false' | Alpha | 1.28 | 1.28 |",
		"In Karmada, the 'Failover' feature gate is not enabled by default.",
	)
}

func TestAnothersGateIsCounted(t *testing.T) {
	_, verdicts := read("Turn on the 'MachinePool' feature gate.")
	assert.Equal(t, reason.UnknownProgram.With("MachinePool"), verdicts[0].reason)
}
