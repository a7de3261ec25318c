//! What one node draws: meshes that stop effects, or something transparent that is sorted among them.

use std::hash::{BuildHasher, Hash};

use glam::{Affine3A, Vec3};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{
    Camera3D, GeometryInstance3D, Material, Mesh, MeshInstance3D, MultiMesh, MultiMeshInstance3D, Skeleton3D,
};
use godot::prelude::*;
use hazer::Bounds;
use hazer_runtime::SolidShape;

use super::materials::{Materials, Opacity};
use super::meshes::{Surfaces, surface_bit};
use crate::convert::{affine, vec3};

/// A node in this group is no obstacle, and nor is anything below it.
const IGNORED_GROUP: &str = "hazer_ignore";
/// A grid map tells of no change, so it is read again after this many frames for each of its cells.
const FRAMES_PER_CELL: f32 = 0.1;

/// A shape, and its transform within its node.
pub type Piece = (SolidShape<Surfaces>, Affine3A);

#[derive(Clone)]
pub enum Drawer {
    Mesh(Gd<MeshInstance3D>),
    MultiMesh(Gd<MultiMeshInstance3D>),
    /// A grid map or CSG, which both have `get_meshes`. An engine may be built without either class.
    Listed,
    /// Particles, sprites and labels.
    Other,
}

/// The bone that a figure's bounds follow.
pub struct Root {
    skeleton: Gd<Skeleton3D>,
    bone: i32,
    bind_pose: Affine3A,
}

#[derive(Default)]
pub struct Shape {
    /// A hash of what its pieces were read from.
    stamp: u64,
    pub pieces: Vec<Piece>,
    pub casts_shadows: bool,
    /// If it is transparent: its own bounds, the point that Godot sorts it by, and its sorting offset.
    pub transparent: Option<(Bounds, Vec3, f32)>,
    pub root: Option<Root>,
}

impl Drawer {
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        let Ok(geometry) = node.clone().try_cast::<GeometryInstance3D>() else {
            return node.is_class("GridMap").then_some(Self::Listed);
        };
        let other = |node: Gd<GeometryInstance3D>| if node.is_class("CSGShape3D") { Self::Listed } else { Self::Other };
        Some(geometry.try_cast().map_or_else(|node| node.try_cast().map_or_else(other, Self::MultiMesh), Self::Mesh))
    }
}

impl Root {
    fn of(node: &MeshInstance3D) -> Option<Self> {
        let skin = node.get_skin_reference()?.get_skin().filter(|skin| skin.get_bind_count() > 0)?;
        let skeleton = node.get_node_or_null(&node.get_skeleton_path())?.try_cast::<Skeleton3D>().ok()?;
        let bone_of =
            |bind: i32| skeleton.find_bone(&skin.get_bind_name(bind).to_string()).max(skin.get_bind_bone(bind));
        // A parent comes before its children.
        let (bone, bind) = (0..skin.get_bind_count()).map(|bind| (bone_of(bind), bind)).filter(|it| it.0 >= 0).min()?;
        Some(Self { bind_pose: affine(skin.get_bind_pose(bind)), skeleton, bone })
    }

    /// From the mesh to its node.
    pub fn pose(&self) -> Option<Affine3A> {
        let is_there = self.skeleton.is_instance_valid() && self.bone < self.skeleton.get_bone_count();
        is_there.then(|| affine(self.skeleton.get_bone_global_pose(self.bone)) * self.bind_pose)
    }
}

fn bounds(aabb: Aabb) -> Bounds {
    Bounds { min: vec3(aabb.position).into(), max: vec3(aabb.end()).into() }
}

/// What a camera carries, such as a gun, is drawn in front of the world and is no part of it.
fn is_ignored(node: &Gd<Node3D>) -> bool {
    let group = StringName::from(IGNORED_GROUP);
    let mut lineage = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
    lineage.any(|node| node.is_in_group(&group) || node.try_cast::<Camera3D>().is_ok())
}

fn instance_transforms(multimesh: &MultiMesh) -> Vec<Affine3A> {
    let (buffer, all) = (multimesh.get_buffer(), multimesh.get_instance_count().max(1) as usize);
    if multimesh.get_transform_format() != TransformFormat::TRANSFORM_3D || buffer.len() < 12 * all {
        return Vec::new();
    }
    let of_rows = |floats: &[f32]| Affine3A::from_cols_array(&std::array::from_fn(|at| floats[at % 3 * 4 + at / 3]));
    let visible = usize::try_from(multimesh.get_visible_instance_count()).unwrap_or(all);
    buffer.as_slice().chunks_exact(buffer.len() / all).take(visible).map(of_rows).collect()
}

fn hash(value: impl Hash) -> u64 {
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(value)
}

