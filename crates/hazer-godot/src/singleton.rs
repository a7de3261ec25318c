//! `Hazer`: what all effects share. It hands each node to the session of its world, and steps those.

use std::time::{Duration, Instant};

use godot::classes::{DisplayServer, Engine, Os, RenderingServer, Viewport, World3D};
use godot::prelude::*;
use hashbrown::HashSet;
use hazer::{Hole, Preset, Stage};

use crate::convert::{is_in_tree, linear, object, vec3};
use crate::drawing::{Redraw, Shaders, Shot};
use crate::files::HazeEffect;
use crate::inbox::{self, HazeInbox};
use crate::nodes::{Haze3D, unknown_preset};
use crate::scene::{Clock, LitAir};
use crate::session::{Conditions, Session};

const TIME_BETWEEN_FILE_CHECKS: Duration = Duration::from_millis(250);

/// All that exists only while there is a scene tree.
struct Running {
    tree: Gd<SceneTree>,
    inbox: Gd<HazeInbox>,
    /// Each with the world that it last showed.
    viewports: Vec<(Gd<Viewport>, Option<InstanceId>)>,
    // They go before the shaders that they use.
    sessions: Vec<Session>,
    shaders: Shaders,
    redraw: Redraw,
    started: Instant,
    files_checked: Instant,
    /// Godot draws no frame on a server, or in a hidden window.
    has_drawn: bool,
    has_display: bool,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.inbox.clone().free();
    }
}

/// What all of Hazer's effects share: the clock, the wind, and lines of sight through smoke.
#[derive(GodotClass)]
#[class(init, tool, base = Object)]
pub struct Hazer {
    /// The effects' clock, in seconds. Setting it stops it, for a clock of your own, until [method play].
    #[var(get, set)]
    time: PhantomVar<f64>,
    /// Multiplies the clock's speed, as [member Engine.time_scale] does.
    #[var]
    #[init(val = 1.0)]
    time_scale: f64,
    /// In metres a second.
    #[var(set)]
    wind: Vector3,
    /// For baked light: the colour that white smoke shows with no lamp on it. While its alpha is 0, the environment gives that.
    #[var]
    #[init(val = Color::TRANSPARENT_BLACK)]
    ambient: Color,
    /// Holds every glow to three flashes a second, and dims the flashes of bursts.
    #[var]
    reduced_flashing: bool,
    /// Holds effects to about this many fragments for each pixel of a view, by thinning what matters least. 0 is no limit.
    #[var]
    max_layers: f32,
    /// The most rays that a frame casts into the world.
    #[var]
    #[init(val = Stage::DEFAULT_RAY_BUDGET)]
    ray_budget: u32,

    /// The time that the game has set.
    scripted_time: Option<f64>,
    last_step: Duration,
    running: Option<Running>,
    base: Base<Object>,
}

#[godot_api]
impl Hazer {
    #[func]
    fn get_time(&self) -> f64 {
        let busiest = || self.running.as_ref()?.sessions.iter().max_by_key(|session| session.effect_count());
        self.scripted_time.or_else(|| Some(busiest()?.time)).unwrap_or(0.0)
    }

    #[func]
    fn set_time(&mut self, seconds: f64) {
        if !seconds.is_finite() {
            return log::error!("time must be a number of seconds, but is {seconds}");
        }
        // What has been added so far was born at the old time.
        self.sessions().iter_mut().for_each(|session| session.set_time(seconds));
        self.scripted_time = Some(seconds);
    }

    #[func]
    fn set_wind(&mut self, wind: Vector3) {
        match Stage::default().set_wind(vec3(wind)) {
            Ok(()) => self.wind = wind,
            Err(invalid) => log::error!("{invalid}"),
        }
    }

    /// Starts the clock again, from where it stands.
    #[func]
    fn play(&mut self) {
        self.scripted_time = None;
    }

    /// Whether all that is in the tree, or has been warmed up, can be drawn, and its world is built.
    #[func]
    fn is_ready(&mut self) -> bool {
        // Polling speeds up a warm-up, so this must not stop at the first session that is not ready.
        let waiting = self.sessions().iter_mut().map(Session::poll_ready).filter(|is_ready| !is_ready).count();
        waiting == 0 && self.running.is_some()
    }

    /// Gets presets, by their names, and [HazeEffect]s ready, so that each shows in the frame in which it is added.
    /// Call it behind a loading screen, with the game's camera and environment in the tree, and wait for [method is_ready].
    /// While you wait, each frame spends longer on building the world and on finding the sun's shafts.
    #[func]
    fn warm_up(&mut self, effects: AnyArray) {
        let Some(session) = self.main_session() else { return };
        for effect in effects.iter_shared() {
            let name = StringName::from(&effect.stringify());
            match (effect.try_to::<Gd<HazeEffect>>(), Preset::named(&name.to_string())) {
                (Ok(resource), _) => session.staging.warm_up_file(&resource),
                (_, Some(preset)) => session.staging.warm_up(preset),
                _ => log::error!("{}", unknown_preset(&name)),
            }
        }
        session.begin_warm_up();
    }

