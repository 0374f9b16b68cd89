package realcluster

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// The timers that an idle controller may be sleeping on, with some slack. They bound when a timer is due, and not
// how long work takes: a program whose timer has fired is not idle until it is done.
const (
	// retryDelay covers the first retries after a conflict.
	retryDelay = 50 * time.Millisecond
	// syncDelay covers the polls by which a controller learns that its caches are filled.
	syncDelay = 300 * time.Millisecond
	// jobDelay is how long the Job controller gathers changes, and namespaceDelay how long a deleted namespace is left alone.
	jobDelay       = 1100 * time.Millisecond
	namespaceDelay = 5100 * time.Millisecond
)

func poll(ctx context.Context, holds wait.ConditionWithContextFunc) error {
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, holds)
}

// awaitControllers waits for the garbage collector, which is the last to start, to remove an object whose owner is gone.
func (c *cluster) awaitControllers(ctx context.Context) error {
	configMaps := c.client.CoreV1().ConfigMaps(metav1.NamespaceSystem)
	orphan, err := configMaps.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name: "orphan", OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "gone", UID: "gone"}},
	}}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	for err == nil {
		time.Sleep(retryDelay)
		_, err = configMaps.Get(ctx, orphan.Name, metav1.GetOptions{})
	}
	if !apierrors.IsNotFound(err) {
		return err
	}
	return poll(ctx, func(ctx context.Context) (bool, error) {
		changed, err := c.changesWithin(ctx, syncDelay)
		return !changed, err
	})
}

// settle returns once the controllers, the scheduler and the kubelets have nothing left to do. The kubelets act only
// when the others are at rest, as starting a container takes longer than any of their decisions.
func (c *cluster) settle(ctx context.Context) error {
	for woken := false; ; {
		changed, err := c.changesWithin(ctx, retryDelay)
		if err != nil {
			return err
		} else if changed {
			continue
		}
		acted, err := c.runKubelets(ctx)
		if err != nil {
			return err
		} else if acted {
			woken = false
			continue
		}
		if !woken {
			woken = true
			if acted, err = c.wakeSleepers(ctx); err != nil {
				return err
			} else if acted {
				continue
			}
		}
		timer, err := c.longestTimer(ctx)
		if err != nil || timer == 0 {
			return err
		}
		if changed, err = c.changesWithin(ctx, timer); err != nil || !changed {
			return err
		}
	}
}

// changesWithin reports whether anything has been written since its last call, or is within span of the next idle moment.
func (c *cluster) changesWithin(ctx context.Context, span time.Duration) (bool, error) {
	for {
		version, err := c.versionAtRest(ctx)
		changed := version != c.version
		c.version = version
		if err != nil || changed || span <= 0 {
			return changed, err
		}
		time.Sleep(min(span, syncDelay))
		span -= syncDelay
	}
}

// versionAtRest waits for an idle moment, and returns the version of the whole store.
func (c *cluster) versionAtRest(ctx context.Context) (string, error) {
	if err := poll(ctx, func(context.Context) (bool, error) { return c.plane.Idle(), nil }); err != nil {
		return "", err
	}
	list, err := c.client.CoreV1().PodTemplates("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	return list.ResourceVersion, nil
}

func (c *cluster) terminatingNamespaces(ctx context.Context) ([]corev1.Namespace, error) {
	list, err := c.client.CoreV1().Namespaces().List(ctx, metav1.ListOptions{FieldSelector: "status.phase=Terminating"})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// longestTimer is zero unless a controller may have put off some work.
func (c *cluster) longestTimer(ctx context.Context) (time.Duration, error) {
	namespaces, err := c.terminatingNamespaces(ctx)
	if err != nil || len(namespaces) > 0 {
		return namespaceDelay, err
	}
	jobs, err := c.client.BatchV1().Jobs("").List(ctx, metav1.ListOptions{})
	if err != nil || slices.ContainsFunc(jobs.Items, func(job batchv1.Job) bool { return job.Status.CompletionTime == nil }) {
		return jobDelay, err
	}
	pods, err := c.client.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err != nil || slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return slices.Contains(pod.Finalizers, batchv1.JobTrackingFinalizer) }) {
		return jobDelay, err
	}
	return 0, nil
}

// wakeSleepers has the controllers try again now what they would after a backoff that can grow to minutes: making a
// pod that was refused, and emptying a namespace. It adds an annotation to each such object and takes it off again.
func (c *cluster) wakeSleepers(ctx context.Context) (woke bool, err error) {
	namespaces, err := c.terminatingNamespaces(ctx)
	if err != nil {
		return false, err
	}
	events, err := c.client.CoreV1().Events("").List(ctx, metav1.ListOptions{FieldSelector: "reason=FailedCreate"})
	if err != nil {
		return false, err
	}
	paths := sets.New[string]()
	for _, namespace := range namespaces {
		paths.Insert("/api/v1/namespaces/" + namespace.Name)
	}
	for _, event := range events.Items {
		about, root := event.InvolvedObject, "apis"
		if about.APIVersion == "v1" {
			root = "api"
		}
		paths.Insert(fmt.Sprintf("/%s/%s/namespaces/%s/%ss/%s", root, about.APIVersion, about.Namespace, strings.ToLower(about.Kind), about.Name))
	}
	for path := range paths {
		for _, value := range (jsontree.List{"now", nil}) {
			reply, err := c.plane.Call(ctx, http.MethodPatch, path, jsontree.Map{"metadata": jsontree.Map{"annotations": jsontree.Map{"wake": value}}})
			if err != nil {
				return false, err
			} else if !reply.OK() && reply.Code != http.StatusNotFound {
				return false, fmt.Errorf("waking %s: %s", path, reply.Status().Message)
			}
			woke = woke || reply.OK()
		}
	}
	return woke, nil
}
