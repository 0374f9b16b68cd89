package karmada

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"time"

	configv1alpha1 "github.com/karmada-io/karmada/pkg/apis/config/v1alpha1"
	workv1alpha2 "github.com/karmada-io/karmada/pkg/apis/work/v1alpha2"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/customized/declarative"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/native"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/thirdparty"
	"github.com/karmada-io/karmada/pkg/resourceinterpreter/default/thirdparty/resourcecustomizations"
	interpreterutil "github.com/karmada-io/karmada/pkg/util/interpreter"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/engine/karmada/store"
	"github.com/docproof/docproof/gen/internal/engine/member"
)

// interpreter asks Karmada's resource interpreters in upstream's order: the example's Lua, a webhook,
// the bundled Lua, the native code. Upstream's own chain would call the webhook, and loads all of
// the bundled Lua whatever the kind.
type interpreter struct {
	// ResourceInterpreter is nil: nothing calls Start.
	resourceinterpreter.ResourceInterpreter
	simulation *simulation
	// custom is nil until it is needed, and again when a customization changes.
	custom *declarative.ConfigurableInterpreter
}

var (
	nativeInterpreter  = sync.OnceValue(native.NewDefaultInterpreter)
	bundledInterpreter = sync.OnceValue(thirdparty.NewConfigurableInterpreter)
)

// scripts is an interpreter written in Lua.
type scripts interface {
	GetReplicas(*unstructured.Unstructured) (int32, *workv1alpha2.ReplicaRequirements, bool, error)
	GetComponents(*unstructured.Unstructured) ([]workv1alpha2.Component, bool, error)
	ReviseReplica(*unstructured.Unstructured, int64) (*unstructured.Unstructured, bool, error)
	GetDependencies(*unstructured.Unstructured) ([]configv1alpha1.DependentObjectReference, bool, error)
	Retain(desired, observed *unstructured.Unstructured) (*unstructured.Unstructured, bool, error)
	ReflectStatus(*unstructured.Unstructured) (*runtime.RawExtension, bool, error)
	InterpretHealth(*unstructured.Unstructured) (bool, bool, error)
	AggregateStatus(*unstructured.Unstructured, []workv1alpha2.AggregatedStatusItem) (*unstructured.Unstructured, bool, error)
}

// lookUp finds who answers for an operation: scripts, a webhook, or with both nil the native code.
func (i *interpreter) lookUp(kind schema.GroupVersionKind, operation configv1alpha1.InterpreterOperation) (scripts, *engine.Ref) {
	if i.custom == nil {
		if customizations := store.All[*configv1alpha1.ResourceInterpreterCustomization](i.simulation.store); len(customizations) > 0 {
			i.custom = declarative.NewConfigurableInterpreter(nil)
			i.custom.LoadConfig(customizations)
		}
	}
	if i.custom != nil && i.custom.HookEnabled(kind, operation) {
		return i.custom, nil
	}
	for _, configuration := range store.All[*configv1alpha1.ResourceInterpreterWebhookConfiguration](i.simulation.store) {
		for _, webhook := range configuration.Webhooks {
			for _, rule := range webhook.Rules {
				if matcher := (interpreterutil.Matcher{ObjGVK: kind, Operation: operation, Rule: rule}); matcher.Matches() {
					return nil, i.simulation.subject(store.KeyOf(configuration))
				}
			}
		}
	}
	if isBundled(kind) && bundledInterpreter().HookEnabled(kind, operation) {
		return bundledInterpreter(), nil
	}
	return nil, nil
}

// isBundled reports whether Karmada ships Lua for a kind's group, without loading any.
func isBundled(kind schema.GroupVersionKind) bool {
	if !strings.Contains(kind.Group, ".") {
		return false
	}
	_, err := fs.Stat(resourcecustomizations.Embedded, kind.Group)
	return err == nil
}

// scriptsFor returns the Lua that must be run, or nil for the native code. It refuses a webhook.
func (i *interpreter) scriptsFor(object *unstructured.Unstructured, operation configv1alpha1.InterpreterOperation) scripts {
	lua, webhook := i.lookUp(object.GroupVersionKind(), operation)
	if webhook != nil {
		i.simulation.abort(engine.Unsupported, webhook, "webhooks",
			"%s of %s/%s is answered by an interpreter webhook, which docproof never calls", operation, object.GetKind(), object.GetName())
		i.simulation.confineTo(store.KeyOf(object))
	}
	if lua != nil {
		i.simulation.spend(costPerScript)
	}
	return lua
}

// Upstream gives a script one second of wall time, which a stalled machine can use up, so a script that ran out is
// run again. An example's own scripts run in a child process, whose limit on CPU time ends one that is truly slow.
const (
	scriptDeadline    = time.Second
	maxScriptAttempts = 100
)

