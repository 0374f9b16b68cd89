package timeline

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/docproof/docproof/gen/internal/engine"
	"github.com/docproof/docproof/gen/internal/parse/sentence"
)

// This file finds which objects of a page the words of a sentence are about.

// shownObject is one that the page has made or shown, with the name of its file.
type shownObject struct {
	engine.Object
	file string
}

type shownObjects []shownObject

// shownBefore returns the objects of the first items, the latest last.
func (r *reader) shownBefore(count int) (shown shownObjects) {
	for _, it := range r.items[:count] {
		for _, f := range it.files {
			for _, document := range f.documents {
				shown = append(shown, shownObject{Object: document.Object, file: strings.ToLower(path.Base(f.name))})
			}
		}
	}
	for _, object := range r.ObjectsAfter(len(r.Steps)) {
		if !slices.ContainsFunc(shown, func(other shownObject) bool { return other.Same(object.Ref) }) {
			shown = append(shown, shownObject{Object: object.Object})
		}
	}
	return shown
}

func (s shownObjects) where(test func(shownObject) bool) shownObjects {
	return slices.DeleteFunc(slices.Clone(s), func(object shownObject) bool { return !test(object) })
}

func (s shownObjects) objects() (objects []engine.Object) {
	for _, object := range s {
		objects = append(objects, object.Object)
	}
	return objects
}

// named returns the objects of a name, or of a file. A kind or a folder may stand before it.
func (s shownObjects) named(word string) shownObjects {
	name := strings.ToLower(path.Base(word))
	return s.where(func(object shownObject) bool { return word != "" && (object.Name == name || object.file == name) })
}

// ofKind also takes the last word of a kind, as in "the policy", and the words for any workload.
func (s shownObjects) ofKind(word string) shownObjects {
	singular := strings.TrimSuffix(strings.Replace(word, "cies", "cy", 1), "s")
	exact := s.where(func(object shownObject) bool {
		kind := strings.ToLower(object.Kind)
		return kindOf(word) == object.Kind && word != "no" || kind == word || kind == singular
	})
	if len(exact) > 0 {
		return exact
	}
	return s.where(func(object shownObject) bool {
		if slices.Contains([]string{"pod", "replica", "workload", "app", "application"}, singular) {
			return object.IsWorkload()
		}
		return len(singular) >= 5 && strings.HasSuffix(object.Kind, strings.ToUpper(singular[:1])+singular[1:])
	})
}

// has reports whether a word names one of the objects, or its kind.
func (s shownObjects) has(word string) bool { return len(s.named(word))+len(s.ofKind(word)) > 0 }

func (s shownObjects) withField(word string) shownObjects {
	field := strings.TrimPrefix(path.Ext("."+word), ".")
	if len(field) < 4 || slices.Contains([]string{"name", "kind", "namespace", "path", "type", "value", "data"}, field) {
		return nil
	}
	return s.where(func(object shownObject) bool {
		text := bytes.ToLower(object.JSON)
		return bytes.Contains(text, []byte(`"`+strings.TrimSuffix(field, "s")+`":`)) || bytes.Contains(text, []byte(`"`+field+`":`)) || field == "image" && object.IsWorkload()
	})
}

// namesOther reports whether some words are like "the kube-dns deployment", with a name that the page has no object of.
func (s shownObjects) namesOther(words []string) bool {
	other := false
	for i, word := range words {
		if len(s.named(word)) > 0 {
			return false
		}
		other = other || i > 0 && len(s.ofKind(word)) > 0 && strings.Contains(words[i-1], "-")
	}
	return other
}

// meantBy returns the objects that an instruction is about. Whole is set if it speaks of them, and not of a field.
func (s shownObjects) meantBy(instruction sentence.Instruction) (meant shownObjects, whole bool) {
	find := func(words []string, in shownObjects, by func(shownObjects, string) shownObjects) (found shownObjects) {
		for _, word := range words {
			found = append(found, by(in, word)...)
		}
		return found
	}
	narrowed := func(objects shownObjects, words []string) shownObjects {
		for _, by := range []func(shownObjects, string) shownObjects{shownObjects.named, shownObjects.ofKind} {
			fewer := find(words, objects, by)
			if len(fewer) > 0 {
				objects = fewer
			}
		}
		return objects
	}
	if s.namesOther(instruction.Object) {
		return nil, false
	}
	fields := find(instruction.Object, s, shownObjects.withField)
	meant = slices.Concat(find(instruction.Object, s, shownObjects.named), find(instruction.Object, s, shownObjects.ofKind))
	if len(meant) > 0 {
		return narrowed(meant, instruction.Object), len(fields) == 0
	}
	if len(fields) > 0 {
		return narrowed(fields, instruction.Words), false
	}
	if instruction.Verb == "scale" {
		return narrowed(s.ofKind("workload"), instruction.Words), true
	}
	if len(instruction.Object) > 0 && slices.Contains([]string{"it", "them", "everything"}, instruction.Object[0]) || slices.Contains(instruction.Object, "manifest") {
		return narrowed(s, instruction.Words), true
	}
	return nil, false
}