    /// How much can be seen through smoke from one point to another, from 0 to 1.
    #[func]
    fn transmittance(&mut self, from: Vector3, to: Vector3) -> f32 {
        self.main_session().map_or(1.0, |session| session.staging.stage.transmittance(vec3(from), vec3(to)))
    }

    /// Opens smoke along a line, as a bullet does. A radius or a time of 0 is a bullet's.
    #[func]
    fn blow_hole(
        &mut self,
        from: Vector3,
        to: Vector3,
        #[opt(default = 0.0)] radius: f32,
        #[opt(default = 0.0)] seconds: f32,
    ) {
        let (bullet, or) =
            (Hole::bullet(vec3(from), vec3(to)), |given: f32, usual| if given == 0.0 { usual } else { given });
        let hole = Hole { radius: or(radius, bullet.radius), seconds: or(seconds, bullet.seconds), ..bullet };
        if let Some(Err(invalid)) = self.main_session().map(|session| session.staging.stage.blow_hole(hole)) {
            log::error!("{invalid}");
        }
    }

    /// Tells of a shift of the whole world, which Hazer would otherwise guess.
    #[func]
    fn shift(&mut self, offset: Vector3) {
        self.main_session().into_iter().for_each(|session| *session.shift.get_or_insert_default() += vec3(offset));
    }

    /// Forgets the trails, holes and openings of a level that has gone, which Hazer would otherwise guess.
    #[func]
    fn clear(&mut self) {
        self.sessions().iter_mut().for_each(Session::forget_level);
    }

    /// Reads a node and all below it again in this frame. Otherwise a changed mesh, material or cell is noticed in its turn.
    #[func]
    fn refresh(&mut self, node: Gd<Node>) {
        inbox::touch_branch(node);
    }

    /// The `draws` of the last frame, and the `milliseconds` that Hazer took to make it.
    #[func]
    fn get_frame_cost(&self) -> VarDictionary {
        let draws: usize = self.running.iter().flat_map(|running| &running.sessions).map(Session::draw_count).sum();
        vdict! { "draws" => draws as i64, "milliseconds" => self.last_step.as_secs_f64() * 1e3 }
    }

    #[func]
    fn _before_drawing(&mut self) {
        // A game may force more draws than it has frames.
        let is_first = self.running.as_mut().is_some_and(|running| !std::mem::replace(&mut running.has_drawn, true));
        self.step(is_first, true);
    }
}

impl Hazer {
    pub fn attach(&mut self) {
        let tree = Engine::singleton().get_main_loop().and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok());
        let (None, Some(mut tree)) = (&self.running, tree) else { return };
        let (inbox, now) = (HazeInbox::new_alloc(), Instant::now());
        for signal in ["node_added", "node_removed"] {
            tree.connect(signal, &inbox.callable("on_node"));
        }
        RenderingServer::singleton().connect("frame_pre_draw", &self.base().callable("_before_drawing"));
        tree.get_root().into_iter().for_each(|root| inbox::touch_branch(root.upcast()));
        let (viewports, sessions, shaders, redraw) = Default::default();
        self.running = Some(Running {
            tree,
            inbox,
            viewports,
            sessions,
            shaders,
            redraw,
            started: now,
            files_checked: now,
            has_drawn: false,
            has_display: DisplayServer::singleton().get_name() != "headless",
        });
    }

    pub fn detach(&mut self) {
        if self.running.take().is_some() {
            RenderingServer::singleton().disconnect("frame_pre_draw", &self.base().callable("_before_drawing"));
        }
    }

    pub fn end_frame(&mut self) {
        self.attach();
        let Some(running) = &mut self.running else { return };
        if running.sessions.iter().any(|session| session.effect_count() > 0) {
            running.redraw.request();
        }
        if !std::mem::take(&mut running.has_drawn) {
            self.step(true, false);
        }
    }

    /// With all nodes that have come and gone so far.
    fn sessions(&mut self) -> &mut [Session] {
        let time = self.get_time();
        self.attach();
        self.running.as_mut().map_or(&mut [], |running| running.route(time))
    }

    /// That of the world with the most effects.
    fn main_session(&mut self) -> Option<&mut Session> {
        self.sessions().iter_mut().rev().max_by_key(|session| session.effect_count())
    }

    fn step(&mut self, advances: bool, draws: bool) {
        let start = Instant::now();
        self.sessions();
        let Some(running) = &mut self.running else { return };
        running.follow_files();
        let conditions = Conditions {
            clock: if self.scripted_time.is_some() { Clock::Scripted } else { Clock::Running },
            real_time: running.started.elapsed().as_secs_f64(),
            wind: vec3(self.wind),
            ambient: (self.ambient.a > 0.0).then(|| linear(self.ambient).to_rgb()),
            reduced_flashing: self.reduced_flashing,
            ray_budget: self.ray_budget,
            max_layers: Some(self.max_layers).filter(|&layers| layers > 0.0),
        };
        let delta = running.tree.get_root().map_or(0.0, |root| root.get_process_delta_time()) * self.time_scale;
        let draws = draws && running.has_display;
        for session in &mut running.sessions {
            let is_paused = running.tree.is_paused() && !session.effects.all_can_process();
            if advances && conditions.clock == Clock::Running && !is_paused && delta.is_finite() {
                session.time += delta.max(0.0);
            }
            let viewports = running.viewports.iter().filter(|(_, world)| draws && *world == Some(session.world));
            let mut shots = Vec::from_iter(viewports.filter_map(|(viewport, _)| Shot::of(viewport)));
            session.step(&conditions, &mut shots, &running.inbox, draws.then_some(&mut running.shaders));
        }
        self.last_step = start.elapsed();
    }
}

