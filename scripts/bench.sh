#!/usr/bin/env bash
# usage: bench.sh [FOLDER]
# Runs every benchmark on the best adapter, prints the tables of docs/performance.md, and saves its pictures.
set -euo pipefail
cd "$(dirname "$0")/.."

# Mesa's threads often share one core through a short pass and never through a long one, which
# makes ratios swing by a factor of two. With one thread they hold still.
export LP_NUM_THREADS=${LP_NUM_THREADS:-1}
pictures=${1:-docs/images/bench}
scripts/install.sh gcc libc6-dev mesa-vulkan-drivers libvulkan1
# Both programs are built first, so that no compiler runs beside a measurement.
bench=(--locked --profile bench --package hazer-bench)
cargo build "${bench[@]}"
cargo run --quiet "${bench[@]}" --bin in-bevy pictures "$pictures"
cargo run --quiet "${bench[@]}" --bin in-bevy gpu
cargo run --quiet "${bench[@]}" --bin in-bevy cpu
cargo run --quiet "${bench[@]}" --bin in-bevy presets
cargo run --quiet "${bench[@]}" --bin in-bevy mixed "$pictures"
cargo run --quiet "${bench[@]}" --bin in-wgpu "$pictures"
