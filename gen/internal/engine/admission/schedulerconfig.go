package admission

import (
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/validation/field"
	schedulerconfig "k8s.io/kubernetes/pkg/scheduler/apis/config"
	schedulerscheme "k8s.io/kubernetes/pkg/scheduler/apis/config/scheme"
	schedulervalidation "k8s.io/kubernetes/pkg/scheduler/apis/config/validation"
	kjson "sigs.k8s.io/json"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// schedulerConfig is kube-scheduler's configuration file. No server stores it, but it is decoded and validated.
var schedulerConfig = &resource{versions: []string{"v1"}, admit: admitSchedulerConfig}

// schedulerConfigRemovals holds the minor release in which kube-scheduler stopped reading each version.
var schedulerConfigRemovals = map[string]int{"v1alpha1": 19, "v1alpha2": 19, "v1beta1": 23, "v1beta2": 28, "v1beta3": 29}

// identifySchedulerConfig returns nil once it has reported a version that kube-scheduler does not read.
func (r *request) identifySchedulerConfig() *resource {
	current := r.gvk.GroupKind().WithVersion(schedulerConfig.versions[0]).GroupVersion()
	switch minor, removed := schedulerConfigRemovals[r.gvk.Version]; {
	case r.gvk.GroupVersion() == current:
		return schedulerConfig
	case removed:
		r.report(engine.RemovedAPI, jsontree.Path{"apiVersion"},
			fmt.Sprintf("kube-scheduler no longer reads %s since Kubernetes v1.%d; use %s", r.gvk.GroupVersion(), minor, current))
	default:
		r.reportWrongAPIVersion(current)
	}
	return nil
}

// admitSchedulerConfig follows LoadConfigFromFile and Options.Validate in cmd/kube-scheduler.
func admitSchedulerConfig(r *request) {
	r.decodeStrictly(schedulerscheme.Scheme)
	for i, profile := range jsontree.At[jsontree.List](r.tree, "profiles") {
		for j, plugin := range jsontree.At[jsontree.List](profile, "pluginConfig") {
			r.decodePluginArgs(jsontree.Path{"profiles"}.Index(i).Child("pluginConfig").Index(j), plugin)
		}
	}
	if r.shapeOnly {
		return
	}
	decoded, err := runtime.Decode(serializer.NewCodecFactory(schedulerscheme.Scheme).UniversalDecoder(), jsontree.Encode(r.tree))
	if err != nil {
		r.report(engine.Invalid, nil, err.Error())
		return
	}
	configuration := decoded.(*schedulerconfig.KubeSchedulerConfiguration)
	configuration.APIVersion = r.gvk.GroupVersion().String()
	faults := schedulervalidation.ValidateKubeSchedulerConfiguration(configuration)
	if faults == nil {
		return
	}
	for _, err := range faults.Errors() {
		if located, ok := errors.AsType[*field.Error](err); ok {
			r.reportFieldError(located.Field, located.ErrorBody())
		} else {
			r.report(engine.Invalid, nil, err.Error())
		}
	}
}

// decodePluginArgs is strict with the arguments of an in-tree plugin. Those of any other plugin may be anything.
func (r *request) decodePluginArgs(path jsontree.Path, plugin jsontree.Value) {
	typed, err := schedulerscheme.Scheme.New(r.gvk.GroupVersion().WithKind(jsontree.At[string](plugin, "name") + "Args"))
	args := jsontree.At[jsontree.Map](plugin, "args")
	if err != nil || args == nil {
		return
	}
	path = path.Child("args")
	r.coerceBelow(goShapeOf(reflect.TypeOf(typed)), path, args)
	for _, unknown := range must(kjson.UnmarshalStrict(jsontree.Encode(args), typed, kjson.DisallowUnknownFields)) {
		r.reportUnknownField(path.String() + "." + unknown.(kjson.FieldError).FieldPath()) //nolint:errorlint // the decoder does not wrap them
	}
}
