#!/usr/bin/env bash
# Builds the editor, the presets and the showcase as a static site in target/site.
set -euo pipefail
cd "$(dirname "$0")/.."

site=${CARGO_TARGET_DIR:-target}/site
for scene in showcase campfire torch plume steam ground-fog fog-sheet window-shaft spotlight beacon faulty-lamp lamp-string; do
    cargo run --quiet --bin hazer -- new "$scene" --force --out "$site/scenes/$scene.toml" 2>/dev/null
done
cp crates/hazer-editor/web/index.html docs/scene.schema.json "$site"

source scripts/wasm-tools.sh
wasm_build --profile web --package hazer-editor --bin hazer-web
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir "$site" \
    "$target/wasm/wasm32-unknown-unknown/web/hazer-web.wasm"
echo "Built $site, $(($(tar -C "$site" -cz . | wc -c) / 1000)) kB compressed. Serve it with any web server."
