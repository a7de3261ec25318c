#!/usr/bin/env bash
# Builds the Godot add-on as target/godot/addons/hazer, and packs it as target/hazer-godot.zip.
# Each argument is a Rust target to build it for. Without one, that is this machine. HAZER_PROFILE=dev builds it sooner.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install.sh gcc libc6-dev zip
target=$(realpath --canonicalize-missing "${CARGO_TARGET_DIR:-target}")
addon=$target/godot/addons/hazer
host=$(rustc --print host-tuple)
profile=${HAZER_PROFILE:-addon}

mkdir -p "$addon"
cp hosts/godot/addon/* LICENSE-* "$addon"
for triple in "${@:-$host}"; do
    for_target=(--target "$triple")
    [[ $triple != "$host" ]] || for_target=()
    cargo build --locked --profile "$profile" --package hazer-godot "${for_target[@]}"
    mkdir -p "$addon/bin/$triple"
    # A running editor has the old library mapped, so that is replaced and not written over.
    find "$target/${for_target[1]:-}/${profile/dev/debug}" -maxdepth 1 -regex '.*hazer_godot\.\(so\|dll\|dylib\)' \
        -exec install {} "$addon/bin/$triple" ';'
done
rm -f "$target/hazer-godot.zip"
(cd "$target/godot" && zip --quiet --recurse-paths ../hazer-godot.zip addons)
echo "Built $addon"
