//! What only the browser has: scenes fetched from the site, and downloads.
//!
//! The page's address may hold `scene=PATH`, `time=SECONDS` to start paused there, `bare` for the
//! picture alone, and `webgl` to use WebGL2 even where there is WebGPU.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use eframe::egui::Ui;
use eframe::egui_wgpu::WgpuSetup;
use eframe::wasm_bindgen::prelude::*;
use hazer::Preset;
use hazer_io::{Diagnostic, FetchedFiles, Loader};
use hazer_studio::wgpu;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::{Array, Uint8Array};

use crate::{Editor, Session};

#[derive(Default)]
pub(crate) struct Web {
    /// The scenes that were open before, with their edits.
    others: HashMap<PathBuf, Session>,
    arrived: Rc<RefCell<Option<Result<Session, Diagnostic>>>>,
    is_unsaved: Rc<Cell<bool>>,
}

fn window() -> web_sys::Window {
    web_sys::window().expect("a page has a window")
}

fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

async fn fetch(path: &Path) -> Result<Vec<u8>, JsValue> {
    let response: web_sys::Response = JsFuture::from(window().fetch_with_str(&path.to_string_lossy())).await?.into();
    if !response.ok() {
        return Err(response.status_text().into());
    }
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}

async fn open(path: &Path) -> Result<Session, Diagnostic> {
    let (mut files, mut loader) = (FetchedFiles::default(), Loader::default());
    loop {
        // This only finds out what is needed next.
        let _ = loader.load_scene(path, &mut files);
        let wanted = files.wanted();
        if wanted.is_empty() {
            return Session::open(path, Box::new(files));
        }
        for file in wanted {
            // A link must not make the page fetch from elsewhere.
            let is_local = file.is_relative() && !file.to_string_lossy().contains([':', '\\']);
            let bytes = if is_local { fetch(&file).await } else { Err("it is not on this site".into()) };
            files.supply(file, bytes.map_err(|error| error.as_string().unwrap_or_else(|| "the request failed".into())));
        }
    }
}

/// Runs the editor in the page's `canvas`, or says in its `status` why it cannot.
pub fn start() {
    spawn_local(async {
        let problem = run().await.err().map(|error| error.as_string().unwrap_or_else(|| format!("{error:?}")));
        if let Some(status) = element::<web_sys::Element>("status") {
            status.set_text_content(problem.as_deref());
        }
    });
}

async fn run() -> Result<(), JsValue> {
    let query = web_sys::UrlSearchParams::new_with_str(&window().location().search()?)?;
    let session = open(query.get("scene").as_deref().unwrap_or("scenes/showcase.toml").as_ref())
        .await
        .map_err(|error| error.to_string())?;
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    if let (WgpuSetup::CreateNew(setup), true) = (&mut options.wgpu_options.wgpu_setup, query.has("webgl")) {
        setup.instance_descriptor.backends = wgpu::Backends::GL;
    }
    let create = move |context: &eframe::CreationContext<'_>| {
        let mut editor = Editor::new(context, session);
        editor.is_bare = query.has("bare");
        if let Some(seconds) =
            query.get("time").and_then(|text| text.parse().ok()).filter(|seconds: &f64| seconds.is_finite())
        {
            (editor.seconds, editor.is_playing) = (seconds, false);
        }
        let is_unsaved = editor.web.is_unsaved.clone();
        let ask = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
            if is_unsaved.get() {
                event.prevent_default();
            }
        });
        window().set_onbeforeunload(Some(ask.into_js_value().unchecked_ref()));
        Ok(Box::new(editor) as Box<dyn eframe::App>)
    };
    eframe::WebRunner::new().start(element("canvas").ok_or("the page has no canvas")?, options, Box::new(create)).await
}

fn download(name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let blob = web_sys::Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    let link: web_sys::HtmlAnchorElement =
        window().document().ok_or("no document")?.create_element("a")?.unchecked_into();
    link.set_href(&web_sys::Url::create_object_url_with_blob(&blob)?);
    link.set_download(name);
    link.click();
    Ok(())
}

impl Editor {
    /// Downloads the scene and every file that it names.
    pub(crate) fn save(&mut self) {
        let downloaded = self.session.inputs().to_vec().iter().try_for_each(|path| {
            download(
                &path.file_name().unwrap_or_default().to_string_lossy(),
                &self.session.bytes(path).unwrap_or_default(),
            )
        });
        match downloaded {
            Ok(()) => self.session.mark_saved(),
            Err(error) => self.session.error = Some(Diagnostic::error(format!("the download failed: {error:?}"))),
        }
    }

    pub(crate) fn file_buttons(&mut self, ui: &mut Ui) {
        ui.menu_button("Open ⏷", |ui| {
            for name in ["showcase"].iter().chain(Preset::NAMES).filter(|name| ui.button(**name).clicked()) {
                let (path, arrived) = (PathBuf::from(format!("scenes/{name}.toml")), self.web.arrived.clone());
                match self.web.others.remove(&path) {
                    Some(session) => *arrived.borrow_mut() = Some(Ok(session)),
                    None if path == self.session.path() => {}
                    None => spawn_local(async move {
                        let opened = open(&path).await;
                        *arrived.borrow_mut() = Some(opened);
                    }),
                }
            }
        });
        if ui.button("Download").clicked() {
            self.save();
        }
    }

    pub(crate) fn platform(&mut self, _: &Ui) {
        match self.web.arrived.take() {
            Some(Ok(session)) => {
                let old = std::mem::replace(&mut self.session, session);
                self.web.others.insert(old.path().into(), old);
                self.start_over();
            }
            Some(Err(error)) => self.session.error = Some(error),
            None => {}
        }
        self.web.is_unsaved.set(self.session.is_unsaved() || self.web.others.values().any(Session::is_unsaved));
    }
}
