//! Sheets from real exporters, cut by beans and pixel by pixel from their own numbers.

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::sprites::{assert_drawn, sample};
use crate::support::Folder;

fn with(name: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(&sample(name), ".");
    folder
}

/// The untrimmed picture of a frame in JSON.
fn rebuilt(picture: &RgbaImage, record: &Value) -> RgbaImage {
    let number = |group: &str, key: &str| record[group][key].as_u64().unwrap_or(0) as u32;
    let [left, top, width, height] = ["x", "y", "w", "h"].map(|key| number("frame", key));
    let whole = |key, kept| {
        if record["sourceSize"].is_null() {
            kept
        } else {
            number("sourceSize", key)
        }
    };
    RgbaImage::from_fn(whole("w", width), whole("h", height), |x, y| {
        match (
            x.wrapping_sub(number("spriteSourceSize", "x")),
            y.wrapping_sub(number("spriteSourceSize", "y")),
        ) {
            (x, y) if x >= width || y >= height => Rgba([0; 4]),
            (x, y) if record["rotated"] == true => picture[(left + height - 1 - y, top + x)],
            (x, y) => picture[(left + x, top + y)],
        }
    })
}

fn assert_frames(folder: &Folder, sheet: &str, picture: &str, records: &[(String, Value)]) {
    let picture = folder.picture(picture);
    let is_named = |written: &str, name: &str| {
        written
            .trim_end_matches(".png")
            .trim_end_matches(".aseprite")
            == name
    };
    let expected = |name: &str| {
        rebuilt(
            &picture,
            &records
                .iter()
                .find(|(written, _)| is_named(written, name))
                .unwrap()
                .1,
        )
    };
    assert_eq!(
        assert_drawn(folder, sheet, records.len(), expected),
        records.len()
    );
}

fn records(sheet: &Value) -> Vec<(String, Value)> {
    match &sheet["frames"] {
        Value::Array(list) => list
            .iter()
            .map(|frame| (frame["filename"].as_str().unwrap().into(), frame.clone()))
            .collect(),
        hash => hash.as_object().unwrap().clone().into_iter().collect(),
    }
}

#[test]
#[ignore = "needs the samples"]
fn json_sheets_give_their_frames() {
    for (name, stem) in [
        ("texturepacker", "atlas-test"),
        ("texturepacker", "UI_Assets-2"),
        ("aseprite", "complex.aseprite"),
    ] {
        let (folder, sheet) = (with(name), format!("{stem}.json"));
        assert_frames(
            &folder,
            &sheet,
            &format!("{stem}.png"),
            &records(&folder.json(&sheet)),
        );
    }
}

#[test]
#[ignore = "needs the samples"]
fn the_slices_of_one_big_frame_are_the_sprites() {
    let folder = with("aseprite");
    let record = |slice: &Value| {
        (
            slice["name"].as_str().unwrap().into(),
            json!({"frame": slice["keys"][0]["bounds"]}),
        )
    };
    let slices: Vec<_> = folder.json("faces.json")["meta"]["slices"]
        .as_array()
        .unwrap()
        .iter()
        .map(record)
        .collect();
    assert_frames(&folder, "faces.json", "faces.png", &slices);
}

#[test]
#[ignore = "needs the samples"]
fn a_folder_with_a_kenney_sheet_gives_its_frames() {
    let folder = with("kenney-xml");
    let record = |line: &str| {
        let values: Vec<&str> = line.split('"').skip(1).step_by(2).collect();
        let [x, y, w, h] = [1, 2, 3, 4].map(|index| values[index].parse::<u32>().unwrap());
        (
            values[0].into(),
            json!({"frame": {"x": x, "y": y, "w": w, "h": h}}),
        )
    };
    let records: Vec<_> = folder
        .text("foliagePack_default.xml")
        .split("<SubTexture")
        .skip(1)
        .map(record)
        .collect();
    assert_frames(&folder, ".", "foliagePack_default.png", &records);
}

#[test]
#[ignore = "needs the samples"]
fn a_json_sheet_and_its_xml_twin_make_the_same_picture() {
    let folder = with("texturepacker");
    let [from_json, from_xml] = ["json", "xml"].map(|kind| {
        folder
            .run(&format!(
                "place atlas-test.{kind} --count 70 --rotate 0..360"
            ))
            .exits(0);
        folder.picture("beans.png")
    });
    assert!(from_json == from_xml);
}