// runScript calls a script, and drops Lua's stack trace from its error.
func (i *interpreter) runScript(object *unstructured.Unstructured, script func() error) error {
	timedOut, err := retryAfterDeadline(scriptDeadline, script)
	if timedOut {
		i.simulation.abort(engine.OverLimit, i.simulation.subject(store.KeyOf(object)), "", ScriptTimeout)
	}
	if err == nil {
		return nil
	}
	message, _, _ := strings.Cut(err.Error(), "\nstack traceback:")
	return errors.New(message)
}

// retryAfterDeadline goes by the error's text, since Lua does not wrap it. A script may raise the same text itself.
func retryAfterDeadline(deadline time.Duration, script func() error) (timedOut bool, err error) {
	for range maxScriptAttempts {
		start := time.Now()
		err = script()
		if err == nil || time.Since(start) < deadline || !strings.Contains(err.Error(), context.DeadlineExceeded.Error()) {
			return false, err
		}
	}
	return true, err
}

func (i *interpreter) HookEnabled(kind schema.GroupVersionKind, operation configv1alpha1.InterpreterOperation) bool {
	if nativeInterpreter().HookEnabled(kind, operation) {
		return true
	}
	lua, webhook := i.lookUp(kind, operation)
	return lua != nil || webhook != nil
}

func (i *interpreter) GetReplicas(object *unstructured.Unstructured) (replicas int32, requirements *workv1alpha2.ReplicaRequirements, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationInterpretReplica); lua != nil {
		err = i.runScript(object, func() (err error) {
			replicas, requirements, _, err = lua.GetReplicas(object)
			return err
		})
		return replicas, requirements, err
	}
	return nativeInterpreter().GetReplicas(object)
}

func (i *interpreter) GetComponents(object *unstructured.Unstructured) (components []workv1alpha2.Component, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationInterpretComponent); lua != nil {
		err = i.runScript(object, func() (err error) {
			components, _, err = lua.GetComponents(object)
			return err
		})
		return components, err
	}
	return nativeInterpreter().GetComponents(object)
}

func (i *interpreter) ReviseReplica(object *unstructured.Unstructured, replicas int64) (revised *unstructured.Unstructured, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationReviseReplica); lua != nil {
		err = i.runScript(object, func() (err error) {
			revised, _, err = lua.ReviseReplica(object, replicas)
			return err
		})
		return revised, err
	}
	return nativeInterpreter().ReviseReplica(object, replicas)
}

func (i *interpreter) GetDependencies(object *unstructured.Unstructured) (dependencies []configv1alpha1.DependentObjectReference, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationInterpretDependency); lua != nil {
		err = i.runScript(object, func() (err error) {
			dependencies, _, err = lua.GetDependencies(object)
			return err
		})
		return dependencies, err
	}
	return nativeInterpreter().GetDependencies(object)
}

func (i *interpreter) Retain(desired, observed *unstructured.Unstructured) (retained *unstructured.Unstructured, err error) {
	if lua := i.scriptsFor(desired, configv1alpha1.InterpreterOperationRetain); lua != nil {
		err = i.runScript(desired, func() (err error) {
			retained, _, err = lua.Retain(desired, observed)
			return err
		})
		return retained, err
	}
	return nativeInterpreter().Retain(desired, observed)
}

func (i *interpreter) ReflectStatus(object *unstructured.Unstructured) (status *runtime.RawExtension, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationInterpretStatus); lua != nil {
		err = i.runScript(object, func() (err error) {
			status, _, err = lua.ReflectStatus(object)
			return err
		})
		return status, err
	}
	return nativeInterpreter().ReflectStatus(object)
}

func (i *interpreter) InterpretHealth(object *unstructured.Unstructured) (healthy bool, err error) {
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationInterpretHealth); lua != nil {
		err = i.runScript(object, func() (err error) {
			healthy, _, err = lua.InterpretHealth(object)
			return err
		})
		return healthy, err
	}
	return nativeInterpreter().InterpretHealth(object)
}

// AggregateStatus leaves a third party's kind alone, since its members report no status.
func (i *interpreter) AggregateStatus(object *unstructured.Unstructured, items []workv1alpha2.AggregatedStatusItem) (aggregated *unstructured.Unstructured, err error) {
	if !member.ReportsStatus(object.GroupVersionKind().GroupKind()) {
		return object, nil
	}
	if lua := i.scriptsFor(object, configv1alpha1.InterpreterOperationAggregateStatus); lua != nil {
		err = i.runScript(object, func() (err error) {
			aggregated, _, err = lua.AggregateStatus(object, items)
			return err
		})
		return aggregated, err
	}
	return nativeInterpreter().AggregateStatus(object, items)
}
