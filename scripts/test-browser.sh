#!/usr/bin/env bash
# Builds the site, and tests it in headless Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh chromium
# With the packages of scripts/test.sh, nothing that it has built is built again.
tests=(cargo test --locked --workspace --exclude hazer-bench --exclude hazer-godot)
"${tests[@]}" --no-run --test browser --test cli
HAZER=${CARGO_TARGET_DIR:-target}/debug/hazer scripts/build-site.sh --quick-game
"${tests[@]}" --test browser -- --test-threads 1 "$@"
