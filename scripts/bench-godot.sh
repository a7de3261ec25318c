#!/usr/bin/env bash
# Runs the benchmarks against Godot's own effects. Their pictures stay in target/godot-bench.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh xvfb xauth
scripts/build-godot.sh
project=${CARGO_TARGET_DIR:-target}/godot-bench
scripts/godot-project.sh "$project" demo bench
on_screen=(env)
[[ -n ${DISPLAY:-} ]] || on_screen=(xvfb-run --auto-servernum --server-args '-screen 0 1280x720x24')
rows=(plume:gl_compatibility shafts:forward_plus town:gl_compatibility town:mobile presets:gl_compatibility)
for row in "${@:-${rows[@]}}"; do
    HAZER_REPOSITORY=$PWD "${on_screen[@]}" scripts/godot.sh --audio-driver Dummy --no-header --path "$project" \
        --rendering-method "${row#*:}" --fixed-fps 60 --script run.gd -- "${row%:*}"
done
