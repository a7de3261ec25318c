#!/usr/bin/env bash
# Writes the showcase into demo/, and renders it to demo/foundry.png.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh gcc libc6-dev mesa-vulkan-drivers libvulkan1
# A picture needs no editor.
hazer() { cargo run --locked --package hazer-cli --no-default-features -- "$@"; }
# A scene that is there may have been edited.
[[ -e demo/foundry.toml ]] || hazer new showcase --out demo/foundry.toml
hazer render demo/foundry.toml --time 0.3 --out demo/foundry.png
