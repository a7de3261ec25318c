//! Says which GPU resources a host must create and drop. Parts share what they have in common.

use hashbrown::HashSet;
use slotmap::SecondaryMap;

use super::data::Frame;
use crate::geometry::Geometry;
use crate::object::PartId;
use crate::stage::PartResources;
use crate::texture::{TextureKey, TextureUse};

/// One step that brings a host's resources up to a frame.
#[derive(Clone, Copy, Debug)]
pub enum ResourceChange<'a> {
    /// Upload it, under its [`id`](Geometry::id).
    CreateGeometry(&'a Geometry),
    /// Upload it, under its [`key`](TextureUse::key).
    CreateTexture(&'a TextureUse),
    /// The part is new, or now uses these. They have been created.
    BindPart(PartId, &'a PartResources),
    /// The part is gone.
    DropPart(PartId),
    /// No part uses the geometry with this id any more.
    DropGeometry(u64),
    /// Nor the texture with this key.
    DropTexture(TextureKey),
}

/// What a host holds. Start a new one after losing the GPU's context.
#[derive(Debug, Default)]
pub struct ResourceTracker {
    revisions: SecondaryMap<PartId, u64>,
    geometries: HashSet<u64>,
    textures: HashSet<TextureKey>,
}

impl ResourceTracker {
    /// Hands `apply` each change since the frame that it was last given.
    pub fn update(&mut self, frame: &Frame, mut apply: impl FnMut(ResourceChange<'_>)) {
        let mut has_lost_some = false;
        self.revisions.retain(|id, revision| {
            let part = frame.parts.get(id);
            has_lost_some |= part.is_none_or(|part| part.revision != *revision);
            if part.is_none() {
                apply(ResourceChange::DropPart(id));
            }
            part.is_some()
        });
        for (id, part) in &frame.parts {
            if self.revisions.insert(id, part.revision) == Some(part.revision) {
                continue;
            }
            let resources = part.resources();
            if self.geometries.insert(resources.geometry.id()) {
                apply(ResourceChange::CreateGeometry(&resources.geometry));
            }
            for texture in resources.textures.iter().flatten().filter(|texture| self.textures.insert(texture.key())) {
                apply(ResourceChange::CreateTexture(texture));
            }
            apply(ResourceChange::BindPart(id, resources));
        }
        if has_lost_some {
            let used = || frame.parts.values().map(|part| part.resources());
            let geometries = used().map(|part| part.geometry.id()).collect();
            let textures = used().flat_map(|part| part.textures.iter().flatten()).map(TextureUse::key).collect();
            self.geometries.difference(&geometries).for_each(|&id| apply(ResourceChange::DropGeometry(id)));
            self.textures.difference(&textures).for_each(|&key| apply(ResourceChange::DropTexture(key)));
            (self.geometries, self.textures) = (geometries, textures);
        }
    }
}