impl Shape {
    /// Returns whether its pieces have changed. They are read only if they may have, or if `is_forced`.
    pub fn read(
        &mut self,
        node: &mut Gd<Node3D>,
        drawer: &Drawer,
        materials: &mut Materials,
        frame: u64,
        is_forced: bool,
    ) -> bool {
        let geometry = node.clone().try_cast::<GeometryInstance3D>().ok();
        let shadows = geometry.as_ref().map_or(ShadowCastingSetting::ON, |it| it.get_cast_shadows_setting());
        let is_faded = geometry.as_ref().is_some_and(|it| it.get_transparency() > 0.0);
        let is_coarse_level = geometry.as_ref().is_some_and(|it| it.get_visibility_range_begin() > 0.0);
        let is_solid =
            !(is_faded || is_coarse_level || shadows == ShadowCastingSetting::SHADOWS_ONLY || is_ignored(node));
        let painted = geometry.as_ref().and_then(|it| it.get_material_override());

        let mut is_transparent = is_faded || matches!(drawer, Drawer::Other);
        let mut opaque_of = |mesh: &Gd<Mesh>, material: &dyn Fn(i32) -> Option<Gd<Material>>| {
            let mut mask = 0;
            for surface in 0..mesh.get_surface_count() {
                let opacity = materials.opacity(painted.clone().or_else(|| material(surface)));
                is_transparent |= opacity == Opacity::Transparent;
                mask |= if opacity == Opacity::Opaque && is_solid { surface_bit(surface) } else { 0 };
            }
            (mask != 0).then(|| Surfaces { mesh: mesh.instance_id(), mask })
        };
        let is_due = |stamp: u64, own: &mut u64| std::mem::replace(own, stamp) != stamp || is_forced;
        let pieces = match drawer {
            Drawer::Mesh(instance) => {
                let surfaces =
                    instance.get_mesh().and_then(|mesh| opaque_of(&mesh, &|at| instance.get_active_material(at)));
                self.root = surfaces.and_then(|_| Root::of(instance));
                let shape = |own| {
                    if self.root.is_some() {
                        SolidShape::Skinned(bounds(instance.get_aabb()))
                    } else {
                        SolidShape::Mesh(own)
                    }
                };
                Some(Vec::from_iter(surfaces.map(|surfaces| (shape(surfaces), Affine3A::IDENTITY))))
            }
            Drawer::MultiMesh(instance) => {
                let found = instance.get_multimesh().and_then(|multimesh| {
                    let mesh = multimesh.get_mesh()?;
                    Some((opaque_of(&mesh, &|at| mesh.surface_get_material(at))?, multimesh))
                });
                let stamp = hash(found.as_ref().map(|(surfaces, multimesh)| {
                    let counts = (multimesh.get_instance_count(), multimesh.get_visible_instance_count());
                    (surfaces, counts, multimesh.get_aabb().to_variant().hash_u32())
                }));
                let pieces = |(surfaces, multimesh): (Surfaces, Gd<MultiMesh>)| {
                    instance_transforms(&multimesh)
                        .into_iter()
                        .map(move |transform| (SolidShape::Mesh(surfaces), transform))
                };
                is_due(stamp, &mut self.stamp).then(|| found.into_iter().flat_map(pieces).collect())
            }
            Drawer::Listed if is_forced || frame >= self.stamp => {
                let listed: VarArray = node.call("get_meshes", &[]).try_to().unwrap_or_default();
                self.stamp = frame + (FRAMES_PER_CELL * (listed.len() / 2) as f32) as u64;
                let mut known = hashbrown::HashMap::new();
                let piece = |index: usize| {
                    let (transform, mesh) =
                        (listed.at(index).try_to().ok()?, listed.at(index + 1).try_to::<Gd<Mesh>>().ok()?);
                    let surfaces = known
                        .entry(mesh.instance_id())
                        .or_insert_with(|| opaque_of(&mesh, &|at| mesh.surface_get_material(at)));
                    Some((SolidShape::Mesh((*surfaces)?), affine(transform)))
                };
                Some((0..listed.len()).step_by(2).filter_map(piece).collect())
            }
            Drawer::Listed => return false,
            Drawer::Other => None,
        };
        self.transparent = geometry.filter(|_| is_transparent).map(|it| {
            let bounds = bounds(it.get_aabb());
            (
                bounds,
                if it.is_sorting_use_aabb_center() { bounds.center().into() } else { Vec3::ZERO },
                it.get_sorting_offset(),
            )
        });
        let casts_shadows = shadows != ShadowCastingSetting::OFF;
        let has_changed = std::mem::replace(&mut self.casts_shadows, casts_shadows) != casts_shadows;
        pieces.filter(|pieces| *pieces != self.pieces).map(|pieces| self.pieces = pieces).is_some() || has_changed
    }
}
