#!/usr/bin/env bash
# Makes the npm package in DIR. BINARY gives its version, and the schema for its types. It needs npm, and
# `rustup target add wasm32-unknown-unknown`. With QUICK=1 the module is linked without optimising.
set -euo pipefail
if (($# != 2)); then
  echo "usage: $0 DIR BINARY" >&2
  exit 2
fi
dist=$(cd "$1" && pwd) binary=$2
source=$(cd "$(dirname "$0")/.." && pwd)
package=$(mktemp -d)
trap 'rm -rf "$package"' EXIT

"$source/scripts/build-module.sh" "$package" "$source/packages/embed/Cargo.toml"
mv "$package/puzzlepipe.wasm" "$package/sort.wasm"
flags=()
[ -z "${QUICK:-}" ] || flags=(--config 'profile.web.package.puzzlepipe-npm.opt-level=0')
"$source/scripts/build-module.sh" "$package" "$source/packages/npm/Cargo.toml" ${flags[@]+"${flags[@]}"}
cp "$source"/packages/npm/{*.js,*.d.ts,package.json} "$source/web/static/module.js" "$source/LICENSE" "$package"
cp "$source/docs/javascript.md" "$package/README.md"
[ -d "$source/web/node_modules" ] || npm ci --silent --prefix "$source/web"
"$binary" schema report | sed '1s/{/{"title": "Report",/' |
  "$source/web/node_modules/.bin/json2ts" --no-additionalProperties >"$package/report.d.ts"

version=$("$binary" --version | cut -d' ' -f2)
cd "$package"
npm pkg set "version=$version"
[ -z "${PUZZLEPIPE_REPOSITORY:-}" ] || npm pkg set "repository.url=git+https://github.com/$PUZZLEPIPE_REPOSITORY.git"
npm pack --silent --pack-destination "$dist" >/dev/null
