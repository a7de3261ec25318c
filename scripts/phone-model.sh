#!/usr/bin/env bash
# Prints the phone model of docs/performance.md.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo run --quiet --package hazer-bench --bin in-bevy -- --phone scripts/on-mali.sh
