//! The contract between a kind of effect and the rest of the crate.
//!
//! | A kind supplies | Which is used |
//! |---|---|
//! | A [`Setup`]: plain data | Once, when an effect is added |
//! | A [`Shading`] | Once a frame, for each material |
//! | A [`Region`], and a layout in the [`FreeSpace`] there | After its object or the world around it has moved |
//! | A [`Query`], if it asks the world anything of its own | For each visible object, after something has changed |
//! | A [`Behavior`], which writes to an [`Output`] | For each visible object in each view |

mod light;
mod shading;
mod splat;

mod bounds;

mod setup;

mod lifecycle;

mod state;

mod free_space;

mod subject;

mod medium;
mod output;

mod query;

mod behavior;

mod course;
mod survey;

mod space_query;

pub(crate) use behavior::{Behavior, FADE_KEYS, KindInfo, KindPart};
pub(crate) use bounds::{Flight, LocalBounds, MAX_TILT, bend};
pub(crate) use free_space::{FreeSpace, Region, Site, Survey, Sweep};
pub(crate) use lifecycle::Lifecycle;
pub(crate) use light::{
    EffectLights, FrameLight, LightShaft, Receivers, SKY_DISTANCE, chosen_fraction, keep_strongest,
};
pub(crate) use medium::{Confinement, Medium, MediumSlot, SmokeScreens};
pub(crate) use output::{Draft, Output, Scratch};
pub(crate) use query::{Clock, Context, MAX_RESERVED, Queries, Query, Request, Requests, Staleness, Urgency, queries};
pub(crate) use setup::{Emission, Response, Setup, Surface};
pub(crate) use shading::{Conditions, DarkWindow, GlowLight, Phases, Shading, UniformWriter, clock_rates};
pub(crate) use space_query::SpaceQuery;
pub(crate) use splat::Splat;
pub(crate) use state::PartState;
pub(crate) use subject::{Answers, LINE_SAMPLES, MAX_SHADOW_SAMPLES, ShadowSamples, Subject};
pub(crate) use survey::{MAX_SPREAD_CELLS, Quality, find_free_space, slack};
