#!/usr/bin/env bash
# usage: licences.sh PACKAGE
# Prints the licence and notice files of Go, and of every module that is linked into a program.
set -euo pipefail

printf '===== Go =====\n\n'
cat "$(go env GOROOT)"/{LICENSE,PATENTS}
go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' "$1" | sort -u |
	while read -r module folder; do
		printf '\n===== %s =====\n\n' "$module"
		find "$folder" -maxdepth 1 -type f \( -iname 'LICEN[CS]E*' -o -iname 'NOTICE*' -o -iname 'COPYING*' \) | sort | while read -r file; do cat "$file"; done
	done
