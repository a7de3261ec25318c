//! Makes a world's frames, and gives each of its cameras a render layer of its own.

use std::ops::Range;

use godot::classes::{Camera3D, Engine, RenderingServer};
use godot::prelude::*;
use hazer::Stage;
use hazer::host::FrameBuilder;

use super::camera::Shot;
use super::resources::{Resources, Shaders};
use super::slots::Target;
use super::view::ViewDrawing;
use crate::scene::Geometry;

/// A cull mask has 32 bits, of which Godot offers 20. Its editor takes those from 24 on for its gizmos.
fn spare_layers() -> Range<u32> {
    20..if Engine::singleton().is_editor_hint() { 24 } else { 32 }
}

struct Known {
    viewport: InstanceId,
    camera: Gd<Camera3D>,
    drawing: ViewDrawing,
}

/// Only the server's copy of the mask changes, so nothing is saved with the camera.
fn show_layer(camera: &Gd<Camera3D>, layer: u32) {
    if camera.is_instance_valid() {
        let spare: u32 = spare_layers().map(|bit| 1 << bit).sum();
        RenderingServer::singleton()
            .camera_set_cull_mask(camera.get_camera_rid(), camera.get_cull_mask() & !spare | layer);
    }
}

impl Drop for Known {
    fn drop(&mut self) {
        show_layer(&self.camera, 0);
    }
}

#[derive(Default)]
pub struct Drawing {
    // They go before the resources that they use.
    views: Vec<Known>,
    builder: FrameBuilder,
    resources: Resources,
    has_warned: bool,
}

impl Drawing {
    /// Whether the last frame lacked nothing.
    pub fn is_idle(&self) -> bool {
        self.is_compiled() && (self.views.is_empty() || !self.builder.is_behind())
    }

    pub fn is_compiled(&self) -> bool {
        self.views.iter().all(|known| known.drawing.is_compiled())
    }

    pub fn draw_count(&self) -> usize {
        self.views.iter().map(|known| known.drawing.draw_count()).sum()
    }

    pub fn draw(
        &mut self,
        stage: &Stage,
        mut shots: &[Shot],
        scenario: Rid,
        geometry: &Geometry,
        shaders: &mut Shaders,
    ) {
        let most = spare_layers().len();
        if shots.len() > most && !std::mem::replace(&mut self.has_warned, true) {
            log::warn!(
                "effects show in {most} viewports of one World3D, and there are {}; stop some from updating",
                shots.len()
            );
        }
        shots = &shots[..shots.len().min(most)];
        self.views.retain(|known| shots.iter().any(|shot| shot.viewport == known.viewport));
        let frame = self.builder.update(stage, shots.iter().map(|shot| (shot.viewport.to_i64() as u64, &shot.view)));
        self.resources.update(frame, |part| self.views.iter_mut().for_each(|known| known.drawing.forget(part)));
        for (shot, view) in shots.iter().zip(frame.views()) {
            let index = self.views.iter().position(|known| known.viewport == shot.viewport).unwrap_or_else(|| {
                let is_free = |layer: &u32| self.views.iter().all(|known| known.drawing.target.layer != *layer);
                let layer =
                    spare_layers().map(|bit| 1 << bit).find(is_free).expect("there are no more views than layers");
                let drawing = ViewDrawing::new(Target { scenario, layer });
                self.views.push(Known { viewport: shot.viewport, camera: shot.camera.clone(), drawing });
                self.views.len() - 1
            });
            let known = &mut self.views[index];
            if known.camera.instance_id_unchecked() != shot.camera.instance_id() {
                show_layer(&std::mem::replace(&mut known.camera, shot.camera.clone()), 0);
            }
            show_layer(&known.camera, known.drawing.target.layer);
            known.drawing.draw((frame, view, shot), geometry.transparent(), &mut self.resources, shaders);
        }
    }
}
