//! Aseprite's files, against the pictures that it exported from them.

use std::fs;

use image::{RgbaImage, imageops};

use crate::sprites::{assert_drawn, sample};
use crate::support::Folder;

/// The frames that were exported: `NAME.png`, `NAME_01.png` and on, or a row of squares.
fn exported(folder: &Folder, stem: &str) -> Vec<RgbaImage> {
    let row = format!("{stem}.aseprite.png");
    if folder.path(&row).exists() {
        let row = folder.picture(&row);
        let side = row.height();
        let lefts = (0..row.width()).step_by(side as usize);
        return lefts
            .map(|left| imageops::crop_imm(&row, left, 0, side, side).to_image())
            .collect();
    }
    let numbered = (1..10).map(|number| format!("{stem}_{number:02}.png"));
    let names = numbered.chain([format!("{stem}.png")]);
    let names = names.filter(|name| folder.path(name).exists());
    names.map(|name| folder.picture(&name)).collect()
}

#[test]
#[ignore = "needs the samples"]
fn every_frame_has_the_pixels_of_its_export() {
    let folder = Folder::new();
    folder.copy(&sample("aseprite/files"), ".");
    let mut compared = 0;
    for entry in fs::read_dir(sample("aseprite/files")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let Some(stem) = name.strip_suffix(".aseprite") else {
            continue;
        };
        for (number, frame) in (1..).zip(exported(&folder, stem)) {
            assert_drawn(&folder, &format!("{name}#{number}"), 1, |_| frame.clone());
            compared += 1;
        }
    }
    assert_eq!(compared, 34);
}

#[test]
#[ignore = "needs the samples"]
fn slices_and_pivots_are_those_of_the_exported_sheet() {
    let folder = Folder::new();
    folder.copy(&sample("aseprite"), ".");
    for (file, sheet) in [
        ("faces", "faces.json"),
        ("complex", "complex.aseprite.json"),
    ] {
        let [ours, theirs] = [&format!("files/{file}.aseprite"), sheet].map(|input| {
            let layout = folder.place(&format!("{input} --each 1 --width 2000"));
            let sprites = layout["sprites"].as_array().unwrap().iter();
            let shapes =
                sprites.map(|sprite| [sprite["pivot"].clone(), sprite["collider"].clone()]);
            shapes.collect::<Vec<_>>()
        });
        assert!(ours.len() > 1 && ours == theirs, "{file}");
    }
}
