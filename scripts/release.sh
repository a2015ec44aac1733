#!/usr/bin/env bash
# Makes an archive and a wheel for this system, the npm package and their checksums, in dist/ or in DIR. It needs
# cargo, Python and what pack-npm.sh needs. NO_NPM=1 leaves out the npm package, which is the same on every system.
# With QUICK=1 they hold a debug build that is sure to run only on this machine, which is enough to try them.
set -euo pipefail
mkdir -p "${1:-$(dirname "$0")/../dist}"
dist=$(cd "${1:-$(dirname "$0")/../dist}" && pwd)
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

target=$(rustc -vV | sed -n 's/^host: //p')
tools=${CARGO_TARGET_DIR:-$PWD/target}/release-tools
packages=('maturin>=1.9,<2')
flags=(--profile dist --target "$target")
python=python3 bin=bin suffix=''
case $target in
*-linux-gnu)
  # Zig links against glibc 2.17, whatever this machine has, and maturin checks that it did.
  packages+=(ziglang)
  flags+=(--zig --compatibility manylinux2014)
  ;;
*-windows-*)
  python=python bin=Scripts suffix=.exe
  # So that the Visual C++ runtime need not be installed.
  flags+=(--config "target.$target.rustflags=['-Ctarget-feature=+crt-static']")
  ;;
esac
if [ -n "${QUICK:-}" ]; then
  packages=("${packages[0]}")
  flags=(--profile dev --auditwheel skip)
  # Only the tests need these optimised.
  for crate in image tiny-skia puzzlepipe-{screenshot,ballsort,search,vexed,voltorb}; do
    flags+=(--config "profile.dev.package.$crate.opt-level=0")
  done
fi
$python -m venv "$tools"
PATH=$(cd "$tools/$bin" && pwd):$PATH
python -m pip install --quiet --disable-pip-version-check "${packages[@]}"
maturin build --out "$work/files" "${flags[@]}"

# The archive gets the very binary of the wheel.
python -m zipfile --extract "$work"/files/*.whl "$work/wheel"
binary=$(echo "$work"/wheel/*.data/scripts/puzzlepipe$suffix)
chmod +x "$binary"
name=puzzlepipe-$("$binary" --version | cut -d' ' -f2)-$target
root=$work/$name
mkdir -p "$root/completions"
cp -r "$binary" README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs "$root"
"$binary" man "$root/man"

profile=dist built=dist
[ -z "${QUICK:-}" ] || profile=dev built=debug
cargo build --quiet --locked --package puzzlepipe-embed --profile $profile
mkdir "$root/lib"
for library in "${CARGO_TARGET_DIR:-target}/$built"/{lib,}puzzlepipe_embed.{a,so,dylib,lib,dll,dll.lib}; do
  [ ! -f "$library" ] || cp "$library" "$root/lib"
done
cp -r packages/embed/include "$root"
mkdir "$root/examples"
cp -r examples/csharp "$root/examples"

for pair in bash:puzzlepipe.bash zsh:_puzzlepipe fish:puzzlepipe.fish powershell:_puzzlepipe.ps1; do
  "$binary" completions "${pair%:*}" >"$root/completions/${pair#*:}"
done
if [ -n "$suffix" ]; then
  (cd "$work" && python -m zipfile --create "files/$name.zip" "$name")
else
  tar -czf "$work/files/$name.tar.gz" -C "$work" "$name"
fi

[ -n "${NO_NPM:-}" ] || scripts/pack-npm.sh "$work/files" "$binary"

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
cd "$work/files"
for file in *; do
  cp "$file" "$dist"
  "${sum[@]}" "$file" >"$dist/$file.sha256"
  echo "$dist/$file"
done
