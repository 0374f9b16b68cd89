package admission

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/generic"
	"k8s.io/apiserver/pkg/admission/plugin/policy/matching"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/apiserver/pkg/cel/environment"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/lru"
)

// isExemptFromPolicies follows admissionResources: no policy can lock the policies themselves.
func (c *chain) isExemptFromPolicies() bool {
	return c.gvk.Group == registrationv1.GroupName && strings.Contains(c.gvk.Kind, "AdmissionPolicy")
}

func (c *chain) policyMatcher() generic.PolicyMatcher {
	namespaces := staticIndexer{objects: []any{c.server.namespaceObject(c.attributes().GetNamespace())}}
	return generic.NewPolicyMatcher(matching.NewMatcher(corelisters.NewNamespaceLister(namespaces), noClient))
}

// validatePolicies follows calculatePolicyData, and hands each policy to upstream's dispatcher.
// A server names one denial, and may pick any, so all are reported.
func (c *chain) validatePolicies() {
	if c.isExemptFromPolicies() {
		return
	}
	dispatcher := validating.NewDispatcher(authorizerfactory.NewAlwaysAllowAuthorizer(), c.policyMatcher())
	bindings := storedOf[validating.PolicyBinding](c.server, "ValidatingAdmissionPolicyBinding", nil)
	for _, policy := range storedOf[validating.Policy](c.server, "ValidatingAdmissionPolicy", nil) {
		hook := validating.PolicyHook{Policy: policy, Evaluator: lazyValidator{c, policy}}
		if policy.Spec.ParamKind != nil {
			hook.ParamInformer, hook.ParamScope = c.params(policy.Spec.ParamKind)
		}
		for _, binding := range bindings {
			if binding.Spec.PolicyName != policy.Name {
				continue
			}
			hook.Bindings = []*validating.PolicyBinding{binding}
			err := dispatcher.Dispatch(c.ctx, c.attributes(), c.objectInterfaces(), []validating.PolicyHook{hook})
			if err != nil && c.lacksParams(hook) {
				c.markUnsupported(fmt.Sprintf("ValidatingAdmissionPolicyBinding/%s takes its parameters from a %s that the example does not show",
					binding.Name, policy.Spec.ParamKind.Kind))
			} else {
				c.reject(err)
			}
		}
	}
}

// lacksParams reports whether a binding is well formed and finds no parameters.
func (c *chain) lacksParams(hook validating.PolicyHook) bool {
	ref := hook.Bindings[0].Spec.ParamRef.DeepCopy()
	if ref != nil {
		ref.ParameterNotFoundAction = nil
	}
	params, err := generic.CollectParams(hook.Policy.Spec.ParamKind, hook.ParamInformer, hook.ParamScope, ref, c.namespace())
	return err == nil && len(params) == 0
}

// params lists the stored objects of a policy's paramKind.
func (c *chain) params(kind *registrationv1.ParamKind) (paramInformer, meta.RESTScope) {
	var listed staticIndexer
	for _, object := range c.server.stored {
		if object.APIVersion == kind.APIVersion && object.Kind == kind.Kind {
			listed.objects = append(listed.objects, &unstructured.Unstructured{Object: must(decode(object.JSON))})
		}
	}
	if known, ok := c.server.Kind(kind.APIVersion, kind.Kind); ok && !known.Namespaced {
		return paramInformer{listed}, meta.RESTScopeRoot
	}
	return paramInformer{listed}, meta.RESTScopeNamespace
}

type paramInformer struct{ indexer staticIndexer }

func (p paramInformer) Informer() cache.SharedIndexInformer {
	return staticInformer{indexer: p.indexer}
}
func (p paramInformer) Lister() cache.GenericLister {
	return cache.NewGenericLister(p.indexer, schema.GroupResource{})
}

// lazyValidator compiles a policy only once an object matches it.
type lazyValidator struct {
	chain  *chain
	policy *validating.Policy
}

const maxCachedPolicies = 64

var policyCache = sync.OnceValue(func() *lru.Cache { return lru.New(maxCachedPolicies) })

func (v lazyValidator) Validate(ctx context.Context, resource schema.GroupVersionResource, attributes *admission.VersionedAttributes,
	params runtime.Object, namespace *corev1.Namespace, budget int64, authz authorizer.Authorizer,
) validating.ValidateResult {
	spec := must(json.Marshal(v.policy.Spec))
	if bytes.Contains(spec, []byte("userInfo")) || bytes.Contains(spec, []byte("authorizer.")) {
		v.chain.markUnsupported(fmt.Sprintf("ValidatingAdmissionPolicy/%s depends on who makes the request, which an example does not say", v.policy.Name))
		return validating.ValidateResult{}
	}
	key := sha256.Sum256(spec)
	compiled, known := policyCache().Get(key)
	if !known {
		compiled = compilePolicy(v.policy)
		policyCache().Add(key, compiled)
	}
	return compiled.(validating.Validator).Validate(ctx, resource, attributes, params, namespace, budget, authz)
}

