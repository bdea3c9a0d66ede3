//! Atlases and property lists, against other sheets of the same art.

use std::collections::BTreeMap;

use image::RgbaImage;

use crate::sprites::sample;
use crate::support::Folder;

/// Each frame as beans writes it for an engine, with no colour where it is transparent.
fn frames(sheet: &str) -> BTreeMap<String, RgbaImage> {
    let folder = Folder::new();
    let sheet = sample(sheet);
    let options = "--each 1 --width 4000 --collider box -o a.tscn".split(' ');
    let arguments = ["place", sheet.to_str().unwrap()]
        .into_iter()
        .chain(options);
    let run = folder.run_args(&arguments.collect::<Vec<_>>()).exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let mut frames = BTreeMap::new();
    for entry in std::fs::read_dir(folder.path("a_sprites")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let mut frame = folder.picture(&format!("a_sprites/{name}"));
        for pixel in frame.pixels_mut().filter(|pixel| pixel[3] == 0) {
            pixel.0 = [0; 4];
        }
        frames.insert(name, frame);
    }
    frames
}

/// The names of the frames in which some pixels `differ`. Both sheets must have `count` frames.
fn differing(sheets: [&str; 2], count: usize, differ: fn([u8; 4], [u8; 4]) -> bool) -> Vec<String> {
    let [first, second] = sheets.map(frames);
    assert_eq!([first.len(), second.len()], [count; 2]);
    let mut names = Vec::new();
    for (name, frame) in first {
        assert_eq!(frame.dimensions(), second[&name].dimensions());
        let mut pairs = frame.pixels().zip(second[&name].pixels());
        if pairs.any(|(a, b)| differ(a.0, b.0)) {
            names.push(name);
        }
    }
    names
}

#[test]
#[ignore = "needs the samples"]
fn the_old_and_new_syntax_of_libgdx_give_the_same_frames() {
    let sheets = [
        "atlas/libgdx-old/MultipleTrimmedPageAtlasMap.atlas",
        "atlas/libgdx-new/SingleTrimmedPageAtlasMap.atlas",
    ];
    assert_eq!(differing(sheets, 12, |a, b| a != b), [""; 0]);
}

#[test]
#[ignore = "needs the samples"]
fn a_spine_atlas_gives_the_frames_of_its_json_twin() {
    let sheets = [
        "atlas/spine/atlas-test-spine.atlas.txt",
        "texturepacker/atlas-test.json",
    ];
    assert_eq!(differing(sheets, 7, |a, b| a != b), [""; 0]);
}

#[test]
#[ignore = "needs the samples"]
fn formats_2_and_3_of_cocos_give_the_same_silhouettes() {
    let sheets = ["atlas/cocos/v2.plist", "atlas/cocos/v3.plist"];
    assert_eq!(differing(sheets, 20, |a, b| a[3] != b[3]), [""; 0]);
}
