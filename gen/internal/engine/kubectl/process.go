package kubectl

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	cmdutil "k8s.io/kubectl/pkg/cmd/util"
	"k8s.io/kubectl/pkg/polymorphichelpers"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// exit is how a command ends where it would end its process.
type exit struct{ message string }

var errCrash = errors.New("the tool would crash on this command")

// keepProcess takes from upstream's subcommands the process's life, its clock and its randomness.
var keepProcess = sync.OnceFunc(func() {
	cmdutil.BehaviorOnFatal(func(message string, _ int) { panic(exit{message}) })
	klog.OsExit = func(int) { panic(errCrash) } // --sort-by can reach klog.Fatalf
	polymorphichelpers.ObjectRestarterFn = withoutClock(polymorphichelpers.ObjectRestarterFn)
	polymorphichelpers.UpdatePodSpecForObjectFn = inKeyOrder(polymorphichelpers.UpdatePodSpecForObjectFn)
})

// inKeyOrder sorts the variables that `set env --from` adds, which come in the order of a map.
func inKeyOrder(update polymorphichelpers.UpdatePodSpecForObjectFunc) polymorphichelpers.UpdatePodSpecForObjectFunc {
	return func(workload runtime.Object, change func(*corev1.PodSpec) error) (bool, error) {
		return update(workload, func(spec *corev1.PodSpec) error {
			copied := spec.DeepCopy()
			before := slices.Concat(copied.InitContainers, copied.Containers)
			err := change(spec)
			for i, container := range slices.Concat(spec.InitContainers, spec.Containers) {
				first := slices.IndexFunc(container.Env, func(added corev1.EnvVar) bool {
					return added.ValueFrom != nil && !slices.ContainsFunc(before[i].Env, func(old corev1.EnvVar) bool { return old.Name == added.Name })
				})
				if first >= 0 {
					slices.SortFunc(container.Env[first:], func(a, b corev1.EnvVar) int { return cmp.Compare(a.Name, b.Name) })
				}
			}
			return err
		})
	}
}

// withoutClock dates a restart by the workload's generation. The real time would give other pod names on each run,
// and kubectl refuses a second restart within one second.
func withoutClock(restart polymorphichelpers.ObjectRestarterFunc) polymorphichelpers.ObjectRestarterFunc {
	return func(workload runtime.Object) ([]byte, error) {
		data, err := restart(workload)
		if err != nil {
			return nil, err
		}
		restarted := jsontree.DecodeMap(data)
		moment := time.Unix(workload.(interface{ GetGeneration() int64 }).GetGeneration(), 0).UTC()
		jsontree.Set(restarted, moment.Format(time.RFC3339), "spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt")
		return jsontree.Encode(restarted), nil
	}
}
