//! SVG, CSV and Godot scenes, and `--verify-outputs`.

use std::fs;

use base64::Engine;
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
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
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
fn svg_embeds_each_variant_once_and_places_it_in_draw_order() {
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

#[test]
fn art_that_godot_ignores_is_copied_to_where_it_looks() {
    for has_project_file in [true, false] {
        let folder = Folder::new();
        let names = ["art/a", "raw/deep/b", ".drafts/c", "other/d", "art/.e"];
        let files = names.map(|name| format!("game/{name}.png"));
        for file in &files {
            folder.paint(file, 4, 4, |_, _| [9, 9, 9, 255]);
        }
        folder.write("game/raw/.gdignore", "");
        folder.write("game/other/project.godot", "");
        if has_project_file {
            folder.write("game/project.godot", "");
        }
        let inputs = files.join(" ");
        folder
            .run(&format!("place {inputs} --count 5 -o game/x.tscn"))
            .exits(0);
        let paths = [
            "art/a",
            "x_sprites/b",
            "x_sprites/c",
            "x_sprites/d",
            "x_sprites/_e",
        ];
        for path in paths {
            assert_has(
                &folder.text("game/x.tscn"),
                &[&format!("path=\"{path}.png\"")],
            );
        }
    }
}

/// A PNG of 3 x 1 pixels, whose chunks `write` adds.
fn png_file(
    prepare: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
    write: impl FnOnce(&mut png::Writer<&mut Vec<u8>>),
) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Rgb);
    prepare(&mut encoder);
    let mut writer = encoder.write_header().unwrap();
    write(&mut writer);
    writer.finish().unwrap();
    file
}

/// The picture that a map and a scene are both given for this file.
fn exported(file: Vec<u8>) -> image::RgbaImage {
    let folder = Folder::new();
    folder.write("post.png", file);
    folder
        .run("place post.png --count 1 -o a.tmx -o a.tscn")
        .exits(0);
    for output in ["a.tmx", "a.tscn"] {
        assert_has(&folder.text(output), &["\"a_sprites/post.png\""]);
    }
    folder.picture("a_sprites/post.png")
}

#[test]
fn a_png_with_an_exif_turn_is_exported_upright_wherever_the_chunk_stands() {
    const QUARTER_TURN: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let after_metadata = png_file(
        |_| (),
        |writer| {
            let comment = [b"Comment\0".to_vec(), vec![b' '; 70_000]].concat();
            writer.write_chunk(png::chunk::tEXt, &comment).unwrap();
            writer.write_chunk(png::chunk::eXIf, QUARTER_TURN).unwrap();
            writer.write_image_data(&[200; 9]).unwrap();
        },
    );
    assert_eq!(exported(after_metadata).dimensions(), (1, 3));

    // Readers differ on one after the pixels, so they get a copy that has none.
    let after_pixels = png_file(
        |_| (),
        |writer| {
            writer.write_image_data(&[200; 9]).unwrap();
            writer.write_chunk(png::chunk::eXIf, QUARTER_TURN).unwrap();
        },
    );
    assert_eq!(exported(after_pixels).pixels().count(), 3);
}

#[test]
fn an_animation_is_exported_as_its_first_frame_and_not_its_default_image() {
    let file = png_file(
        |encoder| {
            encoder.set_animated(1, 0).unwrap();
            encoder.set_sep_def_img(true).unwrap();
        },
        |writer| {
            writer.write_image_data(&[10; 9]).unwrap();
            writer.write_image_data(&[200; 9]).unwrap();
        },
    );
    assert_eq!(exported(file)[(0, 0)].0, [200, 200, 200, 255]);
}

/// The table for one sprite in zones of these names.
fn table_with_zones(names: &[&str]) -> String {
    let mut scene = String::from("width = 40\nheight = 40\n[[layer]]\ncount = 1\n");
    for name in names {
        scene += &format!("[[zone]]\nname = '{name}'\ncircle = {{ x = 0, y = 0, radius = 99 }}\n");
    }
    let folder = Folder::new();
    folder.write("scene.toml", scene);
    folder.run("place scene.toml -o a.csv").exits(0);
    folder.text("a.csv")
}

