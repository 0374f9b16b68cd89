// Package site embeds the Hugo configuration and the theme that `docproof build` lays pages out with.
package site

import "embed"

// Theme is a Hugo project with no content.
//
//go:embed hugo.yaml assets all:layouts
var Theme embed.FS
