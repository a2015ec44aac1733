#!/usr/bin/env bash
# Fails if the example plugin that the docs of a release point to no longer compiles.
set -euo pipefail
cd "$(dirname "$0")/.."
releases=(b41fa27ec9d115fe21e5c73dd150be083687d6a5 dfd4692a88cb130290d22d5274f7df0252352898 6858754bc496c9e3a8dd4cf40717866486182ecb)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for release in "${releases[@]}"; do
  crate=$work/$release
  mkdir "$crate"
  git archive "$release:examples/lights-out" | tar -x -C "$crate"
  cp Cargo.lock "$crate"
  cat >"$crate/Cargo.toml" <<TOML
[package]
name = "released"
edition = "2024"

[dependencies]
puzzlepipe = { path = "$PWD" }
schemars = "1"
serde = { version = "1", features = ["derive"] }
TOML
  cargo check --quiet --manifest-path "$crate/Cargo.toml" --target-dir "${CARGO_TARGET_DIR:-target}"
done
