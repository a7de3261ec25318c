//! The instance that makes one draw. Each call costs the server some work, so only what has changed is set.

use glam::Vec3;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{InstanceFlags, MultimeshTransformFormat, ShadowCastingSetting};
use godot::prelude::*;

use super::owned::Owned;
use crate::convert::vector3;

/// Where a view's instances go.
#[derive(Clone, Copy)]
pub struct Target {
    pub scenario: Rid,
    /// The bit that only its camera sees.
    pub layer: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Call {
    pub first_instance: u32,
    pub instance_count: u32,
    /// Only Godot's culling and sorting go by these.
    pub position: Vec3,
    pub sorting_offset: f32,
}

pub struct Slot {
    // It goes before what it draws.
    instance: Owned,
    multimesh: Owned,
    capacity: u32,
    material: Rid,
    call: Option<Call>,
}

impl Slot {
    pub fn new(target: Target, mesh: Rid) -> Self {
        let (mut server, multimesh) = (RenderingServer::singleton(), Owned::new(RenderingServer::multimesh_create));
        // Its scale along X is data. An instance that ignores culling would ignore its layer too.
        let bounds = Aabb::new(Vector3::ZERO, Vector3::new(0.0, 0.01, 0.01));
        server.multimesh_set_mesh(multimesh.rid(), mesh);
        server.multimesh_set_custom_aabb(multimesh.rid(), bounds);
        let instance = Owned::new(|server| server.instance_create2(multimesh.rid(), target.scenario));
        server.instance_set_layer_mask(instance.rid(), target.layer);
        server.instance_set_custom_aabb(instance.rid(), bounds);
        server.instance_geometry_set_flag(instance.rid(), InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
        server.instance_geometry_set_cast_shadows_setting(instance.rid(), ShadowCastingSetting::OFF);
        server.instance_geometry_set_flag(instance.rid(), InstanceFlags::USE_BAKED_LIGHT, false);
        Self { instance, multimesh, capacity: 0, material: Rid::Invalid, call: None }
    }

    pub fn show(&mut self, server: &mut RenderingServer, material: Rid, call: Call) {
        let (instance, multimesh, old) = (self.instance.rid(), self.multimesh.rid(), self.call.replace(call));
        if std::mem::replace(&mut self.material, material) != material {
            server.instance_geometry_set_material_override(instance, material);
        }
        let must_grow = call.instance_count > self.capacity;
        if must_grow {
            self.capacity = call.instance_count.next_power_of_two();
            let identity = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0];
            server.multimesh_allocate_data(multimesh, self.capacity as i32, MultimeshTransformFormat::TRANSFORM_3D);
            server.multimesh_set_buffer(multimesh, &identity.repeat(self.capacity as usize).into());
        }
        if old.is_none_or(|old| old.instance_count != call.instance_count) {
            server.multimesh_set_visible_instances(multimesh, call.instance_count as i32);
        }
        if old.is_none_or(|old| (old.first_instance, old.position) != (call.first_instance, call.position)) {
            let basis = Basis::from_diagonal(call.first_instance as f32 + 1.0, 1.0, 1.0);
            server.instance_set_transform(instance, Transform3D::new(basis, vector3(call.position)));
        }
        if old.is_none_or(|old| old.sorting_offset != call.sorting_offset) {
            server.instance_set_pivot_data(instance, call.sorting_offset, false);
        }
        if old.is_none() {
            server.instance_set_visible(instance, true);
        }
    }

    pub fn hide(&mut self, server: &mut RenderingServer) {
        if self.call.take().is_some() {
            server.instance_set_visible(self.instance.rid(), false);
        }
    }
}
