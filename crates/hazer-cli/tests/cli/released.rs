//! Files that earlier releases wrote.

use crate::{Folder, assert_matches, data};

#[test]
fn scenes_of_version_1_open_and_draw_as_they_did() {
    let folder = Folder::new();
    let pictures: Vec<_> =
        data("released/v1/pictures").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(pictures.len(), 14);
    for picture in pictures {
        let scene = data("released/v1").join(picture.with_extension("toml").file_name().unwrap());
        let flags = "--time 0.3 --size 192x192 --out out.png".split(' ');
        let outcome = folder.run_with(["render", scene.to_str().unwrap()].into_iter().chain(flags), &[]);
        assert!(outcome.status == 0 && !outcome.stderr.contains("warning"), "{}", outcome.stderr);
        assert_matches(&folder.image("out.png"), &picture);
    }
}
