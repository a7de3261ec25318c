//! A live editor for Hazer scenes, with one code base for the desktop and the browser.
//!
//! The files' text is the only state. A widget changes the text, the text is loaded again, and the
//! result is drawn. So saving, undo and outside edits are all a matter of swapping text.

mod actions;
mod app;
pub mod archive;
mod commands;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
mod gizmo;
mod inspector;
mod navigation;
mod number;
mod overlay;
mod panels;
mod session;
pub mod snippet;
mod viewport;
#[cfg(target_arch = "wasm32")]
pub mod web;
mod widgets;

pub use app::Editor;
#[cfg(not(target_arch = "wasm32"))]
pub use desktop::run;
pub use session::Session;
