package kubectl

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	clusterscheme "github.com/karmada-io/karmada/pkg/apis/cluster/scheme"
	karmadaprinters "github.com/karmada-io/karmada/pkg/printers"
	karmadahandlers "github.com/karmada-io/karmada/pkg/printers/internalversion"
	"github.com/karmada-io/karmada/pkg/util"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/printers"
	handlers "k8s.io/kubernetes/pkg/printers/internalversion"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

var (
	kubernetesTables = sync.OnceValue(func() *printers.HumanReadableGenerator {
		return printers.NewTableGenerator().With(handlers.AddHandlers)
	})
	karmadaTables = sync.OnceValue(func() *karmadaprinters.HumanReadableGenerator {
		return karmadaprinters.NewTableGenerator().With(karmadahandlers.AddHandlers)
	})
)

// printerColumns follows serveDefaultColumnsIfEmpty.
func (r *resource) printerColumns() []apiextensionsv1.CustomResourceColumnDefinition {
	if columns := r.served.AdditionalPrinterColumns; len(columns) > 0 {
		return columns
	}
	return []apiextensionsv1.CustomResourceColumnDefinition{{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"}}
}

// convert returns the table of one object, with its wide columns, as the kind's server makes it.
func convert(t target) (*metav1.Table, error) {
	if t.resource.served != nil {
		convertor, err := tableconvertor.New(t.resource.printerColumns())
		if err != nil {
			return nil, err
		}
		return convertor.ConvertToTable(context.Background(), t.object, nil)
	}
	types := legacyscheme.Scheme
	if t.resource.is(clusterKind) {
		types = clusterscheme.Scheme
	}
	versioned, err := types.New(t.object.GroupVersionKind())
	if err != nil {
		return nil, fmt.Errorf("the columns of %s are not known", t.resource.Plural)
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(t.object.Object, versioned); err != nil {
		return nil, err
	}
	types.Default(versioned)
	internal, err := types.ConvertToVersion(versioned, runtime.InternalGroupVersioner)
	if err != nil {
		return nil, err
	}
	if t.resource.is(clusterKind) {
		return karmadaTables().GenerateTable(internal, karmadaprinters.GenerateOptions{Wide: true})
	}
	table, err := kubernetesTables().GenerateTable(internal, printers.GenerateOptions{Wide: true})
	if err != nil {
		// A kind with no printer of its own, such as Role.
		return rest.NewDefaultTableConvertor(t.resource.gvk().GroupVersion().WithResource(t.resource.Plural).GroupResource()).ConvertToTable(context.Background(), internal, nil)
	}
	return table, nil
}

// serverTable is the default output of get.
func (r *run) serverTable(l *listing) (table engine.Table, err error) {
	all := slices.Concat(l.found, l.preinstalled)
	if len(all) == 0 {
		blank := &unstructured.Unstructured{}
		blank.SetGroupVersionKind(l.resource.gvk())
		table.Columns, _, err = r.serverRow(target{resource: l.resource, object: blank})
	}
	for _, t := range all {
		var row engine.Row
		if table.Columns, row.Cells, err = r.serverRow(t); err != nil {
			break
		}
		table.Rows = append(table.Rows, row)
	}
	return table, err
}

// serverRow follows the client's decorateTable and printTable, and reconstructionRow in `karmadactl get`.
func (r *run) serverRow(t target) (columns []string, cells []engine.Cell, err error) {
	converted, err := convert(t)
	if err != nil {
		return nil, nil, err
	}
	add := func(column string, cell engine.Cell) {
		columns, cells = append(columns, strings.ToUpper(column)), append(cells, cell)
	}
	masked, unknown, wide := mask(t), r.unknownFields(t), r.Output.Format == "wide"
	if r.AllNamespaces && t.resource.Namespaced {
		add("NAMESPACE", textCell(t.object.GetNamespace()))
	}
	for i, column := range converted.ColumnDefinitions {
		if column.Priority == 0 || wide {
			add(column.Name, r.serverCell(t, masked, unknown, converted, i))
		}
		if i == 0 && r.Tool == engine.Karmadactl {
			add("CLUSTER", textCell(clusterLabel(t)))
		}
	}
	if r.Tool == engine.Karmadactl && (wide || !t.resource.is(podKind)) {
		add("ADOPTION", textCell(adoption(t)))
	}
	labelCell := func(text string) engine.Cell {
		if overlaps(jsontree.Path{"metadata", "labels"}, unknown) {
			return engine.Cell{Text: text, Kind: engine.CellUnknown}
		}
		return textCell(text)
	}
	for _, key := range r.Output.LabelColumns {
		add(key[strings.LastIndex(key, "/")+1:], labelCell(masked.GetLabels()[key]))
	}
	if r.Output.ShowLabels {
		add("LABELS", labelCell(labels.FormatLabels(masked.GetLabels())))
	}
	return columns, cells, nil
}

func clusterLabel(t target) string {
	if t.cluster == "" {
		return "Karmada"
	}
	return t.cluster
}

func adoption(t target) string {
	switch {
	case t.cluster == "":
		return "-"
	case t.object.GetLabels()[util.ManagedByKarmadaLabel] == util.ManagedByKarmadaLabelValue:
		return "Y"
	}
	return "N"
}

// serverCell reads the table's cell in column i, and says how much of it is the same in every run.
func (r *run) serverCell(t target, masked *unstructured.Unstructured, unknown []jsontree.Path, table *metav1.Table, i int) engine.Cell {
	definition, text := table.ColumnDefinitions[i], ""
	if cells := table.Rows[0].Cells; i < len(cells) && cells[i] != nil {
		text = fmt.Sprint(cells[i])
	}
	if first, _, cut := strings.Cut(text, "\n"); cut {
		text = first + "..."
	}
	switch column := strings.ToUpper(definition.Name); {
	case definition.Format == "name" && (r.Output.ShowKind || len(r.reply.Kinds) > 1):
		// karmadactl leaves the kind out when it finds objects of only one.
		cell := textCell(t.resource.qualifiedKind() + "/" + masked.GetName())
		cell.Also = []string{masked.GetName()}
		return cell
	case definition.Format == "name":
		return textCell(masked.GetName())
	case definition.Type == "date" || column == "AGE" || column == "DURATION":
		return engine.Cell{Text: engine.Masked, Kind: engine.CellAge}
	case t.resource.served != nil:
		if readsUnknown("{"+t.resource.printerColumns()[i-1].JSONPath+"}", unknown) {
			return engine.Cell{Text: text, Kind: engine.CellUnknown}
		}
	case r.isUnknownColumn(t, column, unknown):
		return engine.Cell{Text: text, Kind: engine.CellUnknown}
	case column == "CLUSTER-IP" && jsontree.At[string](masked.Object, "spec", "clusterIP") == engine.Masked:
		text = engine.Masked
	case column == "PORT(S)":
		for j, port := range jsontree.Maps(t.object.Object, "spec", "ports") {
			if jsontree.Maps(masked.Object, "spec", "ports")[j]["nodePort"] == engine.Masked {
				text = strings.Replace(text, fmt.Sprintf(":%v/", port["nodePort"]), ":"+engine.Masked+"/", 1)
			}
		}
	case column == "SELECTOR":
		if hash := t.object.GetLabels()["pod-template-hash"]; hash != "" {
			text = strings.ReplaceAll(text, hash, engine.Masked)
		}
	}
	return textCell(text)
}

func textCell(text string) engine.Cell {
	if strings.Contains(text, engine.Masked) {
		return engine.Cell{Text: text, Kind: engine.CellGenerated}
	}
	return engine.Cell{Text: text}
}
