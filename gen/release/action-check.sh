#!/usr/bin/env bash
# The Action's main step: turns its inputs into a `docproof check`.
set -euo pipefail

# In a container job the checkout belongs to another user, which git distrusts. Trust that one, for this step alone.
top=$(pwd -P)
while [[ -n $top && ! -e $top/.git ]]; do top=${top%/*}; done
count=${GIT_CONFIG_COUNT:-0}
export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$top" GIT_CONFIG_COUNT=$((count + 1))

# holds_head succeeds if the pull request's head is the checked-out commit, or is in its history. A shallow clone of a
# merge lacks the head, but the raw form of the merge still names it as a parent.
holds_head() {
	# On pull_request_target the event's own commit is the default branch, which may have had the head and moved on.
	if [[ ${GITHUB_EVENT_NAME:-} == pull_request_target && $(git rev-parse HEAD) == "${GITHUB_SHA:-}" ]]; then
		[[ $GITHUB_SHA == "$PULL_REQUEST_HEAD" ]]
		return
	fi
	# The docs may be a submodule of the repository that the pull request is for.
	local repository
	for repository in . "$(git rev-parse --show-superproject-working-tree)"; do
		if grep -qxF -e "commit $PULL_REQUEST_HEAD" -e "parent $PULL_REQUEST_HEAD" \
			<(git -C "${repository:-.}" log --pretty=raw --no-decorate --no-color HEAD --); then
			return 0
		fi
	done
	return 1
}

if [[ -n ${PULL_REQUEST_HEAD:=} || ${GITHUB_EVENT_NAME:-} == pull_request_target ]] && ! holds_head; then
	echo "::error title=docproof::The checkout does not hold the pull request's head, so the pull request would not be checked. Run on pull_request, which needs no secret, after actions/checkout with git installed and no other ref."
	exit 2
fi

args=()
[[ -z $INPUT_SINCE ]] || args+=("--since=$INPUT_SINCE")
[[ -z $INPUT_BASELINE ]] || args+=("--baseline=$INPUT_BASELINE")
[[ -z ${CACHE_FOLDER:-} ]] || args+=("--cache=$CACHE_FOLDER")
args+=("--strict=${INPUT_STRICT:-false}" --)
while read -r path; do
	[[ -z $path ]] || args+=("$path")
done <<<"${INPUT_PATHS//$'\r'/}"

if [[ -n $INPUT_SARIF ]]; then
	# Errors in the docs must not stop the annotations below.
	docproof check --format=sarif "--output=$INPUT_SARIF" "${args[@]}" || [[ $? == 1 ]] || exit 2
fi
exec docproof check --format=github "${args[@]}"
