# shellcheck shell=bash
# Sourced: puts a Rust with the wasm target, and the wasm-bindgen that Cargo.lock names, on PATH.

target=${CARGO_TARGET_DIR:-$PWD/target}
tools=${HAZER_TOOLS:-$target/tools}
version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
PATH=$tools/bin:$PATH
if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
    echo "Installing wasm-bindgen $version into $tools" >&2
    cargo install --quiet --debug --root "$tools" --version "$version" --bin wasm-bindgen wasm-bindgen-cli
fi
if [[ -d $tools/rust ]] || ! rustup target add wasm32-unknown-unknown; then
    if [[ ! -d $tools/rust ]]; then
        echo "rustup cannot add the wasm target, so conda-forge's Rust is installed into $tools" >&2
        micromamba create --yes --quiet --prefix "$tools/rust" --channel conda-forge rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
    fi
    PATH=$tools/rust/bin:$PATH
fi

# Builds with cargo's arguments, in a folder of its own, since this may be another compiler.
wasm_build() {
    cargo build --locked --target wasm32-unknown-unknown --target-dir "$target/wasm" "$@"
}
