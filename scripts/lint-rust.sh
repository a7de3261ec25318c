#!/usr/bin/env bash
# Checks the Rust with rustfmt, clippy and rustdoc, with warnings denied.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets --test browser --all-features -- --deny warnings
RUSTDOCFLAGS='--deny warnings' cargo doc --locked --workspace --all-features --no-deps
