#!/usr/bin/env bash
# usage: test-dist.sh OS/ARCH
# Installs this platform's archive from dist as the Action does, outside the checkout, and uses it with
# nothing on PATH: no Go, Hugo or Node.
set -euo pipefail

scripts=$PWD/gen/release
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/releases/latest"
cp -R dist "$work/releases/latest/download"
cp -R "$scripts/testdata/docs" "$work"
cd "$work"

case $1 in darwin/*) os=macOS ;; *) os=Linux ;; esac
case $1 in */arm64) arch=ARM64 ;; *) arch=X64 ;; esac
RUNNER_OS=$os RUNNER_ARCH=$arch RUNNER_TEMP=$work GITHUB_PATH=$work/path ACTION_REF=main \
	INPUT_VERSION='' INPUT_SHA256='' INPUT_RELEASES=file://$work/releases bash "$scripts/action-install.sh"
installed=$(cat path)

# expect STATUS TEXT ARG... runs docproof, and fails unless it exits so and prints the text.
expect() {
	local want=$1 text=$2 got=0
	shift 2
	echo "docproof $*"
	env -i HOME="$work" PATH="$installed" docproof "$@" >output 2>&1 || got=$?
	if [[ $got != "$want" ]] || ! grep -qF -- "$text" output; then
		cat output
		echo "FAIL: exit status $got; wanted $want and the text '$text'"
		exit 1
	fi
}

tar -xzOf releases/latest/download/docproof_*.tar.gz THIRD_PARTY_LICENSES >licences
grep -A4 "^===== Go " licences | grep "The Go Authors" >/dev/null
grep -A9 '^===== k8s.io/kubernetes ' licences | grep 'Apache License' >/dev/null

expect 0 'Karmada v1.' version
expect 0 '"claims": 1' check --format json docs
expect 0 'No errors' build docs --out public
grep -rq member2 public --include=index.html
test -f public/playground/index.html
gzip --test <public/docproof/engine.*.bin

cp docs/weights.md true.md
sed 's/| 3 | 2 | 1 |/| 3 | 1 | 1 |/' true.md >docs/weights.md
expect 1 'error[diverged]' check docs
expect 0 'Updated docs/weights.md' update docs
cmp true.md docs/weights.md
echo PASS
