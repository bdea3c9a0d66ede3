//! Aseprite files and atlases, from placing to every output.

use std::collections::BTreeSet;

use crate::support::{Folder, placements, repo};

const INPUTS: [&str; 4] = [
    "maple.aseprite",
    "stones.aseprite",
    "new.atlas",
    "cocos3.plist",
];

fn with_files() -> Folder {
    let folder = Folder::new();
    folder.copy(&repo("fixtures/aseprite"), ".");
    folder.copy(&repo("fixtures/atlases"), ".");
    folder
}

#[test]
fn a_saved_layout_gives_every_output_again() {
    for input in INPUTS {
        let folder = with_files();
        let formats = ["png", "svg", "pdf", "tscn", "tmx"];
        let outputs = formats.map(|format| format!("-o a.{format}")).join(" ");
        let options = "--count 12 --width 400 --height 300 --rotate 0..360";
        let place = format!("place {input} {options} -o a.json {outputs}");
        folder.run(&place).exits(0);
        folder.run("check a.json").exits(0);
        folder
            .run(&format!("render a.json {}", outputs.replace("a.", "b/a.")))
            .exits(0);
        for format in ["png", "svg", "pdf", "tscn"] {
            let [first, second] = ["a", "b/a"].map(|name| folder.path(&format!("{name}.{format}")));
            let is_same = std::fs::read(first).unwrap() == std::fs::read(second).unwrap();
            assert!(is_same, "{input} as {format}");
        }
        assert!(folder.text("b/a.tmx").contains("a_sprites/"));
    }
}

#[test]
fn each_frame_is_drawn_with_its_own_pixels_and_without_its_collider() {
    let folder = with_files();
    folder
        .run("place maple.aseprite --each 1 -o a.tscn -o a.png")
        .exits(0);
    let picture = folder.picture("a.png");
    let colours: BTreeSet<[u8; 4]> = picture.pixels().map(|pixel| pixel.0).collect();
    let leaves = [[79, 154, 60, 255], [224, 160, 48, 255], [200, 80, 44, 255]];
    for (number, colour) in (1..).zip(leaves) {
        let file = folder.picture(&format!("a_sprites/maple_{number}.png"));
        assert_eq!(file[(12, 15)].0, colour);
        assert_eq!(file[(11, 27)].0, [122, 74, 43, 255]);
        assert!(colours.contains(&colour));
    }
}

#[test]
fn keep_holds_each_sprite_to_its_frame() {
    for input in INPUTS {
        let folder = with_files();
        folder
            .run(&format!("place {input} --count 12 -o a.json -o a.tmx"))
            .exits(0);
        let before = folder.json("a.json");
        for kept in ["a.json", "a.tmx"] {
            let after = folder.place(&format!("{input} --count 18 --seed other --keep {kept}"));
            let is_kept = |placement| placements(&after).contains(placement);
            assert!(
                placements(&before).iter().all(is_kept),
                "{input} from {kept}"
            );
        }
    }
}

#[test]
fn a_layout_that_release_1_would_misdraw_is_version_2() {
    let folder = with_files();
    for (input, version) in [
        ("maple.aseprite#2", 2),
        ("new.atlas#tree", 2),
        ("new.atlas#rock", 1),
        ("cocos2.plist", 1),
    ] {
        assert_eq!(
            folder.place(&format!("{input} --count 1"))["version"],
            version
        );
    }
}

#[test]
fn a_frame_that_is_gone_is_not_drawn_from_another() {
    let folder = with_files();
    folder
        .run("place maple.aseprite#3 --count 1 -o a.json")
        .exits(0);
    folder.copy(&repo("fixtures/aseprite/stones.aseprite"), "maple.aseprite");
    folder
        .run("render a.json -o a.png")
        .exits(2)
        .says("no longer has a frame 3");
}

#[test]
fn a_border_is_refused_with_a_col_layer_and_goes_around_other_frames() {
    let folder = with_files();
    let run = folder.run("place maple.aseprite --count 1 --border 2");
    run.exits(2).says("in place of its `col` layer");
    folder
        .run("place stones.aseprite#cobble --count 1 --border 2 -o a.tscn")
        .exits(0);
    assert_eq!(
        folder.picture("a_sprites/cobble.png").dimensions(),
        (22, 14)
    );
}
