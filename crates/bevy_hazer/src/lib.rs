//! Smoke, fire, light shafts and glows for Bevy, worked out for each vertex. It needs no more than WebGL2 offers.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_hazer::prelude::*;
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, HazerPlugin))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn((Haze::Campfire, Transform::from_xyz(0.0, -1.0, -4.0)));
//!         commands.spawn(Camera3d::default());
//!     })
//!     .run();
//! ```
//!
//! | Bevy | bevy_hazer |
//! |---|---|
//! | 0.19 | 0.1 |
//!
//! Effects are not Bevy meshes. The plugin reports its entities to `hazer-runtime`, which keeps a [`hazer::Stage`] in
//! step with them, and `hazer-wgpu` draws that among Bevy's own transparent objects.

// Each module uses only those before it.
mod assets;

mod components;
mod cookies;

mod life;

mod baked_lamps;
mod beams;

mod meshes;

mod scenes;

mod layers;

mod stage;

mod looks;

mod objects;

mod lights;

mod world;

mod origin;

mod lighting;

#[cfg(feature = "sun-shafts")]
mod sun;

mod render;

#[cfg(feature = "files")]
mod loader;

pub use assets::{HazeEffect, HazeMaterial, HazeScene, HazeSceneObject};
pub use beams::{PointLightHaze, SpotLightBeam};
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
pub use components::{
    Haze, HazeContacts, HazeEffect3d, HazeIgnoresWalls, HazeMaterial3d, HazeStyle, MaxLayers, ReducedFlashing, Wind,
};
pub use cookies::BeamCookie;
pub use hazer;
use hazer_runtime::Executor;
pub use life::{HazeEnded, HazeLife, HazeStrength};
pub use lighting::HazeAmbient;
pub use lights::DrivesLight;
pub use looks::HazeWarmUp;
pub use meshes::HazeNodeMaterials;
pub use render::HazeStats;
pub use scenes::{FromHazeScene, HazeSceneRoot};
pub use stage::HazeStage;
#[cfg(feature = "sun-shafts")]
pub use sun::SunShafts;
pub use world::NotHazeObstacle;

/// The types that most games need.
pub mod prelude {
    pub use hazer::Hole;

    #[cfg(feature = "sun-shafts")]
    pub use crate::SunShafts;
    pub use crate::{
        BeamCookie, DrivesLight, Haze, HazeAmbient, HazeContacts, HazeEffect, HazeEffect3d, HazeEnded,
        HazeIgnoresWalls, HazeLife, HazeMaterial, HazeMaterial3d, HazeNodeMaterials, HazeScene, HazeSceneRoot,
        HazeStrength, HazeStyle, HazeWarmUp, HazerPlugin, MaxLayers, NotHazeObstacle, PointLightHaze, ReducedFlashing,
        SpotLightBeam, Wind,
    };
}

/// Draws every [`Haze`], [`HazeEffect3d`], [`HazeMaterial3d`] and [`HazeSceneRoot`].
#[derive(Clone, Copy, Debug, Default)]
pub struct HazerPlugin;

/// The plugin's systems in [`PostUpdate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HazerSystems {
    /// Spawns the entities of scenes, before transforms are propagated.
    Spawn,
    /// Mirrors entities onto the stage, after transforms and visibility are.
    Mirror,
}

impl Plugin for HazerPlugin {
    fn build(&self, app: &mut App) {
        let mirror = (
            looks::follow_assets,
            looks::read_cookies.run_if(resource_exists::<Assets<Image>>),
            (baked_lamps::attach, baked_lamps::follow).chain(),
            objects::note_changes,
            objects::set_conditions,
            origin::follow,
            objects::mirror,
            looks::prepare,
            objects::start_and_end,
            looks::free_unused,
            lights::drive,
            world::mirror.run_if(resource_exists::<Assets<StandardMaterial>>),
            lighting::read_cube_maps.run_if(resource_exists::<Assets<Image>>),
            lighting::follow_lights,
            #[cfg(feature = "sun-shafts")]
            sun::follow,
            stage::finish_clearing,
        );
        app.init_asset::<HazeEffect>().init_asset::<HazeMaterial>().init_asset::<HazeScene>();
        #[cfg(feature = "files")]
        app.register_asset_loader(loader::MaterialLoader)
            .register_asset_loader(loader::EffectLoader)
            .register_asset_loader(loader::SceneLoader);
        #[cfg(feature = "sun-shafts")]
        app.register_type::<SunShafts>();
        app.register_asset_reflect::<HazeEffect>()
            .register_asset_reflect::<HazeMaterial>()
            .register_asset_reflect::<HazeScene>()
            .init_resource::<HazeStage>()
            .init_resource::<HazeWarmUp>()
            .init_resource::<Wind>()
            .init_resource::<ReducedFlashing>()
            .init_resource::<MaxLayers>()
            .init_resource::<looks::Looks>()
            .init_resource::<cookies::Cookies>()
            .init_resource::<objects::Objects>()
            .init_resource::<world::Obstacles>()
            .init_resource::<layers::Layers>()
            .init_resource::<lighting::CameraLight>()
            .init_resource::<lighting::CubeMaps>()
            .register_type::<(Haze, HazeEffect3d, HazeMaterial3d, HazeStyle, HazeContacts, HazeSceneRoot, FromHazeScene)>()
            .register_type::<(HazeNodeMaterials, SpotLightBeam, PointLightHaze, DrivesLight, HazeIgnoresWalls, NotHazeObstacle, Wind, ReducedFlashing, MaxLayers)>()
            .register_type::<(HazeLife, HazeStrength, HazeAmbient, BeamCookie)>()
            .configure_sets(
                PostUpdate,
                (
                    HazerSystems::Spawn
                        .before(TransformSystems::Propagate)
                        .before(VisibilitySystems::VisibilityPropagate),
                    HazerSystems::Mirror
                        .after(TransformSystems::Propagate)
                        .after(VisibilitySystems::VisibilityPropagate)
                        .after(AssetEventSystems),
                ),
            )
            .add_systems(
                PostUpdate,
                ((scenes::spawn, scenes::end, objects::hold_schedules, life::follow_paths).chain(), meshes::paint_named_nodes).in_set(HazerSystems::Spawn),
            )
            .add_systems(PostUpdate, mirror.chain().in_set(HazerSystems::Mirror))
            .add_plugins(render::plugin);
    }

    fn finish(&self, app: &mut App) {
        // Whoever waits for shaders, as a test or a film does, wants nothing to be late.
        let renderers = app.get_added_plugins::<bevy::render::RenderPlugin>();
        let waits = renderers.iter().any(|renderer| renderer.synchronous_pipeline_compilation);
        let background = Executor::Background(|job| AsyncComputeTaskPool::get().spawn(async { job() }).detach());
        app.world_mut().resource_mut::<looks::Looks>().executor = if waits { Executor::Blocking } else { background };
    }
}