var policyEnvironment = sync.OnceValue(func() *cel.CompositionEnv {
	return must(cel.NewCompositionEnv(cel.VariablesTypeName, environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())))
})

// compilePolicy follows upstream's function of that name, which is unexported.
func compilePolicy(policy *validating.Policy) validating.Validator {
	spec := policy.Spec
	compiler := cel.NewCompositedCompilerFromTemplate(policyEnvironment())
	declared := cel.OptionalVariableDeclarations{HasParams: spec.ParamKind != nil, HasAuthorizer: true}
	for _, variable := range spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	var conditions, validations, annotations []cel.ExpressionAccessor
	messages := make([]cel.ExpressionAccessor, len(spec.Validations))
	for _, condition := range spec.MatchConditions {
		conditions = append(conditions, new(matchconditions.MatchCondition(condition)))
	}
	for i, rule := range spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: rule.Expression, Message: rule.Message, Reason: rule.Reason})
		if rule.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: rule.MessageExpression}
		}
	}
	for _, annotation := range spec.AuditAnnotations {
		annotations = append(annotations, &validating.AuditAnnotationCondition{Key: annotation.Key, ValueExpression: annotation.ValueExpression})
	}
	compile := func(expressions []cel.ExpressionAccessor, declared cel.OptionalVariableDeclarations) cel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declared, environment.StoredExpressions)
	}
	var matcher matchconditions.Matcher
	if len(conditions) > 0 {
		matcher = matchconditions.NewMatcher(compile(conditions, declared), spec.FailurePolicy, "policy", "validate", policy.Name)
	}
	return validating.NewValidator(compile(validations, declared), matcher, compile(annotations, declared),
		compile(messages, cel.OptionalVariableDeclarations{HasParams: declared.HasParams}), spec.FailurePolicy)
}

// matches reports whether a policy with these constraints would see the request. An error counts as a match.
func (c *chain) matches(constraints *registrationv1.MatchResources) bool {
	policy := &validating.Policy{Spec: registrationv1.ValidatingAdmissionPolicySpec{MatchConstraints: constraints}}
	matched, _, _, err := c.policyMatcher().DefinitionMatches(c.attributes(), c.objectInterfaces(), validating.NewValidatingAdmissionPolicyAccessor(policy))
	return matched || err != nil
}

// matchingMutatingPolicy reads mutating policies as validating ones, whose fields for matching are the same.
func (c *chain) matchingMutatingPolicy() string {
	if c.isExemptFromPolicies() || c.isDelete() {
		return ""
	}
	bindings := storedOf[validating.PolicyBinding](c.server, "MutatingAdmissionPolicyBinding", nil)
	for _, policy := range storedOf[validating.Policy](c.server, "MutatingAdmissionPolicy", nil) {
		bound := slices.ContainsFunc(bindings, func(binding *validating.PolicyBinding) bool { return binding.Spec.PolicyName == policy.Name })
		if bound && c.matches(policy.Spec.MatchConstraints) {
			return fmt.Sprintf("MutatingAdmissionPolicy/%s may change %s/%s, and docproof does not run mutating policies", policy.Name, c.gvk.Kind, c.name())
		}
	}
	return ""
}

// matchingWebhook finds a webhook that the server would call. Its matchConditions are taken to hold.
func matchingWebhook(kind string) func(*chain) string {
	return func(c *chain) string {
		if c.gvk.Group == registrationv1.GroupName {
			return ""
		}
		for _, configuration := range storedOf[registrationv1.ValidatingWebhookConfiguration](c.server, kind, nil) {
			for _, hook := range configuration.Webhooks {
				constraints := &registrationv1.MatchResources{NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector, MatchPolicy: hook.MatchPolicy}
				for _, rule := range hook.Rules {
					constraints.ResourceRules = append(constraints.ResourceRules, registrationv1.NamedRuleWithOperations{RuleWithOperations: rule})
				}
				// Karmada's own webhooks are linked, and run anyway.
				if len(hook.Rules) > 0 && !isKarmadaGroup(hook.Name) && c.matches(constraints) {
					return fmt.Sprintf("%s/%s sends %s/%s to the webhook %s, which docproof never calls", kind, configuration.Name, c.gvk.Kind, c.name(), hook.Name)
				}
			}
		}
		return ""
	}
}
