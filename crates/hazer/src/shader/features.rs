//! The switches that every effect's shader has.

use crate::texture::{TexelFormat, TextureUse};

bitflags::bitflags! {
    /// What a shader does, beside its effect's own switches. Each flag is a WGSL constant of the same name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        /// Reads the first texture.
        const BASE = 1;
        /// That is grey, and stored in red.
        const BASE_GREY = 1 << 1;
        /// Its alpha is stored in green.
        const BASE_ALPHA_IN_GREEN = 1 << 2;
                /// Its slopes are stored in green and blue.
        const BASE_RELIEF = 1 << 3;
        /// Reads the second texture.
        const DETAIL = 1 << 4;
        /// As for the first.
        const DETAIL_GREY = 1 << 5;
        /// As for the first.
        const DETAIL_ALPHA_IN_GREEN = 1 << 6;
                /// As for the first.
        const DETAIL_RELIEF = 1 << 7;
        /// Takes the scene's light.
        const LIT = 1 << 8;
        /// Reads a colour ramp.
        const RAMP = 1 << 9;
        /// Cards turn to the camera.
        const FACE_CAMERA = 1 << 10;
        /// Cards turn about the vertical.
        const FACE_UPRIGHT = 1 << 11;
        /// Cards turn about the mesh's spine.
        const FACE_AXIS = 1 << 12;
        /// The mesh stands for a volume, as a card and what takes over from it.
        const VOLUME = 1 << 13;
        /// Some vertices are a cap's.
        const CAPS = 1 << 14;
        /// Some are a shell's.
        const SHELLS = 1 << 15;
        /// Some are a sheet's.
        const SHEETS = 1 << 16;
        /// Leans in the wind.
        const WIND = 1 << 17;
        /// Fades when seen edge-on.
        const EDGE_FADE = 1 << 18;
        /// Fades when near.
        const NEAR_FADE = 1 << 19;
        /// Fades when far.
        const FAR_FADE = 1 << 20;
        /// Is drawn nearer than it stands, at the same size on screen.
        const TOWARD_CAMERA = 1 << 21;
        /// Its cards move a share of the way to the camera.
        const VIEWER_OFFSET = 1 << 22;
        /// Its distances grow with its object.
        const SIZED = 1 << 23;
        /// Fades against the object's planes, on both their sides.
        const CONTACT = 1 << 24;
        /// Ends at the object's planes.
        const WALLS = 1 << 25;
        /// Spreads under a ceiling.
        const GATHERS = 1 << 26;
        /// Lies on the ground.
        const ON_GROUND = 1 << 27;
        /// Its lamps show while they are in sight.
        const HALO = 1 << 28;
        /// It has several of those.
        const MANY_LAMPS = 1 << 29;
        /// Veils the view from inside.
        const VEIL = 1 << 30;
        /// Fades against the host's depth texture.
        const DEPTH_FADE = 1 << 31;
        /// Hides 8-bit steps in noise.
        const DITHER = 1 << 32;
        /// Takes the view's distance fog.
        const FOG = 1 << 33;
        /// That fog treats red, green and blue differently.
        const ATMOSPHERE = 1 << 34;
        /// The material's numbers are gamma, and the target's are linear.
        const DECODE_OUTPUT = 1 << 35;
        /// The target's numbers are gamma.
        const GAMMA_TARGET = 1 << 36;
        /// The target holds values above 1.
        const HDR = 1 << 37;
        /// Drops what the view or the moment leaves unseen.
        const COLLAPSE = 1 << 38;
        /// Draws both eyes in one pass.
        const MULTIVIEW = 1 << 39;
        /// Its colour can pass its alpha, since it adds light as well as covering. A host's tonemapper may ask.
        const GLOWS_AND_COVERS = 1 << 40;
        /// Each instance is one piece of a beam that has been cut to the world.
        const CUT = 1 << 41;
        /// Its instances say how old they are.
        const AGES = 1 << 42;
        /// It plays once, and moves by its age in place of the stage's clocks.
        const BURST = 1 << 43;
        /// Its cards are the round puffs of a cloud.
        const PUFFS = 1 << 44;
        /// It lies along the way that its object has come.
        const TRAIL = 1 << 45;
    }
}

impl Features {
    /// Any of these has each object ask the world.
    pub(crate) const OF_THE_WORLD: Self = Self::WALLS.union(Self::ON_GROUND).union(Self::HALO).union(Self::CUT);
    /// All that pieces of lit air have use for.
    pub(crate) const OF_CUT_AIR: Self = Self::CUT
        .union(Self::DETAIL)
        .union(Self::DETAIL_GREY)
        .union(Self::NEAR_FADE)
        .union(Self::FAR_FADE)
        .union(Self::SIZED)
        .union(Self::DITHER)
        .union(Self::FOG)
        .union(Self::DECODE_OUTPUT)
        .union(Self::GAMMA_TARGET);
    /// Any of these says that some vertices are not a card's.
    pub(crate) const ROLES: Self = Self::CAPS.union(Self::SHELLS).union(Self::SHEETS);

    /// The flags that say how the first texture is stored.
    pub(crate) fn of_base(texture: &TextureUse) -> Self {
        use TexelFormat::*;
        Self::BASE
            | flags_where([
                (Self::BASE_GREY, !matches!(texture.format, Rgba8Unorm | Rgba8UnormSrgb)),
                (Self::BASE_RELIEF, texture.format == Relief),
                (Self::BASE_ALPHA_IN_GREEN, matches!(texture.format, Rg8Unorm | Rg16Float)),
            ])
    }

    /// The same for the second.
    pub(crate) fn of_detail(texture: &TextureUse) -> Self {
        Self::from_bits_retain(Self::of_base(texture).bits() * Self::DETAIL.bits())
    }
}

/// The union of the flags whose condition holds.
pub(crate) fn flags_where<F: FromIterator<F>, const N: usize>(flags: [(F, bool); N]) -> F {
    flags.into_iter().filter_map(|(flag, on)| on.then_some(flag)).collect()
}

/// A WGSL constant for each flag of `F`, which is true if it is among `bits`.
pub(crate) fn flag_constants<F: bitflags::Flags + Copy>(bits: F::Bits) -> String {
    let on = F::from_bits_truncate(bits);
    F::FLAGS.iter().map(|flag| format!("const {}: bool = {};\n", flag.name(), on.contains(*flag.value()))).collect()
}
