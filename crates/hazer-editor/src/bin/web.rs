//! The editor in a browser. `scripts/build-site.sh` builds it.

fn main() {
    #[cfg(target_arch = "wasm32")]
    hazer_editor::web::start();
}
