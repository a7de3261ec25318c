#!/usr/bin/env bash
# Tests the site in headless Chromium. It is too slow for CI.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh chromium
scripts/build-site.sh
cargo test --locked --package hazer-editor --features browser-tests --test browser -- --test-threads 1 "$@"
