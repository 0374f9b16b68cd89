name: docproof
description: Verify the Kubernetes and Karmada examples in your docs, and annotate the lines that are wrong.
branding: {icon: check-circle, color: green}

inputs:
  paths:
    description: Files and folders to check, one a line. The default is the content folders of docproof.yaml.
  since:
    description: Check only what the changes since this git ref can affect. Set it to '' to check everything.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  baseline:
    description: A baseline file, whose findings do not fail the check.
  strict:
    description: Set to true to treat warnings as errors.
    default: "false"
  sarif:
    description: A file to write a SARIF report to as well.
  cache:
    description: Set to false to use no cache. It is kept between runs only on the default branch, and never for a pull request.
    default: "true"
  working-directory:
    description: The folder to run in.
    default: .
  version:
    description: The release to run, such as v1.2.3, or latest, or source to build the Action's own code. The default is the Action's own tag, else latest.
  sha256:
    description: The archive's SHA-256. The default is the one in the release's checksums.txt.
  releases:
    description: Where the releases are, for a mirror. The default is the releases of the Action's own repository.

runs:
  using: composite
  steps:
    # Inputs reach the scripts only as variables, so that none can become code.
    - name: Install docproof
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/gen/release/action-install.sh"
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_RELEASES: ${{ inputs.releases }}
    # The check does without a cache that fails.
    - name: Prepare the cache
      id: cache
      if: inputs.cache == 'true'
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/gen/release/action-cache.sh"
      env:
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
    - name: Restore the cache
      id: restore
      if: steps.cache.outputs.key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.cache.outputs.folder }}
        key: ${{ steps.cache.outputs.key }}
        restore-keys: ${{ steps.cache.outputs.prefix }}
    - name: Check the docs
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/gen/release/action-check.sh"
      env:
        CACHE_FOLDER: ${{ steps.cache.outputs.folder }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF: ${{ inputs.sarif }}
    # Docs with errors have outcomes too. This is no post step, so the job's later steps have no hand in what is saved.
    - name: Save the cache
      if: ${{ !cancelled() && steps.cache.outputs.key != '' && steps.restore.outputs.cache-hit != 'true' }}
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.cache.outputs.folder }}
        key: ${{ steps.cache.outputs.key }}
