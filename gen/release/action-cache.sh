#!/usr/bin/env bash
# The Action's second step: makes an empty folder for the cache, and gives it a key if it may be kept between runs.
set -euo pipefail

# docproof believes its cache, so the folder is outside the checkout, and nothing that was left in it counts.
# Its path is always the same, since GitHub restores an entry only to the path that it was saved from.
folder=$RUNNER_TEMP/docproof-cache
rm -rf "$folder"
mkdir "$folder"
echo "folder=$folder" >>"$GITHUB_OUTPUT"

# GitHub looks among the entries of a run's own ref first. A pull request can save any entry there, and then take back
# the commit that did so. To examine an entry once it is restored is too late, since it can overwrite any file.
# Other events, such as issue_comment and workflow_run, have the default branch's ref and may act on a pull request.
case $GITHUB_EVENT_NAME in
schedule) ;; # it runs only on the default branch
push | workflow_dispatch) [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]] || exit 0 ;;
*) exit 0 ;;
esac

# The key only keeps apart the checks that have nothing to share. docproof itself tells whether an outcome still holds.
program=$(cksum <"$(command -v docproof)")
check=$(printf '%s\n' "$program" "$PWD" "$INPUT_STRICT" "$INPUT_PATHS" | cksum)
prefix=docproof-${check%% *}-
echo "prefix=$prefix" >>"$GITHUB_OUTPUT"
echo "key=$prefix$GITHUB_SHA" >>"$GITHUB_OUTPUT"
