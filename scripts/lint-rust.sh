#!/usr/bin/env bash
# Checks the Rust with rustfmt, clippy and rustdoc, with warnings denied.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --test browser --all-features -- --deny warnings
# With the examples, dependencies have the features that clippy has just checked them with.
RUSTDOCFLAGS='--deny warnings' cargo doc --locked --workspace --lib --examples --bin 'in-*' --bin hazer-web --all-features --no-deps
