//! Lives, paths and effect files, through the command.

use crate::Folder;

#[test]
fn wrong_times_curves_counts_and_keys_name_their_line() {
    let folder = Folder::new();
    let torch = "[[objects]]\npreset = 'torch'\n";
    let burst = "[materials.a]\neffect = 'smoke'\nlife.duration = 1\n";
    let key = "[[objects.path]]\nposition = [0, 0, 0]\ntime";
    for (text, line, advice) in [
        (format!("{torch}start = 2\nstop = 1"), 4, "before `start`"),
        (format!("{burst}life.size = []"), 4, "one or more points"),
        (format!("{burst}life.size = [[1, 1], [0, 2]]"), 4, "rising order"),
        ("[materials.a]\neffect = 'smoke'\nlife.size = [[0, 1]]".into(), 3, "life.duration"),
        (format!("{burst}[[objects]]\nmaterial = 'a'\nmesh = {{ shape = 'sparks', count = 9000000 }}"), 6, "200000"),
        (format!("{torch}{key} = 1\n{key} = 1"), 8, "later than"),
        (format!("{torch}{key} = 1\n{key} = 0"), 8, "later than"),
        (format!("{torch}{key} = nan"), 5, "finite"),
        (format!("{torch}parts = []"), 3, "remove `parts`"),
        (format!("{burst}[[objects]]\nparts = [{{ material = 'a', mesh = 'puffs', delay = -1 }}]"), 5, "delay"),
    ] {
        folder.write("scene.toml", &text);
        let outcome = folder.run("check scene.toml");
        let is_clear = outcome.stderr.contains(&format!("scene.toml:{line}:")) && outcome.stderr.contains(advice);
        assert!(outcome.status == 1 && is_clear, "{text}\n{}", outcome.stderr);
    }
}

#[test]
fn check_counts_bursts_toward_the_flashing_limit() {
    let folder = Folder::new();
    for (gap, status) in [(0.1, 1), (0.4, 0), (0.0, 0)] {
        folder.write(
            "scene.toml",
            (0..5)
                .map(|shot| format!("[[objects]]\npreset = 'muzzle-flash'\nstart = {}\n", gap * f64::from(shot)))
                .collect::<String>(),
        );
        let outcome = folder.run("check scene.toml");
        assert_eq!(
            (outcome.status, (outcome.stdout + &outcome.stderr).contains("fast-flashing")),
            (status, status == 1)
        );
    }
}

#[test]
fn profile_finds_the_worst_moment_of_an_effect_file() {
    let folder = Folder::new();
    let flash = "[materials.flash]\neffect = 'glow'\non = 0\nbias = 1\nlife.duration = 0.05\n";
    folder.write("late.effect.toml", format!("parts = [{{ material = 'flash', mesh = 'lamp', delay = 3 }}]\n{flash}"));
    folder.write(
        "scene.toml",
        "[[objects]]\npreset = 'embers'\nstop = 20\n[[objects]]\neffect = 'late.effect.toml'\nstart = 4",
    );
    let report: serde_json::Value =
        serde_json::from_str(&folder.ok("profile scene.toml --worst --json --size 96x96").stdout).unwrap();
    assert!((7.0..7.05).contains(&report["time"].as_f64().unwrap()), "{report}");
}
