//! Hands scenes to the user: when asked to, and after a panic.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use eframe::wasm_bindgen::prelude::*;
use web_sys::HtmlAnchorElement;
use web_sys::js_sys::{Array, Uint8Array};

use crate::archive::Package;

thread_local! {
    /// Each opened scene as of its last finished edit. After a panic the editor cannot be reached.
    static KEPT: RefCell<BTreeMap<PathBuf, Package>> = const { RefCell::new(BTreeMap::new()) };
}

pub(super) fn link_to(package: &Package) -> Result<HtmlAnchorElement, JsValue> {
    let blob = web_sys::Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(&package.bytes[..])))?;
    let link: HtmlAnchorElement =
        super::window().document().ok_or("no document")?.create_element("a")?.unchecked_into();
    link.set_href(&web_sys::Url::create_object_url_with_blob(&blob)?);
    link.set_download(&package.name);
    link.set_text_content(Some(&format!("Download {}", package.name)));
    Ok(link)
}

pub(super) fn keep(scene: &Path, package: Package) {
    KEPT.with_borrow_mut(|kept| kept.insert(scene.into(), package));
}

/// After a panic, covers the page with a message and a link to each kept scene.
pub(super) fn offer_after_a_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = offer(&panic.to_string());
        report(panic);
    }));
}

fn offer(cause: &str) -> Result<(), JsValue> {
    let status: web_sys::Element = super::element("status").ok_or("the page has no status")?;
    status.set_class_name("stopped");
    status.set_text_content(Some(&format!(
        "Hazer has stopped, because of a fault of its own. Download your work, then reload the page.\n\n{cause}"
    )));
    KEPT.with(|kept| {
        let kept = kept.try_borrow().map_err(|_| "the scenes were being changed")?;
        kept.values().try_for_each(|package| status.append_with_node_1(&link_to(package)?.into()))
    })
}
