#!/usr/bin/env bash
# The steps of action.yml: fetch, build and check. They take their inputs from the environment.
set -euo pipefail
source=$(cd "$(dirname "$0")/.." && pwd)
home=$RUNNER_TEMP/puzzlepipe
mkdir -p "$home/bin"

sum_of() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1
}

archive_name() {
  local cpu
  case $RUNNER_ARCH in X64) cpu=x86_64 ;; ARM64) cpu=aarch64 ;; *) cpu=$RUNNER_ARCH ;; esac
  case $RUNNER_OS in
  Windows) echo "puzzlepipe-$1-$cpu-pc-windows-msvc.zip" ;;
  macOS) echo "puzzlepipe-$1-$cpu-apple-darwin.tar.gz" ;;
  *) echo "puzzlepipe-$1-$cpu-unknown-linux-gnu.tar.gz" ;;
  esac
}

download() { curl --fail --silent --location --retry 3 "$@"; }

# Installs the release that was made from this very source, or else gives the key of a build.
fetch() {
  local version release name
  echo "$home/bin" >>"$GITHUB_PATH"
  version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$source/Cargo.toml")
  release=$RELEASES/v$version
  name=$(archive_name "$version")
  if { [ "$REF" = "v$version" ] || [ "$REF" = "$(download "$release/commit.txt" || echo unreleased)" ]; } &&
    download --output "$home/$name" "$release/$name"; then
    if [ "$(sum_of <"$home/$name")" != "$(download "$release/$name.sha256" | cut -d' ' -f1)" ]; then
      echo "::error::$name does not have the checksum of its release"
      exit 1
    fi
    cd "$home"
    case $name in
    *.zip) unzip -q -o -j "$name" '*/puzzlepipe.exe' -d bin ;;
    *) tar -xzf "$name" -C bin --strip-components 1 "${name%.tar.gz}/puzzlepipe" ;;
    esac
  else
    local hash
    hash=$(cd "$source" && find . -name target -prune -o -name .git -prune -o -type f -print0 | sort -z | xargs -0 cat | sum_of)
    echo "build=puzzlepipe-build-$RUNNER_OS-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"
  fi
}

build() {
  cargo install --locked --path "$source" --root "$home"
}

# Says how the packs differ from those of the commit BASE. The check does not fail if the comparison does.
compare() {
  local status=0
  echo
  # Git's shell on Windows would take `BASE:./CONFIG` for a list of paths, and rewrite it.
  MSYS2_ARG_CONV_EXCL='*' puzzlepipe diff ${guard[@]+"${guard[@]}"} "$BASE:./$CONFIG" "$CONFIG" --report markdown || status=$?
  ((status < 2))
}

fetch_base() {
  git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth 1 origin "$BASE" || return
  # A sparse checkout is a partial clone, and puzzlepipe never fetches. This gets the files that differ.
  git diff --shortstat "$BASE" HEAD >/dev/null
}

check() {
  local status=0 guard=(--no-exec) arguments=() since=()
  [ "${EXEC:-false}" != true ] || guard=()
  read -r -d '' -a arguments <<<"${ARGUMENTS:-}" || true
  rm -f "$home/summary.md"
  [ -z "${BASE:-}" ] || ! fetch_base || since=(--since "$BASE")
  # The results are kept outside the checkout, and so can have their key with them.
  export PUZZLEPIPE_CACHE_KEY_FILE=$home/results/key
  puzzlepipe run "$CONFIG" ${guard[@]+"${guard[@]}"} --cache "$home/results" ${since[@]+"${since[@]}"} \
    --also github=- --also "markdown=$home/summary.md" ${arguments[@]+"${arguments[@]}"} || status=$?
  {
    # The errors come before the first heading of the summary, and the diff belongs straight after them.
    sed '/^### /,$d' "$home/summary.md" 2>/dev/null || echo "puzzlepipe could not run; the log says why."
    [ -z "${BASE:-}" ] || { ((${#since[@]})) && compare; } || printf '\nThe packs could not be compared with those of the base.\n'
    echo
    sed -n '/^### /,$p' "$home/summary.md" 2>/dev/null || true
  } >"$home/page.md"
  # GitHub drops a summary of more than 1 MiB.
  head -c 1040000 "$home/page.md" >>"$GITHUB_STEP_SUMMARY"
  return $status
}

case ${1:-} in
fetch | build | check) "$1" ;;
*)
  echo "usage: $0 fetch|build|check" >&2
  exit 2
  ;;
esac
