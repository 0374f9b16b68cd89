package kubectl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/kubectl/pkg/cmd/annotate"
	"k8s.io/kubectl/pkg/cmd/apply"
	"k8s.io/kubectl/pkg/cmd/autoscale"
	"k8s.io/kubectl/pkg/cmd/create"
	cmddelete "k8s.io/kubectl/pkg/cmd/delete"
	"k8s.io/kubectl/pkg/cmd/describe"
	"k8s.io/kubectl/pkg/cmd/drain"
	"k8s.io/kubectl/pkg/cmd/events"
	"k8s.io/kubectl/pkg/cmd/expose"
	"k8s.io/kubectl/pkg/cmd/get"
	"k8s.io/kubectl/pkg/cmd/label"
	"k8s.io/kubectl/pkg/cmd/patch"
	"k8s.io/kubectl/pkg/cmd/replace"
	"k8s.io/kubectl/pkg/cmd/rollout"
	cmdrun "k8s.io/kubectl/pkg/cmd/run"
	"k8s.io/kubectl/pkg/cmd/scale"
	"k8s.io/kubectl/pkg/cmd/set"
	"k8s.io/kubectl/pkg/cmd/taint"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/cmd/wait"
	"k8s.io/kubectl/pkg/polymorphichelpers"

	"github.com/docproof/docproof/gen/internal/engine"
	_ "github.com/docproof/docproof/gen/internal/engine/kubectl/english" // before kubectl reads the locale
)

type streams = genericiooptions.IOStreams

func kubectlCommand(verb engine.Verb, f cmdutil.Factory, s streams) *cobra.Command {
	const name = string(engine.Kubectl)
	switch verb {
	case engine.VerbAnnotate:
		return annotate.NewCmdAnnotate(name, f, s)
	case engine.VerbApply:
		return apply.NewCmdApply(name, f, s)
	case engine.VerbDescribe:
		return describe.NewCmdDescribe(name, f, s)
	case engine.VerbGet:
		return get.NewCmdGet(name, f, s)
	case engine.VerbEvents:
		return events.NewCmdEvents(f, s)
	case engine.VerbWait:
		return wait.NewCmdWait(f, s)
	}
	return map[engine.Verb]func(cmdutil.Factory, streams) *cobra.Command{
		engine.VerbAutoscale: autoscale.NewCmdAutoscale, engine.VerbCordon: drain.NewCmdCordon, engine.VerbCreate: create.NewCmdCreate,
		engine.VerbDelete: cmddelete.NewCmdDelete, engine.VerbDrain: drain.NewCmdDrain, engine.VerbExpose: expose.NewCmdExposeService,
		engine.VerbLabel: label.NewCmdLabel, engine.VerbPatch: patch.NewCmdPatch, engine.VerbReplace: replace.NewCmdReplace,
		engine.VerbRun: cmdrun.NewCmdRun, engine.VerbScale: scale.NewCmdScale, engine.VerbTaint: taint.NewCmdTaint,
		engine.VerbUncordon: drain.NewCmdUncordon, "rollout": rollout.NewCmdRollout, "set": set.NewCmdSet,
	}[verb](f, s)
}

// printed is what a command has written.
type printed struct {
	// text is standard output, and notes standard error but for the failure with which the command ended.
	text, notes, failure string
}

// maxOutput bounds what one command prints.
const maxOutput = 8 << 20

// output takes writes from several goroutines, as drain makes them.
type output struct {
	mutex sync.Mutex
	text  strings.Builder
}

var errTooLong = fmt.Errorf("the command prints more than %d MB", maxOutput>>20)

func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.text.Len() > maxOutput {
		return 0, errTooLong
	}
	return o.text.Write(data)
}

// invoke runs a command that cmdline has checked.
func (r *run) invoke(command engine.Command, manifests []byte) (out printed, err error) {
	keepProcess()
	var stdout, stderr output
	f := r.newFactory(command.Member, manifests)
	defer func() {
		forgetCompletions()
		switch cause := recover().(type) {
		case nil:
		case exit:
			out.failure = cause.message
		case error:
			err = fmt.Errorf("%w: %w", errCrash, cause)
		default:
			err = fmt.Errorf("%w: %v", errCrash, cause)
		}
		out.text, out.notes = stdout.text.String(), stderr.text.String()
		if len(out.text) > maxOutput {
			err = errTooLong
		}
	}()
	s := streams{In: strings.NewReader(""), Out: &stdout, ErrOut: &stderr}
	switch {
	case command.Tool == engine.Karmadactl:
		return out, r.invokeKarmadactl(command, f, s)
	case command.Name() == "rollout status":
		return out, rolloutStatus(command, f, s)
	}
	return out, execute(kubectlCommand(command.Verb, f, s), command, f, s)
}

// execute does what cobra's Execute would, which reads the process's arguments and changes global flags.
func execute(verb *cobra.Command, command engine.Command, f *factory, s streams) error {
	root := &cobra.Command{Use: string(command.Tool), SilenceUsage: true, SilenceErrors: true}
	root.AddCommand(verb)
	root.SetOut(io.Discard)
	root.SetErr(s.ErrOut)
	target, _, err := verb.Find(command.Subcommands)
	if err != nil {
		return err
	}
	cmdutil.CheckErr(target.ParseFlags(wordsOf(command, f.manifests != nil)))
	args := target.Flags().Args()
	cmdutil.CheckErr(target.ValidateArgs(args))
	cmdutil.CheckErr(target.ValidateRequiredFlags())
	if target.RunE != nil {
		cmdutil.CheckErr(target.RunE(target, args))
	} else {
		target.Run(target, args)
	}
	return nil
}

func wordsOf(command engine.Command, hasManifests bool) (words []string) {
	// Nothing changes while a command runs, so nothing is worth waiting for.
	switch command.Verb {
	case engine.VerbDelete:
		command = command.WithFlag("wait", "false")
	case engine.VerbWait:
		command = command.WithFlag("timeout", "0")
	}
	if hasManifests {
		// A command that is given no file refuses to run. The factory adds the manifests to this empty one.
		command = command.WithFlag("filename", os.DevNull)
	}
	for _, flag := range command.Flags {
		words = append(words, "--"+flag.Name+"="+flag.Value)
	}
	words = append(words, command.Args...)
	if command.Trailing != nil {
		words = slices.Concat(words, []string{"--"}, command.Trailing)
	}
	return words
}

// rolloutStatus follows RolloutStatusOptions.Run for one look. That function watches, and exits the process on a signal.
func rolloutStatus(command engine.Command, f *factory, s streams) error {
	infos, err := f.NewBuilder().Unstructured().NamespaceParam(f.run.namespace()).DefaultNamespace().LabelSelectorParam(command.Flag("selector")).
		ResourceTypeOrNameArgs(true, command.Args...).Latest().Flatten().Do().Infos()
	cmdutil.CheckErr(err)
	for _, info := range infos {
		status, done := statusOf(info)
		if !done {
			return errors.New("the rollout does not finish here, and the command would wait for it")
		}
		fmt.Fprint(s.Out, status)
	}
	return nil
}

func statusOf(info *resource.Info) (status string, done bool) {
	viewer, err := polymorphichelpers.StatusViewerFn(info.Mapping)
	cmdutil.CheckErr(err)
	status, done, err = viewer.Status(info.Object.(runtime.Unstructured), 0)
	cmdutil.CheckErr(err)
	return status, done
}
