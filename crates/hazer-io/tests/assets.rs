//! glTF and image files in their many legal forms, and damaged ones.

use std::path::{Path, PathBuf};

use hazer::glam::{Vec2, Vec3, Vec4};
use hazer::{Mesh, MeshData};
use hazer_io::gltf::Gltf;
use hazer_io::{Diagnostic, MemoryFiles};
use proptest::prelude::*;
use serde_json::{Value, json};

fn mesh(mut root: Value, binary: &[u8], node: Option<&str>) -> Result<Mesh, Diagnostic> {
    root["asset"] = json!({ "version": "2.0" });
    root["buffers"] = json!([{ "uri": "my%20data.bin", "byteLength": binary.len() }]);
    let files = [("a/m.gltf".into(), root.to_string().into_bytes()), ("a/my data.bin".into(), binary.to_vec())];
    Gltf::load("a/m.gltf".as_ref(), &mut MemoryFiles(files.into()))?.mesh(node)
}

/// A quad's corners as floats, with these nodes and primitives.
fn quads(nodes: Value, primitives: Value, node: Option<&str>) -> Result<MeshData, Diagnostic> {
    let corners: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let root = json!({
        "nodes": nodes, "meshes": [{ "primitives": primitives }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "accessors": [
            { "bufferView": 0, "count": 4, "componentType": 5126, "type": "VEC3" },
            { "count": 4_000_000_000_u64, "componentType": 5126, "type": "VEC3" },
        ],
    });
    mesh(root, bytemuck::cast_slice(&corners), node).map(|mesh| mesh.data().clone())
}

#[test]
fn interleaved_quantised_and_sparse_accessors_read_right() {
    // Each vertex: three i16 and a gap, two u8 of UV and a gap, four u8 of colour.
    let vertex = |x: i16, u: u8| [bytemuck::cast_slice(&[x, -2, 0, 0]), &[u, 255, 0, 0][..], &[255, 0, 51, u]].concat();
    let binary = [vertex(1, 0), vertex(2, 51), vertex(3, 255), vec![2, 1, 0, 1], vec![0, 128, 127, 0]].concat();
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1, "COLOR_0": 2, "NORMAL": 4 });
    let root = json!({
        "extensionsRequired": ["KHR_mesh_quantization"],
        "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 3 }] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48, "byteStride": 16 }, { "buffer": 0, "byteOffset": 48, "byteLength": 8 }],
        "accessors": [
            { "bufferView": 0, "count": 3, "componentType": 5122, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 8, "count": 3, "componentType": 5121, "normalized": true, "type": "VEC2" },
            { "bufferView": 0, "byteOffset": 12, "count": 3, "componentType": 5121, "normalized": true, "type": "VEC4" },
            { "bufferView": 1, "count": 3, "componentType": 5121, "type": "SCALAR" },
            { "count": 3, "componentType": 5120, "normalized": true, "type": "VEC3", "sparse": {
                "count": 1,
                "indices": { "bufferView": 1, "byteOffset": 3, "componentType": 5121 },
                "values": { "bufferView": 1, "byteOffset": 4 },
            } },
        ],
    });
    let mesh = mesh(root, &binary, None).unwrap();
    let data = mesh.data();
    assert_eq!(
        (data.positions[1], data.uvs[1], data.colors[1]),
        (Vec3::new(2.0, -2.0, 0.0), Vec2::new(0.2, 1.0), Vec4::new(1.0, 0.0, 0.2, 0.2))
    );
    assert_eq!(
        (&data.indices[..], &data.normals[..]),
        (&[2, 1, 0][..], &[Vec3::ZERO, Vec3::new(0.0, -1.0, 1.0), Vec3::ZERO][..])
    );
}

#[test]
fn strips_and_fans_are_joined_and_lines_are_left_out() {
    let primitives = [5, 1, 6].map(|mode| json!({ "attributes": { "POSITION": 0 }, "mode": mode }));
    assert_eq!(
        quads(json!([{ "mesh": 0 }]), json!(primitives), None).unwrap().indices,
        [0, 1, 2, 2, 1, 3, 4, 5, 6, 4, 6, 7]
    );
}

