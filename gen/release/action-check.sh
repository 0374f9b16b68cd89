#!/usr/bin/env bash
# The Action's second step: turns its inputs into a `docproof check`.
set -euo pipefail

# In a container job the checkout belongs to another user, which git distrusts. Trust that one, for this step alone.
top=$(pwd -P)
while [[ -n $top && ! -e $top/.git ]]; do top=${top%/*}; done
count=${GIT_CONFIG_COUNT:-0}
export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$top" GIT_CONFIG_COUNT=$((count + 1))

if [[ ${GITHUB_EVENT_NAME:-} == pull_request_target ]]; then
	# Status 1 says that the checkout has commits which the base lacks. By default it is the base itself.
	status=0
	git merge-base --is-ancestor --end-of-options HEAD "${INPUT_SINCE:-origin/${GITHUB_BASE_REF:-}}" 2>/dev/null || status=$?
	if [[ $status != 1 ]]; then
		echo "::error title=docproof::On pull_request_target the checkout is the base branch, so the pull request would not be checked. Run on pull_request, which needs no secret."
		exit 2
	fi
fi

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
