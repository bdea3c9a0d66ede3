//! The layout file, as every command that reads one meets it.

use serde_json::json;

use crate::support::Folder;

const SAVED: &str = include_str!("../../fixtures/layouts/every-field.json");
const READERS: [&str; 4] = [
    "check a.json",
    "fix a.json -o b.json",
    "query a.json --point 1,1",
    "render a.json -o b.csv",
];

#[test]
fn a_damaged_layout_is_exit_2_with_its_place() {
    let cases = [
        (
            SAVED[..SAVED.len() - 40].to_owned(),
            "truncated",
            "a.json:32:",
        ),
        (
            SAVED.replace("\"version\": 1", "\"version\": 3"),
            "newer beans",
            "a.json:3:14",
        ),
        (
            SAVED.replace("\"sprite\": \"bean\"", "\"sprite\": \"baen\""),
            "did you mean `bean`?",
            "a.json:31:34",
        ),
        (
            SAVED.replace("\"x\": 250", "\"x\": 2e50"),
            "10000000",
            "a.json:32:47",
        ),
        ("[".repeat(100_000), "not a layout", "a.json"),
        ("{\"frames\": {}}".into(), "not a layout", "a.json"),
        (String::new(), "empty", "a.json"),
    ];
    let dir = Folder::new();
    for (text, cause, place) in cases {
        dir.write("a.json", text);
        for command in READERS {
            dir.run(command).exits(2).says(cause).says(place);
        }
    }
}

#[test]
fn a_layout_reads_the_same_after_a_formatter_or_an_editor() {
    let dir = Folder::with_art();
    dir.run("place art --count 30 --rotate 0..360 --scale 0.5..1 --flip both --tint red -o a.json")
        .exits(0);
    let original = dir.text("a.json");
    let mut sorted = dir.json("a.json");
    sorted.sort_all_objects();
    let windows = format!("\u{feff}{sorted:#}")
        .replace('\n', "\r\n")
        .replace("art/", "art\\\\");
    for bytes in [
        sorted.to_string().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        dir.write("a.json", bytes);
        dir.run("render a.json -o b.json").exits(0);
        assert_eq!(dir.text("b.json"), original);
    }
}

#[test]
fn checking_needs_no_art_and_image_paths_follow_the_file() {
    let dir = Folder::new();
    dir.write("a.json", SAVED);
    dir.run("fix a.json -o deep/down/b.json").exits(0);
    assert_eq!(
        dir.text("deep/down/b.json"),
        SAVED.replace("art/", "../../art/")
    );
}

#[test]
fn picture_settings_are_saved() {
    let dir = Folder::new();
    dir.run("place --count 3 --background olive --zoom 0.5 --filter nearest --dpi 300 -o a.json")
        .exits(0);
    let expected = json!({"background": "#808000", "zoom": 0.5, "filter": "nearest", "dpi": 300});
    assert_eq!(dir.json("a.json")["picture"], expected);
}

#[test]
fn the_manual_shows_a_layout_as_it_is_written() {
    let manual = include_str!("../../docs/layout.md");
    let example = manual
        .split_once("```json\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    let dir = Folder::new();
    dir.write("a.json", example);
    assert_eq!(dir.run("fix a.json -o -").exits(0).stdout, example);
}

#[test]
fn a_layout_has_no_more_layers_than_a_scene() {
    let dir = Folder::new();
    let mut layout = dir.place("--count 1");
    let layers = layout["layers"].as_array_mut().unwrap();
    layers.extend((1..1000).map(|number| json!({"name": format!("l{number}")})));
    dir.write("a.json", layout.to_string());
    dir.run("check a.json").exits(0);

    layout["layers"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "last"}));
    dir.write("a.json", layout.to_string());
    for command in READERS {
        dir.run(command).exits(2).says("at most 1000 layers");
    }
}

#[test]
fn what_place_writes_at_the_edge_of_its_limits_is_read() {
    let dir = Folder::new();
    dir.paint("speck.png", 300, 300, |x, y| {
        [0, 0, 0, if x + y == 0 { 255 } else { 0 }]
    });
    dir.paint("line.png", 120_000, 1, |x, _| {
        [0, 0, 0, if x == 0 { 255 } else { 0 }]
    });
    let far = "x = 9999999, y = 10, width = 9999999, height = 60";
    let scenes = [
        format!("[[zone]]\nrect = {{ {far} }}\n[[layer]]"),
        format!("[[zone]]\nimage = {{ file = 'speck.png', {far} }}\n[[layer]]"),
        "[[layer]]\nsprites = ['speck.png']\nsize = 50000\npivot = '0,0'".into(),
        "wrap = 'both'\n[[layer]]\nsprites = ['line.png']\npivot = '100,0'".into(),
    ];
    for scene in scenes {
        dir.write(
            "a.toml",
            format!("width = 100000\nheight = 100000\n{scene}\ncount = 1"),
        );
        dir.run("place a.toml -o a.json").exits(0);
        dir.run("check a.json").exits(0);
    }
}
