#!/usr/bin/env bash
# Makes a new Godot project in the folder $1, of the built add-on and the named folders of hosts/godot, and imports it.
set -euo pipefail
project=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/.."

rm -rf "$project"
mkdir -p "$project"
cp -r "${CARGO_TARGET_DIR:-target}/godot/addons" "$project"
for folder in "${@:2}"; do
    cp -r "hosts/godot/$folder/." "$project"
done
scripts/godot.sh --headless --quiet --path "$project" --import
