//! Art that does not stand at its pivot.

use serde_json::json;

use crate::support::{Folder, STRATEGIES, positions};

const WARNING: &str = "sorted in depth by its pivot";

/// A tree of 20 x 80 whose trunk is its lowest 8 rows, and a rock of 8 x 8.
fn wood() -> Folder {
    let folder = Folder::new();
    folder.paint("art/tree.png", 20, 80, |_, _| [0, 128, 0, 255]);
    folder.paint("art/tree_col.png", 20, 80, |x, y| {
        [
            0,
            0,
            0,
            if y >= 72 && (6..14).contains(&x) {
                255
            } else {
                0
            },
        ]
    });
    folder.paint("art/rock.png", 8, 8, |_, _| [90, 90, 90, 255]);
    folder
}

#[test]
fn a_pivot_far_from_the_trunk_is_warned_of_and_the_advice_moves_it_there() {
    let folder = wood();
    let place = "place art --count 20 -o a.json";
    folder
        .run(place)
        .exits(0)
        .says("`tree` is sorted")
        .says("32 px above")
        .says("--pivot collider");
    assert_eq!(
        folder.json("a.json")["sprites"][1]["pivot"],
        json!([10, 40])
    );

    let run = folder.run(&format!("{place} --pivot collider")).exits(0);
    assert!(!run.stderr.contains(WARNING));
    assert_eq!(
        folder.json("a.json")["sprites"][1]["pivot"],
        json!([10, 76])
    );
}

#[test]
fn a_sheets_pivot_far_from_the_footprint_is_warned_of_and_can_be_overridden() {
    let folder = wood();
    let frame = json!({"frame": {"x": 0, "y": 0, "w": 20, "h": 80}, "pivot": {"x": 0.5, "y": 0.5}});
    let sheet = json!({"frames": {"fir": frame}, "meta": {"image": "art/tree.png"}});
    folder.write("sheet.json", sheet.to_string());
    let place = "sheet.json --footprint 0.1 --count 5";
    folder
        .run(&format!("place {place} -o a.json"))
        .exits(0)
        .says(WARNING);
    let layout = folder.place(&format!("{place} --pivot collider"));
    assert_eq!(layout["sprites"][0]["pivot"], json!([10, 76]));
}

#[test]
fn art_far_from_its_pivot_is_warned_of_only_where_art_can_overlap() {
    let folder = Folder::new();
    folder.paint("motif.png", 60, 60, |x, y| {
        [0, 0, 0, if x.max(y) < 10 { 255 } else { 0 }]
    });
    let scene = "[[layer]]\nname = \"a\"\nsprites = [\"motif.png\"]\ncount = 5\n";
    for (extra, is_warned) in [("", false), ("ignore = [\"a\"]", true)] {
        folder.write("scene.toml", format!("{scene}{extra}"));
        let run = folder.run("place scene.toml -o a.json").exits(0);
        assert_eq!(
            run.stderr.contains("20 px below"),
            is_warned,
            "{}",
            run.stderr
        );
    }
}

#[test]
fn masked_art_far_from_its_pivot_is_warned_of_and_the_advice_puts_it_on_the_white() {
    let folder = Folder::new();
    folder.paint("motif.png", 200, 20, |x, _| {
        [0, 0, 0, if x < 20 { 255 } else { 0 }]
    });
    folder.paint("mask.png", 600, 600, |x, y| {
        let is_white = x.min(y) >= 200 && x.max(y) < 400;
        if is_white { [255; 4] } else { [0, 0, 0, 255] }
    });
    for strategy in STRATEGIES {
        let place = format!(
            "place motif.png --mask mask.png --width 600 --height 600 --count 20 \
             --strategy {strategy} -o a.json"
        );
        folder
            .run(&place)
            .exits(0)
            .says("`motif` is masked by its pivot")
            .says("--pivot collider");

        let run = folder.run(&format!("{place} --pivot collider")).exits(0);
        assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        let layout = folder.json("a.json");
        assert_eq!(layout["sprites"][0]["pivot"], json!([10, 10]));
        for (x, y) in positions(&layout) {
            assert!(x.min(y) >= 199.0 && x.max(y) <= 401.0, "{x}, {y}");
        }
    }
}
