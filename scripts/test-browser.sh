#!/usr/bin/env bash
# Tests the site, and Bevy's smallest example, in headless Chromium. It is too slow for CI.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh chromium
scripts/build-site.sh
(
    source scripts/wasm-tools.sh
    wasm_build --package bevy_hazer --example campfire
    wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$target/bevy-site" \
        "$target/wasm/wasm32-unknown-unknown/debug/examples/campfire.wasm"
    echo '<!doctype html><link rel="icon" href="data:,"><script type="module">import start from "./campfire.js"; start();</script>' \
        >"$target/bevy-site/index.html"
)
cargo test --locked --package hazer-editor --features browser-tests --test browser -- --test-threads 1 "$@"
