//! Puts a variant's WGSL together, and writes its entry points.
//!
//! Effects read their inputs as module-scope variables, which the entry points fill. That keeps
//! clear of two faults in phones' drivers: Mali's crashes on a texture that is passed to a function,
//! and Adreno's holds a struct's members at 16 bits in the fragment stage.

use super::{
    BODY_ROWS, BufferLayout, CardUniform, FAR_FADE_METRES, Features, GROUND_SIDE, GpuField, GpuStruct, HOLD_FADE,
    LAMP_SOFTNESS, LayerUniform, OBJECT_TABLE_WIDTH, PART_UNIFORM_SIZE, PLANE_ROWS, Row, STEADY_BEND, ShaderVariant,
    TABLE_WIDTH, TRAIL_POINTS, TRAIL_ROWS, VEIL_ROLE, Varying, Vertex, ViewUniform, flag_constants,
};
use crate::Role;

/// The name of the vertex entry point.
pub const VERTEX_ENTRY: &str = "vertex_main";
/// The name of the fragment entry point.
pub const FRAGMENT_ENTRY: &str = "fragment_main";

/// What a host adds to the shader.
#[derive(Clone, Copy, Debug)]
pub struct HostShader<'a> {
    /// WGSL that defines `fn host_output(color: vec4<f32>) -> vec4<f32>`, which has the last word
    /// on each premultiplied colour. It may read `pixel`, the fragment's built-in position.
    pub wgsl: &'a str,
    /// How many bind groups it uses, from 0. Hazer's two follow them.
    pub groups: u32,
    /// Whether the scene's depth has several samples.
    pub multisampled_depth: bool,
}

impl HostShader<'_> {
    /// Changes nothing.
    pub const PLAIN: Self = Self {
        wgsl: "fn host_output(color: vec4<f32>) -> vec4<f32> { return color; }",
        groups: 0,
        multisampled_depth: false,
    };
}

/// The WGSL of [`ViewUniform`] and of `fog_at`, for a world that is to share the effects' fog. The
/// host binds the uniform as `view`.
pub fn view_wgsl() -> String {
    ViewUniform::LAYOUT.wgsl() + include_str!("fog.wgsl")
}

const ONE_SAMPLE_DEPTH: &str = "
@group(FIRST_GROUP) @binding(2) var scene_depth: texture_2d<f32>;
// WebGL2 reads 0 from a depth texture that has no sampler.
fn read_scene_depth() -> f32 {
    return textureSampleLevel(scene_depth, unfiltered, pixel.xy / vec2<f32>(textureDimensions(scene_depth)), 0.0).x;
}";

const MULTISAMPLED_DEPTH: &str = "
@group(FIRST_GROUP) @binding(2) var scene_depth: texture_multisampled_2d<f32>;
fn read_scene_depth() -> f32 {
    return textureLoad(scene_depth, vec2<i32>(pixel.xy), 0).x;
}";

impl ShaderVariant {
    /// The whole shader, with the entry points [`VERTEX_ENTRY`] and [`FRAGMENT_ENTRY`].
    pub fn wgsl(&self, host: &HostShader<'_>) -> String {
        let varyings = self.varyings();
        [
            host.wgsl,
            &self.constants(host),
            &self.declarations(&varyings),
            &view_wgsl(),
            include_str!("bindings.wgsl"),
            if host.multisampled_depth { MULTISAMPLED_DEPTH } else { ONE_SAMPLE_DEPTH },
            include_str!("surroundings.wgsl"),
            include_str!("pose.wgsl"),
            include_str!("light.wgsl"),
            include_str!("output.wgsl"),
            include_str!("layer.wgsl"),
            self.program.wgsl,
            &self.vertex_entry(&varyings),
            &fragment_entry(&varyings),
        ]
        .join("\n")
    }

    fn constants(&self, host: &HostShader<'_>) -> String {
        let roles = Role::ALL.map(|role| (format!("ROLE_{role:?}").to_uppercase(), role as u32 as f32));
        let floats = [
            ("ROLE_VEIL", VEIL_ROLE),
            ("FAR_FADE_METRES", FAR_FADE_METRES),
            ("STEADY_BEND", STEADY_BEND),
            ("LAMP_SOFTNESS", LAMP_SOFTNESS),
            ("HOLD_FADE", HOLD_FADE as f32),
        ];
        let counts = [
            ("FIRST_GROUP", host.groups as usize),
            ("PART_ROWS", PART_UNIFORM_SIZE / size_of::<Row>()),
            ("TABLE_WIDTH", TABLE_WIDTH),
            ("OBJECT_TABLE_WIDTH", OBJECT_TABLE_WIDTH),
            ("PLANE_ROWS", PLANE_ROWS),
            ("BODY_ROWS", BODY_ROWS),
            ("TRAIL_POINTS", TRAIL_POINTS),
            ("TRAIL_ROWS", TRAIL_ROWS),
            ("GROUND_SIDE", GROUND_SIDE),
        ];
        let floats = roles.iter().map(|(name, value)| (name.as_str(), *value)).chain(floats);
        let mut text = flag_constants::<Features>(self.features.bits()) + &(self.program.constants)(self.own);
        text.extend(floats.map(|(name, value)| format!("const {name} = {value:?};\n")));
        text.extend(counts.map(|(name, value)| format!("const {name} = {value}u;\n")));
        text
    }

