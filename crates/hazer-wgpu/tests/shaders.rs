//! Every shader variant compiles for WebGL2, and reads its bytes where Rust writes them.

use hazer::shader::{FRAGMENT_ENTRY, Features, HostShader, ShaderVariant, VERTEX_ENTRY, ViewUniform};
use hazer::{Effect, Material, Mesh, MeshData, Preset, Shaft, Stage};
use naga::back::glsl;
use proptest::prelude::*;

/// Those of every preset, and of a solid.
fn variants() -> Vec<ShaderVariant> {
    let mut stage = Stage::default();
    for &preset in Preset::ALL {
        stage.preset(preset);
    }
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Into::into).to_vec();
    let tetrahedron = MeshData { positions, indices: vec![0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3], ..Default::default() };
    let solid = Material::from(Shaft { solid: true, falloff: Some(1.0), glare: 1.0, ..Default::default() });
    stage.add_effect(Effect::new(solid, Mesh::new(tetrahedron).unwrap())).unwrap();
    stage.scenery().parts().values().map(|part| part.resources().variant).collect()
}

fn parse(variant: ShaderVariant) -> naga::Module {
    let text = variant.wgsl(&HostShader::PLAIN);
    naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)))
}

/// What a browser or a phone's GL driver is given.
fn glsl(variant: ShaderVariant, stage: naga::ShaderStage, entry: &str) -> String {
    let module = parse(variant);
    let info =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::empty()).validate(&module).unwrap();
    let (module, info) =
        naga::back::pipeline_constants::process_overrides(&module, &info, Some((stage, entry)), &Default::default())
            .unwrap();
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let (pipeline, mut text) =
        (glsl::PipelineOptions { shader_stage: stage, entry_point: entry.into(), multiview: None }, String::new());
    glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
    text
}

#[test]
fn the_views_layout_in_rust_is_nagas() {
    let (module, layout) = (parse(VARIANTS[0]), ViewUniform::LAYOUT);
    let (_, view) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(layout.name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &view.inner else { panic!("{view:?}") };
    assert!(members.iter().map(|member| member.offset as usize).eq(layout.fields.iter().map(|field| field.offset)));
    assert_eq!((*span as usize, layout.size % 16), (layout.size, 0));
}

static VARIANTS: std::sync::LazyLock<Vec<ShaderVariant>> = std::sync::LazyLock::new(variants);

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_mix_of_features_suits_webgl2_and_phones(mut variant in prop::sample::select(&VARIANTS[..]), bits: u64) {
        variant.features = Features::from_bits_truncate(bits) - Features::MULTIVIEW;
        prop_assert!(variant.vertex_layout().widths().len() + variant.instance_layout().widths().len() <= 16);
        prop_assert!(variant.varying_floats() <= 15 * 4);
        let [vertex, fragment] = [(naga::ShaderStage::Vertex, VERTEX_ENTRY), (naga::ShaderStage::Fragment, FRAGMENT_ENTRY)]
            .map(|(stage, entry)| glsl(variant, stage, entry));

        // Mali's driver crashes on a texture that is passed to a function.
        let signatures = vertex.lines().chain(fragment.lines()).filter(|line| !line.starts_with(' ') && line.ends_with(") {"));
        prop_assert!(signatures.clone().count() > 4);
        prop_assert_eq!(signatures.filter(|line| line.contains("sampler")).collect::<Vec<_>>(), [""; 0]);

        // Adreno's holds a struct's members at 16 bits in the fragment stage, unless the struct is a uniform.
        let structs: Vec<&str> = fragment.lines().filter_map(|line| line.strip_prefix("struct ")?.strip_suffix(" {")).collect();
        let bodies = &fragment[fragment.rfind("};").unwrap()..];
        let holds_one = |line: &&str| !line.contains("uniform ") && line.split([' ', '(']).any(|word| structs.contains(&word));
        prop_assert!(!structs.is_empty());
        prop_assert_eq!(bodies.lines().filter(holds_one).collect::<Vec<_>>(), [""; 0]);
    }
}
