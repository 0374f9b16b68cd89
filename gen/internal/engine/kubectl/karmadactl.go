package kubectl

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	karmadaclient "github.com/karmada-io/karmada/pkg/generated/clientset/versioned"
	"github.com/karmada-io/karmada/pkg/karmadactl/apply"
	"github.com/karmada-io/karmada/pkg/karmadactl/cordon"
	"github.com/karmada-io/karmada/pkg/karmadactl/describe"
	"github.com/karmada-io/karmada/pkg/karmadactl/get"
	"github.com/karmada-io/karmada/pkg/karmadactl/options"
	"github.com/karmada-io/karmada/pkg/karmadactl/taint"
	"github.com/spf13/cobra"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"

	"github.com/docproof/docproof/gen/internal/engine"
)

// karmadactlTurn is held while karmadactl runs, since it keeps flags and columns in package variables.
var karmadactlTurn sync.Mutex

func (r *run) invokeKarmadactl(command engine.Command, f *factory, s streams) error {
	const name = string(engine.Karmadactl)
	karmadactlTurn.Lock()
	defer karmadactlTurn.Unlock()
	var verb *cobra.Command
	switch command.Verb {
	case engine.VerbApply:
		return execute(apply.NewCmdApply(f, name, s), command, f, s)
	case engine.VerbDescribe:
		return execute(describe.NewCmdDescribe(f, name, s), command, f, s)
	case engine.VerbGet:
		return execute(newGet(f, s), command, f, s)
	case engine.VerbCordon:
		verb = cordon.NewCmdCordon(f, name)
	case engine.VerbUncordon:
		verb = cordon.NewCmdUncordon(f, name)
	case engine.VerbTaint:
		verb = taint.NewCmdTaint(f, name)
	default:
		// The others are kubectl's own, with more flags for the connection.
		return execute(kubectlCommand(command.Verb, f, s), command, f, s)
	}
	return withStdout(s.Out, func() error { return execute(verb, command, f, s) })
}

// withStdout is for the subcommands that print one short line to os.Stdout. The program itself takes that file once, as it starts.
func withStdout(to io.Writer, run func() error) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	own := os.Stdout
	os.Stdout = writer
	copied := make(chan struct{})
	go func() {
		_, _ = io.Copy(to, reader) // the pipe ends below, and output that is too long is noticed by its length
		close(copied)
	}()
	defer func() {
		os.Stdout = own
		writer.Close()
		<-copied
		reader.Close()
	}()
	return run()
}

// newGet follows NewCmdGet.
func newGet(f *factory, s streams) *cobra.Command {
	o := get.NewCommandGetOptions(s)
	o.OperationScope = options.KarmadaControlPlane
	command := &cobra.Command{Use: string(engine.VerbGet), RunE: func(command *cobra.Command, args []string) error {
		if err := o.Complete(f, command); err != nil {
			return err
		}
		if err := o.Validate(command); err != nil {
			return err
		}
		return getInTurn(o, f, args)
	}}
	o.PrintFlags.AddFlags(command)
	flags := command.Flags()
	flags.Var(&o.OperationScope, "operation-scope", "")
	flags.StringVar(&o.LabelSelector, "labels", "", "")
	flags.StringSliceVar(&o.Clusters, "clusters", nil, "")
	flags.BoolVar(&o.AllNamespaces, "all-namespaces", false, "")
	flags.BoolVar(&o.IgnoreNotFound, "ignore-not-found", false, "")
	return command
}

// getInTurn follows CommandGetOptions.Run, whose goroutines race for the output and the errors of the members.
func getInTurn(o *get.CommandGetOptions, f *factory, args []string) error {
	var objects []get.Obj
	var errs []error
	if options.ContainKarmadaScope(o.OperationScope) {
		getObjects(o, &sync.Mutex{}, f, controlPlaneLabel, true, &objects, nil, &errs, args)
	}
	for _, name := range o.TargetMemberClusters {
		member, err := f.FactoryForMemberCluster(name)
		if err != nil {
			return err
		}
		getObjects(o, &sync.Mutex{}, member, name, false, &objects, nil, &errs, args)
	}
	if !o.IsHumanReadablePrinter {
		return nil
	}
	slices.SortStableFunc(objects, func(a, b get.Obj) int {
		return cmp.Compare(a.Info.Mapping.Resource.String(), b.Info.Mapping.Resource.String())
	})
	resetColumns()
	printObjects(o, objects, &errs, args)
	return utilerrors.NewAggregate(errs)
}

// controlPlaneLabel is what karmadactl's CLUSTER column has for the control plane.
const controlPlaneLabel = "Karmada"

func (f *factory) KarmadaClientSet() (karmadaclient.Interface, error) {
	return karmadaclient.NewForConfig(f.run.server("").Config())
}

func (f *factory) FactoryForMemberCluster(name string) (cmdutil.Factory, error) {
	if f.run.plane.Members[name] == nil {
		panic(fmt.Errorf("%s has no member behind it", name))
	}
	return f.run.newFactory(name, f.manifests), nil
}
