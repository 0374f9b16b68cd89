package advice

import (
	"context"
	"strings"

	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/example"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// IdleSelectors warns of each resource selector whose type no server has, so that it can select nothing.
func IdleSelectors(ctx context.Context, staged *example.Example, policy *example.Member) error {
	for i, selector := range policy.Selectors()[:min(len(policy.Selectors()), example.MaxStandIns)] {
		path := jsontree.Path{"spec", "resourceSelectors"}.Index(i)
		if !isStated(policy, path.Child("apiVersion")) || !isStated(policy, path.Child("kind")) {
			continue
		}
		standIn, err := staged.StandIn(ctx, policy, selector)
		if err != nil {
			return err
		}
		for _, fault := range standIn.Admission.Faults {
			if fault.Kind.Refuses() && (fault.Path == "apiVersion" || fault.Path == "kind") {
				message := "this selector can match nothing: " + strings.TrimPrefix(fault.Message, fault.Path+": ")
				policy.Remark(path.Child(fault.Path), diag.Diagnostic{Rule: diag.NoEffect, Message: message, Help: fault.Help})
			}
		}
	}
	return nil
}

func isStated(m *example.Member, path jsontree.Path) bool {
	_, written := jsontree.Get(m.Source.Tree, path...)
	return written && !m.Source.IsUnknown(path)
}
