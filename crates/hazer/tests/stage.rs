//! Culling, order, batching and changes at run time, without a GPU.

use hazer::glam::{Affine3A, DVec2, Vec3};
use hazer::shader::{Instance, PassTraits};
use hazer::stage::{DrawList, Scenery};
use hazer::{
    Camera, Color, ColorSpace, Common, Effect, EffectId, Glow, Layer, Material, Placement, Preset, Shaft, Shape, Smoke,
    Stage, StageError, VisibleRange, shapes,
};

fn card(stage: &mut Stage, material: impl Into<Material>) -> EffectId {
    stage.add_effect(Effect::new(material, Shape::from(shapes::Lamp::default()).mesh().unwrap())).unwrap()
}

fn steady() -> Glow {
    Glow { on: 0.0, bias: 1.0, ..Glow::default() }
}

/// Each draw's objects, by their intensity, as seen from (0, 0, 5).
fn plan(stage: &Stage, others: &[f32]) -> Vec<Vec<u32>> {
    let mut list = DrawList::default();
    list.build(stage.scenery(), &Camera::default().view([100, 100]), PassTraits::default(), others);
    let label = |bytes: &[u8]| bytemuck::pod_read_unaligned::<Instance>(bytes).intensity as u32;
    list.draws()
        .iter()
        .map(|draw| list.instances().bytes()[draw.bytes.clone()].chunks(size_of::<Instance>()).map(label).collect())
        .collect()
}

fn spawn(stage: &mut Stage, effect: EffectId, label: u32, z: f32) -> hazer::ObjectId {
    stage.spawn(effect, Placement { intensity: label as f32, ..Placement::at([0.0, 0.0, z]) }).unwrap()
}

#[test]
fn smoke_is_drawn_far_to_near_with_ties_in_spawn_order() {
    let mut stage = Stage::default();
    let smoke = card(&mut stage, Smoke::default());
    let first = spawn(&mut stage, smoke, 9, 0.0);
    for (label, z) in [(1, 1.0), (2, -3.0), (3, 1.0), (4, 1.0)] {
        spawn(&mut stage, smoke, label, z);
    }
    // Removal shuffles the storage, and must not shuffle the ties.
    stage.despawn(first);
    assert_eq!(plan(&stage, &[]), [[2, 1, 3, 4]]);
}

#[test]
fn added_light_is_regrouped_but_never_across_smoke_or_the_hosts_objects() {
    let mut stage = Stage::default();
    let (a, b, smoke) =
        (card(&mut stage, steady()), card(&mut stage, Shaft::default()), card(&mut stage, Smoke::default()));
    for (label, effect) in (1..).zip([a, b, a, b, smoke, a, a]) {
        spawn(&mut stage, effect, label, label as f32 - 10.0);
    }
    assert_eq!(plan(&stage, &[]), [vec![1, 3], vec![2, 4], vec![5], vec![6, 7]]);
    assert_eq!(plan(&stage, &[8.5]), [vec![1, 3], vec![2, 4], vec![5], vec![6], vec![7]]);
}

#[test]
fn what_is_off_screen_faded_dark_or_hidden_is_not_drawn() {
    let mut stage = Stage::default();
    let fading = card(
        &mut stage,
        Shaft { common: Common { fade_near: 100.0, fade_far: Some(50.0), ..Default::default() }, ..Default::default() },
    );
    let blinking = card(&mut stage, Glow::default());
    spawn(&mut stage, fading, 1, -40.0);
    spawn(&mut stage, fading, 2, -51.0);
    spawn(&mut stage, fading, 3, 4.9);
    spawn(&mut stage, fading, 4, 40.0);
    spawn(&mut stage, blinking, 5, 0.0);
    for placement in [
        Placement { phase: Some(-0.5), intensity: 6.0, ..Default::default() },
        Placement { layers: 0, ..Default::default() },
    ] {
        stage.spawn(blinking, placement).unwrap();
    }
    stage.set_time(0.25);
    assert_eq!(plan(&stage, &[]), [[1], [5]]);
    stage.set_time(0.75);
    assert_eq!(plan(&stage, &[]), [[1], [6]]);
}

