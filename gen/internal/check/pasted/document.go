package pasted

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docproof/docproof/gen/internal/check/rewrite"
	"github.com/docproof/docproof/gen/internal/diag"
	"github.com/docproof/docproof/gen/internal/diag/reason"
	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/manifest"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// document compares YAML or JSON. Authors trim it without saying so, so only the fields that it has count.
func (c comparer) document() Comparison {
	var text strings.Builder
	starts := []int{0}
	for line := range strings.Lines(c.Text) {
		if starts = append(starts, starts[len(starts)-1]+len(line)); elision.MatchString(strings.TrimSpace(line)) {
			line = "\n"
		}
		text.WriteString(line)
	}
	root, err := manifest.ParseNode(text.String())
	if err != nil || root == nil || root.Kind != yaml.MappingNode || len(c.reply.Documents) != 1 {
		return unchecked(reason.OutputForm.With("it is not one YAML or JSON object"))
	}
	printed := c.reply.Documents[0]
	path, actual, found := locate(root, jsontree.DecodeMap(printed.JSON))
	if !found {
		return unchecked(reason.OutputForm.With("it is not clear which part of the object it shows"))
	}
	d := &documentPair{comparer: c, starts: starts, unknown: printed.Unknown}
	d.OtherCapacity = len(c.reply.Divisions) > 0
	d.compare(path, root, actual)
	if d.judged == 0 {
		return unchecked(reason.NotSimulated.With("none of its fields is simulated"))
	}
	return d.Comparison
}

// locate finds the part of an object that a pasted mapping shows: all of it, or the one mapping that has its keys.
func locate(root *yaml.Node, object jsontree.Map) (at jsontree.Path, part jsontree.Value, found bool) {
	var keys []string
	for i := 0; i < len(root.Content); i += 2 {
		keys = append(keys, root.Content[i].Value)
	}
	_, isList := object["items"]
	if slices.Contains(keys, "items") == isList && shared(keys, append(jsontree.Keys(object), "status")) > 0 {
		return nil, object, true
	}
	matches := 0
	jsontree.Walk(object, func(path jsontree.Path, value jsontree.Value) {
		if mapping, ok := value.(jsontree.Map); ok && shared(keys, jsontree.Keys(mapping)) == len(keys) {
			at, part, matches = path, value, matches+1
		}
	})
	return at, part, matches == 1
}

type documentPair struct {
	comparer
	Comparison
	// starts holds the offset of each line.
	starts  []int
	unknown []string
	// judged counts the values that were compared, and agreed those that were equal.
	judged, agreed int
}

