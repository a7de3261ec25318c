//! A fire's light on the level round it, and on other smoke, with no real light.
//!
//! The level's triangles within its reach are drawn again with added light. Its field of free space keeps that in the
//! fire's own room, and lets it fade round corners.

mod triangles;

use glam::Vec3;
use triangles::TriangleRecord;

use super::lamp::{Glow, GlowShading};
use crate::geometry::{GeometryBuilder, GeometryRecipe, Outline, Triangles, VertexUse};
use crate::math::smoothstep;
use crate::part::{
    Answers, Behavior, Context, EffectLights, FrameLight, FreeSpace, KindInfo, KindPart, Output, PartState, Receivers,
    Region, Setup, Site, Splat, Subject, Surface, Survey, Sweep, slack,
};
use crate::shader::{Attributes, Block, Features, Module, ObjectRecord, Program, Storage, Varying, Vertex, gpu_struct};
use crate::view::{Extent, Footprint};
use crate::world::{HOUSING_REACH, RayCaster};
use crate::{Bounds, Common, Facing, Light, LightShape, Lighting, Mesh};

pub(crate) static INFO: KindInfo = KindInfo { programs: &[&PROGRAM], keys: &[&["reach"]] };

/// The triangles of one instance.
const TRIANGLES: usize = 24;
/// The most cells of its field from side to side.
const MAX_CELLS: f32 = 20.0;
/// Its light turns corners by this many cells.
const VISIBLE_DETOUR: f32 = 3.5;
/// It lies on opaque surfaces, so it sorts behind all that is transparent. This is in metres.
const DEPTH: f32 = 1e6;
/// This much ambient light halves its light on the level, as an eye that has adapted to the day would.
const HALVING_AMBIENT: f32 = 0.18;
/// From afar it draws one triangle for this many pixels that it covers, the largest first.
const PIXELS_PER_TRIANGLE: f32 = 6.0;

gpu_struct! {
    struct PoolRecord {
        /// Of its light, relative to its object's origin.
        position: Vec3,
        /// In metres.
        reach: f32,
        /// One metre away.
        color: Vec3,
        /// The address of this instance's triangles.
        triangles: f32,
        count: f32,
        padding: Vec3,
    }
}

static PROGRAM: Program = Program { name: "firelight", surface: &MODULE, kind: &[] };

static MODULE: Module = Module {
    wgsl: include_str!("firelight.wgsl"),
    blocks: &[
        Block::of::<PoolRecord>("pool", Storage::Record),
        Block::of::<TriangleRecord>("triangle", Storage::Array("pool_triangles")),
    ],
    attributes: |_, _| Attributes::POINT,
    varyings: |features, _| {
        vec![
            // In reaches.
            Varying::new("from_light", 3, true),
            Varying::factor("color", 3, true),
            Varying::new("to_eye", 3, features.contains(Features::FIELD)),
            // In cells.
            Varying::new("off_surface", 3, features.contains(Features::FIELD)),
            // From its field's centre, in half sizes of that.
            Varying::new("within", 3, features.contains(Features::FIELD)),
        ]
    },
    ..Module::EMPTY
};

/// From afar, only this fraction of its reach stands out.
const BRIGHT_FRACTION: f32 = 0.07;

pub(crate) fn setup(glow: &Glow, mesh: &Mesh, reach: f32) -> KindPart {
    let build = |_: &Mesh, _: &GeometryRecipe, builder: &mut GeometryBuilder| {
        let vertex = |index| Vertex { point: index as f32, ..Vertex::default() };
        builder.append_submesh(&Triangles::welded((0..3 * TRIANGLES).map(vertex)));
    };
    let recipe =
        GeometryRecipe { name: "loose triangles", build, usage: VertexUse::Surface, outline: Outline::default() };
    let surface = Surface { peak: glow.peak(), ..Surface::new(GlowShading::new(glow, mesh)) };
    let common = Common {
        facing: Facing::Fixed,
        // The narrowest that a field allows.
        contact_fade: 1e-3 * reach,
        stop_at_walls: true,
        scale_distances: true,
        smooth_order: false,
        ..glow.common.clone()
    };
    let mut setup = Setup::new(&common, mesh, surface, &PROGRAM, recipe);
    setup.features -= Features::TOWARD_CAMERA | Features::DEPTH_FADE;
    let space = setup.find_free_space(Bounds::point(glam::Vec3A::ZERO).grown(reach), MAX_CELLS);
    (space.max_detour, space.visible_detour) = (VISIBLE_DETOUR, VISIBLE_DETOUR);
    (setup.max_displacement, setup.receivers, setup.is_dynamic) = (reach, Some(Receivers::SmokeAndWeather), true);
    (setup.detail_size, setup.is_deferrable) = (Some(BRIGHT_FRACTION * reach), true);
    (setup.own_records, setup.appended_texels) = (Some(2), 32 * TRIANGLES);
    (setup, Box::new(Firelight { center: mesh.bounds().center().into(), reach }))
}

struct Firelight {
    /// Both are in its object's space.
    center: Vec3,
    reach: f32,
}

