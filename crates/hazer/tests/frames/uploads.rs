//! What frames upload and allocate.

use std::collections::HashSet;

use hazer::glam::Vec3;
use hazer::host::{DrawList, Frame, FrameBuilder, ResourceChange, ResourceTracker};
use hazer::{Camera, Placement, Preset, Random, Stage};

use crate::host::*;
use crate::order::field;

#[test]
fn a_steady_frame_allocates_nothing_wherever_the_camera_turns() {
    let mut stage = Stage::default();
    let fit_in = Preset::ALL.iter().filter(|preset| {
        !matches!(preset, Preset::Cloud | Preset::SmokeColumn | Preset::Rain | Preset::Snow | Preset::DustMotes)
    });
    for (index, &preset) in fit_in.cycle().take(500).enumerate() {
        // A blast among them would blow holes, which is no steady state.
        let height = if preset == Preset::Explosion { 12.0 } else { 0.0 };
        stage
            .spawn_preset(preset, Placement::at([(index % 20) as f32 - 10.0, height, -((index / 20) as f32)]))
            .unwrap();
    }
    let moving = stage.objects().next().unwrap();
    // Its first move gives it a history.
    stage.set_placement(moving, Placement::default()).unwrap();
    stage.set_time(0.0);
    let mut host = Host::default();
    let looking = |z: f32| Camera { position: Vec3::Z * 40.0, look_at: Vec3::Z * z, fov: 60.0 }.view([640, 360]);
    host.plan(&stage, &looking(50.0), &[]);
    assert_eq!(host.list.draws(), []);
    stage.spawn_preset(Preset::Rain, Placement::default()).unwrap();
    host.plan(&stage, &looking(50.0), &[]);
    let allocations = allocation_counter::measure(|| {
        for frame in 0..10 {
            stage.set_wind(Vec3::X * frame as f32).unwrap();
            stage.set_time(f64::from(frame) / 60.0);
            stage.set_placement(moving, Placement::at(Vec3::X * frame as f32)).unwrap();
            host.plan(&stage, &looking(0.0), &[3.0]);
        }
    });
    assert!(host.list.draws().len() > 10);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn bursts_that_come_and_go_hold_no_memory() {
    let (mut stage, mut host) = (Stage::default(), Host::default());
    let view = Camera::default().view([640, 360]);
    let mut play = |frames: u32| {
        for _ in 0..frames {
            stage.set_time(stage.time() + 0.1);
            stage.despawn_ended();
            stage.spawn_preset(Preset::Explosion, Placement::default()).unwrap();
            host.plan(&stage, &view, &[]);
        }
        stage.objects().len()
    };
    play(100);
    let mut live = 0;
    assert_eq!(allocation_counter::measure(|| live = play(1000)).count_total, 0);
    assert!((31..=33).contains(&live), "{live}");
}

#[test]
fn a_spawn_a_move_or_a_despawn_uploads_a_few_pages_among_any_number() {
    let (mut stage, mut host, view) = (Stage::default(), Host::default(), front());
    let lamp = card(&mut stage, steady());
    let objects: Vec<_> = (0..100_000).map(|index| spawn(&mut stage, lamp, index + 1, -10.0)).collect();
    assert!(host.draw(&stage, &view) > 100_000);
    assert_eq!(host.draw(&stage, &view), 0);
    let allocations = allocation_counter::measure(|| {
        stage.set_placement(objects[3700], Placement::at([0.0, 0.0, -30.0])).unwrap();
        assert!((1..=64).contains(&host.draw(&stage, &view)));
        stage.despawn(objects[12]);
        assert!((1..=64).contains(&host.draw(&stage, &view)));
        spawn(&mut stage, lamp, 7, -10.0);
        assert!((1..=64).contains(&host.draw(&stage, &view)));
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_host_that_skips_any_frames_through_any_changes_equals_a_fresh_one() {
    let (mut stage, mut host, mut random) = (field(false), Host::default(), Random::with_seed(1));
    let (mut copy, mut list) = (Frame::default(), DrawList::default());
    for _ in 0..90 {
        for _ in 0..(random.fraction().powi(3) * 400.0) as u32 {
            let object = stage.objects().nth((random.fraction() * stage.objects().len() as f32) as usize).unwrap();
            let placement = Placement::at([30.0 * random.fraction() - 15.0, 0.0, -70.0 * random.fraction()]);
            match (4.0 * random.fraction()) as u32 {
                0 => stage.set_placement(object, placement).unwrap(),
                1 => _ = stage.spawn(stage.effect_of(object).unwrap(), placement).unwrap(),
                _ => assert!(stage.despawn(object)),
            }
        }
        if random.fraction() < 0.4 {
            host.plan(&stage, &front(), &[]);
            continue;
        }
        let mut fresh = Host::default();
        host.draw(&stage, &front());
        fresh.draw(&stage, &front());
        assert!(host.drawn_records() == fresh.drawn_records());

        // So does one that draws from a copy, on another thread.
        copy.copy_from(host.builder.frame());
        std::thread::scope(|scope| _ = scope.spawn(|| list.build(&copy, &copy.views()[0], Default::default(), &[])));
        assert!(copy.views()[0].records().texels() == host.records.texels);
        assert_eq!(list.objects(&stage, &copy, &copy.views()[0]).collect::<Vec<_>>(), host.objects(&stage));
    }
}

#[test]
fn each_resource_is_created_once_before_its_use_and_dropped_after_its_last() {
    let (mut stage, mut builder, mut tracker) = (Stage::default(), FrameBuilder::default(), ResourceTracker::default());
    let (mut geometries, mut textures, mut random) = (HashSet::new(), HashSet::new(), Random::with_seed(2));
    let mut sync = |stage: &Stage| {
        tracker.update(builder.update(stage, []), |change| match change {
            ResourceChange::CreateGeometry(geometry) => assert!(geometries.insert(geometry.id())),
            ResourceChange::CreateTexture(texture) => assert!(textures.insert(texture.key())),
            ResourceChange::BindPart(_, part) => {
                assert!(geometries.contains(&part.geometry.id()));
                assert!(part.textures.iter().flatten().all(|texture| textures.contains(&texture.key())));
            }
            ResourceChange::DropPart(_) => {}
            ResourceChange::DropGeometry(id) => assert!(geometries.remove(&id)),
            ResourceChange::DropTexture(key) => assert!(textures.remove(&key)),
        });
        geometries.len() + textures.len()
    };
    for &preset in Preset::ALL {
        let effect = stage.preset(preset);
        assert!(sync(&stage) > 0);
        if random.fraction() < 0.5 {
            stage.remove_effect(effect);
        }
    }
    stage.effects().collect::<Vec<_>>().into_iter().for_each(|effect| _ = stage.remove_effect(effect));
    assert_eq!(sync(&stage), 0);
}
