#!/usr/bin/env bash
# Redraws the gallery's animations and the other pictures of scenes in docs/images.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
hazer() { cargo run --quiet --bin hazer -- "$@"; }

presets=$(hazer new --list)
for preset in $presets; do
    hazer new "$preset" --out "$work/$preset.toml"
    hazer render "$work/$preset.toml" --size 240x240 --duration 2.8 --fps 15 --out "docs/images/gallery/$preset.gif"
done
hazer new camp --out "$work/noon.toml"
# usage: relight HOUR BACKGROUND SUN SUN_COLOR AMBIENT
relight() {
    sed -e "s/^background = .*/background = [$2]/" -e "s/^sun = .*/sun = [$3]/" -e "s/^sun_color = .*/sun_color = [$4]/" \
        -e "s/^ambient = .*/ambient = [$5]/" "$work/noon.toml" >"$work/$1.toml"
}
relight dusk "0.3, 0.15, 0.14" "0.9, -0.16, 0.35" "0.75, 0.3, 0.1" "0.06, 0.06, 0.12"
relight night "0.003, 0.005, 0.014" "-0.6, -0.6, 0.3" "0.012, 0.02, 0.04" "0.008, 0.012, 0.026"
for hour in noon dusk night; do
    hazer render "$work/$hour.toml" --time 1.3 --size 560x380 --out "docs/images/camp-$hour.png"
done
hazer new showcase --out "$work/foundry.toml"
hazer render "$work/foundry.toml" --time 0.3 --out docs/images/showcase.png
hazer profile "$work/foundry.toml" --time 0.3 --size 640x360 --heat-map docs/images/heat-map.png
hazer bake tests/bake/hall.glb --out "$work/hall.toml"
sed '/^\[\[objects/,$d' "$work/hall.toml" >"$work/bare.toml"
for scene in bare hall; do
    hazer render "$work/$scene.toml" --camera 3.6,1.7,6.5 --look-at -2,2.6,0 --size 480x300 --out "docs/images/bake-$scene.png"
done
