//! `--keep`: an approved layout survives edits to its scene and by hand.

use serde_json::{Value, json};

use crate::support::{
    Folder, QUICK_STRATEGIES, STRATEGIES, distance, placements, position, positions,
};

const SCENE: &str = "output = 'a.json'\n[[layer]]\nname = 'a'\ncount = 300\ngap = 2\n";
const POND: &str = "[[obstacle]]\nname = 'pond'\ncircle = { x = 500, y = 500, radius = 200 }\n";

/// A folder with the scene placed, and then its layout edited.
fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> (Folder, Value) {
    let folder = Folder::with_art();
    folder.write("scene.toml", SCENE);
    let mut layout = folder.place("scene.toml");
    edit(layout["placements"].as_array_mut().unwrap());
    folder.write("a.json", layout.to_string());
    (folder, layout)
}

#[test]
fn with_nothing_changed_the_file_is_the_same() {
    let folder = Folder::with_art();
    for strategy in STRATEGIES {
        for options in [
            "--count 300",
            "--count 1900 --min-ratio 0.5",
            "art --fill --rotate 0..360 --scale 0.5..1 --wrap --width 200 --height 200",
        ] {
            let place = format!("place {options} --strategy {strategy} -o a.json");
            folder.run(&place).exits(0);
            let before = folder.text("a.json");
            folder
                .run(&format!("{place} --keep a.json"))
                .exits(0)
                .says("dropped 0, added 0");
            assert_eq!(folder.text("a.json"), before);
        }
    }
}

#[test]
fn a_new_obstacle_replaces_only_the_sprites_within_its_gap() {
    for strategy in STRATEGIES {
        let folder = Folder::new();
        folder.write("scene.toml", SCENE);
        folder
            .run(&format!("place scene.toml --strategy {strategy}"))
            .exits(0);
        let before = folder.json("a.json");
        let clear: Vec<_> = placements(&before)
            .iter()
            .filter(|p| distance(position(p), (500.0, 500.0)) >= 212.0)
            .cloned()
            .collect();
        folder.write("scene.toml", format!("{SCENE}{POND}"));
        let summary = format!(
            "kept {}, dropped {lost}, added {lost}",
            clear.len(),
            lost = 300 - clear.len()
        );
        folder
            .run(&format!(
                "place scene.toml --strategy {strategy} --keep a.json"
            ))
            .exits(0)
            .says(&summary);
        assert!(clear.len() < 300 && placements(&folder.json("a.json"))[..clear.len()] == clear);
    }
}

#[test]
fn hand_edits_stay_and_deleted_sprites_are_made_up() {
    let (folder, layout) = edited(|list| {
        list.truncate(290);
        (list[5]["rotation"], list[5]["scale"], list[5]["note"]) =
            (json!(12.345678), json!(0.5), json!("mine"));
    });
    folder
        .run("place scene.toml --keep a.json")
        .exits(0)
        .says("kept 290, dropped 0, added 10");
    assert_eq!(
        &placements(&folder.json("a.json"))[..290],
        placements(&layout)
    );
}

#[test]
fn a_pinned_sprite_has_the_right_of_way() {
    let (folder, layout) = edited(|list| {
        list[9] = list[0].clone();
        list[9]["pinned"] = json!(true);
    });
    folder
        .run("place scene.toml --keep a.json")
        .exits(0)
        .says("kept 299, dropped 1, added 1");
    assert_eq!(
        placements(&folder.json("a.json"))[..299],
        placements(&layout)[1..]
    );
}

#[test]
fn a_pinned_sprite_that_breaks_a_rule_stays_and_is_reported() {
    let (folder, layout) = edited(|list| {
        (list[0]["x"], list[0]["y"], list[0]["pinned"]) = (json!(500), json!(500), json!(true))
    });
    folder.write("scene.toml", format!("{SCENE}{POND}"));
    folder
        .run("place scene.toml --keep a.json --partial")
        .exits(1)
        .says("pond");
    assert_eq!(
        placements(&folder.json("a.json"))[0],
        placements(&layout)[0]
    );
}

#[test]
fn a_pinned_sprite_outlives_its_layer_and_its_art() {
    let (folder, layout) = edited(|list| list[3]["pinned"] = json!(true));
    folder.write(
        "scene.toml",
        "output = 'a.json'\n[[layer]]\nname = 'b'\nsprites = 'art'\ncount = 5",
    );
    folder
        .run("place scene.toml --keep a.json")
        .exits(0)
        .says("299");
    let after = folder.json("a.json");
    assert!(placements(&after).len() == 6 && placements(&after)[0] == placements(&layout)[3]);
}

#[test]
fn a_sprite_that_was_deleted_does_not_come_back_to_its_spot() {
    let (folder, _) = edited(|list| _ = list.remove(7));
    let deleted = position(&placements(&folder.place("scene.toml"))[7]);
    folder
        .run("place scene.toml --keep a.json")
        .exits(0)
        .says("added 1");
    assert!(distance(position(&placements(&folder.json("a.json"))[299]), deleted) > 20.0);
}

