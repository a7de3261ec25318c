//! Collects Godot's signals, and changes to our own nodes. They can come at any time and on any thread, also from within
//! a frame's own calls, so none does any work.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

/// What has happened since it was last taken.
#[derive(Default)]
pub struct News {
    /// They have joined or left the tree.
    pub nodes: Vec<InstanceId>,
    /// They have moved, or been given a new value.
    pub effects: Vec<InstanceId>,
    pub edited_meshes: Vec<InstanceId>,
    pub has_read_a_file: bool,
}

static NEWS: Mutex<News> =
    Mutex::new(News { nodes: Vec::new(), effects: Vec::new(), edited_meshes: Vec::new(), has_read_a_file: false });

pub fn news() -> MutexGuard<'static, News> {
    NEWS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lists a node and all below it as if they had just joined the tree.
pub fn touch_branch(root: Gd<Node>) {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        news().nodes.push(node.instance_id());
        pending.extend(node.get_children_ex().include_internal(true).done().iter_shared());
    }
}

/// What signals are connected to. Freeing it ends all those connections.
#[derive(GodotClass)]
#[class(init, internal, tool, base = Object)]
pub struct HazeInbox;

#[godot_api]
impl HazeInbox {
    #[func]
    fn on_node(&self, node: Gd<Node>) {
        news().nodes.push(node.instance_id());
    }

    #[func]
    fn on_mesh_changed(&self, mesh: InstanceId) {
        news().edited_meshes.push(mesh);
    }
}
