package live

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/docproof/docproof/gen/internal/engine/admission"
	"github.com/docproof/docproof/gen/internal/engine/live/plane"
)

var (
	unknownField   = regexp.MustCompile(`unknown field ("(?:[^"\\]|\\.)*")`)
	webhookDenial  = regexp.MustCompile(`^admission webhook "[^"]*" denied the request: `)
	decodingFailed = regexp.MustCompile(`^\w+ in version "\w+" cannot be handled as a \w+: `)
	// aboutCluster matches the refusals that another cluster would not make.
	aboutCluster = regexp.MustCompile(`no PriorityClass with name \S+ was found|RuntimeClass "[^"]*" not found|` +
		`failed to allocate IP [^,\]]*|provided port is already allocated|not configured (on|for) this cluster|cluster is not configured for dual-stack`)
)

// unknownFields lists the paths for which strict decoding refused an object.
func unknownFields(reply plane.Reply) []string {
	if reply.OK() {
		return nil
	}
	_, list, strict := strings.Cut(reply.Status().Message, "strict decoding error: ")
	if !strict {
		return nil
	}
	var paths []string
	for _, match := range unknownField.FindAllStringSubmatch(list, -1) {
		if path, err := strconv.Unquote(match[1]); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// verdictOf takes a server's status and warnings apart.
func verdictOf(reply plane.Reply) admission.Verdict {
	verdict := admission.Verdict{Warnings: reply.Warnings}
	if reply.OK() {
		return verdict
	}
	status := reply.Status()
	message := webhookDenial.ReplaceAllString(status.Message, "")
	switch {
	case decodingFailed.MatchString(message):
		verdict.Undecodable = decodingFailed.ReplaceAllString(message, "")
	case message != status.Message && reply.Code == http.StatusBadRequest:
		// A mutating webhook decodes an object before its schema is checked.
		verdict.Undecodable = message
	case status.Reason == metav1.StatusReasonInvalid && status.Details != nil && len(status.Details.Causes) > 0:
		verdict.Causes = status.Details.Causes
	default:
		verdict.Denial = message
	}
	return verdict
}

// isServerError reports whether a failure says nothing about the object.
func isServerError(reply plane.Reply) bool {
	switch reply.Code {
	case http.StatusUnauthorized, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return reply.Code == http.StatusInternalServerError && strings.Contains(reply.Status().Message, "failed calling webhook")
}

// isNotSynced reports whether an admission policy gave up waiting for the informer of its parameters.
func isNotSynced(reply plane.Reply) bool {
	return !reply.OK() && strings.Contains(reply.Status().Message, "not yet synced to use for admission")
}

// dependsOnCluster returns the server's reason if it is about the cluster and not the object.
func dependsOnCluster(reply plane.Reply) string {
	if reply.OK() {
		return ""
	}
	return aboutCluster.FindString(reply.Status().Message)
}
