// Package project reads docproof.yaml, says what applies to each file, and finds and reads the project's files.
package project

import (
	"encoding/json"

	"github.com/docproof/docproof/gen/internal/diag"
)

// FileName is the configuration file's name.
const FileName = "docproof.yaml"

// Version is the configuration format that this release writes. A file with no version is version 1.
const Version = 1

// Config is the content of docproof.yaml. Paths and globs are relative to its folder.
type Config struct {
	Version int `json:"version,omitempty"`
	// Content lists the folders that `check` and `update` take by default. `build` and `serve` take the first.
	Content []string `json:"content,omitempty"`
	// Exclude lists globs of files and folders to leave alone.
	Exclude []string `json:"exclude,omitempty"`
	// CRDs lists globs of YAML files whose CRDs count on every page.
	CRDs []string `json:"crds,omitempty"`
	// Baseline is the baseline file that `check` applies when it is given none.
	Baseline string `json:"baseline,omitempty"`
	// Records is the folder of the releases' records.
	Records string `json:"records,omitempty"`
	// Defaults are directive arguments for every page.
	Defaults Arguments `json:"defaults,omitempty"`
	// Rules changes severities. The key "*" stands for every rule.
	Rules Severities `json:"rules,omitempty"`
	// Overrides apply to some files. A later one wins.
	Overrides []Override `json:"overrides,omitempty"`
	Site      Site       `json:"site,omitzero"`
}

// Arguments are directive arguments by name, still as JSON: the package args gives them types.
type Arguments map[string]json.RawMessage

const everyRule diag.Rule = "*"

// Severities maps rules to the severity that they should have.
type Severities map[diag.Rule]diag.Severity

// Override changes the configuration for the files that match one of its globs.
type Override struct {
	Files    []string   `json:"files"`
	Defaults Arguments  `json:"defaults,omitempty"`
	Rules    Severities `json:"rules,omitempty"`
	// Live names the subfolder of the --live folder whose control plane checks these files.
	Live string `json:"live,omitempty"`
}

// Site configures `build` and `serve`.
type Site struct {
	Title string `json:"title,omitempty"`
	// BaseURL is where the site is hosted. The --base-url flag wins over it.
	BaseURL string `json:"baseURL,omitempty"`
	// EditURL, followed by a page's path in the project, is where that page can be edited.
	EditURL string `json:"editURL,omitempty"`
	// Layouts is a folder of Hugo layouts that take the place of the theme's.
	Layouts string `json:"layouts,omitempty"`
	// Static is a folder of files that are copied to the site's root, as Docusaurus and Hugo do.
	Static string `json:"static,omitempty"`
	// Playground is false to leave the browser engine out, and true to fail without it. Unset, it is published if it is there.
	Playground *bool `json:"playground,omitempty"`
	// Editions lists the versions and translations, newest first. Those of a Docusaurus site are found without it.
	Editions []Edition `json:"editions,omitempty"`
}

// Edition is a folder that holds one version of the docs in one language.
type Edition struct {
	Content  string `json:"content"`
	Version  string `json:"version,omitempty"`
	Language string `json:"language,omitempty"`
}
