#!/usr/bin/env bash
# Runs every benchmark, prints the table of docs/performance.md, and saves its pictures.
set -euo pipefail
cd "$(dirname "$0")/.."

# Mesa's threads often share one core through a short pass and never through a long one, which
# makes ratios swing by a factor of two. With one thread they hold still.
export LP_NUM_THREADS=${LP_NUM_THREADS:-1}
pictures=${1:-docs/images/bench}
scripts/install.sh gcc libc6-dev mesa-vulkan-drivers libvulkan1
# Both are built first, so that no compiler runs beside a measurement.
in_bevy=(--locked --package hazer-bench --bin in-bevy)
in_wgpu=(--locked --package hazer-bench --bin in-wgpu --no-default-features --release)
cargo build "${in_bevy[@]}"
cargo build "${in_wgpu[@]}"
printf '| Work | Against | Hazer | The other | Cheaper by |\n|---|---|---|---|---|\n'
cargo run --quiet "${in_bevy[@]}" "$pictures"
cargo run --quiet "${in_wgpu[@]}" "$pictures"
