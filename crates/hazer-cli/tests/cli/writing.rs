//! No command loses a file, or leaves half of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::{Folder, data};

const RENDER: &str = "render lamp.toml --size 16x16 --out";

fn project() -> Folder {
    let folder = Folder::new();
    folder.copy(&data("bake/hall.glb"), "hall.glb");
    folder.copy(&data("unity"), "unity");
    folder.write(
        "lamp.toml",
        "[materials.m]\neffect = 'glow'\ntexture = 'textures/spot.png'\n[[objects]]\nmaterial = 'm'\nmesh = 'lamp'",
    );
    folder
}

/// Every file with its bytes, and every folder.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), std::fs::read(path).unwrap_or_default());
    }
    all
}

fn assert_refused(folder: &Folder, line: &str, cause: &str) {
    let before = contents(&folder.path(""));
    let outcome = folder.run(line);
    assert!(
        outcome.status == 1 && format!("{}{}", outcome.stdout, outcome.stderr).contains(cause),
        "{line}: {}",
        outcome.stderr
    );
    assert!(contents(&folder.path("")) == before, "{line} changed a file");
}

#[test]
fn a_detour_through_a_missing_folder_is_the_plain_path() {
    let folder = project();
    folder.write("notes.toml", "[package]");
    folder.write("out/m.toml", "mine");
    folder.write("out/Glow.toml", "mine");
    for (line, cause) in [
        ("new torch --out missing/../lamp.toml", "exists already"),
        ("bake hall.glb --out a/b/../../notes.toml", "unknown key"),
        ("repair meshes/beam.glb --out missing/../hall.glb", "exists already"),
        ("repair meshes/beam.glb --force --out missing/../meshes/beam.glb", "one of the inputs"),
        ("render lamp.toml --out missing/../textures/spot.png", "one of the inputs"),
        ("profile lamp.toml --heat-map missing/../textures/spot.png", "one of the inputs"),
        ("export lamp.toml --out missing/../out", "exists already"),
        ("import unity/Assets/Materials/Glow.mat --out missing/../out", "exists already"),
    ] {
        assert_refused(&folder, line, cause);
    }
    folder.ok("bake hall.glb --out missing/../lamp.toml");
    assert!(folder.text("lamp.toml").contains("[materials.m]") && !folder.path("missing").exists());
    folder.ok(&format!("{RENDER} out.png"));
}

#[test]
fn a_read_only_file_is_refused_and_its_set_stays_whole() {
    let folder = project();
    for (line, locked) in [
        ("new showcase --force --out a.toml", "a.toml"),
        ("bake hall.glb --out b.toml", "b.toml"),
        ("render lamp.toml --size 16x16 --out c.png", "c.png"),
        ("export lamp.toml --force --out d", "d/m.glb"),
        ("import unity/Assets/Materials/Glow.mat --force --out e", "e/Glow.toml"),
    ] {
        folder.write(locked, "version = 1");
        let mut permissions = folder.path(locked).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(locked), permissions).unwrap();
        assert_refused(&folder, line, "read-only");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let folder = project();
    folder.ok("bake hall.glb --out hall.toml");
    folder.write("hall.toml", folder.text("hall.toml") + &"# A long note of the user's.\n".repeat(4000));
    folder.ok("new campfire --out fire.toml");
    let before = contents(&folder.path(""));
    for line in [
        "bake hall.glb --out hall.toml --sun 1,-0.9,0",
        "export fire.toml --out new/folder",
        "new showcase --out foundry.toml",
    ] {
        // No file may grow past 40 blocks of 512 or 1024 bytes.
        let script = format!("ulimit -f 40; exec \"$0\" {line}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_hazer")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
            "{output:?}"
        );
        assert!(contents(&folder.path("")) == before, "{line} changed a file");
    }
}

#[test]
fn a_commit_that_fails_halfway_is_taken_back() {
    let folder = project();
    let mut files = hazer_io::FileSet::default();
    for name in ["lamp.toml", "new/a.toml", "blocked/b.toml"] {
        files.add(&folder.path(name), b"new", hazer_io::Existing::Replace).unwrap();
    }
    let lamp = folder.read("lamp.toml");
    folder.write("blocked", "a file where a folder is needed");
    assert!(files.commit().is_err());
    assert!(folder.read("lamp.toml") == lamp && !folder.path("new").exists());
    assert!(contents(&folder.path("")).keys().all(|path| !path.to_string_lossy().contains(".hazer")));
}

#[test]
fn frames_of_a_longer_sequence_are_never_left_among_new_ones() {
    let folder = project();
    folder.ok(&format!("{RENDER} f/%02d.png --duration 1 --fps 10"));
    folder.write("f/007.png", "no frame of this sequence");
    assert_refused(&folder, &format!("{RENDER} f/%02d.png --duration 1 --fps 3"), "--force");
    folder.ok(&format!("{RENDER} f/%02d.png --duration 1 --fps 3 --force"));
    let names: Vec<_> =
        contents(&folder.path("f")).into_keys().map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["00.png", "007.png", "01.png", "02.png"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_command_leaves_nothing() {
    let folder = project();
    let before = contents(&folder.path(""));
    for (signal, out) in [("-INT", "a.gif"), ("-TERM", "frames/%04d.png")] {
        let line = format!("{RENDER} {out} --duration 3000");
        let mut command = Command::new(env!("CARGO_BIN_EXE_hazer"));
        let mut child =
            command.args(line.split(' ')).current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
        let start = Instant::now();
        while contents(&folder.path("")).len() == before.len() && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        assert!(!child.wait().unwrap().success());
        assert!(contents(&folder.path("")) == before, "{signal}");
    }
}
