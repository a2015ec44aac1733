#!/usr/bin/env bash
# Makes dist/puzzlepipe-VERSION-TARGET.tar.gz, with the binary, shell completions, manual pages and docs.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
binary=${CARGO_TARGET_DIR:-target}/release/puzzlepipe
name=puzzlepipe-$("$binary" --version | cut -d' ' -f2)-$(rustc -vV | sed -n 's/^host: //p')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

root=$work/$name
mkdir -p dist "$root/completions"
cp -r "$binary" README.md LICENSE docs "$root"
"$binary" man "$root/man"
for pair in bash:puzzlepipe.bash zsh:_puzzlepipe fish:puzzlepipe.fish powershell:_puzzlepipe.ps1; do
  "$binary" completions "${pair%:*}" >"$root/completions/${pair#*:}"
done

# The archive must do the main job away from the checkout.
(mkdir "$work/try" && cd "$work/try" && "$root/puzzlepipe" init && "$root/puzzlepipe" run) >/dev/null
tar -czf "dist/$name.tar.gz" -C "$work" "$name"
echo "dist/$name.tar.gz"
