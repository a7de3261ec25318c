//! What only the browser has: scenes fetched from the site, and downloads.
//!
//! The page's address may hold `scene=PATH`, `time=SECONDS` to start paused there, `bare` for the
//! picture alone, and `webgl` to use WebGL2 even where there is WebGPU.

mod downloads;
mod fetch;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use eframe::egui::Ui;
use eframe::egui_wgpu::WgpuSetup;
use eframe::wasm_bindgen::prelude::*;
use fetch::open;
use hazer::Preset;
use hazer_io::Diagnostic;
use hazer_studio::wgpu;
use wasm_bindgen_futures::spawn_local;

use crate::commands::Command;
use crate::{Editor, Session, archive};

type Reply = (PathBuf, Result<Session, Diagnostic>);

#[derive(Default)]
pub(crate) struct Web {
    /// The scenes that are here but not shown, with their edits.
    others: HashMap<PathBuf, Session>,
    /// The scene that was chosen last, until it is shown.
    chosen: Option<PathBuf>,
    /// Each scene is fetched once, so no reply can replace one that has been edited.
    on_their_way: HashSet<PathBuf>,
    replies: Rc<RefCell<Vec<Reply>>>,
    /// The revision of the shown scene that a panic would offer.
    kept_revision: Option<u64>,
    is_unsaved: Rc<Cell<bool>>,
}

fn window() -> web_sys::Window {
    web_sys::window().expect("a page has a window")
}

fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

/// Runs the editor in the page's `canvas`, or says in its `status` why it cannot.
pub fn start() {
    let runner = eframe::WebRunner::new();
    downloads::offer_after_a_panic();
    spawn_local(async {
        let problem = run(runner).await.err().map(|error| error.as_string().unwrap_or_else(|| format!("{error:?}")));
        if let Some(status) = element::<web_sys::Element>("status") {
            status.set_text_content(problem.as_deref());
        }
    });
}

async fn run(runner: eframe::WebRunner) -> Result<(), JsValue> {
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
    runner.start(element("canvas").ok_or("the page has no canvas")?, options, Box::new(create)).await
}

impl Editor {
    /// Downloads the scene with every file that it names.
    pub(crate) fn save(&mut self) {
        let package = archive::package(&mut self.session).map_err(|error| JsValue::from(error.to_string()));
        let downloaded = package.and_then(|package| downloads::link_to(&package)).map(|link| link.click());
        match downloaded {
            Ok(()) => self.session.mark_saved(),
            Err(error) => self.session.error = Some(Diagnostic::error(format!("the download failed: {error:?}"))),
        }
    }

    pub(crate) fn file_buttons(&mut self, ui: &mut Ui) {
        ui.menu_button("Open ⏷", |ui| {
            for name in ["showcase"].iter().chain(Preset::NAMES).filter(|name| ui.button(**name).clicked()) {
                self.choose(format!("scenes/{name}.toml").into());
            }
        });
        self.button(ui, "Download", Command::Save);
        if let Some(path) = &self.web.chosen {
            ui.spinner();
            ui.label(format!("Loading {}…", path.file_stem().unwrap_or_default().display()));
        }
    }

    fn choose(&mut self, path: PathBuf) {
        let web = &mut self.web;
        web.chosen = Some(path.clone()).filter(|path| path != self.session.path());
        if web.chosen.is_some() && !web.others.contains_key(&path) && web.on_their_way.insert(path.clone()) {
            let replies = web.replies.clone();
            spawn_local(async move {
                let opened = open(&path).await;
                replies.borrow_mut().push((path, opened));
            });
        }
    }

    fn show_chosen_scene(&mut self) {
        for (path, opened) in self.web.replies.take() {
            self.web.on_their_way.remove(&path);
            match opened {
                Ok(session) => _ = self.web.others.insert(path, session),
                Err(error) if self.web.chosen == Some(path) => {
                    (self.web.chosen, self.session.error) = (None, Some(error))
                }
                Err(_) => {}
            }
        }
        if let Some(session) = self.web.chosen.as_ref().and_then(|path| self.web.others.remove(path)) {
            let old = std::mem::replace(&mut self.session, session);
            self.web.others.insert(old.path().into(), old);
            (self.web.chosen, self.web.kept_revision) = (None, None);
            self.start_over();
        }
    }

    pub(crate) fn platform(&mut self, ui: &Ui) {
        // Packing copies every file, so it waits for the end of a drag.
        if self.web.kept_revision != Some(self.session.revision) && !ui.input(|input| input.pointer.any_down()) {
            self.web.kept_revision = Some(self.session.revision);
            if let Ok(package) = archive::package(&mut self.session) {
                downloads::keep(self.session.path(), package);
            }
        }
        self.show_chosen_scene();
        self.web.is_unsaved.set(self.session.is_unsaved() || self.web.others.values().any(Session::is_unsaved));
    }
}
