// Package reference checks what pages say about fields, values, defaults, flags and feature gates, as rustdoc
// checks a link to an item. engine/catalog has the facts; prose and flagtext read the page.
//
// A name is looked for in the kinds (kinds.go) or the programs (programs.go) that the page is about there. What is
// found is the subject of the values (values.go), defaults (topics.go, facts.go) and stages (stages.go) that the text gives.
// A name that is not found is most often someone else's, so it is reported only on evidence: the grammar names its
// owner, which makes an error, or it is close to a name that a likely owner has, which makes a warning.
package reference