#[test]
fn own_values_do_not_split_a_draw() {
    let mut stage = Stage::default();
    let lamp = card(&mut stage, steady());
    for index in 0..10_000 {
        let share = index as f32 / 10_000.0;
        let own = Placement {
            tint: Color::rgb(share, 1.0, 1.0),
            phase: Some(share),
            order: share,
            ..Placement::at([share, 0.0, -share])
        };
        stage.spawn(lamp, own).unwrap();
    }
    assert_eq!(plan(&stage, &[]).iter().map(Vec::len).collect::<Vec<_>>(), [10_000]);
}

#[test]
fn a_steady_frame_allocates_nothing_wherever_the_camera_turns() {
    let mut stage = Stage::default();
    for (index, &preset) in Preset::ALL.iter().cycle().take(500).enumerate() {
        stage.spawn_preset(preset, Placement::at([(index % 20) as f32 - 10.0, 0.0, -((index / 20) as f32)])).unwrap();
    }
    let moving = stage.objects().next().unwrap();
    // Its first move gives it a history.
    stage.set_placement(moving, Placement::default()).unwrap();
    stage.set_time(0.0);
    let mut list = DrawList::default();
    let looking = |z: f32| Camera { position: Vec3::Z * 20.0, look_at: Vec3::Z * z, fov: 60.0 }.view([640, 360]);
    list.build(stage.scenery(), &looking(30.0), PassTraits::default(), &[]);
    assert!(list.draws().is_empty());
    let allocations = allocation_counter::measure(|| {
        for frame in 0..10 {
            stage.set_wind(Vec3::X * frame as f32).unwrap();
            stage.set_time(f64::from(frame) / 60.0);
            stage.set_placement(moving, Placement::at(Vec3::X * frame as f32)).unwrap();
            list.build(stage.scenery(), &looking(0.0), PassTraits::default(), &[3.0]);
        }
    });
    assert!(list.draws().len() > 10);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn brightness_follows_the_specified_formulas_after_a_month() {
    let smooth = |from: f64, to: f64, x: f64| {
        ((x - from) / (to - from)).clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * ((x - from) / (to - from)).clamp(0.0, 1.0))
    };
    let blink = Glow { on: 0.37, off: 0.21, stagger: 1.3, bias: 0.1, intensity: 2.0, ..Glow::default() };
    let flicker = Glow { noise: 0.4, ..blink.clone() };
    for step in 0..200 {
        let seconds = 2_592_000.0 + f64::from(step) * 0.013;
        let tau = seconds + 1.3 * 0.5;
        let (x, theta) = (tau % 0.58, std::f64::consts::TAU * tau / 0.37);
        let pulse = smooth(0.0, 0.37 / 4.0, x) * (1.0 - smooth(0.75 * 0.37, 0.37, x));
        #[expect(clippy::approx_constant, reason = "the formula has these four digits")]
        let noise = 0.6 + 0.4 * theta.sin() * ((0.6366 * theta + 56.7272).cos() + 1.0) / 2.0;
        assert!((f64::from(blink.brightness(seconds, 0.5)) - 2.0 * (0.1 + pulse)).abs() < 1e-4);
        assert!((f64::from(flicker.brightness(seconds, 0.5)) - 2.0 * (0.1 + noise)).abs() < 1e-4);
    }
    assert_eq!(Glow { on: 0.0, ..flicker }.brightness(3.0, 0.0), 0.2);
}

