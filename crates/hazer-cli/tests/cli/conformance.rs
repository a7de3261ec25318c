//! The pictures that the original shaders draw.

use crate::{Folder, assert_conforms, case, data};

fn all_cases_match(backend: &str, api: &str) {
    let folder = Folder::new();
    let table = std::fs::read_to_string(data("conformance/cases.tsv")).unwrap();
    let cases: Vec<_> = table.lines().skip(1).map(|line| line.split_once('\t').unwrap()).collect();
    assert_eq!(cases.len(), 27);
    for (name, seconds) in cases {
        folder.write("scene.toml", case(name));
        let said = folder
            .ok(&format!("render scene.toml --out out.png --size 192x192 --time {seconds} --backend {backend}"))
            .stderr;
        assert!(said.contains(api), "{said}");
        assert_conforms(&folder.image("out.png"), name);
    }
}

#[test]
fn on_vulkan() {
    all_cases_match("vulkan", "(Vulkan,");
}

#[test]
fn on_gl() {
    all_cases_match("gl", "(GL,");
}