#[test]
fn a_full_layer_takes_more_once_its_settings_change() {
    let folder = Folder::new();
    for (before, after) in [
        ("--count 5", "--fill"),
        ("--fill --size 80", "--fill --size 20"),
    ] {
        folder
            .run(&format!(
                "place --width 300 --height 300 {before} -o a.json"
            ))
            .exits(0);
        let run = folder.run(&format!(
            "place --width 300 --height 300 {after} --keep a.json -o b.json --report json"
        ));
        let report = run
            .exits(0)
            .says("kept sprites keep their place, scale and turn")
            .json();
        assert!(report["layers"][0]["added"].as_u64() > Some(40), "{report}");
    }
}

#[test]
fn a_pin_does_not_keep_the_other_copies_of_a_removed_sprite() {
    let folder = Folder::with_art();
    let mut layout = folder.place("art/rock.png art/bush.png --count 20");
    let is_bush = |placement: &Value| placement["sprite"] == "bush";
    layout["placements"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .find(|one| is_bush(one))
        .unwrap()["pinned"] = json!(true);
    folder.write("a.json", layout.to_string());
    let kept = folder.place("art/rock.png --count 20 --keep a.json");
    assert_eq!(
        placements(&kept).iter().filter(|one| is_bush(one)).count(),
        1
    );
}

#[test]
fn a_grey_fill_stays_as_thin_through_edits() {
    let folder = Folder::with_art();
    folder.paint("grey.png", 1, 1, |_, _| [64, 64, 64, 255]);
    for sprites in ["", "art/rock.png"] {
        let place = format!("{sprites} --size 20 --fill --mask grey.png --width 600 --height 600");
        let mut layout = folder.place(&place);
        let first = placements(&layout).len();
        for _ in 0..4 {
            layout["placements"].as_array_mut().unwrap().remove(0);
            folder.write("a.json", layout.to_string());
            layout = folder.place(&format!("{place} --keep a.json"));
        }
        assert!(
            placements(&layout).len().abs_diff(first) < first / 5,
            "{first}, then {}",
            placements(&layout).len()
        );
    }
}

#[test]
fn a_deleted_replacement_does_not_come_back_either() {
    let folder = Folder::new();
    for strategy in QUICK_STRATEGIES {
        for count in [1, 2, 4, 6, 10] {
            let place = format!("--count {count} --strategy {strategy}");
            let mut layout = folder.place(&place);
            let mut deleted = Vec::new();
            for _ in 0..4 {
                let newest = layout["placements"].as_array_mut().unwrap().pop().unwrap();
                deleted.push(position(&newest));
                folder.write("a.json", layout.to_string());
                layout = folder.place(&format!("{place} --keep a.json"));
                let now = positions(&layout);
                assert_eq!(now.len(), count);
                let is_back = deleted.iter().any(|spot| now.contains(spot));
                assert!(!is_back, "{place}: {deleted:?} in {now:?}");
            }
            assert_eq!(layout["layers"][0]["replaced"], 4);
        }
    }
}

#[test]
fn deleted_sprites_are_made_up_after_fix_or_render_has_written_the_layout_again() {
    let folder = Folder::new();
    let place = "--width 400 --height 400 --count 20 --min-ratio 0.5";
    for command in ["fix", "render"] {
        let mut layout = folder.place(place);
        layout["placements"].as_array_mut().unwrap().drain(3..8);
        folder.write("a.json", layout.to_string());
        folder.run(&format!("{command} a.json -o a.json")).exits(0);
        assert_eq!(folder.json("a.json")["layers"][0]["missing"], 5);
        let refilled = folder.place(&format!("{place} --keep a.json"));
        assert_eq!(placements(&refilled).len(), 20);
        assert_eq!(&placements(&refilled)[..15], placements(&layout));
        assert!(refilled["layers"][0]["missing"].is_null());
    }
}

#[test]
fn art_at_another_resolution_keeps_its_size_or_is_named() {
    let folder = Folder::new();
    let export = |side| folder.paint("motif.png", side, side, |_, _| [200, 0, 0, 255]);
    export(80);
    let sized = folder.place("motif.png --size 40 --count 8");
    folder.write("sized.json", sized.to_string());
    folder
        .run("place motif.png --count 8 -o plain.json")
        .exits(0);

    export(32);
    let kept = folder.place("motif.png --size 40 --count 8 --keep sized.json");
    assert_eq!(positions(&kept), positions(&sized));
    assert!(placements(&kept).iter().all(|one| one["scale"] == 1.25));
    folder
        .run("place motif.png --count 8 --keep plain.json -o b.json")
        .exits(0)
        .says("the image of `motif` has another size now");
}

#[test]
fn a_kept_layout_of_another_size_is_named() {
    let folder = Folder::new();
    folder
        .run("place --width 300 --height 300 --count 40 -o a.json")
        .exits(0);
    folder
        .run("place --width 450 --height 450 --count 40 --keep a.json -o b.json")
        .exits(0)
        .says("the kept layout is 300 x 300 but the canvas is 450 x 450");
}

#[test]
fn a_picture_is_called_no_layout_and_no_map() {
    let folder = Folder::with_art();
    for (flag, what) in [("keep", "not a layout"), ("map", "not a Tiled map")] {
        let place = format!("place --{flag} art/rock.png -o a.json");
        folder.run(&place).exits(2).says(what);
    }
}
