#!/usr/bin/env bash
# Builds the editor, the presets and the showcase as a static site in target/site.
set -euo pipefail
cd "$(dirname "$0")/.."

site=${CARGO_TARGET_DIR:-target}/site
hazer() { cargo run --quiet --bin hazer -- "$@"; }
presets=$(hazer new --list)
for scene in showcase $presets; do
    hazer new "$scene" --force --out "$site/scenes/$scene.toml"
done
cp crates/hazer-editor/web/index.html docs/scene.schema.json "$site"

source scripts/wasm-tools.sh
wasm_build --profile web --package hazer-editor --bin hazer-web
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$site" \
    "$target/wasm/wasm32-unknown-unknown/web/hazer-web.wasm"
echo "Built $site, $(($(tar -C "$site" -cz . | wc -c) / 1000)) kB compressed. Serve it with any web server."
