//! Unsaved work, kept in the browser's own database so that it survives a reload or a crash.
//!
//! Each file is a record of its own, under `[scene, file]`, so an edit does not write a level again.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use eframe::wasm_bindgen::prelude::*;
use hazer_studio::session::Contents;
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Array, Promise, Uint8Array};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

const STORE: &str = "drafts";

#[derive(Clone, Default)]
pub(super) struct Drafts {
    /// `None` where the browser allows none.
    database: Option<IdbDatabase>,
    scenes: Rc<RefCell<BTreeSet<PathBuf>>>,
    has_failed: Rc<Cell<bool>>,
}

fn answer(request: &IdbRequest) -> impl Future<Output = Result<JsValue, JsValue>> + use<> {
    let done = JsFuture::from(Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    }));
    let request = request.clone();
    async move { done.await.and_then(|_| request.result()) }
}

fn text(path: &Path) -> JsValue {
    path.to_string_lossy().as_ref().into()
}

/// A list sorts after every text.
fn files_of(scene: &Path) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&Array::of1(&text(scene)), &Array::of2(&text(scene), &Array::new()))
}

/// The scene or the file of a key.
fn path_in(key: &JsValue, index: u32) -> PathBuf {
    Array::from(key).get(index).as_string().unwrap_or_default().into()
}

impl Drafts {
    pub async fn open() -> Self {
        Self::try_to_open().await.unwrap_or_else(|_| Self { has_failed: Rc::new(true.into()), ..Self::default() })
    }

    async fn try_to_open() -> Result<Self, JsValue> {
        // Several sites may share an origin, and have scenes of the same names.
        let name = format!("hazer {}", super::window().location().pathname()?.trim_end_matches("index.html"));
        let request = super::window().indexed_db()?.ok_or("no database")?.open(&name)?;
        let upgrading = request.clone();
        super::listen(&request, "upgradeneeded", move |_: web_sys::Event| {
            _ = upgrading
                .result()
                .and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(STORE));
        })?;
        let drafts = Self { database: Some(answer(&request).await?.unchecked_into()), ..Self::default() };
        let keys = Array::from(&answer(&drafts.store(IdbTransactionMode::Readonly)?.get_all_keys()?).await?);
        drafts.scenes.replace(keys.iter().map(|key| path_in(&key, 0)).collect());
        Ok(drafts)
    }

    fn store(&self, mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
        self.database.as_ref().ok_or("no database")?.transaction_with_str_and_mode(STORE, mode)?.object_store(STORE)
    }

    pub fn scenes(&self) -> Vec<PathBuf> {
        self.scenes.borrow().iter().cloned().collect()
    }

    /// Whether anything could not be kept.
    pub fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    /// Empty if there is none.
    pub async fn read(&self, scene: &Path) -> Contents {
        let read = async {
            let (store, range) = (self.store(IdbTransactionMode::Readonly)?, files_of(scene)?);
            let [keys, values] =
                [store.get_all_keys_with_key(&range)?, store.get_all_with_key(&range)?].each_ref().map(answer);
            let files = Array::from(&keys.await?).into_iter().zip(Array::from(&values.await?));
            Ok::<Contents, JsValue>(
                files.map(|(key, bytes)| (path_in(&key, 1), Uint8Array::new(&bytes).to_vec().into())).collect(),
            )
        };
        read.await.unwrap_or_default()
    }

    /// Replaces the draft that holds `before`.
    pub fn keep(&self, scene: &Path, before: &Contents, files: &Contents) {
        self.scenes.borrow_mut().remove(scene);
        match self.write(scene, before, files) {
            Ok(()) => self.scenes.borrow_mut().extend((!files.is_empty()).then(|| scene.into())),
            Err(_) => self.has_failed.set(true),
        }
    }

    fn write(&self, scene: &Path, before: &Contents, files: &Contents) -> Result<(), JsValue> {
        let (store, has_failed) = (self.store(IdbTransactionMode::Readwrite)?, self.has_failed.clone());
        store.transaction().set_onabort(Some(Closure::once_into_js(move || has_failed.set(true)).unchecked_ref()));
        let is_whole = files.is_empty() || !before.keys().eq(files.keys());
        if is_whole {
            store.delete(&files_of(scene)?.into())?;
        }
        for (path, bytes) in files.iter().filter(|(path, bytes)| is_whole || !Arc::ptr_eq(bytes, &before[*path])) {
            store.put_with_key(&Uint8Array::from(&bytes[..]), &Array::of2(&text(scene), &text(path)))?;
        }
        Ok(())
    }
}
