#!/usr/bin/env bash
# usage: wasm.sh VERSION FOLDER
# Builds the engine for browsers in FOLDER, which docproof looks for beside itself.
set -euo pipefail

version=$1
folder=$2
work=bin/wasm-build
# The folder is made here and moved into place whole, so that a run which is interrupted leaves the last one.
staged=$work/staged
# Copies from the module cache are read-only until `port` has come to them.
[[ ! -d $work/modules ]] || chmod -R u+w "$work/modules"
rm -rf "$work/modules" "$staged" "$work/replaced"
mkdir -p "$work/modules" "$staged"
cp go.mod "$work"

# Kubernetes' admission code imports packages that lock files, mount volumes and write to the system's log. docproof
# calls none of that, and it does not compile for js/wasm. So the build takes copies of those modules, in which such
# calls fail or do nothing. The project's own go.mod cannot say so, since `go install` allows no replace.
# port MODULE COMMAND runs a command in the copy of a module.
port() {
	local copy=$work/modules/${1//\//_}
	go mod download "$1"
	cp -R "$(go list -m -f '{{.Dir}}' "$1")" "$copy"
	chmod -R u+w "$copy"
	go mod edit -replace "$1=./$copy" "$work/go.mod"
	(cd "$copy" && "$2")
}

# take FILE builds for js what upstream wrote for another system.
take() { grep -Ev '^//( \+|go:)build ' "$1" >"${1%_*}_js.go"; }

etcd() {
	rm fileutil/lock_{flock,unix}.go
	cat >fileutil/lock_js.go <<-'GO'
		package fileutil
		import ("errors"; "os")
		func LockFile(string, int, os.FileMode) (*LockedFile, error) { return nil, errors.ErrUnsupported }
		var TryLockFile = LockFile
	GO
}
systemd() { rm journal/journal_unix.go && take journal/journal_windows.go; }
kubectl() { rm pkg/util/umask.go && take pkg/util/umask_windows.go; }
kubernetes() { take pkg/securitycontext/util_darwin.go; }
mount_utils() {
	rm mount_helper_unix.go
	cat >mount_helper_js.go <<-'GO'
		package mount
		import "errors"
		func IsCorruptedMnt(error) bool { return false }
		func PathExists(string) (bool, error) { return false, errors.ErrUnsupported }
		func isMountPointMatch(MountPoint, string) bool { return false }
	GO
}
port go.etcd.io/etcd/client/pkg/v3 etcd
port github.com/coreos/go-systemd/v22 systemd
port k8s.io/kubectl kubectl
port k8s.io/kubernetes kubernetes
port k8s.io/mount-utils mount_utils

# The linker keeps every method of a program that might call any of them by reflection. Two things make it think so:
# a line of protobuf's debug output that names a method by a string, and gRPC's tracing, which a tag turns off.
protobuf() { sed -i.old '/MethodByName("Methods")/d' internal/descfmt/stringer.go; }
port google.golang.org/protobuf protobuf

# `make lint-wasm` takes these settings too, and the linter cannot work with -modfile.
echo "{\"Replace\": {\"go.mod\": \"$work/go.mod\"}}" >"$work/overlay.json"
echo "export GOOS=js GOARCH=wasm GOFLAGS='$(go env GOFLAGS) -tags=grpcnotrace -overlay=$work/overlay.json'" >"$work/env"
(
	source "$work/env"
	go build -ldflags '-s -w' -o "$work/engine.wasm" ./gen/cmd/wasm
	gen/release/licences.sh ./gen/cmd/wasm >"$staged/THIRD_PARTY_LICENSES"
)
# Compressing takes longer than a build in which nothing has changed.
packed=$work/$(cat "$work/engine.wasm" gen/cmd/wasm/limitmemory/main.go | cksum | tr ' ' -).gz
if [[ ! -f $packed ]]; then
	rm -f "$work"/*.gz
	go run ./gen/cmd/wasm/limitmemory <"$work/engine.wasm" | gzip -9 --no-name >"$work/partial"
	mv "$work/partial" "$packed"
fi
install -m 644 "$packed" "$staged/engine.wasm.gz"
install -m 644 "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$staged"
echo "$version" >"$staged/VERSION"
mkdir -p "$(dirname "$folder")"
[[ ! -e $folder ]] || mv "$folder" "$work/replaced"
mv "$staged" "$folder"
rm -rf "$work/replaced"
wc -c "$work/engine.wasm"
wc -c "$folder/engine.wasm.gz"