#[test]
fn the_zones_of_a_row_read_back_as_a_row_of_their_own() {
    let names = ["camp;north", "camp\\", "north", "\"a\"", "5\" nail"];
    let table = table_with_zones(&names);
    let row = csv::Reader::from_reader(table.as_bytes())
        .into_records()
        .next();
    let cell = &row.unwrap().unwrap()[9];
    assert_eq!(cell, r#""camp;north";camp\;north;"""a""";5" nail"#);
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b';')
        .from_reader(cell.as_bytes());
    assert_eq!(reader.headers().unwrap(), names[..].to_vec());
}

#[test]
fn a_table_has_a_byte_order_mark_only_if_a_name_needs_one() {
    assert!(table_with_zones(&["Trees"]).starts_with("layer,"));
    assert!(table_with_zones(&["Bäume"]).starts_with("\u{feff}layer,"));
}

#[test]
fn svg_has_a_layer_for_each_z_and_clips_only_a_tile() {
    const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
    let folder = Folder::new();
    let mut scene = String::from("width = 300\nheight = 200\n");
    for (name, z) in [("oaks", 1), ("stones & moss", 0), ("firs", 1)] {
        scene += &format!("[[layer]]\nname = '{name}'\nz = {z}\ncount = 4\n");
    }
    folder.write("scene.toml", scene);
    for (option, clip) in [("", None), ("--wrap=x", Some("url(#tile)"))] {
        folder
            .run(&format!("place scene.toml {option} -o a.svg"))
            .exits(0);
        let text = folder.text("a.svg");
        let document = Document::parse(&text).unwrap();
        let mut labels = Vec::new();
        for group in document
            .root_element()
            .children()
            .filter(|node| node.has_tag_name("g"))
        {
            assert_eq!(group.attribute((INKSCAPE, "groupmode")), Some("layer"));
            assert_eq!(group.attribute("clip-path"), clip);
            let label = group.attribute((INKSCAPE, "label")).unwrap();
            let mut heights = Vec::new();
            for sprite in group.children().filter(|node| node.is_element()) {
                assert!(label.contains(sprite.attribute("data-layer").unwrap()));
                let y = sprite
                    .attribute("transform")
                    .unwrap()
                    .split([' ', ')'])
                    .nth(1);
                heights.push(y.unwrap().parse::<f64>().unwrap());
            }
            assert!(heights.len() >= 4 && heights.is_sorted());
            labels.push(label);
        }
        assert_eq!(labels, ["stones & moss", "oaks, firs"]);
        let tile = r#"<clipPath id="tile"><rect width="300" height="200"/></clipPath>"#;
        assert_eq!(text.contains(tile), clip.is_some());
    }
}

#[test]
fn large_art_is_embedded_whole_in_values_that_libxml2_reads() {
    const LIBXML2_LIMIT: usize = 10_000_000;
    let folder = Folder::new();
    folder.paint("noise.png", 1700, 1700, noise);
    let options = "--count 1 --collider box --width 1720 --height 1720";
    folder
        .run(&format!("place noise.png {options} -o a.svg"))
        .exits(0);
    let text = folder.text("a.svg");
    assert!(text.len() > LIBXML2_LIMIT);
    assert!(
        text.split(&" ".repeat(4000))
            .all(|run| run.len() < LIBXML2_LIMIT)
    );

    let mut joined = image::RgbaImage::new(1700, 1700);
    let document = Document::parse(&text).unwrap();
    for piece in document
        .descendants()
        .filter(|node| node.has_tag_name("image"))
    {
        let link = piece
            .attribute(("http://www.w3.org/1999/xlink", "href"))
            .unwrap();
        let file = base64::prelude::BASE64_STANDARD.decode(link.split_once(',').unwrap().1);
        let pixels = image::load_from_memory(&file.unwrap())
            .unwrap()
            .into_rgba8();
        let [x, y, width] =
            ["x", "y", "width"].map(|key| piece.attribute(key).unwrap().parse().unwrap());
        assert_eq!(i64::from(pixels.width()), width);
        image::imageops::replace(&mut joined, &pixels, x, y);
    }
    assert!(joined == folder.picture("noise.png"));
}

/// Opaque pixels that do not compress.
fn noise(x: u32, y: u32) -> [u8; 4] {
    let mut bits = u64::from(x << 16 | y);
    for _ in 0..2 {
        bits = (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    let [.., red, green, blue] = bits.to_le_bytes();
    [red, green, blue, 255]
}
