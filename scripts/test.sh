#!/usr/bin/env bash
# Runs every test but the browser's. They draw on Vulkan and on GL, with or without a GPU.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh gcc libc6-dev mesa-vulkan-drivers libvulkan1 libegl1 libegl-mesa0 libgl1-mesa-dri
cargo test --locked --workspace --exclude hazer-bench --exclude hazer-godot "$@"
