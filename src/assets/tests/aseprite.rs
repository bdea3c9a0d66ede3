use serde_json::{Value, json};

use super::sheets::{area, frame, sheet};
use super::*;

/// A sheet whose frames have these names, split at commas, with `extension`.
fn exported(names: &str, extension: &str, meta: Value) -> Folder {
    let frames: Vec<Value> = names
        .split(", ")
        .map(|name| frame(&format!("{name}{extension}"), [0, 0, 4, 4]))
        .collect();
    sheet(json!({"frames": frames, "meta": meta}))
}

fn tags(tags: &[(&str, u32, u32)]) -> Value {
    let tags = tags
        .iter()
        .map(|(name, from, to)| json!({"name": name, "from": from, "to": to}));
    json!({"frameTags": tags.collect::<Vec<_>>()})
}

/// The names that a tag picks, which it must do with no warning.
#[track_caller]
fn picked(folder: &Folder, tag: &str) -> String {
    let found = folder.gather(&format!("s.json#{tag}")).unwrap();
    assert_eq!(found.warnings, [""; 0]);
    names(found).join(", ")
}

#[test]
fn a_tag_picks_its_frames_from_every_layer() {
    let names = "p (stem) 0, p (stem) 1, p (stem) 2, p (top (old)) 0, p (top (old)) 2";
    let folder = exported(names, ".aseprite", tags(&[("bud", 0, 0), ("bloom", 1, 2)]));
    assert_eq!(
        picked(&folder, "bloom"),
        "p (stem) 1, p (stem) 2, p (top (old)) 2"
    );
}

#[test]
fn a_tag_counts_the_frames_that_were_left_out() {
    let meta = tags(&[
        ("shut", 0, 0),
        ("gone", 1, 1),
        ("open", 2, 3),
        ("wilt", 4, 4),
    ]);
    let folder = exported("f 0, f 2, f 3, f 4", ".ase", meta.clone());
    assert_eq!(picked(&folder, "open"), "f 2, f 3");
    folder.refuses("s.json#gone", &["`gone`", "no frames"]);
    assert_eq!(
        picked(&exported("0, 2, 3, 4", "", meta.clone()), "open"),
        "2, 3"
    );
    assert_eq!(
        picked(&exported("f 2, f 3, f 4", ".ase", meta), "open"),
        "f 2, f 3"
    );
}

#[test]
fn a_tag_of_joined_files_picks_from_the_only_file_that_it_can_be_of() {
    let joined = |list| exported("fern 0, fern 1, rose 0, rose 1, rose 2", ".ase", tags(list));
    let folder = joined(&[("sway", 0, 1), ("bloom", 0, 2)]);
    assert_eq!(picked(&folder, "sway"), "fern 0, fern 1");
    assert_eq!(picked(&folder, "bloom"), "rose 0, rose 1, rose 2");
    let folder = joined(&[("idle", 0, 0), ("idle", 0, 0)]);
    assert_eq!(picked(&folder, "idle"), "fern 0, rose 0");
    assert_eq!(picked(&joined(&[("rose_bud", 0, 0)]), "rose_bud"), "rose 0");

    let unclear = joined(&[("bud", 0, 0)]);
    unclear.refuses("s.json#bud", &["`bud`", "several files"]);
    assert_eq!(picked(&unclear, "rose*"), "rose 0, rose 1, rose 2");
}

#[test]
fn frames_that_are_named_after_a_tag_are_its_frames() {
    let meta = tags(&[("idle", 0, 1), ("run", 3, 4), ("fast run", 5, 6)]);
    let split = exported("h #run 0, h #run 1, h #fast run 0", ".ase", meta.clone());
    assert_eq!(picked(&split, "run"), "h #run 0, h #run 1");
    split.refuses("s.json#idle", &["`idle`", "no frames"]);
    let own = exported(
        "idle_0, idle_1, run_0, run_1, fast run_0, fast run_1",
        "",
        meta,
    );
    assert_eq!(picked(&own, "run"), "run_0, run_1");

    let meta = tags(&[("idle", 0, 0), ("run", 1, 1)]);
    assert_eq!(
        picked(&exported("run 0, run 1", ".ase", meta), "run"),
        "run 1"
    );
}

#[test]
fn a_whole_file_keeps_its_tags_under_any_form_of_name() {
    let meta = tags(&[("all", 0, 3), ("a", 0, 1), ("b", 2, 3)]);
    for names in [
        "a 0, a 1, b 2, b 3",
        "h #a 0, h #a 1, h #b 2, h #b 3",
        "a 0, a 1, b 0, b 1",
    ] {
        for extension in [".ase", ""] {
            assert_eq!(
                picked(&exported(names, extension, meta.clone()), "all"),
                names
            );
        }
    }
}

#[test]
fn a_tag_whose_frames_are_a_guess_says_so() {
    let meta = tags(&[("a", 0, 0), ("b", 1, 1)]);
    for (names, extension) in [
        ("f 1, f 2", ".ase"),
        ("x-0, x-1, y-0, y-1", ""),
        ("f 0", ".ase"),
    ] {
        let folder = exported(names, extension, meta.clone());
        assert_eq!(
            folder.names("s.json#a"),
            names.split(", ").take(1).collect::<Vec<_>>()
        );
        folder.warns("s.json#a", &["`a`", "by name"]);
        assert!(folder.gather("s.json").unwrap().warnings.is_empty());
    }
    let mut moved = meta;
    moved["version"] = "1.2.25".into();
    assert_eq!(
        exported("f 0, f 2", ".ase", moved).names("s.json#b"),
        ["f 2"]
    );
}

#[test]
fn a_slice_gives_each_layer_the_pivot_of_its_frame() {
    let key =
        |frame, x| json!({"frame": frame, "bounds": area([0, 0, 4, 4]), "pivot": {"x": x, "y": 0}});
    let meta = json!({"slices": [{"name": "foot", "keys": [key(0, 1), key(1, 3)]}]});
    let folder = exported("p (a) 0, p (a) 1, p (b) 0, p (b) 1", ".ase", meta.clone());
    let pivots: Vec<f64> = folder
        .boxes("s.json")
        .iter()
        .map(|sprite| sprite.pivot.x)
        .collect();
    assert_eq!(pivots, [1.0, 3.0, 1.0, 3.0]);
    exported("p 0, q 0", ".ase", meta).warns("s.json", &["`foot`", "--pivot"]);
}

#[test]
fn a_slice_without_keys_marks_nothing() {
    let meta = json!({"slices": [{"name": "one"}, {"name": "two", "keys": []}]});
    assert_eq!(exported("moss", ".ase", meta).names("s.json"), ["moss"]);
}

#[test]
fn each_cell_of_a_split_grid_is_a_whole_sprite() {
    let cell = |x, y| {
        json!({
            "filename": "stones.aseprite",
            "frame": area([x, y, 8, 8]),
            "spriteSourceSize": area([x, y, 8, 8]),
            "sourceSize": {"w": 8, "h": 8},
        })
    };
    let folder = sheet(json!({"frames": [cell(0, 0), cell(8, 0), cell(0, 8)]}));
    assert_eq!(
        picked(&folder, "stones"),
        "stones_0_0, stones_1_0, stones_0_1"
    );
    for sprite in folder.boxes("s.json") {
        assert_eq!(sprite.collider, rectangle([0, 0, 8, 8]));
    }
}