    /// A function for each field of the part's uniform.
    fn uniform_readers(&self) -> String {
        let readers = |(prefix, layout, start): (&'static str, GpuStruct, usize)| {
            layout.fields.iter().map(move |field| {
                format!(
                    "fn {prefix}_{}() -> {} {{ return {}; }}\n",
                    field.name,
                    field.wgsl_type,
                    uniform_value(field, start)
                )
            })
        };
        [("card", CardUniform::LAYOUT, 0), ("look", self.program.uniform, CardUniform::LAYOUT.size)]
            .into_iter()
            .flat_map(readers)
            .collect()
    }

    fn declarations(&self, varyings: &[Varying]) -> String {
        let mut text = LayerUniform::LAYOUT.wgsl() + &self.uniform_readers();
        for (name, layout, _) in [("vertex", Vertex::LAYOUT, true)].into_iter().chain(self.instance_structs()) {
            text += &format!("{}var<private> {name}: {};\n", layout.wgsl(), layout.name);
        }
        text += "struct Varyings {\n    position: vec4<f32>,\n";
        text.extend(varyings.iter().map(|varying| format!("    {}: {},\n", varying.name, float_type(varying.width))));
        text += "}\n";
        for Varying { name, width, is_used, otherwise } in varyings {
            let kind = float_type(*width);
            text += &if *is_used {
                format!("var<private> {name}: {kind};\n")
            } else {
                format!("const {name} = {kind}({otherwise:?});\n")
            };
        }
        text
    }

    fn vertex_entry(&self, varyings: &[Varying]) -> String {
        let of_vertex = self.attributes().fields().map(|field| (format!("vertex.{}", field.name), field.width));
        let held = self.instance_structs().into_iter().filter(|(_, _, is_held)| *is_held);
        let of_instance = held.flat_map(|(name, layout, _)| {
            layout.fields.iter().map(move |field| (format!("{name}.{}", field.name), field.width))
        });
        let (per_vertex, per_instance) = (self.vertex_layout(), self.instance_layout());
        let (view_index, eye) = match self.has(Features::MULTIVIEW) {
            true => ("@builtin(view_index) view_index: u32", "    is_second_eye = view_index == 1u;\n"),
            false => ("", ""),
        };

        let packed = interpolated(varyings);
        let used = varyings.iter().filter(|varying| varying.is_used);
        let numbers: Vec<String> =
            used.flat_map(|varying| components(&format!("shaded.{}", varying.name), varying.width)).collect();
        let outputs: String =
            numbers.chunks(4).map(|four| format!(", {}({})", float_type(four.len()), four.join(", "))).collect();
        format!(
            "struct Packed {{\n    @builtin(position) position: vec4<f32>, {}\n}}\n\
             @vertex\nfn {VERTEX_ENTRY}({}{}{view_index}) -> Packed {{\n{eye}{}{}    let shaded = shade_vertex();\n    return Packed(shaded.position{outputs});\n}}\n",
            slots(packed),
            slots(per_vertex),
            slots(per_instance),
            unpack(per_vertex, of_vertex),
            unpack(per_instance, of_instance),
        )
    }
}

fn fragment_entry(varyings: &[Varying]) -> String {
    let packed = interpolated(varyings);
    let used =
        varyings.iter().filter(|varying| varying.is_used).map(|varying| (varying.name.to_owned(), varying.width));
    format!(
        "@fragment\nfn {FRAGMENT_ENTRY}({}@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {{\n    \
         pixel = position;\n{}    return host_output(shade_fragment());\n}}\n",
        slots(packed),
        unpack(packed, used),
    )
}

/// An expression that reads a field from the part's uniform. Its struct begins at the byte `start`.
fn uniform_value(field: &GpuField, start: usize) -> String {
    let number = |index: usize| format!("part[{}].{}", index / 4, ["x", "y", "z", "w"][index % 4]);
    let first = (start + field.offset) / 4;
    let arguments: Vec<String> = match field.fields {
        [] => (first..first + field.width).map(number).collect(),
        members => members.iter().map(|member| uniform_value(member, start + field.offset)).collect(),
    };
    format!("{}({})", field.wgsl_type, arguments.join(", "))
}

fn interpolated(varyings: &[Varying]) -> BufferLayout {
    BufferLayout {
        first_location: 0,
        floats: varyings.iter().filter(|varying| varying.is_used).map(|varying| varying.width).sum(),
    }
}

fn float_type(width: usize) -> &'static str {
    ["f32", "vec2<f32>", "vec3<f32>", "vec4<f32>"][width - 1]
}

/// An expression for each number of the value `name`.
fn components(name: &str, width: usize) -> Vec<String> {
    if width == 1 {
        vec![name.into()]
    } else {
        "xyzw".chars().take(width).map(|letter| format!("{name}.{letter}")).collect()
    }
}

/// Each slot's location and width. Bevy's composer refuses a name that ends in a digit.
fn named_slots(layout: BufferLayout) -> impl Iterator<Item = (usize, String, usize)> {
    (layout.first_location..)
        .zip(layout.widths())
        .map(|(location, width)| (location, format!("at_{location}_slot"), width))
}

/// The slots as parameters or members.
fn slots(layout: BufferLayout) -> String {
    named_slots(layout)
        .map(|(location, name, width)| format!("@location({location}) {name}: {}, ", float_type(width)))
        .collect()
}

/// Statements that hand the slots' numbers out to these variables, in order.
fn unpack(layout: BufferLayout, variables: impl Iterator<Item = (String, usize)>) -> String {
    let mut numbers = named_slots(layout).flat_map(|(_, name, width)| components(&name, width));
    let assign = |(name, width): (String, usize)| {
        format!(
            "    {name} = {}({});\n",
            float_type(width),
            numbers.by_ref().take(width).collect::<Vec<_>>().join(", ")
        )
    };
    variables.map(assign).collect()
}