fn world_id(world: Option<Gd<World3D>>) -> Option<InstanceId> {
    world.map(|world| world.instance_id())
}

impl Running {
    /// Hands each node that has come or gone to its session. A new session starts at `time`.
    fn route(&mut self, time: f64) -> &mut [Session] {
        self.viewports.retain(|(viewport, _)| is_in_tree(viewport));
        for (viewport, known) in &mut self.viewports {
            let world = world_id(viewport.find_world_3d());
            if std::mem::replace(known, world) != world {
                inbox::touch_branch(viewport.clone().upcast());
            }
        }
        self.sessions.retain(|session| session.world.lookup_validity());
        loop {
            let news = std::mem::take(&mut *inbox::news());
            for session in &mut self.sessions {
                news.edited_meshes.iter().for_each(|&mesh| session.geometry.mesh_edited(mesh));
                news.effects.iter().for_each(|&effect| session.effects.touch(effect));
                if news.has_read_a_file {
                    session.effects.touch_all();
                }
            }
            if news.nodes.is_empty() {
                return &mut self.sessions;
            }
            let nodes = Vec::from_iter(news.nodes.into_iter().map(|id| (id, self.place_of(id, time))));
            for session in &mut self.sessions {
                let mut elsewhere = HashSet::new();
                for (id, place) in &nodes {
                    match place {
                        Some((node, world)) if *world == session.world => session.add(node.clone()),
                        _ => _ = elsewhere.insert(*id),
                    }
                }
                session.remove(&elsewhere);
            }
        }
    }

    /// A 3D node that is in the tree, and its world. It also notes viewports, and starts the sessions that are needed.
    fn place_of(&mut self, id: InstanceId, time: f64) -> Option<(Gd<Node3D>, InstanceId)> {
        let node = object::<Node>(id).filter(is_in_tree)?;
        if let Ok(viewport) = node.clone().try_cast::<Viewport>() {
            let world = world_id(viewport.find_world_3d());
            // A game's world is built before its first effect needs it.
            if viewport.get_parent().is_none() && !Engine::singleton().is_editor_hint() {
                self.start_session(world?, time);
            }
            self.viewports
                .extend((!self.viewports.iter().any(|(known, _)| *known == viewport)).then_some((viewport, world)));
            return None;
        }
        let placed = node.clone().try_cast::<Node3D>().ok()?;
        let world = world_id(placed.get_world_3d())?;
        if LitAir::takes(&node) || node.try_cast::<Haze3D>().is_ok() {
            self.start_session(world, time);
        }
        Some((placed, world))
    }

    fn start_session(&mut self, world: InstanceId, time: f64) {
        if self.sessions.iter().all(|session| session.world != world) {
            self.sessions.push(Session::new(world, time));
            self.tree.get_root().into_iter().for_each(|root| inbox::touch_branch(root.upcast()));
        }
    }

    /// Only the editor's own program has files that can be saved: in the editor, and in a game that it runs.
    fn follow_files(&mut self) {
        if self.files_checked.elapsed() > TIME_BETWEEN_FILE_CHECKS && Os::singleton().has_feature("editor") {
            self.files_checked = Instant::now();
            let mut seen = HashSet::new();
            let files = self.sessions.iter().flat_map(|session| session.effects.files());
            files.filter(|file| seen.insert(file.instance_id())).for_each(|mut file| file.bind_mut().read_if_saved());
        }
    }
}
