//! Draws one camera's effects.

use godot::classes::RenderingServer;
use godot::prelude::*;
use hashbrown::HashMap;
use hazer::host::{DrawList, Frame, FramePart, FrameView, PART_UNIFORM_SIZE, PartId, ShaderVariant, Submesh};

use super::camera::Shot;
use super::order::{self, Order};
use super::owned::Owned;
use super::resources::{self, Resources, Shaders};
use super::slots::{Call, Slot, Target};
use super::textures::TableTexture;
use crate::convert::vector3;
use crate::scene::Transparent;

/// A new shader draws nothing for this many frames, which has Godot compile it.
const FRAMES_TO_COMPILE: u32 = 2;

struct Material {
    material: Owned,
    /// As they were last set.
    part_uniform: Option<[u8; PART_UNIFORM_SIZE]>,
    view_version: u64,
}

#[derive(Default)]
struct PartDrawing {
    /// For each submesh: its slots, and how many of them this frame uses.
    slots: Vec<(Submesh, Vec<Slot>, usize)>,
    materials: Vec<(ShaderVariant, Material)>,
}

/// The names of the uniforms that change, which take long to look up.
struct Names {
    view: StringName,
    part: StringName,
    backdrop: StringName,
}

pub struct ViewDrawing {
    pub target: Target,
    /// Each with the frames that it has left.
    compiling: Vec<(Slot, u32)>,
    empty_triangle: Owned,
    parts: HashMap<PartId, PartDrawing>,
    list: DrawList,
    order: Order,
    records: TableTexture,
    instances: TableTexture,
    /// Its uniform and its backdrop, and a count of their changes.
    uniforms: (Vec<u8>, glam::Vec3),
    version: u64,
    names: Names,
}

fn vectors(bytes: &[u8]) -> Variant {
    let vector = |bytes: &[u8]| Vector4::from_array(bytemuck::pod_read_unaligned(bytes));
    bytes.chunks_exact(size_of::<Vector4>()).map(vector).collect::<PackedVector4Array>().to_variant()
}

impl ViewDrawing {
    pub fn new(target: Target) -> Self {
        let (list, order, records, instances, uniforms) = Default::default();
        let names = Names { view: "hz_view".into(), part: "hz_part".into(), backdrop: "hz_backdrop".into() };
        let (compiling, empty_triangle, parts) = (Vec::new(), resources::mesh(&[0; 3]), HashMap::new());
        Self { target, compiling, empty_triangle, parts, list, order, records, instances, uniforms, version: 0, names }
    }

    pub fn forget(&mut self, part: PartId) {
        self.parts.remove(&part);
    }

    pub fn is_compiled(&self) -> bool {
        self.compiling.is_empty()
    }

    pub fn draw_count(&self) -> usize {
        self.list.draws().len()
    }

    fn new_material(
        &mut self,
        part: &FramePart,
        variant: ShaderVariant,
        resources: &Resources,
        shaders: &mut Shaders,
        position: glam::Vec3,
    ) -> Material {
        let (mut server, material) = (RenderingServer::singleton(), Owned::new(RenderingServer::material_create));
        let ((shader, is_new), own) = (shaders.get(variant, part.resources()), part.resources());
        let geometry = &resources.geometries[&own.geometry.id()];
        let [base, detail, ramp] =
            own.textures.each_ref().map(|it| it.as_ref().map(|it| &resources.textures[&it.key()]));
        server.material_set_shader(material.rid(), shader);
        for (name, texture) in [
            ("hz_record_table", Some(&self.records.texture)),
            ("hz_instance_table", Some(&self.instances.texture)),
            ("hz_vertex_table", Some(&geometry.vertices)),
            ("hz_mesh_table", Some(&geometry.table)),
            ("hz_field_atlas", Some(&resources.atlas.texture)),
            ("hz_base_texture", base),
            ("hz_detail_texture", detail),
            ("hz_ramp_texture", ramp),
        ] {
            texture.into_iter().for_each(|it| server.material_set_param(material.rid(), name, &it.rid().to_variant()));
        }
        if is_new {
            let mut slot = Slot::new(self.target, self.empty_triangle.rid());
            slot.show(&mut server, material.rid(), Call { instance_count: 1, position, ..Call::default() });
            self.compiling.push((slot, FRAMES_TO_COMPILE));
        }
        Material { material, part_uniform: None, view_version: 0 }
    }

    pub fn draw<'a>(
        &mut self,
        (frame, view, shot): (&Frame, &FrameView, &Shot),
        transparent: impl Iterator<Item = &'a Transparent>,
        resources: &mut Resources,
        shaders: &mut Shaders,
    ) {
        let mut server = RenderingServer::singleton();
        let (position, own_distance) = order::anchor(view.uniform());
        self.compiling.retain_mut(|(_, frames)| std::mem::replace(frames, frames.saturating_sub(1)) > 1);
        for (id, part) in frame.parts() {
            for variant in part.variants_in(view, shot.pass) {
                if !self.parts.get(&id).is_some_and(|it| it.materials.iter().any(|(known, _)| *known == variant)) {
                    let material = self.new_material(part, variant, resources, shaders, position);
                    self.parts.entry(id).or_default().materials.push((variant, material));
                }
            }
        }

        self.list.build(frame, view, shot.pass, self.order.take(view.uniform(), transparent));
        if !self.list.draws().is_empty() {
            self.records.update(view.records());
            self.instances.update(self.list.instances());
        }
        let bytes = bytemuck::bytes_of(view.uniform());
        if (&self.uniforms.0[..], self.uniforms.1) != (bytes, shot.backdrop) {
            (self.uniforms, self.version) = ((bytes.into(), shot.backdrop), self.version + 1);
        }
        let (uniform, backdrop) = (vectors(bytes), vector3(shot.backdrop).to_variant());
        for (draw, distance) in self.list.draws().iter().zip(self.order.distances(self.list.draws())) {
            let (part, PartDrawing { slots, materials }) =
                (&frame.parts()[draw.part], self.parts.entry(draw.part).or_default());
            let variant = part.variant_in(view, shot.pass);
            let (_, own) =
                materials.iter_mut().find(|(known, _)| *known == variant).expect("it is among the part's variants");
            let material = own.material.rid();
            if own.part_uniform.replace(*part.uniform()).as_ref() != Some(part.uniform()) {
                server.material_set_param(material, &self.names.part, &vectors(part.uniform()));
            }
            if std::mem::replace(&mut own.view_version, self.version) != self.version {
                server.material_set_param(material, &self.names.view, &uniform);
                server.material_set_param(material, &self.names.backdrop, &backdrop);
            }
            let index = slots.iter().position(|(submesh, ..)| *submesh == draw.submesh).unwrap_or_else(|| {
                slots.push((draw.submesh, Vec::new(), 0));
                slots.len() - 1
            });
            let (_, slots, used) = &mut slots[index];
            if *used == slots.len() {
                slots.push(Slot::new(self.target, resources.mesh(&part.resources().geometry, draw.submesh)));
            }
            let (first_instance, instance_count) = (draw.instances.start, draw.instances.len() as u32);
            slots[*used].show(
                &mut server,
                material,
                Call { first_instance, instance_count, position, sorting_offset: own_distance - distance },
            );
            *used += 1;
        }
        for (_, slots, used) in self.parts.values_mut().flat_map(|part| &mut part.slots) {
            slots[std::mem::take(used)..].iter_mut().for_each(|slot| slot.hide(&mut server));
        }
    }
}
