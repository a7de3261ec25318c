//! What only the browser has: scenes fetched from the site, uploads and downloads, its storage, and a worker.
//!
//! The page's address may hold `scene=PATH`, `time=SECONDS` to start paused there, `bare` for the
//! picture alone, and `webgl` to use WebGL2 even where there is WebGPU.

mod downloads;
mod drafts;
mod fetch;
mod page;
mod uploads;
mod worker;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

use drafts::Drafts;
use eframe::egui::Ui;
use eframe::wasm_bindgen::prelude::*;
use hazer::Preset;
use hazer_io::{Diagnostic, Files, MemoryFiles};
use hazer_studio::session::{Contents, is_same};
pub use page::start;
use wasm_bindgen_futures::spawn_local;

use crate::files::{Delivery, Outcome, archive};
use crate::{Editor, Session};

/// The folder of the scenes that the user has brought, which are never asked of the site.
const OWN: &str = "own";

/// What arrives between two frames.
enum Arrival {
    /// The answer to the request with that number.
    Scene(u32, Box<Result<Session, Diagnostic>>),
    Files(Result<Delivery, Diagnostic>),
}

/// A scene that is on its way, and the share of its files that are here.
struct Request {
    scene: PathBuf,
    share: Rc<Cell<f32>>,
}

pub(crate) struct Platform {
    drafts: Drafts,
    /// What the draft of the open scene holds.
    kept: Contents,
    /// What was last downloaded of it.
    downloaded: Contents,
    /// Only the last choice counts.
    request: Option<Request>,
    requests: u32,
    sender: Sender<Arrival>,
    arrivals: Receiver<Arrival>,
    /// The revision of the open scene that a panic would offer.
    offered_revision: Option<u64>,
    has_warned_of_storage: bool,
    would_lose_work: Rc<Cell<bool>>,
    worker: Rc<RefCell<Option<web_sys::Worker>>>,
}

impl Platform {
    fn new(drafts: Drafts) -> Self {
        let (sender, arrivals) = channel();
        Self {
            drafts,
            kept: Contents::new(),
            downloaded: Contents::new(),
            request: None,
            requests: 0,
            sender,
            arrivals,
            offered_revision: None,
            has_warned_of_storage: false,
            would_lose_work: Rc::default(),
            worker: Rc::default(),
        }
    }
}

/// One that no other tab has.
fn new_folder() -> PathBuf {
    Path::new(OWN).join(web_sys::js_sys::Date::now().to_string())
}

fn window() -> web_sys::Window {
    web_sys::window().expect("a page has a window")
}

fn element<T: JsCast>(id: &str) -> Option<T> {
    window().document()?.get_element_by_id(id)?.dyn_into().ok()
}

fn create<T: JsCast>(tag: &str) -> Result<T, JsValue> {
    Ok(window().document().ok_or("no document")?.create_element(tag)?.unchecked_into())
}

/// What the browser has thrown, as words.
fn words(error: &JsValue) -> String {
    let message = error.dyn_ref::<web_sys::js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "the browser gave no reason".into())
}

/// Calls `listener` for as long as the page lives, before any listener of the target's children.
fn listen<E: JsCast>(target: &web_sys::EventTarget, name: &str, listener: impl Fn(E) + 'static) -> Result<(), JsValue> {
    let closure = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| listener(event.unchecked_into()));
    target.add_event_listener_with_callback_and_bool(name, closure.into_js_value().unchecked_ref(), true)
}

impl Editor {
    pub(crate) const SAVE: &str = "Download";
    pub(crate) const LINK_COPIED: &str = "The link is copied. It holds the whole scene.";

    pub(crate) fn store() -> Box<dyn Files> {
        Box::new(MemoryFiles::default())
    }

    pub(crate) fn site(&self) -> String {
        let location = window().location();
        location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
    }

    pub(crate) fn examples() -> Vec<PathBuf> {
        ["showcase", "camp"].iter().chain(Preset::NAMES).map(|name| format!("scenes/{name}.toml").into()).collect()
    }

    pub(crate) fn loading(&self) -> Option<(String, f32)> {
        let request = self.platform.request.as_ref()?;
        Some((format!("Loading {}", request.scene.file_stem()?.display()), request.share.get()))
    }

    pub(crate) fn folder_for_new_scenes(&self) -> PathBuf {
        new_folder()
    }

