#!/usr/bin/env bash
# The Action's first step: downloads and verifies a released docproof, or builds one, and puts it on the job's PATH.
set -euo pipefail

fail() {
	echo "::error title=docproof::$1"
	exit 2
}

folder=$(mktemp -d "$RUNNER_TEMP/docproof.XXXXXX")
if [[ $INPUT_VERSION == source ]]; then
	command -v go >/dev/null || fail "Building from source needs Go. Add actions/setup-go before this step."
	CGO_ENABLED=0 go -C "$GITHUB_ACTION_PATH" build -trimpath -buildvcs=false -ldflags '-s -w' -o "$folder/" ./gen/cmd/docproof || fail "The build failed."
	echo "$folder" >>"$GITHUB_PATH"
	exit
fi
from_source="If there is no such release yet, set the version input to source, which builds docproof with Go."
releases=${INPUT_RELEASES:-${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases}}
[[ -n $releases ]] || fail "An Action that is used from a local path has no releases of its own. $from_source"

case "$RUNNER_OS" in
Linux) os=linux format=tar.gz ;;
macOS) os=darwin format=tar.gz ;;
Windows) os=windows format=zip ;;
*) fail "There is no release for $RUNNER_OS." ;;
esac
case "$RUNNER_ARCH" in
X64) arch=amd64 ;;
ARM64) arch=arm64 ;;
*) fail "There is no release for $RUNNER_ARCH." ;;
esac
archive="docproof_${os}_$arch.$format"

tag='^v?[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$'
version=$INPUT_VERSION
if [[ -z $version && $ACTION_REF =~ $tag ]]; then
	version=$ACTION_REF
fi
if [[ ${version:=latest} == latest ]]; then
	url="$releases/latest/download"
elif [[ $version =~ $tag ]]; then
	url="$releases/download/v${version#v}"
else
	fail "The version input must be source, latest or a release such as v1.2.3."
fi

cd "$folder"
download() {
	curl --fail --silent --show-error --location --retry 3 --output "$1" "$url/$1" || fail "Cannot download $url/$1. $from_source"
}
download "$archive"

expected=$INPUT_SHA256
if [[ -z $expected ]]; then
	download checksums.txt
	expected=$(awk -v name="$archive" '$2 == name { print $1 }' checksums.txt)
fi
if [[ $os == darwin ]]; then
	actual=$(shasum -a 256 "$archive")
else
	actual=$(sha256sum "$archive")
fi
[[ ${actual%% *} == "$expected" ]] || fail "$archive has the SHA-256 ${actual%% *}, which is not the expected one."

if [[ $format == zip ]]; then
	unzip -q "$archive"
else
	tar -xzf "$archive"
fi
echo "$folder" >>"$GITHUB_PATH"
