package kubectl

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/docproof/docproof/gen/internal/engine"
	forms "github.com/docproof/docproof/gen/internal/engine/kubectl/printed"
)

// wordings are those that other releases of the tools have for a line.
var wordings = []struct {
	now    *regexp.Regexp
	others []string
}{
	{regexp.MustCompile(`^(.* deleted) from \S+ namespace(.*)$`), []string{"$1$2"}},
	{regexp.MustCompile(`^No resources found.*$`), []string{"No resources found", "No resources found."}},
	{regexp.MustCompile(`^(\S+) unlabeled$`), []string{"$1 labeled"}},
	{regexp.MustCompile(`^(\S+) patched \(no change\)$`), []string{"$1 not patched"}},
	{regexp.MustCompile(`^(node/\S+) drained$`), []string{"$1 evicted"}},
	{regexp.MustCompile(`^(\w+)((?:\.\w+)*)/(\S+) ([a-z ]+)$`), []string{`$1 "$3" $4`, `$1$2 "$3" $4`}},
	{regexp.MustCompile(`^(\w+)\.[\w.]+ (".*" deleted).*$`), []string{"$1 $2", "$1.extensions $2"}},
	{regexp.MustCompile(`^(deployment|daemonset|replicaset)\.apps/`), []string{"$1.extensions/"}},
	{regexp.MustCompile(`^(deployment|daemonset|statefulset)\.apps/(\S+)$`), []string{`${1}s "$2"`, `${1}s "$2":`}},
	{regexp.MustCompile(`^evicting pod \S+/(\S+)$`), []string{`evicting pod "$1"`}},
}

func lineOf(text string) engine.Line {
	line := engine.Line{Text: text}
	for _, wording := range wordings {
		for _, other := range wording.others {
			if also := wording.now.ReplaceAllString(text, other); also != text {
				line.Also = append(line.Also, also)
			}
		}
	}
	return line
}

func (r *run) readLines(text string) error {
	if err := r.checkWait(); err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	mask := r.textMask(r.targets...)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(strings.ToLower(line), "warning: ") && !strings.HasPrefix(line, "Flag --") {
			read := lineOf(mask(line))
			read.Subject = r.subjectIn(line)
			read.Ordered = r.Name() == "rollout history" || r.sortsByKnownField() && !engine.HasMask(read.Text)
			r.reply.Lines = append(r.reply.Lines, read)
		}
	}
	switch {
	case r.Verb == engine.VerbDrain:
		r.readDrain()
	case r.Has("list") && (r.Verb == engine.VerbLabel || r.Verb == engine.VerbAnnotate): // they print in the order of a map
		slices.SortFunc(r.reply.Lines, func(a, b engine.Line) int { return cmp.Compare(a.Text, b.Text) })
	}
	return nil
}

// checkWait refuses to say that a wait has ended if the status that it saw may be otherwise.
func (r *run) checkWait() error {
	if r.Verb != engine.VerbWait && r.Name() != "rollout status" {
		return nil
	}
	for _, t := range r.targets {
		if !r.knowsStatus(t) && t.resource.GroupKind() != crdKind && t.resource.GroupKind() != nodeKind {
			return fmt.Errorf("the status of %s is not known", t.ref())
		}
	}
	return nil
}

var (
	// A failed apply repeats its patch, which holds the whole manifest.
	appliedPatch = regexp.MustCompile(`(?s)error when applying patch:.*?\nfor: "[^"]*": `)
	// How a value of several fields is written has changed between releases, and so has the list of a pod's fields that may change.
	dumpedValue = regexp.MustCompile(`(Invalid value: )(?:null|[\[{].*[\]}]|".{60,}")(: )|(may not change fields other than ).*`)
	// Several errors are printed one on a line, with nothing before them. Those of one command start alike.
	firstWord   = regexp.MustCompile(`^\w*\W`)
	unknownType = regexp.MustCompile(`doesn't have a resource type "([^"]*)"`)
)

// readErrors returns an error for a failure that a real cluster need not have.
func (r *run) readErrors(failure string) error {
	if failure == "" {
		return nil
	}
	if err := r.checkFailure(failure); err != nil {
		return err
	}
	mask, head := r.textMask(r.targets...), ""
	for line := range strings.Lines(appliedPatch.ReplaceAllString(failure, "")) {
		line = mask(dumpedValue.ReplaceAllString(strings.TrimSpace(line), "${1}${3}"+engine.MaskedUnknown+"${2}"))
		cause, isCause := strings.CutPrefix(line, "* ")
		switch {
		case strings.HasSuffix(line, " is invalid:"):
			head = line
		case isCause && head != "":
			r.reply.Errors, r.reply.Rejected = append(r.reply.Errors, head+" "+cause), true
		case forms.StartsError(line), len(r.reply.Errors) == 0, firstWord.FindString(line) == firstWord.FindString(r.reply.Errors[0]) && line != "":
			r.reply.Errors = append(r.reply.Errors, line)
		case line != "" && !strings.HasSuffix(r.reply.Errors[len(r.reply.Errors)-1], engine.MaskedUnknown):
			r.reply.Advice = append(r.reply.Advice, line)
		}
	}
	return nil
}

func (r *run) checkFailure(failure string) error {
	if match := unknownType.FindStringSubmatch(failure); match != nil && !r.mayDefine(match[1]) {
		return fmt.Errorf("no CRD that docproof knows defines the resource type %q", match[1])
	}
	switch r.Verb {
	case engine.VerbWait:
		return errors.New("what the command waits for does not happen here")
	case engine.VerbDrain:
		return errors.New("the drain stops here, and on a real node other pods would have a part in that")
	}
	for _, c := range r.calls {
		if !apierrors.IsNotFound(c.Err) || c.Name == "" || !strings.Contains(failure, fmt.Sprintf("%q not found", c.Name)) {
			continue
		}
		missing := c.ref()
		if !r.isComplete(c) && !r.makes(missing.Kind, missing.Name) {
			return fmt.Errorf("%s is not an object that the page has made", missing)
		}
		if !slices.Contains(r.reply.Missing, missing) {
			r.reply.Missing = append(r.reply.Missing, missing)
		}
	}
	return nil
}

// mayDefine reports whether a type is that of a CRD which is known to be absent.
func (r *run) mayDefine(typed string) bool {
	return slices.ContainsFunc(r.absent, func(absent engine.Ref) bool { return absent.IsCRD() && strings.HasPrefix(absent.Name, typed) })
}