impl Firelight {
    /// Its position, its steady colour and its flicker. It gives way to a point light of the game's that stands in it.
    fn light(&self, subject: &Subject<'_>, lighting: &Lighting, exposure: f32) -> (Vec3, Vec3, f32) {
        /// Between these fractions of its reach, such a light ceases to be the fire's own.
        const OWN_LIGHT: [f32; 2] = [0.3, 0.45];
        /// It does so in full once that is this fraction as bright.
        const BRIGHT_ENOUGH: f32 = 0.05;
        let (position, size) = (subject.object.transform_point(self.center), subject.object.size());
        let glow = subject.part.light(subject.object, subject.life.age);
        let color = glow.map_or(Vec3::ZERO, |it| it.color * it.intensity) * subject.light() * size * size;
        let is_near = |other: Vec3| other.distance_squared(position) < (OWN_LIGHT[1] * self.reach * size).powi(2);
        let replaced = |light: &Light| match light.shape {
            LightShape::Point { position: other, .. }
                if is_near(other) && light.layers & subject.object.layers != 0 =>
            {
                let brightness = light.color.max_element() * exposure / (BRIGHT_ENOUGH * color.max_element()).max(1e-9);
                smoothstep(OWN_LIGHT[1], OWN_LIGHT[0], other.distance(position) / (self.reach * size))
                    * brightness.min(1.0)
            }
            _ => 0.0,
        };
        let left = 1.0 - lighting.lights.iter().map(replaced).filter(|&it| it > 0.0).fold(0.0, f32::max);
        (position, color.max(Vec3::ZERO) * left, glow.map_or(0.0, |it| it.wave.max(0.0)))
    }
}

impl Behavior for Firelight {
    fn write(&self, subject: &Subject<'_>, answers: &Answers<'_>, output: &mut Output<'_>) {
        let Some(space) = answers.space.filter(|space| !space.triangles.is_empty()) else { return };
        let (view, reach) = (output.view, self.reach * subject.object.size());
        let (position, color, wave) = self.light(subject, answers.lighting, view.view.exposure);
        let (position, color) = (position + space.layout.first().map_or(Vec3::ZERO, |it| it.truncate()), color * wave);
        if color == Vec3::ZERO {
            return;
        }
        let all: &[TriangleRecord] = bytemuck::cast_slice(&space.triangles);
        let radius = reach * view.pixels_per_metre(view.eye.distance(position.into()).max(1e-3));
        let max_count = if view.is_optimized() { (radius * radius / PIXELS_PER_TRIANGLE) as usize } else { usize::MAX };
        let (shown, first) = (&all[..all.len().min(max_count.max(TRIANGLES))], output.next_address());
        output.append(shown);
        let object = ObjectRecord { answers: output.answers as f32, ..subject.record() };
        // Its instance has its life's opacity too.
        let ambient = view.view.exposed_ambient(answers.lighting.ambient);
        let color = color / (subject.life.opacity * (1.0 + ambient.max_element() / HALVING_AMBIENT));
        for (number, triangles) in shown.chunks(TRIANGLES).enumerate() {
            output.add_instance();
            output.write(&object);
            output.write(&PoolRecord {
                position: position - subject.origin(),
                reach,
                color,
                triangles: first + (number * TRIANGLES * size_of::<TriangleRecord>() / size_of::<[f32; 4]>()) as f32,
                count: triangles.len() as f32,
                padding: Vec3::ZERO,
            });
        }
        output.draft.depth = DEPTH;
        output.cover(|| Extent::of_box(space.bounds.moved(-view.eye), 0.0));
        if output.max_layers.is_some() {
            let corners = |it: &TriangleRecord| {
                [it.first, it.second, it.third].map(|corner| glam::Vec3A::from(corner) - view.eye)
            };
            let footprints = shown.iter().map(|triangle| view.footprint_around(corners(triangle)));
            let (all, area) = footprints.fold((Footprint::NOTHING, 0.0), |(all, area), own| {
                (all.union(own), area + 0.5 * own.overlap(Footprint::SCREEN))
            });
            let layers = (area / all.overlap(Footprint::SCREEN).max(1e-9)).min(1.0);
            output.scratch.splats.push(Splat::usual(all, layers, false, output.draft.opacity));
        }
    }

    fn shine(&self, subject: &Subject<'_>, context: &Context<'_>, lights: &mut EffectLights) {
        let exposure = context.views.iter().map(|view| view.view.exposure).fold(0.0, f32::max);
        let (position, color, wave) = self.light(subject, context.lighting, exposure);
        let shape = LightShape::Point { position, range: self.reach * subject.object.size() };
        let light = Light { layers: subject.object.layers, ..Light::new(shape, color) };
        let steady = FrameLight::new(&light, 1.0, u64::MAX);
        lights.fires.push(FrameLight { owner: Some(subject.object.id), color: steady.color * wave, ..steady });
    }

    fn region(&self, _: &PartState, site: &Site, _: &RayCaster<'_>) -> Region {
        let center = site.transform.transform_point3(self.center);
        let mut region = Region::from_origin(site, Bounds::point(center.into()).grown(self.reach * site.size));
        // A light that is close to its origin floods from there as its flames do, since it may poke through a wall.
        if self.center.length() > HOUSING_REACH {
            region.source.position = center;
        }
        region
    }

    /// Its layout is how far its light has moved to get out of a surface.
    fn lay_out(&self, survey: &Survey<'_>, space: &mut FreeSpace) {
        let Survey { part, site, rays, source, .. } = *survey;
        let shift = source - self.region(part, site, rays).source.position;
        if shift != Vec3::ZERO {
            space.layout = [shift.extend(0.0)].into();
        }
        let offsets = site.sweep.unwrap_or(Sweep::NONE).offsets;
        let center = site.transform.transform_point3(self.center) + Vec3::from(offsets.center());
        let radius = self.reach * site.size + offsets.half_size().length() + slack(part, site);
        space.triangles = bytemuck::cast_slice(&triangles::within(center, radius, survey, space)).into();
    }
}
