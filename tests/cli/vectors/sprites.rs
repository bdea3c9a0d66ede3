//! SVG files as sprites.

use std::io::Write;

use serde_json::json;

use super::{count, drawing, names, sprites, with_drawings};
use crate::support::Folder;

const SMALL: &str = "--width 200 --height 200";
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const SQUARE: &str = r#"<rect x="150" y="20" width="20" height="20" fill="red"/>"#;

#[test]
fn a_motif_is_trimmed_from_its_page_and_traced() {
    let folder = Folder::new();
    folder.write("a.svg", drawing(SQUARE));
    let layout = folder.place("a.svg --count 1 --collider box");
    let sprite = &sprites(&layout)[0];
    assert_eq!(layout["version"], 2);
    assert_eq!(sprite["cutout"], json!({"origin": [150, 20]}));
    assert_eq!(
        sprite["collider"],
        json!({"type": "box", "min": [0, 0], "max": [20, 20]})
    );
    assert_eq!(sprite["pivot"], json!([10, 10]));
}

#[test]
fn it_is_sharp_at_any_zoom_and_cut_at_the_edge_of_its_page() {
    let folder = Folder::new();
    folder.write(
        "a.svg",
        drawing(r#"<rect x="190" width="50" height="10" fill="red"/>"#),
    );
    folder
        .run("place a.svg --count 1 --width 12 --height 12 -o a.json")
        .exits(0);
    for zoom in [1, 8, 40] {
        folder
            .run(&format!("render a.json --zoom {zoom} -o a.png"))
            .exits(0);
        assert_eq!(count(&folder, "a.png", RED), 100 * zoom * zoom);
    }
}

#[test]
fn a_size_on_paper_is_kept_on_a_canvas_that_has_one() {
    let folder = Folder::new();
    let inch = r#"<svg xmlns="http://www.w3.org/2000/svg" width="25.4mm" height="25.4mm" viewBox="0 0 1 1"><rect width="1" height="1"/></svg>"#;
    folder.write("a.svg", inch);
    for (canvas, pixels) in [("--width 2in --height 2in", 300.0), (SMALL, 96.0)] {
        let layout = folder.place(&format!("a.svg --count 1 {canvas}"));
        let scale = layout["placements"][0]["scale"].as_f64().unwrap_or(1.0);
        assert_eq!(
            sprites(&layout)[0]["width"].as_f64().unwrap() * scale,
            pixels
        );
    }
}

#[test]
fn a_folder_gives_its_drawings_only_if_it_has_no_other_art() {
    let folder = Folder::new();
    folder.write("art/a.svg", drawing(SQUARE));
    folder.run("place art --count 1 -o art/ours.svg").exits(0);
    assert_eq!(names(&folder.place("art --count 1")), ["a"]);
    folder.paint("art/b.png", 4, 4, |_, _| [9; 4]);
    assert_eq!(names(&folder.place("art --count 1")), ["b"]);
    assert_eq!(names(&folder.place("art/* --count 1")), ["b"]);
    assert_eq!(names(&folder.place("art/*.svg --count 1")), ["a"]);
}

#[test]
fn elements_are_picked_by_id_label_or_pattern() {
    let folder = Folder::new();
    let content = r##"<symbol id="dot"><circle cx="5" cy="5" r="5"/></symbol>
        <g id="layer1" transform="scale(2)" fill="blue">
        <rect id="rect1" i:label="Rose &amp; bud" width="10" height="10" fill="red"/>
        <g id="a&lt;&quot;b"><rect x="-90" width="5" height="5"/></g></g>"##;
    folder.write("m.svg", drawing(content));
    let picked = |pick: &str| folder.place(&format!("m.svg#{pick} --count 1"));
    assert_eq!(names(&picked("rect1")), ["rect1"]);
    assert_eq!(names(&picked("Rose*")), ["Rose & bud"]);
    assert_eq!(names(&picked("dot")), ["dot"]);
    folder
        .run(&format!("place m.svg#* --each 1 {SMALL} -o a.png -o a.svg"))
        .exits(0);
    assert_eq!(
        (count(&folder, "a.png", RED), count(&folder, "a.png", BLUE)),
        (400, 100)
    );
    folder.run("place m.svg#rect2").exits(2).says("rect1");
}

#[test]
fn an_artboard_is_split_by_what_it_draws() {
    let folder = Folder::new();
    // One path holds two motifs, and a stripe that is clipped crosses two others.
    let content = r##"<rect width="200" height="100" fill="white"/>
        <path d="M110 10h30v30h-30zM10 12h20v20h-20z" fill="red"/>
        <clipPath id="c"><path d="M10 60h30v30h-30zM60 60h20v30h-20z"/></clipPath>
        <rect y="50" width="200" height="50" fill="blue" clip-path="url(#c)"/>"##;
    folder.write("m.svg", drawing(content));
    folder
        .run("place m.svg --count 1 -o -")
        .exits(0)
        .says("--key white");
    folder
        .run(&format!(
            "place m.svg --key white --split --each 1 {SMALL} -o a.json -o a.png"
        ))
        .exits(0);
    let layout = folder.json("a.json");
    assert_eq!(names(&layout), ["m_1", "m_2", "m_3", "m_4"]);
    let lefts = sprites(&layout)
        .iter()
        .map(|sprite| sprite["cutout"]["origin"][0].as_i64().unwrap());
    assert!(
        lefts
            .zip([10, 110, 10, 60])
            .all(|(left, expected)| left.abs_diff(expected) <= 1)
    );
    assert_eq!(
        (count(&folder, "a.png", RED), count(&folder, "a.png", BLUE)),
        (1300, 1500)
    );
}

#[test]
fn it_reads_only_its_own_folder_and_says_what_it_lacks() {
    let folder = Folder::new();
    folder.paint("art/my photo.png", 4, 4, |_, _| [255, 0, 0, 255]);
    folder.paint("outside.png", 4, 4, |_, _| [0, 0, 255, 255]);
    let outside = folder.path("outside.png").display().to_string();
    let links = ["my%20photo.png", "../outside.png", &outside, "gone.png"];
    let images = links.map(|link| format!(r#"<image href="{link}" width="20" height="20"/>"#));
    let text = r#"<text font-family="Garamond" y="50">Hello</text>"#;
    folder.write("art/a.svg", drawing(&(images.concat() + text)));
    folder
        .run(&format!("place art/a.svg --count 1 {SMALL} -o a.png"))
        .exits(0)
        .says("`../outside.png` is left out, since it is not in the SVG's own folder")
        .says("`gone.png` is left out, since there is no such file")
        .says("the font `Garamond`");
    assert!(count(&folder, "a.png", RED) >= 300);
    assert_eq!(count(&folder, "a.png", BLUE), 0);
}

#[test]
fn compressed_and_legacy_files_are_read_and_broken_ones_are_named() {
    let folder = Folder::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(drawing(SQUARE).as_bytes()).unwrap();
    folder.write("a.svgz", packed.finish().unwrap());
    let mut latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 -->".to_vec();
    latin.extend(drawing(SQUARE).bytes());
    folder.write("b.svg", latin);
    assert_eq!(names(&folder.place("a.svgz b.svg --count 2")), ["a", "b"]);

    let deep = "<g>".repeat(50_000) + SQUARE + &"</g>".repeat(50_000);
    for (content, message) in [
        (drawing(SQUARE)[..140].to_owned(), "truncated"),
        (drawing(""), "shows nothing"),
        (drawing("<text y='20'>Hi</text>"), "font"),
        (drawing(&deep), "deep"),
        ("<html/>".into(), "not an SVG"),
        (String::new(), "empty"),
    ] {
        folder.write("c.svg", content);
        folder
            .run("place c.svg")
            .exits(2)
            .says("c.svg")
            .says(message);
    }
}

#[test]
fn a_col_drawing_collides_in_its_place() {
    let folder = Folder::new();
    folder.write("art/a.svg", drawing(SQUARE));
    folder.write(
        "art/a_col.svg",
        drawing(r#"<rect x="155" y="30" width="10" height="10"/>"#),
    );
    let layout = folder.place("art --count 1 --collider box");
    assert_eq!(
        sprites(&layout)[0]["collider"],
        json!({"type": "box", "min": [5, 10], "max": [15, 20]})
    );
}

#[test]
fn a_layout_follows_new_colours_and_refuses_a_new_shape() {
    let folder = Folder::new();
    folder.write("a.svg", drawing(SQUARE));
    folder
        .run(&format!("place a.svg --count 1 {SMALL} -o a.json"))
        .exits(0);
    folder.write("a.svg", drawing(&SQUARE.replace("red", "blue")));
    folder.run("render a.json -o a.png").exits(0);
    assert_eq!(count(&folder, "a.png", BLUE), 400);
    folder.write("a.svg", drawing(&SQUARE.replace("150", "100")));
    folder
        .run("render a.json -o a.png")
        .exits(2)
        .says("no longer the drawing");
}

#[test]
fn layouts_and_maps_of_drawings_are_checked_kept_and_exported() {
    let folder = with_drawings();
    let place = "place art/red.svg art/blue.svg --count 4 --scale 2 --width 600 --height 600";
    folder
        .run(&format!("{place} -o a.json -o a.tmx -o a.tscn"))
        .exits(0);
    folder.run("check a.json").exits(0);
    folder.run("fix a.json -o fixed.json").exits(0);
    assert_eq!(folder.text("fixed.json"), folder.text("a.json"));
    for kept in ["a.json", "a.tmx"] {
        folder
            .run(&format!("{place} --seed other --keep {kept} -o b.json"))
            .exits(0);
        assert_eq!(
            folder.json("b.json")["placements"],
            folder.json("a.json")["placements"]
        );
    }
    assert_eq!(folder.picture("a_sprites/red.png").dimensions(), (120, 160));
    assert!(folder.text("a.tscn").contains("a_sprites/red.png"));
}

#[test]
fn many_small_drawings_are_stamped_in_their_colours() {
    let folder = Folder::new();
    folder.write("a.svg", drawing(SQUARE));
    folder
        .run("place a.svg --count 3100 --size 4 --strategy grid --width 400 --height 400 -o a.png")
        .exits(0);
    let picture = folder.picture("a.png");
    let ink: f64 = picture
        .pixels()
        .map(|pixel| f64::from(pixel[3]) / 255.0)
        .sum();
    assert!((ink / (3100.0 * 16.0) - 1.0).abs() < 0.03, "{ink}");
    assert!(count(&folder, "a.png", RED) >= 3100);
}
