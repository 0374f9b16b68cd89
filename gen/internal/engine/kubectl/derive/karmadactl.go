package main

import (
	goflag "flag"

	"github.com/karmada-io/karmada/pkg/karmadactl/annotate"
	"github.com/karmada-io/karmada/pkg/karmadactl/apiresources"
	"github.com/karmada-io/karmada/pkg/karmadactl/apply"
	"github.com/karmada-io/karmada/pkg/karmadactl/attach"
	"github.com/karmada-io/karmada/pkg/karmadactl/cmdinit"
	"github.com/karmada-io/karmada/pkg/karmadactl/completion"
	"github.com/karmada-io/karmada/pkg/karmadactl/cordon"
	"github.com/karmada-io/karmada/pkg/karmadactl/create"
	"github.com/karmada-io/karmada/pkg/karmadactl/deinit"
	karmadadelete "github.com/karmada-io/karmada/pkg/karmadactl/delete"
	"github.com/karmada-io/karmada/pkg/karmadactl/describe"
	"github.com/karmada-io/karmada/pkg/karmadactl/edit"
	"github.com/karmada-io/karmada/pkg/karmadactl/exec"
	"github.com/karmada-io/karmada/pkg/karmadactl/explain"
	"github.com/karmada-io/karmada/pkg/karmadactl/get"
	"github.com/karmada-io/karmada/pkg/karmadactl/interpret"
	"github.com/karmada-io/karmada/pkg/karmadactl/join"
	"github.com/karmada-io/karmada/pkg/karmadactl/label"
	"github.com/karmada-io/karmada/pkg/karmadactl/logs"
	"github.com/karmada-io/karmada/pkg/karmadactl/options"
	"github.com/karmada-io/karmada/pkg/karmadactl/patch"
	"github.com/karmada-io/karmada/pkg/karmadactl/promote"
	"github.com/karmada-io/karmada/pkg/karmadactl/register"
	"github.com/karmada-io/karmada/pkg/karmadactl/taint"
	"github.com/karmada-io/karmada/pkg/karmadactl/token"
	"github.com/karmada-io/karmada/pkg/karmadactl/top"
	"github.com/karmada-io/karmada/pkg/karmadactl/unjoin"
	"github.com/karmada-io/karmada/pkg/karmadactl/unregister"
	"github.com/karmada-io/karmada/pkg/karmadactl/util"
	"github.com/karmada-io/karmada/pkg/version/sharedcommand"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
)

// karmadactl follows NewKarmadaCtlCommand. It leaves out `addons`, which needs an older table library than Hugo does.
func karmadactl(streams genericiooptions.IOStreams) *cobra.Command {
	const name = "karmadactl"
	root := &cobra.Command{Use: name}
	logging := goflag.NewFlagSet(name, goflag.ContinueOnError)
	klog.InitFlags(logging)
	logging.String("kubeconfig", "", "") // controller-runtime adds this one to every program that links it
	root.PersistentFlags().AddGoFlagSet(logging)

	f := util.NewFactory(options.DefaultConfigFlags)
	for _, command := range []func(util.Factory, string, genericiooptions.IOStreams) *cobra.Command{
		annotate.NewCmdAnnotate, apiresources.NewCmdAPIResources, apiresources.NewCmdAPIVersions, apply.NewCmdApply, attach.NewCmdAttach,
		create.NewCmdCreate, karmadadelete.NewCmdDelete, describe.NewCmdDescribe, edit.NewCmdEdit, exec.NewCmdExec, explain.NewCmdExplain,
		get.NewCmdGet, interpret.NewCmdInterpret, label.NewCmdLabel, logs.NewCmdLogs, patch.NewCmdPatch, token.NewCmdToken, top.NewCmdTop,
	} {
		root.AddCommand(command(f, name, streams))
	}
	root.AddCommand(
		cordon.NewCmdCordon(f, name), cordon.NewCmdUncordon(f, name), taint.NewCmdTaint(f, name), promote.NewCmdPromote(f, name),
		join.NewCmdJoin(f, name), unjoin.NewCmdUnjoin(f, name), register.NewCmdRegister(name), unregister.NewCmdUnregister(name),
		cmdinit.NewCmdInit(name), deinit.NewCmdDeInit(name), completion.NewCmdCompletion(name, streams.Out, ""),
		sharedcommand.NewCmdVersion(name), options.NewCmdOptions(name, streams.Out),
	)
	return root
}
