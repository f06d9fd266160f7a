name: byline

# This event runs the workflow as it was merged, so a pull request cannot edit its own check.
# The pull request's commits are only read: add no step that checks them out or runs them.
on: pull_request_target

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      # Set these two variables to where you keep the executable, and to its SHA-256.
      - name: Get byline
        env:
          URL: ${{ vars.BYLINE_URL }}
          SHA256: ${{ vars.BYLINE_SHA256 }}
        run: |
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/byline" "$URL"
          echo "$SHA256  $RUNNER_TEMP/byline" | sha256sum --check
          chmod +x "$RUNNER_TEMP/byline"
      - name: Verify
        env:
          BASE: ${{ github.base_ref }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          git fetch --quiet origin "$HEAD" '+refs/notes/*:refs/notes/*'
          "$RUNNER_TEMP/byline" verify "refs/remotes/origin/$BASE..$HEAD" --format github
