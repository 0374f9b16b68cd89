name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true}
      - run: make test docs test-dist

  dist:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        os: [linux, darwin, windows]
        arch: [amd64, arm64]
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      # Nothing from a cache goes into a release.
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true, cache: false}
      - run: make dist VERSION="$GITHUB_REF_NAME"
        env:
          PLATFORMS: ${{ matrix.os }}/${{ matrix.arch }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}-${{ matrix.arch }}
          path: dist/docproof_*
          if-no-files-found: error

  publish:
    needs: [test, dist]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: {contents: write}
    steps:
      - uses: actions/download-artifact@v8
        with: {merge-multiple: true}
      - run: sha256sum docproof_* > checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" docproof_* checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
