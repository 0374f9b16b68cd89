package sentence

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	prepositions = setOf("in on of at to with for from up into as")
	// fillers stand around a verb, and say nothing of its subject.
	fillers = setOf("only exactly still currently now then also all both each just is are was were be been will should has have had ready running")
	// anyOwner are the subjects that fit whichever workload a page is about.
	anyOwner = setOf("it they there that this which we you cluster clusters member members karmada scheduler karmada-scheduler policy " +
		"app application workload result output replicas pods")
)

// ownersIn returns the words by which some clauses may give their counts to something else than the page's workload: the
// subject of a verb, and what follows "for" or "replicas of". They are found by their place, so some are no nouns at all.
func ownersIn(clauses []tokens) (owners []string) {
	var found tokens
	counted := false
	for i, clause := range clauses {
		at := slices.IndexFunc(clause, func(word token) bool { return word.kind == count })
		switch {
		case at < 0 && !counted && clause.at(0).text == "for":
			found = append(found, clause[1:].firstNoun())
		case at < 0:
		case slices.ContainsFunc(clause, func(word token) bool { return word.text[0] >= utf8.RuneSelf && word.kind == unit || word.text == "个" }):
			// In Chinese, whatever is in Latin letters is a name.
			found = append(found, slices.DeleteFunc(slices.Clone(clause), func(word token) bool { return !isAlphanumeric(word.text[0]) })...)
		case at == 1 && i > 0 && !counted && clause[0].kind == plain && !prepositions[clause[0].text]:
			found = append(found, clauses[0].firstNoun()) // the clause opens with its verb
		default:
			found = slices.Concat(found, clause[:at].subject(), clause[at:].possessor())
		}
		counted = counted || at >= 0
	}
	for _, word := range found {
		if word.kind == plain && !anyOwner[word.text] && !determiners[word.text] && !adverbs[word.text] && !fillers[word.text] && !prepositions[word.text] {
			owners = append(owners, strings.TrimSuffix(word.text, "'s"))
		}
	}
	return owners
}

func (t tokens) firstNoun() token {
	return t.at(slices.IndexFunc(t, func(word token) bool { return !determiners[word.text] }))
}

// subject returns the noun before the verb that some words end in, and the word that qualifies it.
func (t tokens) subject() tokens {
	i := len(t) - 1
	hasVerb := false
	for ; i >= 0; i-- {
		word := t[i]
		isVerb := slices.Contains([]string{"is", "are", "was", "were", "has", "have", "had", "running"}, word.text)
		if word.kind == cluster || word.text == "that" || hasVerb && !fillers[word.text] {
			break
		}
		hasVerb = hasVerb || isVerb || !fillers[word.text] && !prepositions[word.text] && !determiners[word.text]
	}
	if t.at(i).text == "cluster" && t.at(i-1).kind == cluster {
		i--
	}
	// In "the agent in east has", the cluster is only the place.
	if t.at(i).kind == cluster {
		for i--; t.at(i).text == "cluster" || t.at(i).text == "the"; {
			i--
		}
		place := t.at(i).text
		if place != "in" && place != "on" && place != "of" {
			return nil
		}
		i--
	}
	switch {
	case i < 0 || t[i].text == "that" || persons[t[i].text] || t[i].text == "it" || t[i].text == "there":
		return nil
	case i == 1 || determiners[t.at(i-2).text]:
		return t[i-1 : i+1]
	}
	return t[i : i+1]
}

// possessor returns the name in "2 replicas of the web deployment".
func (t tokens) possessor() tokens {
	at := slices.IndexFunc(t, func(word token) bool { return word.kind == unit })
	if at < 0 || t.at(at+1).text != "of" && t.at(at+1).text != "for" {
		return nil
	}
	return tokens{t[at+2:].firstNoun()}
}
