//! Feeds the fuzzer's text to one of our readers, which `READER` names. Nothing may panic, hang or exhaust memory.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use beans::{Layout, Options, Result, Scene};
use tempfile::TempDir;

/// A folder beside copies of the fixtures, so that the paths in those lead to images.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let (folder, fixtures) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures"),
    );
    fs::create_dir(folder.path().join("here")).unwrap();
    for kind in ["sprites", "sheets", "atlases", "maps", "golden"] {
        fs::create_dir(folder.path().join(kind)).unwrap();
        let entries = fs::read_dir(fixtures.join(kind)).unwrap().flatten();
        for file in entries.filter(|entry| entry.path().is_file()) {
            for home in [kind, "here"] {
                fs::copy(file.path(), folder.path().join(home).join(file.file_name())).unwrap();
            }
        }
    }
    folder
});

fn read(reader: &str, text: &[u8]) -> Result<()> {
    let is_xml = text.trim_ascii_start().starts_with(b"<");
    let path = FOLDER.path().join(match reader {
        _ if is_xml => "here/input.xml",
        "atlas" => "here/input.atlas",
        "aseprite" => "here/input.aseprite",
        "ldtk" => "here/input.ldtk",
        _ => "here/input.json",
    });
    fs::write(&path, text).unwrap();
    let options = Options::new();
    match reader {
        // A pattern of any depth could walk the whole disk.
        "scene" if text.windows(2).any(|pair| pair == b"**") => Ok(()),
        "scene" => Scene::open(path, &options).map(drop),
        "layout" => Layout::open(path).map(|layout| drop(layout.check())),
        "sheet" | "atlas" | "aseprite" => Scene::new(
            &options
                .set("sprites", path.display())
                .set("collider", "box"),
        )
        .map(drop),
        "map" => Scene::new(
            &options
                .set("map", path.display())
                .set("inside", "terrain:Grass"),
        )
        .map(drop),
        "ldtk" => Scene::new(&options.set("map", path.display()).set("inside", "Land")).map(drop),
        _ => panic!("READER must be scene, layout, sheet, atlas, aseprite, map or ldtk"),
    }
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    if let Err(error) = read(&env::var("READER").unwrap_or_default(), text) {
        assert!(!error.to_string().is_empty());
    }
});
