#!/usr/bin/env bash
# Builds the app as a static site in DIR. It needs `rustup target add wasm32-unknown-unknown`.
set -euo pipefail
if (($# != 1)); then
  echo "usage: $0 DIR" >&2
  exit 2
fi
mkdir -p "$1"
site=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."

cargo build --locked --profile web --target wasm32-unknown-unknown --package puzzlepipe-wasm
module=${CARGO_TARGET_DIR:-target}/wasm32-unknown-unknown/web/puzzlepipe_wasm.wasm

names=(puzzlepipe.wasm)
cp "$module" "$site/puzzlepipe.wasm"
for file in engine/assets/*.{css,js} web/app/* web/static/*; do
  name=${file##*/}
  case $name in offline.js | report.js | types.js) continue ;; esac
  cp "$file" "$site/$name"
  names+=("$name")
done

# The service worker changes with every file, which is how browsers learn of a new version.
hash=$(cd "$site" && cat "${names[@]}" | cksum | tr ' ' -)
files=$(printf '"%s", ' "${names[@]}")
sed "s/{ hash: \"\", files: \[\] }/{ hash: \"$hash\", files: [${files%, }] }/" web/static/offline.js >"$site/offline.js"
echo "$site: the module has $(($(gzip -c "$site/puzzlepipe.wasm" | wc -c) / 1000)) kB gzipped"
