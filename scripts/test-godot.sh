#!/usr/bin/env bash
# Builds the Godot add-on, copies it into new projects, and tests it there: on each renderer, with none, in the editor and
# in an export. The pictures stay in target/godot-tests/game/pictures.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh xvfb xauth python3-venv
scripts/build-godot.sh
target=$(realpath "${CARGO_TARGET_DIR:-target}")
folder=$target/godot-tests
rm -rf "$folder"
export HAZER_REPOSITORY=$PWD XDG_DATA_HOME=$folder/home XDG_CONFIG_HOME=$folder/home XDG_CACHE_HOME=$folder/home

[[ -x $target/tools/gdtoolkit/bin/gdlint ]] || {
    python3 -m venv "$target/tools/gdtoolkit"
    "$target/tools/gdtoolkit/bin/pip" install --quiet 'gdtoolkit==4.5.*'
}
"$target/tools/gdtoolkit/bin/gdlint" hosts/godot

# Godot goes on after most errors, and tells of leaks only in its output.
godot() {
    timeout 900 xvfb-run --auto-servernum --server-args '-screen 0 1280x800x24' \
        "$HAZER_REPOSITORY/scripts/godot.sh" --audio-driver Dummy --no-header "$@" 2>&1 | tee "$folder/output"
    ! grep --quiet --extended-regexp 'leaked|panic|SCRIPT ERROR|SHADER ERROR' "$folder/output"
}

scripts/godot-project.sh "$folder/typed" demo bench
for script in "$folder"/typed/*.gd; do
    godot --headless --path "$folder/typed" --check-only --script "$script"
done

scripts/godot-project.sh "$folder/game" demo test
run=(--path "$folder/game" --fixed-fps 60 --script run.gd)
godot --headless "${run[@]}" -- world
godot --rendering-method gl_compatibility "${run[@]}" -- pictures nodes level files demo
godot --rendering-method mobile "${run[@]}" -- pictures nodes level
godot --rendering-method forward_plus "${run[@]}" -- pictures level
printf '[xr]\nshaders/enabled=true\n' >"$folder/game/override.cfg"
godot --rendering-method mobile "${run[@]}" -- headset

scripts/godot-project.sh "$folder/editor" demo editor-test
godot --editor --rendering-method gl_compatibility --path "$folder/editor" -- test
mkdir "$folder/exported"
godot --headless --quiet --path "$folder/editor" --export-pack Linux "$folder/exported/game.pck"
cp -r "$target/godot/addons" "$folder/exported"
cd "$folder/exported"
godot --rendering-method gl_compatibility --main-pack game.pck
