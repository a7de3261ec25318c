//! Every shader variant compiles for WebGL2, and reads its bytes where Rust writes them.

use hazer::shader::{Features, PART_UNIFORM_SIZE, Variant};
use hazer::{Preset, Stage};
use hazer_wgpu::Target;
use hazer_wgpu::engine::{HostShader, PipelineKey};
use naga::back::glsl;
use proptest::prelude::*;

/// One variant of each of the three effects.
fn variants() -> Vec<Variant> {
    let mut stage = Stage::default();
    for preset in [Preset::Plume, Preset::WindowShaft, Preset::Beacon] {
        stage.preset(preset);
    }
    stage.parts().values().map(|part| part.resources().variant).collect()
}

fn key(variant: Variant) -> PipelineKey {
    let target = Target { color_format: wgpu::TextureFormat::Rgba8UnormSrgb, depth: None, sample_count: 1 };
    PipelineKey { variant, target, multisampled_depth: false }
}

fn parse(key: &PipelineKey) -> naga::Module {
    let text = key.wgsl(&HostShader::PLAIN);
    naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)))
}

#[test]
fn rust_layouts_match_nagas() {
    for variant in variants() {
        let module = parse(&key(variant));
        let find =
            |name: &str| match &module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap().1.inner {
                naga::TypeInner::Struct { members, span } => {
                    (members.iter().map(|m| m.offset as usize).collect::<Vec<_>>(), *span as usize)
                }
                other => panic!("{name} is {other:?}"),
            };
        for layout in variant.uniform_layouts() {
            assert_eq!(
                find(layout.name),
                (layout.fields.iter().map(|field| field.offset).collect(), layout.size),
                "{}",
                layout.name
            );
            assert_eq!(layout.size % 16, 0, "WebGL2 needs {} padded to 16 bytes", layout.name);
        }
        assert_eq!(find("PartUniform").0, [0, find("CardUniform").1]);
        assert!(find("PartUniform").1.max(find("ViewUniform").1) <= PART_UNIFORM_SIZE);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_mix_of_features_compiles_for_webgl2(effect in 0..3_usize, bits: u64) {
        let mut variant = variants()[effect];
        variant.features = Features::from_bits_truncate(bits);
        let key = key(variant);
        let module = parse(&key);
        let info = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::empty()).validate(&module).unwrap();
        let options = glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
        for (shader_stage, name) in [(naga::ShaderStage::Vertex, key.vertex_entry()), (naga::ShaderStage::Fragment, PipelineKey::FRAGMENT_ENTRY)] {
            let pipeline = glsl::PipelineOptions { shader_stage, entry_point: name.into(), multiview: None };
            glsl::Writer::new(&mut String::new(), &module, &info, &options, &pipeline, Default::default()).unwrap().write().unwrap();
        }
    }
}