var (
	// How often an object was written, and when, differs between runs and releases.
	bookkeeping = regexp.MustCompile(`(?i)generation$|^(?:resourceVersion|uid|managedFields|kubectl.kubernetes.io/last-applied-configuration)$`)
	timestamp   = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:`)
	emptyValues = []string{"", "0", "false", "null", "~"}
)

func (d *documentPair) compare(path jsontree.Path, stated *yaml.Node, actual jsontree.Value) {
	list, isList := actual.(jsontree.List)
	mapping, isMapping := actual.(jsontree.Map)
	switch {
	case slices.Contains(d.unknown, path.String()):
		d.Partial = reason.NotSimulated.With(path.String() + " is not simulated")
	case actual == engine.Masked, actual == nil && mayBeAdded(path):
	case stated.Kind == yaml.MappingNode && (isMapping || actual == nil):
		for i := 0; i < len(stated.Content); i += 2 {
			if key := stated.Content[i].Value; !bookkeeping.MatchString(key) {
				d.compare(path.Child(key), stated.Content[i+1], mapping[key])
			}
		}
	case stated.Kind == yaml.SequenceNode && (isList || actual == nil):
		d.compareList(path, stated, list)
	case stated.Kind == yaml.ScalarNode:
		d.compareScalar(path, stated, actual)
	case stated.Kind != yaml.AliasNode:
		d.wrong(path, stated, "", jsontree.Text(actual), "%s has another type", path)
		d.leaveAlone("it does not change the type of " + path.String())
	}
}

// mayBeAdded reports whether a field is metadata that a client or a controller could add. Their labels have prefixes.
func mayBeAdded(path jsontree.Path) bool {
	at := slices.Index(path, "metadata")
	if at < 0 || path[len(path)-1] == "name" {
		return false
	}
	return len(path) == at+1 || path[at+1] != "labels" || strings.Contains(path[len(path)-1], "/")
}

func (d *documentPair) compareScalar(path jsontree.Path, stated *yaml.Node, actual jsontree.Value) {
	text, isString := actual.(string)
	if !isString && actual != nil {
		text = jsontree.Text(actual)
	}
	switch {
	case stated.Tag == "!!null" && d.elided, fitsHole(stated.Value, text), timestamp.MatchString(stated.Value) && actual != nil:
	case engine.MatchesMasked(strings.TrimSpace(text), strings.TrimSpace(stated.Value)), actual == nil && slices.Contains(emptyValues, stated.Value),
		sameShortage(stated.Value, text):
		d.judged++
		d.agreed++
	case actual == nil:
		d.wrong(path, stated, stated.Value, "", "the command prints no %s", path)
		d.keep(path.String())
	default:
		d.wrong(path, stated, stated.Value, text, "the command prints %s for %s", Readable(text), path)
		d.correct(path, stated, actual)
	}
}

// correct replaces a scalar that is written on one line, and holds nothing but a value.
func (d *documentPair) correct(path jsontree.Path, stated *yaml.Node, actual jsontree.Value) {
	at, printed := d.span(stated), Readable(jsontree.Text(actual))
	switch {
	case d.Text[at.Start:at.End] != stated.Value || stated.Value == "" && stated.Style == 0 || !jsontree.IsLeaf(actual),
		stated.Style&yaml.SingleQuotedStyle != 0 && strings.Contains(printed, "\n"):
		d.leaveAlone(path.String() + " is not one plain value on one line")
	case d.isValue(stated.Value, printed), path[len(path)-1] == "message" && rewrite.IsMessage(stated.Value, printed):
		d.Edits = append(d.Edits, diag.Edit{Span: at, Text: d.scalarText(stated, actual)})
	default:
		d.keep(stated.Value)
	}
}

// scalarText writes a value to stand where a scalar does, inside its quotes if it has any.
func (d *documentPair) scalarText(stated *yaml.Node, actual jsontree.Value) string {
	text := Readable(jsontree.Text(actual))
	switch _, isString := actual.(string); {
	case stated.Style&yaml.SingleQuotedStyle != 0:
		return strings.ReplaceAll(text, "'", "''")
	case stated.Style&yaml.DoubleQuotedStyle != 0:
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	case isString:
		// In a flow collection, a comma or a bracket would end the value.
		value, err := manifest.ParseValue(text)
		if err != nil || value != actual || strings.ContainsAny(text, ",[]{}") || d.Command.Format() == "json" {
			return strconv.Quote(text)
		}
	}
	return text
}

// compareList pairs items in any order: first those that agree, and then the most alike.
func (d *documentPair) compareList(path jsontree.Path, stated *yaml.Node, actual jsontree.List) {
	partners, taken := map[int]int{}, map[int]bool{}
	for _, exact := range []bool{true, false} {
		for i, item := range stated.Content {
			if _, paired := partners[i]; paired {
				continue
			}
			best, most := -1, -1
			for j := range actual {
				trial := &documentPair{comparer: d.comparer, starts: d.starts, unknown: d.unknown}
				if !taken[j] {
					trial.compare(path.Index(j), item, actual[j])
				}
				if !taken[j] && trial.agreed > most && (len(trial.Differences) == 0) == exact {
					best, most = j, trial.agreed
				}
			}
			if best >= 0 {
				partners[i], taken[best] = best, true
			}
		}
	}
	capacity, before := d.OtherCapacity, len(d.Differences)
	inMetadata := slices.Contains(path, "metadata")
	for i, item := range stated.Content {
		if j, paired := partners[i]; paired {
			d.compare(path.Index(j), item, actual[j])
		} else if !inMetadata {
			d.wrong(path, item, "", "", "the command prints no such item in %s", path)
			d.leaveAlone("it would drop an item of " + path.String())
		}
	}
	if len(taken) < len(actual) && !d.elided && !inMetadata {
		d.wrong(path, stated, strconv.Itoa(len(stated.Content)), strconv.Itoa(len(actual)), "the command prints %d items in %s", len(actual), path)
		d.leaveAlone("it does not add items to " + path.String())
	}
	if last := path[len(path)-1]; len(d.Differences) > before && (last == "clusters" || last == "aggregatedStatus") {
		d.OtherCapacity = capacity && d.couldRead(listedShares(stated), listedShares(nodeOf(actual)))
	}
}

func nodeOf(value jsontree.Value) *yaml.Node {
	node, _ := manifest.ParseNode(string(jsontree.Encode(value))) // JSON is YAML
	return node
}

// listedShares writes a binding's list of clusters as names, each with its replicas.
func listedShares(list *yaml.Node) string {
	var words []string
	for _, item := range list.Content {
		var share struct {
			Name, Replicas string
			ClusterName    string `yaml:"clusterName"`
			Status         struct{ Replicas string }
		}
		if item.Decode(&share) == nil {
			words = append(words, share.Name, share.ClusterName, share.Replicas, share.Status.Replicas)
		}
	}
	return strings.Join(words, " ")
}

func (d *documentPair) wrong(path jsontree.Path, at *yaml.Node, stated, actual, format string, args ...any) {
	d.judged++
	isCount := len(path) > 0 && strings.HasSuffix(strings.ToLower(path[len(path)-1]), "replicas")
	d.OtherTotal = isCount && (d.OtherTotal || len(d.Differences) == 0)
	d.OtherCapacity = d.OtherCapacity && (isCount && d.Command.OnMembers() || slices.Contains(path, "conditions") || slices.Contains(path, "gracefulEvictionTasks"))
	d.differ(d.span(at), stated, actual, format, args...)
}

// span is where a scalar on one line is written, without its quotes. For anything else it is where that starts.
func (d *documentPair) span(node *yaml.Node) diag.Span {
	start := d.starts[min(node.Line, len(d.starts))-1]
	line, _, _ := strings.Cut(d.Text[start:], "\n")
	runes := []rune(line)
	start += len(string(runes[:min(node.Column-1, len(runes))]))
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		start++
	}
	if start = min(start, len(d.Text)); strings.HasPrefix(d.Text[start:], node.Value) {
		return diag.Span{Start: start, End: start + len(node.Value)}
	}
	return diag.Span{Start: start, End: start}
}