#[test]
fn a_new_speed_keeps_the_phase_and_a_seek_forgets_that() {
    let scrolling =
        |speed| Smoke { base: Layer { scroll: DVec2::Y * speed, ..Default::default() }, ..Default::default() };
    let uniform = |stage: &Stage| *stage.scenery().parts().values().next().unwrap().uniform();
    let [mut retuned, mut fresh] = [(); 2].map(|()| Stage::default());
    let effect = card(&mut retuned, scrolling(0.25));
    card(&mut fresh, scrolling(0.5));
    retuned.set_time(101.0);
    fresh.set_time(101.0);
    let before = uniform(&retuned);
    retuned.set_material(effect, 0, scrolling(0.5)).unwrap();
    assert_eq!(uniform(&retuned), before);
    assert_ne!(uniform(&fresh), before);
    retuned.seek(101.0);
    assert_eq!(uniform(&retuned), uniform(&fresh));
}

#[test]
fn refused_changes_leave_the_stage_as_it_was() {
    let mut stage = Stage::new(ColorSpace::Gamma);
    let effect = card(&mut stage, steady());
    let object = spawn(&mut stage, effect, 1, 0.0);
    let linear = Common { color_space: Some(ColorSpace::Linear), ..Default::default() };
    for (glow, key) in [
        (Glow { on: -1.0, ..steady() }, "on"),
        (Glow { intensity: f32::NAN, ..steady() }, "intensity"),
        (Glow { noise: 0.6, ..steady() }, "noise"),
        (Glow { grow_start: 2.0, ..steady() }, "grow_end"),
        (Glow { common: linear, ..steady() }, "color_space"),
    ] {
        assert!(
            matches!(stage.set_material(effect, 0, glow), Err(StageError::Invalid(invalid)) if invalid.key == key),
            "{key}"
        );
    }
    let broken = Placement { transform: Affine3A::from_scale(Vec3::INFINITY), ..Default::default() };
    assert!(stage.set_placement(object, broken).is_err());
    stage.set_time(f64::NAN);
    assert_eq!(
        (stage.material(effect, 0), stage.time(), plan(&stage, &[])),
        (Some(&steady().into()), 0.0, vec![vec![1]])
    );

    assert!(stage.remove_effect(effect));
    assert_eq!(stage.spawn(effect, Placement::default()), Err(StageError::NotFound));
    assert_eq!((stage.despawn(object), stage.scenery().parts().len(), stage.objects().len()), (false, 0, 0));
}

/// Lamps that cross the screen's edges and a fade, some hidden or faint, with smoke among them or not.
fn field(with_smoke: bool) -> Stage {
    let mut stage = Stage::default();
    let common = Common { fade_far: Some(60.0), ..Default::default() };
    let (lamp, smoke) = (card(&mut stage, Glow { common, ..steady() }), card(&mut stage, Smoke::default()));
    for index in 0..6000 {
        let (row, column) = ((index / 300) as f32, (index % 300) as f32);
        let place = Placement::at([2.0 * (row - 12.0) + 0.001 * column, 0.0, -10.0 - 0.15 * row * row - 0.01 * column]);
        let intensity = if index == 3500 { 0.0 } else { index as f32 + 1.0 };
        let effect = if with_smoke && index == 3333 { smoke } else { lamp };
        stage.spawn(effect, Placement { intensity, layers: u64::from(index != 4000), ..place }).unwrap();
    }
    stage
}

#[test]
fn blocks_of_objects_are_culled_and_ordered_as_single_ones_are() {
    for (with_smoke, others) in [(false, &[][..]), (false, &[38.0]), (true, &[])] {
        let (stage, mut apart) = (field(with_smoke), field(with_smoke));
        // A range of its own makes each object be asked alone.
        let visible_range = Some(VisibleRange { fade_in: [0.0; 2], fade_out: [1e6; 2] });
        for object in stage.objects() {
            apart.set_placement(object, Placement { visible_range, ..*stage.placement(object).unwrap() }).unwrap();
        }
        let [draws, alone] = [&stage, &apart].map(|stage| {
            let mut draws = plan(stage, others);
            draws.iter_mut().for_each(|draw| draw.sort_unstable());
            draws
        });
        assert!((1000..5000).contains(&draws.concat().len()) && draws == alone);
    }
}

