#!/usr/bin/env bash
# Fails if a program written against the released Rust API could stop compiling.
set -euo pipefail
cd "$(dirname "$0")/.."
released=${1:-b41fa27ec9d115fe21e5c73dd150be083687d6a5}

# A plugin's `puzzlepipe = "0.1"` must go on resolving.
if ! grep -q '^version = "0\.1\.' Cargo.toml; then
  echo "the version has left 0.1" >&2
  exit 1
fi
cargo semver-checks --version >/dev/null 2>&1 || cargo install --locked cargo-semver-checks
# These three are the public API; the other crates are its parts.
cargo semver-checks --baseline-rev "$released" --release-type patch \
  --package puzzlepipe --package puzzlepipe-api --package puzzlepipe-search
