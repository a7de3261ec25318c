//! The editor's state, and its picture.

use eframe::egui::{self, Color32, Sense, Ui};
use hazer::Camera;
use hazer_io::Diagnostic;
use hazer_studio::Viewer;

use crate::Session;
use crate::commands::Command;
use crate::gizmo::{self, Tool};
use crate::navigation::{Navigation, navigate};
use crate::overlay::{self, Projection};
use crate::viewport::Viewport;

/// Pixels along the picture's longer side, at most. Phones have more than they can fill.
const LARGEST_PICTURE: f32 = 1920.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Picture,
    Overdraw,
    Wireframe,
    AlphaAndNormals,
}

/// The editor of one scene at a time.
pub struct Editor {
    /// The open scene.
    pub session: Session,
    pub(crate) selected: Option<usize>,
    /// `None` without a GPU, as in tests of the panels.
    pub(crate) viewport: Option<Viewport>,
    pub(crate) camera: Camera,
    pub(crate) navigation: Navigation,
    pub(crate) tool: Tool,
    pub(crate) mode: Mode,
    pub(crate) seconds: f64,
    pub(crate) speed: f64,
    pub(crate) is_playing: bool,
    /// Shows only the picture.
    pub(crate) is_bare: bool,
    /// On a narrow screen, whether the list shows in place of the inspector.
    pub(crate) shows_list: bool,
    /// What this frame's buttons and keys have asked for.
    pub(crate) commands: Vec<Command>,
    /// Whether a field had the keyboard at the end of the last frame.
    pub(crate) was_typing: bool,
    /// Those of the session's revision.
    pub(crate) findings: (Option<u64>, Vec<Diagnostic>),
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) desktop: crate::desktop::Desktop,
    #[cfg(target_arch = "wasm32")]
    pub(crate) web: crate::web::Web,
}

impl Editor {
    /// An editor of `session`.
    pub fn new(context: &eframe::CreationContext<'_>, session: Session) -> Self {
        context.egui_ctx.set_theme(egui::Theme::Dark);
        let mut editor = Self {
            session,
            selected: None,
            viewport: context.wgpu_render_state.as_ref().map(Viewport::new),
            camera: Camera::default(),
            navigation: Navigation::Orbit,
            tool: Tool::Move,
            mode: Mode::Picture,
            seconds: 0.0,
            speed: 1.0,
            is_playing: true,
            is_bare: false,
            shows_list: false,
            commands: Vec::new(),
            was_typing: false,
            findings: Default::default(),
            #[cfg(not(target_arch = "wasm32"))]
            desktop: Default::default(),
            #[cfg(target_arch = "wasm32")]
            web: Default::default(),
        };
        editor.start_over();
        editor
    }

    /// Looks at the session as its file says. A small scene starts with its first object selected.
    pub(crate) fn start_over(&mut self) {
        self.selected = (1..=3).contains(&self.session.file.objects.len()).then_some(0);
        (self.navigation, self.seconds, self.findings) = (Navigation::Scene, 0.0, Default::default());
        if let Some(viewport) = &mut self.viewport {
            viewport.clear();
        }
    }

    /// The camera that the picture is drawn from.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The index of the selected object.
    pub fn selected(&self) -> Option<usize> {
        self.selected
    }

    /// The time that the picture shows.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Objects come and go with undo and with outside edits.
    pub(crate) fn drop_stale_selection(&mut self) {
        self.selected = self.selected.filter(|&object| object < self.session.file.objects.len());
    }

