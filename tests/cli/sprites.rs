//! Inputs, and the shapes that they collide by.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Folder, placements, positions, repo};

const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn with_sheets() -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/sheets"), "sheets");
    folder
}

fn counts(layout: &Value) -> Value {
    let mut counts = BTreeMap::<&str, u32>::new();
    placements(layout).iter().for_each(|placed| {
        *counts
            .entry(placed["sprite"].as_str().unwrap())
            .or_default() += 1
    });
    json!(counts)
}

#[test]
fn every_kind_of_input_gets_its_weight() {
    let inputs = "art/tree.png:3 art/p*.png sheets/garden.xml#b*:2 sheets/cells.png#0,0,32,24";
    let layout = with_sheets().place(&format!("{inputs} --count 70"));
    assert_eq!(
        counts(&layout),
        json!({"bush": 20, "cells_0_0_32_24": 10, "pebbles": 10, "tree": 30})
    );
}

#[test]
fn a_plain_sheet_is_cut_into_cells() {
    let layout = with_sheets().place("sheets/cells.png --cell 32x24 --count 6");
    assert_eq!(
        counts(&layout),
        json!({"cells_0_0": 2, "cells_1_0": 2, "cells_1_1": 2})
    );
}

#[test]
fn packed_frames_make_the_same_picture_as_the_loose_images() {
    let folder = with_sheets();
    let picture = |inputs: &str| {
        folder
            .run(&format!(
                "place {inputs} --count 60 --rotate 0..360 --width 400 --height 300 -o out.png"
            ))
            .exits(0);
        folder.picture("out.png")
    };
    let loose = picture("art/rock.png art/bush.png");
    for sheet in ["sheets/garden.json", "sheets/garden.xml"] {
        assert!(
            picture(&format!("{sheet}#rock {sheet}#bush")) == loose,
            "{sheet}"
        );
    }
}

#[test]
fn no_two_sprites_share_a_pixel_with_any_collider() {
    let folder = Folder::new();
    folder.paint("hook.png", 21, 21, |x, y| {
        if x < 5 || y < 4 || (x > 16 && y < 12) {
            BLACK
        } else {
            CLEAR
        }
    });
    let solid = |name| {
        folder
            .picture(name)
            .pixels()
            .filter(|pixel| pixel[3] > 0)
            .count()
    };
    let placed = ["circle", "capsule", "box", "hull", "outline"].map(|collider| {
        let options =
            "--fill --rotate 0..360 --rotate-step 90 --flip both --width 300 --height 300";
        folder
            .run(&format!("place hook.png --collider {collider} {options}"))
            .exits(0);
        let placed = placements(&folder.json("beans.json")).len();
        assert_eq!(solid("beans.png"), placed * solid("hook.png"), "{collider}");
        placed
    });
    assert!(placed[0] < placed[2] && placed[2] < placed[4], "{placed:?}");
}

#[test]
fn small_sprites_land_in_the_hole_of_an_outline_but_not_of_a_hull() {
    let folder = Folder::with_art();
    folder.paint("dot.png", 4, 4, |_, _| BLACK);
    let in_the_hole = |collider: &str| {
        let scene = format!(
            "width = 48\nheight = 48\n[[layer]]\nname = 'ring'\nsprites = ['art/ring.png']\ncount = 1\ncollider = '{collider}'\n\
             [[layer]]\nname = 'dots'\nsprites = ['dot.png']\nfill = true"
        );
        folder.write("scene.toml", scene);
        positions(&folder.place("scene.toml"))[1..]
            .iter()
            .any(|(x, y)| (x - 24.0).abs().max((y - 24.0).abs()) < 10.0)
    };
    assert!(in_the_hole("outline") && !in_the_hole("hull"));
}

#[test]
fn crowns_overlap_when_only_trunks_collide() {
    let folder = Folder::with_art();
    let fill = |options: &str| {
        folder.place(&format!(
            "art/tree.png --fill --width 300 --height 300 {options}"
        ))
    };
    let (whole, by_footprint) = (fill(""), fill("--footprint 0.125"));
    folder.paint("art/tree_col.png", 48, 64, |x, y| {
        if (16..32).contains(&x) && y >= 56 {
            BLACK
        } else {
            CLEAR
        }
    });
    for layout in [by_footprint, fill("")] {
        assert_eq!(layout["sprites"][0]["footprint"], true);
        assert!(placements(&layout).len() > 4 * placements(&whole).len());
    }
}

#[test]
fn a_folder_is_not_changed_by_the_outputs_of_an_earlier_run() {
    let folder = Folder::new();
    folder.copy(&repo("fixtures/sprites"), ".");
    folder.run("place . --count 12").exits(0);
    let first = folder.text("beans.json");
    folder
        .run("place . --count 12 -o other.png -o other.json")
        .exits(0);
    folder.run("place . --count 12").exits(0);
    assert_eq!(folder.text("beans.json"), first);
}

#[test]
fn the_unicode_form_of_a_name_moves_nothing() {
    let place = |name: &str| {
        let folder = Folder::with_art();
        folder.copy(
            &repo("fixtures/sprites/rock.png"),
            &format!("art/{name}.png"),
        );
        folder.place("art --count 40")["placements"].clone()
    };
    assert_eq!(place("\u{e9}clat"), place("e\u{301}clat"));
}

#[test]
fn frames_of_one_name_are_both_placed() {
    let folder = with_sheets();
    folder.write(
        "sheets/garden.xml",
        folder.text("sheets/garden.xml").replace("bush", "rock"),
    );
    let counts = counts(&folder.place("sheets/garden.xml#rock --count 10"));
    assert_eq!(
        counts.as_object().unwrap().values().collect::<Vec<_>>(),
        [5, 5]
    );
}

#[test]
fn an_unusable_input_is_named() {
    let folder = with_sheets();
    folder.paint("ghost.png", 4, 4, |_, _| CLEAR);
    folder.write(
        "torn.png",
        &std::fs::read(folder.path("art/tree.png")).unwrap()[..300],
    );
    folder.copy(&repo("fixtures/sheets/garden.json"), "lost.json");
    let cases = [
        ("ghost.png", "fully transparent"),
        ("torn.png", "truncated"),
        ("lost.json", "garden.png"),
        ("art/tre.png", "did you mean"),
    ];
    for (input, cause) in cases {
        folder
            .run(&format!("place {input}"))
            .exits(2)
            .says(input)
            .says(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_image_too_large_for_memory_is_refused() {
    let folder = Folder::new();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 16_384, 16_384);
    encoder.set_color(png::ColorType::Rgba);
    encoder
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[0])
        .unwrap();
    folder.write("vast.png", bytes);
    folder
        .run_in_a_gigabyte("place vast.png")
        .exits(2)
        .says("memory");
}
