//! Keeps effects playing in the editor, which draws only after a change.

use godot::classes::RenderingServer;
use godot::obj::Singleton;

use super::owned::Owned;

/// The server has no call for this, but counts any change to an instance.
pub struct Redraw(Owned);

impl Default for Redraw {
    fn default() -> Self {
        Self(Owned::new(RenderingServer::instance_create))
    }
}

impl Redraw {
    pub fn request(&self) {
        RenderingServer::singleton().instance_set_visible(self.0.rid(), false);
    }
}