/// A snapshot of a stage, and the plan that is made from it.
#[derive(Default)]
struct RenderThread {
    scenery: Scenery,
    list: DrawList,
}

impl RenderThread {
    /// How many instances it uploads.
    fn frame(&mut self, stage: &Stage) -> usize {
        self.scenery.copy_from(stage.scenery());
        self.list.build(&self.scenery, &Camera::default().view([100, 100]), PassTraits::default(), &[]);
        self.list.instances().changed().iter().map(|bytes| bytes.len()).sum::<usize>() / size_of::<Instance>()
    }

    fn drawn(&self) -> Vec<&[u8]> {
        self.list.draws().iter().map(|draw| &self.list.instances().bytes()[draw.bytes.clone()]).collect()
    }
}

#[test]
fn a_spawn_a_move_or_a_despawn_uploads_one_instance_among_any_number() {
    let (mut stage, mut thread) = (Stage::default(), RenderThread::default());
    let lamp = card(&mut stage, steady());
    let objects: Vec<_> = (0..100_000).map(|index| spawn(&mut stage, lamp, index + 1, -10.0)).collect();
    assert_eq!([thread.frame(&stage), thread.frame(&stage)], [100_000, 0]);
    let allocations = allocation_counter::measure(|| {
        stage.set_placement(objects[3700], Placement::at([0.0, 0.0, -30.0])).unwrap();
        assert_eq!(thread.frame(&stage), 1);
        stage.despawn(objects[12]);
        assert_eq!(thread.frame(&stage), 1);
        spawn(&mut stage, lamp, 7, -10.0);
        assert_eq!(thread.frame(&stage), 1);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_plan_that_is_kept_through_any_changes_equals_a_fresh_one() {
    let (mut stage, mut thread, mut random) = (field(false), RenderThread::default(), hazer::Random::with_seed(1));
    let mut uploaded = Vec::new();
    for _ in 0..60 {
        for _ in 0..(random.fraction().powi(3) * 400.0) as u32 {
            let object = stage.objects().nth((random.fraction() * stage.objects().len() as f32) as usize).unwrap();
            let place = Placement::at([30.0 * random.fraction() - 15.0, 0.0, -70.0 * random.fraction()]);
            match (4.0 * random.fraction()) as u32 {
                0 => stage.set_placement(object, place).unwrap(),
                1 => _ = stage.spawn(stage.effect_of(object).unwrap(), place).unwrap(),
                _ => assert!(stage.despawn(object)),
            }
        }
        let mut fresh = RenderThread::default();
        thread.frame(&stage);
        fresh.frame(&stage);
        assert!(thread.drawn() == fresh.drawn());
        uploaded.resize(thread.list.instances().bytes().len(), 0);
        for bytes in thread.list.instances().changed() {
            uploaded[bytes.clone()].copy_from_slice(&thread.list.instances().bytes()[bytes.clone()]);
        }
        assert!(thread.list.draws().iter().map(|draw| &uploaded[draw.bytes.clone()]).eq(fresh.drawn()));
    }
}

#[test]
fn a_list_names_its_objects_after_they_are_gone() {
    let (mut stage, mut thread) = (Stage::default(), RenderThread::default());
    let smoke = card(&mut stage, Smoke::default());
    let objects = [spawn(&mut stage, smoke, 1, -2.0), spawn(&mut stage, smoke, 2, -1.0)];
    thread.frame(&stage);
    stage.remove_effect(smoke);
    assert_eq!(thread.list.objects().collect::<Vec<_>>(), objects);
}

#[test]
fn effects_that_lie_apart_on_screen_share_draws() {
    let mut stage = Stage::default();
    let effects =
        [card(&mut stage, Smoke::default()), card(&mut stage, Smoke { intensity: 0.5, ..Default::default() })];
    for index in 0..6 {
        let place = Placement::at([4.0 * index as f32 - 10.0, 0.0, -20.0 - index as f32]);
        stage.spawn(effects[index % 2], Placement { intensity: index as f32 + 1.0, ..place }).unwrap();
    }
    assert_eq!(plan(&stage, &[]), [[6, 4, 2], [5, 3, 1]]);
}

#[test]
fn an_effect_that_nothing_covers_waits_for_its_later_copies() {
    let mut stage = Stage::default();
    let [a, b] = [1.0, 0.5].map(|intensity| card(&mut stage, Smoke { intensity, ..Default::default() }));
    // The farthest stands alone, and the other two in a line.
    for (label, effect, x, z) in [(1.0, a, 10.0, -30.0), (2.0, b, 0.0, -25.0), (3.0, a, 0.0, -20.0)] {
        stage.spawn(effect, Placement { intensity: label, ..Placement::at([x, 0.0, z]) }).unwrap();
    }
    assert_eq!(plan(&stage, &[]), [vec![2], vec![1, 3]]);
    assert_eq!(plan(&stage, &[32.0]), [[1], [2], [3]]);
}

#[test]
fn young_bursts_share_draws_until_they_grow_into_each_other() {
    let (mut stage, mut list) = (Stage::default(), DrawList::default());
    stage.set_time(0.0);
    for row in 0..10 {
        stage.spawn_preset(Preset::Explosion, Placement::at(Vec3::Z * -10.0 * row as f32)).unwrap();
    }
    let camera = Camera { position: Vec3::new(0.0, 120.0, 0.0), look_at: Vec3::Z * -45.0, fov: 50.0 };
    let [young, old] = [0.03, 1.2].map(|seconds| {
        stage.set_time(seconds);
        list.build(stage.scenery(), &camera.view([1280, 720]), PassTraits::default(), &[]);
        list.draws().len()
    });
    assert!(young == 3 && old > 10, "{young} and {old}");
}

#[test]
fn parts_are_found_by_name() {
    let mut stage = Stage::default();
    let fire = stage.preset(Preset::Campfire);
    assert_eq!(stage.material(fire, "flames"), stage.material(fire, 1));
    stage.set_material(fire, "glow", steady()).unwrap();
    assert_eq!(stage.material(fire, 2), Some(&steady().into()));
    assert_eq!(stage.set_material(fire, "ashes", steady()), Err(StageError::NotFound));
}

#[test]
fn a_scene_joins_a_live_stage_and_one_that_fails_leaves_it_as_it_was() {
    let mut stage = Stage::default();
    let torch = stage.spawn_preset(Preset::Torch, Placement::default()).unwrap();
    let objects = vec![(0, Placement::at([1.0, 0.0, 0.0]))];
    let mut scene = hazer::Scene { effects: vec![Preset::Beacon.effect()], objects, ..Default::default() };
    let added = scene.add_to(&mut stage, Affine3A::from_translation(Vec3::Y)).unwrap();
    assert_eq!(stage.placement(added[0]).unwrap().transform.translation, [1.0, 1.0, 0.0].into());

    scene.objects.push((0, Placement { intensity: f32::NAN, ..Default::default() }));
    assert!(scene.update(&mut stage).is_err() && scene.add_to(&mut stage, Affine3A::IDENTITY).is_err());
    assert_eq!((stage.objects().collect::<Vec<_>>(), stage.effects().len()), (vec![torch, added[0]], 2));
}

#[test]
fn bursts_that_come_and_go_hold_no_memory() {
    let (mut stage, mut list) = (Stage::default(), DrawList::default());
    let view = Camera::default().view([640, 360]);
    let mut play = |frames: u32| {
        for _ in 0..frames {
            stage.set_time(stage.time() + 0.1);
            stage.despawn_ended();
            stage.spawn_preset(Preset::Explosion, Placement::default()).unwrap();
            list.build(stage.scenery(), &view, PassTraits::default(), &[]);
        }
        stage.objects().len()
    };
    play(100);
    let mut live = 0;
    assert_eq!(allocation_counter::measure(|| live = play(1000)).count_total, 0);
    assert!((31..=33).contains(&live), "{live}");
}
