#!/bin/sh
# Puts the pinned Deno in .tools/bin, from the npm package that Deno's makers publish.
set -eu
version=$1
command -v npm >/dev/null || {
  echo "cannot get Deno $version: npm is not installed" >&2
  echo "hint: install npm, or run make with DENO=<path to Deno $version>" >&2
  exit 2
}
npm install --silent --ignore-scripts --no-package-lock --prefix .tools/deno "deno@$version"
mkdir -p .tools/bin
for executable in .tools/deno/node_modules/@deno/*/deno; do
  if "$executable" --version >/dev/null 2>&1; then exec ln -f "$executable" ".tools/bin/deno"; fi
done
echo "cannot get Deno $version: npm has no build of it that runs on this system" >&2
exit 2
