//! A resource of the server's that is freed with its owner.

use godot::classes::RenderingServer;
use godot::prelude::*;

pub struct Owned(Rid);

impl Owned {
    pub fn new(create: impl FnOnce(&mut RenderingServer) -> Rid) -> Self {
        Self(create(&mut RenderingServer::singleton()))
    }

    pub fn rid(&self) -> Rid {
        self.0
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if self.0.is_valid() {
            RenderingServer::singleton().free_rid(self.0);
        }
    }
}
