#!/usr/bin/env bash
# usage: dist.sh LDFLAGS OS/ARCH...
# Builds an archive for each platform in dist. Their names hold no version, so "latest" has a fixed address.
set -euo pipefail

ldflags=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist
dist=$PWD/dist

# licences prints the licence and notice files of Go, and of every module that is linked in.
licences() {
	printf '===== Go =====\n\n'
	cat "$(go env GOROOT)"/{LICENSE,PATENTS}
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./gen/cmd/docproof | sort -u |
		while read -r module folder; do
			printf '\n===== %s =====\n\n' "$module"
			find "$folder" -maxdepth 1 -type f \( -iname 'LICEN[CS]E*' -o -iname 'NOTICE*' -o -iname 'COPYING*' \) -exec cat {} +
		done
}

for platform; do
	name=docproof_${platform/\//_}
	GOOS=${platform%/*} GOARCH=${platform#*/} go build -ldflags "$ldflags" -o "$stage/$name/" ./gen/cmd/docproof
	cp README.md "$stage/$name"
	GOOS=${platform%/*} GOARCH=${platform#*/} licences >"$stage/$name/THIRD_PARTY_LICENSES"
	if [[ $platform == windows/* ]]; then
		(cd "$stage/$name" && zip -q "$dist/$name.zip" -- *)
	else
		(cd "$stage/$name" && tar -czf "$dist/$name.tar.gz" -- *)
	fi
done

cd dist
if [[ $OSTYPE == darwin* ]]; then
	shasum -a 256 docproof_* >checksums.txt
else
	sha256sum docproof_* >checksums.txt
fi
cat checksums.txt
