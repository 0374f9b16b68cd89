// Package diag defines the one diagnostic type that every output format prints.
package diag

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities. Off exists only in configuration: such findings are dropped.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

// Finding is one thing wrong with a user's file.
type Finding struct {
	// File is relative to the working directory, with forward slashes.
	File string `json:"file"`
	// Line and Column start at 1. Column counts characters.
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Rule     Rule     `json:"rule"`
	Message  string   `json:"message"`
	// Stated and Actual are the two sides of a divergence. See IsOmission for Actual alone.
	Stated string `json:"stated,omitempty"`
	Actual string `json:"actual,omitempty"`
	// Help says how to fix it, in words.
	Help string `json:"help,omitempty"`
	// Fix corrects it, where docproof knows how.
	Fix *Fix `json:"fix,omitempty"`
	// Source is the line that the finding points at, without its line end.
	Source string `json:"-"`
	// Width is how many characters of Source are at fault, at least 1.
	Width int `json:"-"`
	// Fingerprint identifies the fault by content: it is the same wherever the text moves or is copied, and
	// however the message is worded.
	Fingerprint string `json:"fingerprint"`
	// Subject is what the fingerprint covers beside the rule and the detail.
	Subject string `json:"-"`
	// Earlier is set, in the report on a change, if the file had the finding before.
	Earlier bool `json:"-"`
}

// IsOmission reports whether the finding is of something that the page lacks, so that the text which it points at is sound.
func (f Finding) IsOmission() bool {
	return f.Stated == "" && f.Actual != "" && (f.Rule == StaleOutput || f.Rule == Diverged)
}

// FingerprintV1 is the fingerprint that version 1 of the baseline has for the finding, were it worded so.
func (f Finding) FingerprintV1(message string) string { return fingerprint(f.Rule, message, f.Subject) }

func fingerprint(rule Rule, detail, subject string) string {
	sum := sha256.Sum256([]byte(string(rule) + "\x00" + detail + "\x00" + subject))
	return hex.EncodeToString(sum[:8])
}

// Sort puts findings in the order that every report uses.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
}
