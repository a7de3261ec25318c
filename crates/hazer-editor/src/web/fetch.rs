//! Fetches a scene and its files from this site, and from nowhere else.

use std::path::Path;

use eframe::wasm_bindgen::prelude::*;
use hazer_io::{Diagnostic, FetchedFiles, Loader};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{self, Uint8Array};

use crate::Session;
use crate::archive::confined;

/// The address of a file below the page. Every name is escaped, so none can be read as a host, a
/// scheme or a query.
fn address(path: &Path) -> Option<String> {
    let escaped = |name: &std::ffi::OsStr| format!("/{}", js_sys::encode_uri_component(&name.to_string_lossy()));
    Some(format!(".{}", confined(path)?.iter().map(escaped).collect::<String>()))
}

async fn fetch(path: &Path) -> Result<Vec<u8>, JsValue> {
    let address = address(path).ok_or("it is not on this site")?;
    // A redirect must not lead elsewhere either.
    let options = web_sys::RequestInit::new();
    options.set_mode(web_sys::RequestMode::SameOrigin);
    let response: web_sys::Response =
        JsFuture::from(super::window().fetch_with_str_and_init(&address, &options)).await?.into();
    if !response.ok() {
        return Err(format!("the server answered {} {}", response.status(), response.status_text()).into());
    }
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}

pub(super) async fn open(path: &Path) -> Result<Session, Diagnostic> {
    let (mut files, mut loader) = (FetchedFiles::default(), Loader::default());
    loop {
        // This only finds out what is needed next.
        let _ = loader.load_scene(path, &mut files);
        let wanted = files.wanted();
        if wanted.is_empty() {
            return Session::open(path, Box::new(files));
        }
        for file in wanted {
            let bytes = fetch(&file).await;
            files.supply(file, bytes.map_err(|error| error.as_string().unwrap_or_else(|| "the request failed".into())));
        }
    }
}
