//! Scenes whose files arrive asynchronously.

use hazer_io::{FetchedFiles, Loader};

#[test]
fn a_scene_is_read_once_for_each_depth_of_files_and_not_for_each_file() {
    let object = |index| format!("[[objects]]\nmaterial = '{index}.toml'\nmesh = 'lamp'\n");
    let (mut files, mut loader, mut rounds) = (FetchedFiles::default(), Loader::default(), Vec::new());
    let file = loop {
        let result = loader.load_scene("scene.toml".as_ref(), &mut files);
        let wanted = files.wanted();
        if wanted.is_empty() {
            break result.unwrap();
        }
        rounds.push(wanted.len());
        for path in wanted {
            let bytes = match path.to_str().unwrap().split_once('.').unwrap() {
                ("scene", _) => (0..50).map(object).collect::<String>().into_bytes(),
                (name, "toml") => format!("effect = 'glow'\ntexture = '{name}.png'").into_bytes(),
                _ => hazer_io::image::encode_png(&hazer::Image::new(1, 1, vec![255; 4]).unwrap()),
            };
            files.supply(path, Ok(bytes));
        }
    };
    assert_eq!((rounds, file.objects.len()), (vec![1, 50, 50], 50));
}
