#!/usr/bin/env bash
# Redraws the gallery's animations, and the other pictures of scenes and of the game in docs/images.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh imagemagick gifsicle
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
hazer() { cargo run --quiet --package hazer-cli --no-default-features -- "$@"; }
shrink() { gifsicle --batch --optimize=3 --lossy=50 "$1"; }
# usage: animate GIF WIDTH FRAME...
animate() {
    convert -delay 7 "${@:3}" -resize "$2x" -ordered-dither o4x4,40 "$1"
    shrink "$1"
}

hazer new street --out "$work/street.toml"
hazer render "$work/street.toml" --time 2 --size 1600x800 --out "$work/street.png"
convert "$work/street.png" -quality 90 docs/images/street.jpg
# usage: in_street PRESET CAMERA LOOK_AT OBJECT_KEYS
in_street() {
    sed -e '/^\[\[objects/,$d' -e "s/^position = .*/position = [$2]/" -e "s/^look_at = .*/look_at = [$3]/" "$work/street.toml"
    printf '[[objects]]\npreset = "%s"\n%b\n' "$1" "$4"
}
by_day() {
    sed -e 's/^background = .*/background = [0.22, 0.4, 0.72]/' -e 's/^sun_color = .*/sun_color = [0.8, 0.77, 0.7]/' \
        -e 's/^sun = .*/sun = [-0.6, -0.7, -0.4]/' -e 's/^ambient = .*/ambient = [0.26, 0.3, 0.38]/' -e 's/^density = .*/density = 0/'
}
lamp='[[objects]]\npreset = "spotlight"\nposition = [-3.6, 5.2, -1.5]'
sweep='path = [{ time = 0, position = [3, 1.3, -7], rotation = [-90, 30, 0] }, { time = 1.4, position = [3, 1.3, -7], rotation = [-90, -90, 0] },
    { time = 2.8, position = [3, 1.3, -7], rotation = [-90, 30, 0] }]'

for preset in $(hazer new --list); do
    scene=$work/$preset.toml
    hazer new "$preset" --out "$scene"
    timing=(--duration 2.8)
    case $preset in
        candle) in_street candle "-6.05, 0.26, 6.3" "-6.45, 0.2, 6" 'position = [-6.45, 0.14, 6]' >"$scene" ;;
        burning) in_street burning "-2, 1.6, 6" "1.9, 2.2, -0.4" 'mesh = "street-car.glb"' >"$scene" ;;
        flamethrower) in_street flamethrower "1, 3.2, -3" "4, 1.2, -10" "$sweep" >"$scene" ;;
        smoke-column) in_street smoke-column "0, 1.6, 5" "0, 22, -80" 'position = [-5, 0, -80]' | by_day >"$scene" ;;
        cloud) in_street cloud "0, 1.6, 5" "0, 30, -70" 'position = [0, 42, -70]' | by_day >"$scene" ;;
        rain) in_street rain "-5.6, 1.5, 3.5" "-2.5, 1.6, -2" "$lamp" >"$scene" ;;
        snow) in_street snow "-1, 1.5, 3" "-3.6, 2.6, -1.5" "$lamp" >"$scene" ;;
        dust-motes) in_street dust-motes "-2.2, 2, 0.8" "-3.6, 2.4, -1.5" "$lamp" >"$scene" ;;
    esac
    case $preset in
        explosion) timing=(--duration 3.4 --no-loop) ;;
        dust-burst | sparks) timing=(--duration 1.9 --no-loop) ;;
        muzzle-flash) timing=(--duration 1.6 --no-loop) && echo "speed = 0.25" >>"$scene" ;;
        smoke-grenade) timing=(--duration 4.2 --no-loop) && echo "speed = 4" >>"$scene" ;;
        flamethrower) timing=(--duration 2.8 --no-loop) ;;
        rocket-trail) timing=(--duration 3.6 --no-loop) ;;
        dust-trail) timing=(--duration 4.8 --no-loop) ;;
    esac
    sed -i '/^start = /d' "$scene"
    hazer render "$scene" --size 240x240 "${timing[@]}" --fps 15 --out "docs/images/gallery/$preset.gif"
    shrink "docs/images/gallery/$preset.gif"
done
sed -n '/^\[materials.toon\]/,/^mesh/p' docs/own-art.md | sed '1i background = [0.22, 0.4, 0.72]\nsun = [-0.8, -0.5, -0.3]' >"$work/toon.toml"
hazer render "$work/toon.toml" --camera 0,0,5.5 --look-at 0,0,0 --size 320x240 --out docs/images/toon.png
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
hazer new house --out "$work/house.toml"
echo "speed = 3" >>"$work/house.toml"
hazer render "$work/house.toml" --size 480x270 --duration 5.4 --no-loop --fps 12 --out docs/images/house.gif
shrink docs/images/house.gif
hazer new showcase --out "$work/foundry.toml"
hazer render "$work/foundry.toml" --time 0.3 --out docs/images/showcase.png
hazer profile "$work/foundry.toml" --time 0.3 --size 640x360 --heat-map docs/images/heat-map.png
for step in $(seq 10 57); do
    # From the east to the west, paler toward noon.
    light=$(awk -v step="$step" 'BEGIN { a = 3.1416 * (step - 9.5) / 48; h = sin(a);
        printf "sun = [%f, %f, %f]\\nsun_color = [1, %f, %f]", -cos(a), -0.85 * h, 0.45 * h, 0.55 + 0.5 * h, 0.3 + 0.8 * h }')
    sed "s/^version = .*/&\n$light/" "$work/foundry.toml" >"$work/hour.toml"
    hazer render "$work/hour.toml" --time "${step:0:1}.${step:1}" --camera 1.2,1.7,4.5 --look-at -0.4,3.3,-8 --size 400x225 --out "$work/day/$step.png"
done
animate docs/images/foundry-day.gif 400 "$work"/day/*.png

# The game's test keeps every frame that it plays.
cargo test --quiet --workspace --exclude hazer-bench --exclude hazer-godot --test headless foundry::a_player
film=("${CARGO_TARGET_DIR:-target}"/tmp/foundry/a_player_*/*.png)
# The README's picture is long, and dithering would make it slow to load.
convert -delay 7 "${film[@]}" -resize 448x +dither -colors 128 docs/images/game.gif
shrink docs/images/game.gif
animate docs/images/flashlight.gif 400 "${film[@]:141}"
cp "${film[171]}" docs/images/game.png

hazer bake tests/bake/hall.glb --out "$work/hall.toml"
sed '/^\[\[objects/,$d' "$work/hall.toml" >"$work/bare.toml"
for scene in bare hall; do
    hazer render "$work/$scene.toml" --camera 3.6,1.7,6.5 --look-at -2,2.6,0 --size 480x300 --out "docs/images/bake-$scene.png"
done
