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

for platform; do
	name=docproof_${platform/\//_}
	GOOS=${platform%/*} GOARCH=${platform#*/} go build -ldflags "$ldflags" -o "$stage/$name/" ./gen/cmd/docproof
	cp -R README.md bin/docproof-browser "$stage/$name"
	GOOS=${platform%/*} GOARCH=${platform#*/} gen/release/licences.sh ./gen/cmd/docproof >"$stage/$name/THIRD_PARTY_LICENSES"
	if [[ $platform == windows/* ]]; then
		(cd "$stage/$name" && zip -qr "$dist/$name.zip" -- *)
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
