package apiserver

import (
	"context"
	"fmt"
	"sync"

	clusterscheme "github.com/karmada-io/karmada/pkg/apis/cluster/scheme"
	karmadaprinters "github.com/karmada-io/karmada/pkg/printers"
	karmadahandlers "github.com/karmada-io/karmada/pkg/printers/internalversion"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/printers"
	handlers "k8s.io/kubernetes/pkg/printers/internalversion"
)

var (
	kubernetesTables = sync.OnceValue(func() *printers.HumanReadableGenerator {
		return printers.NewTableGenerator().With(handlers.AddHandlers)
	})
	karmadaTables = sync.OnceValue(func() *karmadaprinters.HumanReadableGenerator {
		return karmadaprinters.NewTableGenerator().With(karmadahandlers.AddHandlers)
	})
)

// tableOf has a row for each of a call's objects.
func tableOf(call *Call) (*metav1.Table, error) {
	table := &metav1.Table{TypeMeta: metav1.TypeMeta{APIVersion: metav1.SchemeGroupVersion.String(), Kind: "Table"}, Rows: []metav1.TableRow{}}
	printOne, err := printerOf(call)
	if err != nil {
		return nil, err
	}
	if len(call.Objects) == 0 {
		// karmadactl takes the columns from the last member, which may have no rows.
		list := &unstructured.Unstructured{Object: map[string]any{"items": []any{}}}
		list.SetGroupVersionKind(call.kind().GroupVersion().WithKind(call.Resource.Kind + "List"))
		if empty, err := printOne(list); err == nil {
			table.ColumnDefinitions = empty.ColumnDefinitions
		}
	}
	for _, object := range call.Objects {
		one, err := printOne(object)
		if err != nil {
			return nil, err
		}
		row := one.Rows[0]
		row.Object = runtime.RawExtension{Object: object}
		if call.query("includeObject") != string(metav1.IncludeObject) {
			metadata := meta.AsPartialObjectMetadata(object)
			metadata.SetGroupVersionKind(metav1.SchemeGroupVersion.WithKind("PartialObjectMetadata"))
			row.Object.Object = metadata
		}
		table.ColumnDefinitions, table.Rows = one.ColumnDefinitions, append(table.Rows, row)
	}
	return table, nil
}

// printer makes the table of one object, with its wide columns.
type printer func(*unstructured.Unstructured) (*metav1.Table, error)

func printerOf(call *Call) (printer, error) {
	resource := call.Resource
	switch {
	case resource.Guessed:
		return nil, fmt.Errorf("there is no CRD for %s, so its columns are not known", resource.GroupResource())
	case resource.Custom != nil:
		convertor, err := tableconvertor.New(resource.Columns(call.Version))
		return func(object *unstructured.Unstructured) (*metav1.Table, error) {
			return convertor.ConvertToTable(context.Background(), object, nil)
		}, err
	case clusterscheme.Scheme.Recognizes(call.kind()):
		return printCluster, nil
	}
	return func(object *unstructured.Unstructured) (*metav1.Table, error) {
		if converted, err := internal(legacyscheme.Scheme, object); err == nil {
			if table, err := kubernetesTables().GenerateTable(converted, printers.GenerateOptions{Wide: true}); err == nil {
				return table, nil
			}
		}
		if resource.Kind == "APIService" || resource.IsKarmada() {
			return nil, fmt.Errorf("the columns of %s are not known", resource.Plural)
		}
		// A kind with no printer of its own, such as Role.
		return rest.NewDefaultTableConvertor(resource.GroupResource()).ConvertToTable(context.Background(), object, nil)
	}, nil
}

func printCluster(object *unstructured.Unstructured) (*metav1.Table, error) {
	converted, err := internal(clusterscheme.Scheme, object)
	if err != nil {
		return nil, err
	}
	return karmadaTables().GenerateTable(converted, karmadaprinters.GenerateOptions{Wide: true})
}
