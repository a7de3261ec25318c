//! Collects Godot's signals. They can come at any time, also from within a frame's own calls, so none does any work.

use std::sync::Mutex;

use godot::prelude::*;

/// What has happened since it was last taken.
#[derive(Default)]
pub struct News {
    /// They have joined or left the tree.
    pub nodes: Vec<InstanceId>,
    pub edited_meshes: Vec<InstanceId>,
}

/// Freeing it ends all its connections.
#[derive(GodotClass)]
#[class(init, internal, tool, base = Object)]
pub struct HazeInbox {
    news: Mutex<News>,
}

#[godot_api]
impl HazeInbox {
    #[func]
    fn on_node(&self, node: Gd<Node>) {
        self.touch(node.instance_id());
    }

    #[func]
    fn on_mesh_changed(&self, mesh: InstanceId) {
        self.edit(|news| news.edited_meshes.push(mesh));
    }
}

impl HazeInbox {
    pub fn touch(&self, node: InstanceId) {
        self.edit(|news| news.nodes.push(node));
    }

    /// Touches a node and all below it.
    pub fn touch_branch(&self, root: Gd<Node>) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            self.touch(node.instance_id());
            pending.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        }
    }

    pub fn take(&self) -> News {
        self.edit(std::mem::take)
    }

    fn edit<T>(&self, edit: impl FnOnce(&mut News) -> T) -> T {
        edit(&mut self.news.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}
