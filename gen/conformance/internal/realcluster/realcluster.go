// Package realcluster gives a tutorial's commands to the kubectl program, on a real API server, controller manager
// and scheduler. It stands in for the kubelets alone, and returns what kubectl printed as it is.
package realcluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
)

// timeout bounds one example. Only a cluster that is stuck reaches it.
const timeout = 15 * time.Minute

// Output is what one command did.
type Output struct {
	// Text holds standard output and standard error, as a terminal would.
	Text   string
	Failed bool
	// Pods is where the pods were when the command began.
	Pods []engine.PodOnNode
}

// Clusters starts a new cluster for each example. It is safe for concurrent use.
type Clusters struct {
	folder  *plane.Folder
	cpuTime atomic.Int64
}

// Open checks a folder of programs and starts nothing.
func Open(ctx context.Context, dir string) (*Clusters, error) {
	folder, err := plane.OpenFolder(ctx, dir)
	return &Clusters{folder: folder}, err
}

// CPUTime is what the programs have used so far, kubectl included.
func (c *Clusters) CPUTime() time.Duration { return time.Duration(c.cpuTime.Load()) }

// cluster is one that is running.
type cluster struct {
	*Clusters
	plane  *plane.Plane
	client kubernetes.Interface
	// version is that of the whole store, as it was last seen.
	version string
	// addresses counts those that pods have been given.
	addresses int
}

// Transcribe returns an output for each step of a plain request, all of which must be commands.
func (c *Clusters) Transcribe(ctx context.Context, request engine.Request) (outputs []Output, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	running := &cluster{Clusters: c, plane: &plane.Plane{}}
	defer func() {
		used, closing := running.plane.Close()
		c.cpuTime.Add(int64(used))
		err = errors.Join(err, closing)
	}()
	if err := running.plane.StartPlain(ctx, c.folder); err != nil {
		return nil, err
	}
	ctx, release := running.plane.Watch(ctx)
	defer release()
	if err := running.prepare(ctx, request); err != nil {
		return nil, errors.Join(err, context.Cause(ctx))
	}
	for _, step := range request.Steps() {
		output, err := running.take(ctx, step)
		if err != nil {
			return nil, fmt.Errorf("kubectl %s: %w", step.Command.Name(), errors.Join(err, context.Cause(ctx)))
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

// prepare brings about the state that a request starts with.
func (c *cluster) prepare(ctx context.Context, request engine.Request) (err error) {
	if c.client, err = kubernetes.NewForConfig(c.plane.Config()); err != nil {
		return err
	}
	if err := c.awaitControllers(ctx); err != nil {
		return err
	}
	if err := c.registerNodes(ctx, request.Objects); err != nil {
		return err
	}
	for _, object := range slices.Concat(request.CRDs, request.Objects) {
		if object.IsNode() || slices.ContainsFunc(request.Absent, object.Same) {
			continue
		}
		output, err := c.take(ctx, engine.Step{Command: &engine.Command{Verb: engine.VerbCreate, Objects: []engine.Object{object}}})
		if err != nil {
			return err
		} else if output.Failed {
			return fmt.Errorf("creating %s: %s", object.Ref, output.Text)
		}
	}
	return c.settle(ctx)
}

func (c *cluster) take(ctx context.Context, step engine.Step) (output Output, err error) {
	if output.Pods, err = c.placements(ctx); err != nil {
		return output, err
	}
	cmd, err := c.kubectl(ctx, *step.Command)
	if err != nil {
		return output, err
	}
	var text bytes.Buffer
	cmd.Stdout, cmd.Stderr = &text, &text
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	// drain waits for the kubelets to let its pods go.
	for step.Command.Verb == engine.VerbDrain && len(ended) == 0 && err == nil {
		err = c.settle(ctx)
	}
	failure := <-ended
	if exit, exited := errors.AsType[*exec.ExitError](failure); exited && exit.Exited() {
		output.Failed, failure = true, nil
	}
	if err := errors.Join(err, failure); err != nil {
		return output, err
	}
	c.cpuTime.Add(int64(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()))
	output.Text = text.String()
	if step.Reads() {
		return output, nil
	}
	return output, c.settle(ctx)
}

// kubectl returns the run of a command, with its manifests on standard input.
func (c *cluster) kubectl(ctx context.Context, command engine.Command) (*exec.Cmd, error) {
	var input bytes.Buffer
	for _, object := range command.Objects {
		input.Write(object.JSON)
		input.WriteByte('\n')
	}
	if command.Piped != nil {
		source, err := c.kubectl(ctx, *command.Piped)
		if err != nil {
			return nil, err
		}
		source.Stdout = &input
		if err := source.Run(); err != nil {
			return nil, fmt.Errorf("the command that prints its input: %w", err)
		}
	}
	// A request does not say how long its commands wait. The cluster is at rest before each, so they would wait in vain.
	switch command.Name() {
	case "delete":
		command = command.WithFlag("wait", "false")
	case "wait":
		command = command.WithFlag("timeout", "0")
	case "rollout status":
		command = command.WithFlag("watch", "false")
	case "drain":
		command = command.WithFlag("timeout", "2m")
	}
	cmd := c.plane.Kubectl(ctx, Words(command)...)
	cmd.Stdin = &input
	return cmd, nil
}

// Words returns kubectl's arguments for a command that reads its manifests from standard input.
func Words(command engine.Command) []string {
	words := slices.Concat([]string{string(command.Verb)}, command.Subcommands, command.Args)
	if command.Namespace != "" {
		words = append(words, "--namespace="+command.Namespace)
	}
	for _, flag := range command.Flags {
		words = append(words, "--"+flag.Name+"="+flag.Value)
	}
	if len(command.Objects) > 0 || command.Piped != nil {
		words = append(words, "--filename=-")
	}
	if command.Trailing != nil {
		words = slices.Concat(words, []string{"--"}, command.Trailing)
	}
	return words
}
