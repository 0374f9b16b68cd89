#!/usr/bin/env bash
# The Action's second step: turns its inputs into a `docproof check`.
set -euo pipefail

args=()
[[ -z $INPUT_SINCE ]] || args+=("--since=$INPUT_SINCE")
[[ -z $INPUT_BASELINE ]] || args+=("--baseline=$INPUT_BASELINE")
args+=("--strict=${INPUT_STRICT:-false}" --)
while read -r path; do
	[[ -z $path ]] || args+=("$path")
done <<<"${INPUT_PATHS//$'\r'/}"

if [[ -n $INPUT_SARIF ]]; then
	# Errors in the docs must not stop the annotations below.
	docproof check --format=sarif "--output=$INPUT_SARIF" "${args[@]}" || [[ $? == 1 ]] || exit 2
fi
exec docproof check --format=github "${args[@]}"
