//! Smoke, fire, light shafts and glows for Bevy, at a sliver of the cost of particles and
//! volumetric fog. It needs no more than WebGL2 offers.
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
//! Effects are not Bevy meshes. The plugin mirrors its entities onto a [`hazer::Stage`], and
//! `hazer-wgpu` draws that among Bevy's own transparent objects.

mod assets;
mod components;
mod effects;
mod lights;
mod loader;
mod meshes;
mod objects;
mod render;
mod scenes;

pub use assets::{HazeEffect, HazeMaterial, HazeScene, HazeSceneObject};
use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
pub use components::{Haze, HazeContacts, HazeEffect3d, HazeMaterial3d, HazeStyle, ReducedFlashing, Wind};
pub use hazer;
pub use lights::{DrivesLight, SpotLightBeam};
pub use meshes::HazeNodeMaterials;
pub use render::HazeStats;
pub use scenes::HazeSceneRoot;

/// The types that most games need.
pub mod prelude {
    pub use crate::{
        DrivesLight, Haze, HazeContacts, HazeEffect, HazeEffect3d, HazeMaterial, HazeMaterial3d, HazeNodeMaterials,
        HazeScene, HazeSceneRoot, HazeStyle, HazerPlugin, ReducedFlashing, SpotLightBeam, Wind,
    };
}

/// Draws every [`Haze`], [`HazeEffect3d`], [`HazeMaterial3d`] and [`HazeSceneRoot`].
#[derive(Clone, Copy, Debug, Default)]
pub struct HazerPlugin;

/// The plugin's systems in [`PostUpdate`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HazerSystems {
    /// Spawns the entities of scenes and beams, before transforms are propagated.
    Spawn,
    /// Mirrors entities onto the stage, after transforms and visibility are.
    Mirror,
}

/// The stage that the plugin mirrors its entities onto, to look at.
#[derive(Resource, Default, Deref)]
pub struct HazeStage(hazer::Stage);

impl Plugin for HazerPlugin {
    fn build(&self, app: &mut App) {
        let mirror = (
            effects::follow_assets,
            objects::note_losses,
            objects::set_conditions,
            objects::mirror,
            effects::free_unused,
            lights::drive,
        );
        app.init_asset::<HazeEffect>()
            .init_asset::<HazeMaterial>()
            .init_asset::<HazeScene>()
            .register_asset_loader(loader::MaterialLoader)
            .register_asset_loader(loader::SceneLoader)
            .init_resource::<HazeStage>()
            .init_resource::<Wind>()
            .init_resource::<ReducedFlashing>()
            .init_resource::<effects::Effects>()
            .init_resource::<objects::Objects>()
            .register_type::<(Haze, HazeEffect3d, HazeMaterial3d, HazeStyle, HazeContacts, HazeSceneRoot)>()
            .register_type::<(HazeNodeMaterials, SpotLightBeam, DrivesLight, Wind, ReducedFlashing)>()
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
                (scenes::spawn, meshes::paint_named_nodes, lights::follow_spot_lights).in_set(HazerSystems::Spawn),
            )
            .add_systems(PostUpdate, mirror.chain().in_set(HazerSystems::Mirror))
            .add_plugins(render::plugin);
    }
}