    /// Downloads the scene with every file that it names.
    pub(crate) fn save(&mut self) {
        let package = archive::package(&mut self.session).map_err(|error| JsValue::from(error.to_string()));
        match package.and_then(|package| downloads::link_to(&package)).map(|link| link.click()) {
            Ok(()) => self.platform.downloaded = self.session.unsaved(),
            Err(error) => self.report(Err(Diagnostic::error(format!("the download failed: {}", words(&error))))),
        }
    }

    pub(crate) fn pick_files(&mut self) {
        if let Some(input) = element::<web_sys::HtmlInputElement>("files") {
            input.click();
        }
    }

    pub(crate) fn show_scene(&mut self, scene: PathBuf) {
        self.keep_draft();
        let platform = &mut self.platform;
        platform.requests += 1;
        platform.request = None;
        if scene == self.session.path() {
            return;
        }
        let (number, drafts, sender, share) =
            (platform.requests, platform.drafts.clone(), platform.sender.clone(), Rc::new(Cell::new(0.0)));
        platform.request = Some(Request { scene: scene.clone(), share: share.clone() });
        spawn_local(async move {
            let opened = fetch::open(&scene, drafts.read(&scene).await, &|done| share.set(done)).await;
            _ = sender.send(Arrival::Scene(number, Box::new(opened)));
        });
    }

    /// Has the page's address name the open scene, so that a reload comes back to it.
    pub(crate) fn adopt_session(&mut self) {
        let platform = &mut self.platform;
        (platform.kept, platform.downloaded, platform.offered_revision, platform.request) = Default::default();
        platform.requests += 1;
        platform.worker.take().inspect(web_sys::Worker::terminate);
        _ = page::name_in_address(self.session.path());
    }

    pub(crate) fn drafts(&self) -> Vec<PathBuf> {
        self.platform.drafts.scenes().into_iter().filter(|scene| scene != self.session.path()).collect()
    }

    pub(crate) fn keep_draft(&mut self) {
        let unsaved = self.session.unsaved();
        if !is_same(&unsaved, &self.platform.kept) {
            self.platform.drafts.keep(self.session.path(), &self.platform.kept, &unsaved);
            self.platform.kept = unsaved;
        }
        if self.platform.offered_revision.replace(self.session.revision) != Some(self.session.revision) {
            let files = archive::files_of(&mut self.session);
            downloads::keep(self.session.path(), files);
        }
    }

    pub(crate) fn forget_draft(&mut self, scene: &Path) {
        self.platform.drafts.keep(scene, &Contents::new(), &Contents::new());
    }

    pub(crate) fn would_lose_work(&self) -> bool {
        let Platform { drafts, kept, downloaded, .. } = &self.platform;
        drafts.has_failed() && !kept.is_empty() && !is_same(kept, downloaded)
    }

    pub(crate) fn bake_aside(&mut self) -> Result<Receiver<Outcome>, Diagnostic> {
        let job = (self.session.path().to_owned(), archive::files_of(&mut self.session));
        let (worker, news) = worker::bake(job)
            .map_err(|error| Diagnostic::error(format!("the bake could not start: {}", words(&error))))?;
        self.platform.worker.replace(Some(worker));
        Ok(news)
    }

    pub(crate) fn serve_platform(&mut self, _: &Ui) {
        while let Ok(arrival) = self.platform.arrivals.try_recv() {
            let result = match arrival {
                Arrival::Scene(number, _) if number != self.platform.requests => Ok(()),
                Arrival::Scene(_, opened) => {
                    self.platform.request = None;
                    opened.and_then(|session| self.switch_to(session))
                }
                Arrival::Files(delivery) => delivery.map(|delivery| self.receive(delivery)),
            };
            self.report(result);
        }
        // A link may be put in the address of a page that is already open.
        if let Some(link) = window().location().hash().ok().filter(|hash| hash.starts_with(crate::files::link::MARK)) {
            self.open_link(&link);
            _ = page::name_in_address(self.session.path());
        }
        self.platform.would_lose_work.set(self.would_lose_work());
        if self.would_lose_work() && !std::mem::replace(&mut self.platform.has_warned_of_storage, true) {
            self.report(Err(Diagnostic::error(
                "this browser has no room to keep your work over a reload; download it before you leave",
            )));
        }
    }
}