#[test]
fn a_named_node_keeps_its_parents_transforms_and_its_children() {
    let nodes = json!([
        { "name": "Root", "mesh": 0, "scale": [2, 2, 2], "children": [1] },
        { "name": "Card", "mesh": 0, "translation": [0, 0, 5], "children": [2] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 0, 1] },
    ]);
    let strip = json!([{ "attributes": { "POSITION": 0, "NORMAL": 0 }, "mode": 5 }]);
    assert_eq!(quads(nodes.clone(), strip.clone(), None).unwrap().positions.len(), 12);
    let card = quads(nodes, strip, Some("Card")).unwrap();
    assert_eq!(
        (card.positions.len(), card.positions[1], card.positions[5]),
        (8, Vec3::new(2.0, 0.0, 10.0), Vec3::new(8.0, 0.0, 10.0))
    );
    assert_eq!((card.normals[1], card.pivots[1]), (Vec3::X * 2.0, Vec3::Z * 10.0));
}

#[test]
fn cycles_and_huge_counts_are_refused() {
    let strip = |accessor: u32| json!([{ "attributes": { "POSITION": accessor }, "mode": 5 }]);
    assert!(quads(json!([{ "mesh": 0, "children": [0] }]), strip(0), None).is_err());
    assert!(quads(json!([{ "mesh": 0 }]), strip(1), None).unwrap_err().message.contains("limit of 1000000 vertices"));
}

#[test]
fn jpeg_and_tga_of_any_size_decode_and_a_cut_one_does_not() {
    let picture = image::RgbImage::from_pixel(37, 101, image::Rgb([200, 100, 50]));
    for (format, name) in [(image::ImageFormat::Jpeg, "named-wrongly.png"), (image::ImageFormat::Tga, "A.TGA")] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let bytes = bytes.into_inner();
        let decoded = hazer_io::image::decode(&bytes, name.as_ref()).unwrap();
        assert_eq!((decoded.width(), decoded.height()), (37, 101));
        assert!(decoded.pixel(36, 100).into_iter().zip([200, 100, 50, 255]).all(|(got, want)| got.abs_diff(want) < 3));
        assert!(hazer_io::image::decode(&bytes[..bytes.len() - 40], name.as_ref()).is_err(), "{name}");
    }
}

const FILES: [&str; 6] =
    ["layered.toml", "meshes/beam.glb", "meshes/card.glb", "meshes/lamps.glb", "textures/ray.png", "textures/spot.png"];

fn conformance_files() -> MemoryFiles {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance");
    let names = FILES.into_iter().chain(["textures/base.png", "textures/detail.png"]);
    let mut files =
        MemoryFiles(names.map(|name| (PathBuf::from(name), std::fs::read(root.join(name)).unwrap())).collect());
    files.0.get_mut(Path::new(FILES[0])).unwrap().splice(..0, *b"level = 'meshes/beam.glb'\n");
    files
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_scenes_meshes_and_textures_give_a_message_or_a_sound_scene(
        name in proptest::sample::select(&FILES[..]),
        edits in proptest::collection::vec((any::<proptest::sample::Index>(), prop_oneof![b'0'..=b'9', any::<u8>()]), 0..4),
        cut in proptest::option::weighted(0.2, any::<proptest::sample::Index>()),
    ) {
        let mut files = conformance_files();
        let bytes = files.0.get_mut(Path::new(name)).unwrap();
        for (at, byte) in edits {
            *at.get_mut(bytes) = byte;
        }
        bytes.truncate(cut.map_or(usize::MAX, |at| at.index(bytes.len())));
        match hazer_io::load_scene(FILES[0].as_ref(), &mut files) {
            Ok(file) => prop_assert!(file.scene.stage().is_ok()),
            Err(error) => prop_assert!(error.report().contains(FILES[0]), "{}", error.report()),
        }
    }
}

#[test]
fn gpu_instances_are_placed_within_their_node() {
    let instanced = |accessor: u32| {
        let extensions = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": accessor } } });
        let nodes = json!([{ "mesh": 0, "scale": [2, 2, 2], "extensions": extensions }]);
        quads(nodes, json!([{ "attributes": { "POSITION": 0 }, "mode": 5 }]), None)
    };
    // The quad's own four corners serve as translations.
    let copies = instanced(0).unwrap();
    assert_eq!((copies.positions.len(), copies.positions[15]), (16, Vec3::new(4.0, 4.0, 0.0)));
    assert!(instanced(1).unwrap_err().message.contains("instances; simplify it"));
}
