//! SVG, CSV and Godot scenes, and `--verify-outputs`.

use std::fs;

use roxmltree::Document;
use serde_json::json;

use crate::support::{Folder, positions};

const AWKWARD: &str = "=\"a\" <b> & c,\n\\дуб";

/// A folder with `hand.json`: a flipped and a tinted sprite, one on a seam, and names that need escaping.
fn hand_made() -> Folder {
    let folder = Folder::new();
    folder.paint("art/oak.png", 8, 6, |x, _| [x as u8 * 30, 200, 100, 255]);
    let area = |name: &str| json!([{"name": name, "shapes": [{"type": "circle", "center": [20, 20], "radius": 5}]}]);
    let layout = json!({
        "format": "beans-layout", "version": 1, "seed": "0",
        "canvas": {"width": 100, "height": 50, "margin": 0, "wrap": "x"},
        "sprites": [{"name": "oak", "image": "art/oak.png", "width": 8, "height": 6, "pivot": [2, 6],
                     "collider": {"type": "box", "min": [0, 0], "max": [8, 6]}}],
        "layers": [{"name": AWKWARD, "strategy": "random", "requested": 3, "required": 3, "placed": 3,
                    "gap": 0, "z": -2, "ignore": []}],
        "obstacles": area("pond"),
        "zones": area("@camp"),
        "placements": [
            {"layer": AWKWARD, "sprite": "oak", "x": 20, "y": 20, "rotation": -90, "scale": 1.5, "flip_x": true,
             "zones": ["@camp"]},
            {"layer": AWKWARD, "sprite": "oak", "x": 50, "y": 10, "rotation": 0, "scale": 1, "tint": "#ff0000"},
            {"layer": AWKWARD, "sprite": "oak", "x": 99, "y": 40, "rotation": 0, "scale": 1, "pinned": true},
        ],
    });
    folder.write("hand.json", layout.to_string());
    folder
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn csv_has_a_row_for_each_placement_and_no_formula() {
    let folder = hand_made();
    folder.run("render hand.json -o hand.csv").exits(0);
    let mut reader = csv::Reader::from_path(folder.path("hand.csv")).unwrap();
    assert_eq!(
        reader.headers().unwrap().iter().take(4).collect::<Vec<_>>(),
        ["layer", "sprite", "x", "y"]
    );
    let rows: Vec<_> = reader
        .records()
        .map(|row| row.unwrap().iter().collect::<Vec<_>>().join("|"))
        .collect();
    let expected = [
        "oak|20|20|-90|1.5|true|false||'@camp|false",
        "oak|50|10|0|1|false|false|#ff0000||false",
        "oak|99|40|0|1|false|false|||true",
    ];
    assert_eq!(rows, expected.map(|rest| format!("'{AWKWARD}|{rest}")));
}

#[test]
fn svg_embeds_each_look_once_and_places_it_in_draw_order() {
    let folder = hand_made();
    folder.run("render hand.json --dpi 50 -o hand.svg").exits(0);
    let text = folder.text("hand.svg");
    let document = Document::parse(&text).unwrap();
    let all = |tag: &'static str, attribute: &'static str| {
        let nodes = document.descendants().filter(|node| node.has_tag_name(tag));
        nodes
            .map(|node| node.attribute(attribute).unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(all("svg", "width"), ["2in"]);
    assert_eq!(all("image", "id"), ["art-oak-ff0000", "art-oak"]);
    assert_eq!(all("use", "data-layer"), [AWKWARD; 4]);
    let expected = [
        "translate(50 10) translate(-2 -6)",
        "translate(20 20) rotate(-90) scale(-1.5 1.5) translate(-2 -6)",
        "translate(-1 40) translate(-2 -6)",
        "translate(99 40) translate(-2 -6)",
    ];
    assert_eq!(all("use", "transform"), expected);
}

#[test]
fn a_godot_scene_refers_to_own_art_and_gets_files_for_the_rest() {
    let folder = hand_made();
    folder
        .run("render hand.json --filter nearest --background red -o levels/hand.tscn")
        .exits(0);
    let parts = [
        r#"path="../art/oak.png""#,
        r#"path="hand_sprites/oak-ff0000.png""#,
        "texture_filter = 1",
        "z_index = -3\ncolor = Color(1, 0, 0, 1)",
        r#"metadata/layer = "=\"a\" <b> & c,\u000a\\дуб""#,
        "position = Vector2(20, 20)\nrotation = -1.5707964\nscale = Vector2(-1.5, 1.5)",
        "centered = false\noffset = Vector2(-2, -6)",
        r#"[node name="oak_2_copy" type="Sprite2D""#,
        r#"[node name="pond" type="StaticBody2D" parent="Obstacles"]"#,
        r#"[node name="_camp" type="Area2D" parent="Zones"]"#,
    ];
    assert_has(&folder.text("levels/hand.tscn"), &parts);
    assert_eq!(
        folder
            .picture("levels/hand_sprites/oak-ff0000.png")
            .get_pixel(7, 0)
            .0,
        [210, 0, 0, 255]
    );
}

#[test]
fn godot_bodies_hold_the_collider_about_the_pivot() {
    let folder = hand_made();
    folder
        .run("render hand.json --bodies -o hand.tscn")
        .exits(0);
    let scene = folder.text("hand.tscn");
    assert_has(
        &scene,
        &[
            r#"[node name="oak_0" type="StaticBody2D""#,
            r#"[node name="Sprite" type="Sprite2D""#,
        ],
    );
    let polygons: Vec<_> = scene
        .lines()
        .filter(|line| line.starts_with("polygon"))
        .collect();
    assert_eq!(polygons.len(), 4);
    assert_has(polygons[0], &["-2, -6", "6, -6", "6, 0", "-2, 0"]);
}

#[test]
fn godot_beans_are_finer_than_their_size_and_scaled_to_it() {
    let folder = Folder::new();
    folder
        .run("place --count 1 --tint red --collider capsule --bodies -o one.tscn -o one.json")
        .exits(0);
    let (x, y) = positions(&folder.json("one.json"))[0];
    let position = format!("position = Vector2({x}, {y})");
    let parts = [
        &position,
        "scale = Vector2(0.5, 0.5)",
        "offset = Vector2(-20, -20)",
        "CapsuleShape2D",
    ];
    assert_has(&folder.text("one.tscn"), &parts);
    assert_eq!(
        folder.picture("one_sprites/bean-ff0000.png").dimensions(),
        (40, 40)
    );
}

#[test]
fn a_background_is_embedded_in_svg_and_made_a_png_for_godot() {
    let folder = hand_made();
    image::RgbImage::new(50, 25)
        .save(folder.path("ground.jpg"))
        .unwrap();
    folder
        .run("render hand.json --background ground.jpg -o hand.svg -o hand.tscn")
        .exits(0);
    assert_has(
        &folder.text("hand.svg"),
        &[
            r#"<image id="background" width="100" height="50""#,
            "data:image/jpeg",
        ],
    );
    assert_has(
        &folder.text("hand.tscn"),
        &["hand_sprites/background.png", "scale = Vector2(2, 2)"],
    );
}

#[test]
fn verifying_passes_equivalent_files_and_names_stale_ones_without_writing() {
    let folder = Folder::new();
    let place =
        "place --count 9 --width 200 --height 200 -o a.png -o a.json -o a.svg -o a.csv -o a.tscn";
    let verify = format!("{place} --verify-outputs");
    folder.run(&verify).exits(1).says("a.png");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);

    folder.run(place).exits(0);
    let mut picture = folder.picture("a.png");
    picture.save(folder.path("a.png")).unwrap();
    folder.write("a.json", folder.text("a.json").replace('\n', "\r\n"));
    folder.run(&verify).exits(0);

    picture.get_pixel_mut(199, 199)[3] ^= 1;
    picture.save(folder.path("a.png")).unwrap();
    assert!(
        !folder
            .run(&verify)
            .exits(1)
            .says("a.png")
            .stderr
            .contains("a.json")
    );
    assert!(folder.picture("a.png") == picture);
}

#[test]
fn art_from_outside_a_godot_project_is_copied_into_it() {
    let folder = Folder::with_art();
    folder.write("game/project.godot", "");
    folder.copy(&folder.path("art/bush.png"), "game/bush.png");
    folder
        .run("place art/rock.png game/bush.png --count 2 -o game/levels/a.tscn")
        .exits(0);
    let scene = folder.text("game/levels/a.tscn");
    assert!(
        scene.contains("path=\"a_sprites/rock.png\"") && scene.contains("path=\"../bush.png\""),
        "{scene}"
    );
}
