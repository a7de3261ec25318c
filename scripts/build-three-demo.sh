#!/usr/bin/env bash
# Puts the three.js demo, and the benchmark's page below it, into the folder that is named. scripts/build-three.sh must have run.
set -euo pipefail
mkdir -p "$1"
demo=$(realpath "$1")
cd "$(dirname "$0")/../hosts/three"

rm -rf "$demo/three" "$demo/three-hazer"
mkdir -p "$demo/three/addons/controls" "$demo/three-hazer"
cp demo/* "$demo"
cp dist/*.js "$demo/three-hazer"
three=node_modules/three
cp $three/build/three.module.min.js "$demo/three/three.module.js"
cp $three/build/three.core.min.js $three/LICENSE "$demo/three"
cp $three/examples/jsm/controls/OrbitControls.js "$demo/three/addons/controls"

bench=$demo/bench
mkdir -p "$bench/repository/tests/"{bake,looks}
cp bench/device.html "$bench/index.html"
cp ../../tests/bake/hall.glb "$bench/repository/tests/bake"
cp ../../tests/looks/pattern-billows.png "$bench/repository/tests/looks"
tail --lines +1 node_modules/{three.quarks,quarks.core,postprocessing,three-good-godrays}/LICENSE* >"$bench/LICENSES.txt"
npx esbuild bench/device.ts --bundle --minify --format=esm --log-level=warning --tsconfig-raw='{}' --outfile="$bench/device.js" \
    --alias:three/addons=./node_modules/three/examples/jsm --alias:three/examples=./node_modules/three/examples \
    --external:three --external:three-hazer
