package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/util/jsontree"
)

// bookkeeping returns the mask of a field that says how often or when an object was written, or "". Releases differ
// in which objects have such fields, and in what they count.
func bookkeeping(f field) string {
	if strings.HasSuffix(strings.ToLower(f.key()), "observedgeneration") {
		_, isCount := jsontree.Int(f.actual)
		if isCount {
			return engine.MaskedCount
		}
	}
	if len(f.path) < 2 || f.path[len(f.path)-2] != "metadata" {
		return ""
	}
	return bookkeepingMasks[f.key()]
}

// withForm gives a free value of a stored object the form that its field has. Those of a reply have one already.
func withForm(path jsontree.Path, text string) string {
	if text != engine.Masked || len(path) == 0 {
		return text
	}
	switch key := strings.ToLower(path[len(path)-1]); {
	case strings.HasSuffix(key, "uid"), strings.HasSuffix(key, "permanent-id"):
		return engine.MaskedID
	case strings.HasSuffix(key, "generation"), key == "resourceversion":
		return engine.MaskedCount
	case strings.HasSuffix(key, "time"), strings.HasSuffix(key, "timestamp"), key == "timeadded":
		return engine.MaskedTime
	case strings.HasSuffix(key, "nodeport"):
		return engine.MaskedPort
	case key == "clusterip", slices.Contains(path, "clusterIPs"):
		return engine.MaskedAddress
	}
	return text
}

var bookkeepingMasks = map[string]string{
	"generation": engine.MaskedCount, "resourceVersion": engine.MaskedCount, "uid": engine.MaskedID, "creationTimestamp": engine.MaskedTime,
}

var (
	// formerLabels are those that earlier releases of Karmada put on objects.
	formerLabels = regexp.MustCompile(`^(?:(?:cluster)?(?:propagationpolicy|resourcebinding)|work)\.karmada\.io/(?:name|namespace|uid|key)$`)
	// platformKeys are the labels and annotations that hosted clusters, network plugins and load balancers add to everything of a kind.
	platformKeys = regexp.MustCompile(`^(?:cloud\.google\.com/neg(?:-status)?|kubernetes\.io/psp|k8s\.v1\.cni\.cncf\.io/networks?-status|` +
		`metallb\.(?:io|universe\.tf)/ip-allocated-from-pool|` +
		`(?:autopilot\.gke\.io|(?:[\w.]+\.)?cattle\.io|cni\.projectcalico\.org|k8s\.ovn\.org|(?:[\w.]+\.)?openshift\.io)/.+)$`)
)

// isAddedElsewhere reports whether a path is that of a label or an annotation which is written by something that does not run here.
func (m Matcher) isAddedElsewhere(path jsontree.Path) bool {
	if len(path) < 3 || path[len(path)-3] != "metadata" {
		return false
	}
	key := path[len(path)-1]
	domain, _, hasPrefix := strings.Cut(key, "/")
	// The controller of a third party's kind marks its objects under its own domain.
	owner := ownerOf(m.Group)
	isOfController := hasPrefix && owner == ownerOf(domain) && strings.Contains(owner, ".") && owner != "karmada.io" && owner != "k8s.io"
	return isOfController || platformKeys.MatchString(key) || path[len(path)-2] == "labels" && formerLabels.MatchString(key)
}

// ownerOf returns the last two parts of a domain.
func ownerOf(domain string) string {
	parts := strings.Split(domain, ".")
	return strings.Join(parts[max(len(parts)-2, 0):], ".")
}
