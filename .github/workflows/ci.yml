name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  NO_COLOR: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes zsh
          make lint
          .tools/bin/deno run --allow-all scripts/lint_workflows.ts
      - run: make test

  matrix:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: make matrix STRICT=1
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: matrix
          path: dist/matrix.xml

  agents:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      # The clients run in a network namespace, which Ubuntu lets only root make.
      - run: sudo env "PATH=$PATH" make agents

  release:
    if: github.ref_type == 'tag'
    needs: [test, matrix]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - name: Pack each platform
        run: |
          for target in {x86_64,aarch64}-{unknown-linux-gnu,apple-darwin}; do
            make dist COMPILER=current TARGET="$target"
          done
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/byline-*.tar.gz*
        env:
          GH_TOKEN: ${{ github.token }}
