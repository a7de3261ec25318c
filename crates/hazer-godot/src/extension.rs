//! What Godot calls when it loads and unloads the library.

#![expect(unsafe_code, reason = "the entry point of a GDExtension is an unsafe trait")]

use godot::classes::{Engine, ResourceLoader};
use godot::init::InitStage;
use godot::prelude::*;
use std::cell::RefCell;

use crate::files::HazeLoader;
use crate::singleton::Hazer;
use crate::{jobs, output};

const SINGLETON: &str = "Hazer";

thread_local! {
    static REGISTERED: RefCell<Option<(Gd<Hazer>, Gd<HazeLoader>)>> = const { RefCell::new(None) };
}

struct Extension;

#[gdextension(entry_symbol = hazer_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            output::install();
            let (hazer, loader) = (Hazer::new_alloc(), HazeLoader::new_gd());
            Engine::singleton().register_singleton(SINGLETON, &hazer);
            ResourceLoader::singleton().add_resource_format_loader(&loader);
            REGISTERED.set(Some((hazer, loader)));
        }
        if stage == InitStage::MainLoop {
            with_singleton(Hazer::attach);
        }
    }

    fn on_main_loop_frame() {
        with_singleton(Hazer::end_frame);
    }

    fn on_stage_deinit(stage: InitStage) {
        // The servers are still there when the main loop ends.
        if stage == InitStage::MainLoop {
            with_singleton(Hazer::detach);
        }
        if stage == InitStage::Scene
            && let Some((hazer, loader)) = REGISTERED.take()
        {
            ResourceLoader::singleton().remove_resource_format_loader(&loader);
            Engine::singleton().unregister_singleton(SINGLETON);
            hazer.free();
            jobs::wait_for_all();
        }
    }
}

fn with_singleton(work: impl FnOnce(&mut Hazer)) {
    if let Some(mut hazer) = REGISTERED.with_borrow(|registered| Some(registered.as_ref()?.0.clone())) {
        work(&mut hazer.bind_mut());
    }
}