    pub(crate) fn picture(&mut self, ui: &mut Ui) {
        let area = ui.allocate_response(ui.available_size(), Sense::click_and_drag());
        let Some(viewport) = &mut self.viewport else { return };
        let pixels = area.rect.size() * ui.pixels_per_point();
        let size = (pixels * (LARGEST_PICTURE / pixels.max_elem()).min(1.0)).round().max([1.0; 2].into());
        let viewer = match viewport.sync(&self.session, [size.x as u32, size.y as u32]) {
            Ok(viewer) => viewer,
            Err(error) => {
                ui.put(area.rect, egui::Label::new(error.to_string()));
                return;
            }
        };
        if self.is_playing {
            viewer.stage.set_time(self.seconds)
        } else {
            viewer.stage.seek(self.seconds)
        }
        if self.navigation == Navigation::Scene {
            // The walk starts over, and the effects' time runs on.
            let end = self.session.file.scene.camera.keys.last().map_or(0.0, |key| key.0);
            self.camera =
                viewer.camera(if end > 0.0 && self.seconds > end { self.seconds % end } else { self.seconds }, None);
        }
        if let Some(camera) = navigate(ui, &area, &self.camera, self.navigation == Navigation::Fly) {
            self.camera = camera;
            if self.navigation == Navigation::Scene {
                self.navigation = Navigation::Orbit;
            }
        }
        let Some((view, texture)) = viewport.draw(ui.ctx(), &self.camera, self.mode == Mode::Overdraw) else { return };
        ui.painter().image(
            texture,
            area.rect,
            egui::Rect::from_min_max([0.0; 2].into(), [1.0; 2].into()),
            Color32::WHITE,
        );
        if self.is_bare {
            return;
        }
        let projection = Projection::new(&view, area.rect);
        if let Some(pointer) = area.interact_pointer_pos().filter(|_| area.clicked())
            && let Some(Viewer { stage, .. }) = viewport.viewer()
        {
            // The smallest of the objects under the pointer, or large fog would take every click.
            let rect = |(index, id)| Some((index, projection.rect(stage.rest_bounds(id)?)?.expand(4.0)));
            let rects = stage.objects().enumerate().filter_map(rect);
            self.selected = rects
                .filter(|(_, rect)| rect.contains(pointer))
                .min_by(|a, b| a.1.area().total_cmp(&b.1.area()))
                .map(|(object, _)| object);
        }
        self.overlays(ui, projection);
    }

    fn overlays(&mut self, ui: &Ui, projection: Projection) {
        if matches!(self.mode, Mode::Wireframe | Mode::AlphaAndNormals) {
            let scene = &self.session.file.scene;
            let objects = scene
                .objects
                .iter()
                .enumerate()
                .filter(|(object, _)| self.selected.is_none_or(|selected| selected == *object));
            let parts = objects.flat_map(|(_, (effect, placement))| {
                scene.effects[*effect].parts.iter().map(move |part| (part.mesh.data(), placement))
            });
            let mut triangles = 0;
            for (mesh, placement) in parts {
                triangles += mesh.indices.len() / 3;
                if triangles <= overlay::MOST_TRIANGLES {
                    overlay::mesh(
                        ui.painter(),
                        projection,
                        mesh,
                        &placement.transform,
                        self.mode == Mode::AlphaAndNormals,
                    );
                }
            }
        }
        if let Some(object) = self.selected.filter(|_| self.mode != Mode::Overdraw) {
            let mut settings = self.session.file.objects[object].settings.clone();
            gizmo::handles(ui, projection, settings.position.distance(self.camera.position), self.tool, &mut settings);
            self.session.place(object, settings);
        }
    }
}

impl eframe::App for Editor {
    #[cfg(not(target_arch = "wasm32"))]
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.hold_closing(context);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.platform(ui);
        self.drop_stale_selection();
        self.shortcuts(ui.ctx());
        if self.is_playing {
            self.seconds += f64::from(ui.input(|input| input.unstable_dt.min(0.5))) * self.speed;
        }
        if !self.is_bare {
            self.panels(ui);
        }
        self.drop_stale_selection();
        egui::CentralPanel::no_frame().show(ui, |ui| self.picture(ui));
        self.run_commands(ui.ctx());
        self.was_typing = ui.ctx().text_edit_focused();
        if !ui.input(|input| input.pointer.any_down()) {
            self.session.end_gesture();
        }
        // While paused, only outside edits and pending counts need a new frame.
        ui.ctx().request_repaint_after_secs(if self.is_playing || ui.input(|input| !input.keys_down.is_empty()) {
            0.0
        } else {
            0.3
        });
    }
}
