//! Inputs that are easy to read wrongly, and the warnings about them. Advice is followed.

use beans::{Layer, Layout, MemoryAssets, Options, Scene};
use serde_json::Value;

use crate::support::{Folder, Run, distance, placements, positions};

const CLEAR: [u8; 4] = [0; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const SMALL: &str = "--width 128 --height 128 --size 4 --count 30";

/// The layout of a run that must warn of nothing.
#[track_caller]
fn quietly(folder: &Folder, arguments: &str) -> Value {
    let run = folder.run(&format!("place {arguments} -o -")).exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    run.json()
}

#[track_caller]
fn warned(folder: &Folder, arguments: &str, text: &str) -> Run {
    let run = folder.run(&format!("place {arguments} -o -"));
    run.exits(0).says("warning").says(text)
}

/// The word that follows `before` in what a run said.
#[track_caller]
fn word_after<'r>(run: &'r Run, before: &str) -> &'r str {
    let (_, rest) = run.stderr.split_once(before).expect(&run.stderr);
    rest.split([' ', ',', '%', '\n']).next().unwrap()
}

fn is_in_disc(x: u32, y: u32) -> bool {
    distance((x.into(), y.into()), (32.0, 32.0)) < 20.0
}

#[test]
fn cells_with_gutters_are_noticed_and_cut_whole() {
    let folder = Folder::new();
    // With 17 columns and a spacing of 1, cells of 16 divide the image without fitting it.
    for (columns, spacing, margin) in [(17, 1, 0), (3, 2, 3)] {
        let side = 2 * margin + columns * (16 + spacing) - spacing;
        let is_in_cell =
            |at: u32| at >= margin && at < side - margin && (at - margin) % (16 + spacing) < 16;
        folder.paint("tiles.png", side, side, |x, y| {
            if is_in_cell(x) && is_in_cell(y) {
                BLACK
            } else {
                CLEAR
            }
        });
        let advice = format!("--cell-spacing {spacing} --cell-margin {margin}");
        warned(&folder, "tiles.png#*_1_2 --cell 16 --count 1", &advice);
        let layout = quietly(
            &folder,
            &format!("tiles.png#*_1_2 --cell 16 --count 1 {advice}"),
        );
        let frame = &layout["sprites"][0]["frame"];
        assert_eq!(frame["x"], margin + 16 + spacing);
        assert_eq!(frame["y"], margin + 2 * (16 + spacing));
    }
    warned(
        &folder,
        "tiles.png --count 1 --cell-margin 1",
        "does nothing without",
    );
}

#[test]
fn a_region_with_stray_transparency_names_the_channel_that_ignores_it() {
    let folder = Folder::new();
    let disc = |x, y| if is_in_disc(x, y) { WHITE } else { BLACK };
    folder.paint("disc.png", 64, 64, disc);
    let clean = quietly(&folder, &format!("--inside disc.png {SMALL}"));
    for is_stray in [|x, _| x == 63, |x, y| (x, y) == (9, 9)] as [fn(u32, u32) -> bool; 2] {
        folder.paint("disc.png", 64, 64, |x, y| {
            if is_stray(x, y) {
                [0, 0, 0, 90]
            } else {
                disc(x, y)
            }
        });
        warned(
            &folder,
            &format!("--inside disc.png {SMALL}"),
            "add `#brightness`",
        );
        assert_eq!(
            quietly(&folder, &format!("--inside disc.png#brightness {SMALL}")),
            clean
        );
    }
}

#[test]
fn a_silhouette_with_stray_colours_is_read_by_alpha_or_says_how() {
    let folder = Folder::new();
    let paint = |colour: [u8; 4], stray: [u8; 4]| {
        folder.paint("mask.png", 64, 64, |x, y| match (x, y) {
            (30..32, 30..32) => stray,
            _ if is_in_disc(x, y) => colour,
            _ => CLEAR,
        });
    };
    let masked = |mask: &str| positions(&quietly(&folder, &format!("--mask {mask} {SMALL}")));
    paint(BLACK, BLACK);
    let clean = masked("mask.png");
    paint(BLACK, [3, 3, 3, 255]);
    assert_eq!(masked("mask.png"), clean);
    paint([90, 90, 90, 255], WHITE);
    warned(&folder, &format!("--mask mask.png {SMALL}"), "add `#alpha`");
    assert_eq!(masked("mask.png#alpha"), clean);
}

#[test]
fn each_colour_of_one_image_can_be_a_mask_or_a_region() {
    let folder = Folder::with_art();
    folder.paint("art/map.png", 64, 64, |x, _| {
        if x < 32 {
            [255, 0, 0, 255]
        } else {
            [0, 255, 0, 255]
        }
    });
    for option in ["--mask", "--inside"] {
        for (channel, is_left) in [("red", true), ("Green", false)] {
            let layout = quietly(
                &folder,
                &format!("art {option} art/map.png#{channel} {SMALL}"),
            );
            assert!(positions(&layout).iter().all(|&(x, _)| if is_left {
                x <= 64.0
            } else {
                x >= 64.0
            }));
            assert!(
                placements(&layout)
                    .iter()
                    .all(|placed| placed["sprite"] != "map")
            );
        }
        let run = folder.run(&format!("place {option} art/map.png#gren"));
        run.exits(2).says("did you mean `green`");
    }
    let both = quietly(
        &folder,
        &format!("--inside art/map.png#red --avoid art/map.png#green {SMALL}"),
    );
    assert_eq!(placements(&both).len(), 30);
}

#[test]
fn an_image_that_the_canvas_distorts_is_named_unless_it_is_a_gradient() {
    let folder = Folder::new();
    folder.paint("disc.png", 64, 64, |x, y| {
        if is_in_disc(x, y) { WHITE } else { BLACK }
    });
    folder.paint("ramp.png", 64, 2, |x, _| [4 * x as u8, 255, 255, 255]);
    folder.write("zone.toml", "[[zone]]\nimage = 'disc.png'\n[[layer]]");
    for use_of_it in ["--mask disc.png", "--avoid disc.png", "zone.toml"] {
        quietly(&folder, &format!("{use_of_it} {SMALL} --width 130"));
        warned(
            &folder,
            &format!("{use_of_it} {SMALL} --width 200"),
            "other proportions",
        );
    }
    quietly(&folder, &format!("--mask ramp.png {SMALL}"));
}

#[test]
fn a_shadow_that_the_edge_cuts_is_named_with_what_keeps_it_whole() {
    let folder = Folder::new();
    let paint = |shadow: u8| {
        folder.paint("ball.png", 20, 20, |x, y| {
            if x.max(y) < 10 {
                BLACK
            } else {
                [0, 0, 0, shadow]
            }
        });
    };
    let options = "ball.png --count 12 --scale 1..2 --rotate 0..360 --width 200 --height 200";
    paint(90);
    let run = warned(&folder, options, "`ball`");
    for advice in ["--margin ", "--alpha-threshold "] {
        let value = word_after(&run, advice);
        let run = folder.run(&format!(
            "place {options} --min-ratio 0.5 {advice}{value} -o -"
        ));
        assert!(!run.exits(0).stderr.contains("shadow"));
    }
    quietly(&folder, &format!("{options} --wrap"));
    quietly(&folder, &format!("{options} --overhang"));
    paint(20);
    quietly(&folder, options);
}

#[test]
fn a_rotate_step_that_leaves_one_angle_is_named() {
    let folder = Folder::new();
    for options in ["--rotate=-15..15 --rotate-step 180", "--rotate-step 360"] {
        warned(&folder, &format!("--count 3 {options}"), "rotate-step");
    }
    quietly(&folder, "--count 3 --rotate 0..180 --rotate-step 180");
    quietly(&folder, "--count 3 --rotate 90 --rotate-step 90");
}

#[test]
fn one_bad_byte_refuses_a_scene_that_is_otherwise_utf_8() {
    let folder = Folder::new();
    folder.write(
        "mixed.toml",
        b"[[layer]]\nname = 'for\xc3\xaat'\ncount = 1 # Ren\xe9",
    );
    folder
        .run("place mixed.toml")
        .exits(2)
        .says("mixed.toml:3:16");
    folder.write(
        "old.toml",
        b"[[layer]]\nname = 'for\xeat'\ncount = 1 # Ren\xe9",
    );
    assert_eq!(folder.place("old.toml")["layers"][0]["name"], "for\u{ea}t");
}

#[test]
fn editors_are_given_the_first_frame_of_an_animation() {
    let folder = Folder::new();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 4);
    encoder.set_animated(1, 0).unwrap();
    encoder.set_sep_def_img(true).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[0; 16]).unwrap();
    writer.write_image_data(&[255; 16]).unwrap();
    writer.finish().unwrap();
    folder.write("flame.png", bytes);
    folder.run("place flame.png --count 1 -o out.tmx").exits(0);
    let map = folder.text("out.tmx");
    let source = map.split("source=\"").nth(1).unwrap().split('"').next();
    assert_eq!(folder.picture(source.unwrap())[(0, 0)].0, WHITE);
}

#[test]
fn the_advised_size_fits_in_an_area_and_on_a_ground() {
    let folder = Folder::with_art();
    folder.write("area.toml", "[[layer]]\nsize = 20");
    folder.write(
        "ground.toml",
        "[[obstacle]]\nname = 'floor'\nrect = { x = 0, y = 900, width = 1024, height = 124 }\n\
         [[layer]]\nground = 'floor'\nsprites = 'art/rock.png'",
    );
    for (scene, gap) in [
        ("area.toml", 400.0),
        ("area.toml", 800.0),
        ("ground.toml", 120.0),
    ] {
        for strategy in ["random", "grid"] {
            for seed in 0..3 {
                let place =
                    format!("place {scene} --count 30 --strategy {strategy} --seed {seed} -o -");
                let run = folder.run(&format!("{place} --gap {gap}")).exits(1);
                let scale = word_after(&run, "at about ").parse::<f64>().unwrap() / 100.0;
                folder
                    .run(&format!("{place} --gap {} --scale {scale}", gap * scale))
                    .exits(0);
            }
        }
    }
}

#[test]
fn advice_says_whose_flag_it_names() {
    let folder = Folder::new();
    folder
        .run("place --count 3 --width 70000 --height 64 -o wide.json")
        .exits(0);
    let run = folder.run("fix wide.json -o wide.png").exits(2);
    run.says("--zoom is an option of `beans place` and `beans render`");
    let run = folder.run("render wide.json").exits(2).says("--zoom");
    assert!(!run.stderr.contains("an option of"));
}

#[test]
fn switching_fill_off_leaves_a_count_alone() {
    let off = Options::new().set("fill", false);
    let scene = Scene::from_toml("[[layer]]\ncount = 7", &off).unwrap();
    assert_eq!(scene.place().unwrap().layout.placements().len(), 7);
    let small = "width = 100\nheight = 100\n[[layer]]\n";
    let place = |toml: &str| {
        Scene::from_toml(toml, &off)
            .unwrap()
            .place()
            .unwrap()
            .layout
    };
    assert_eq!(place(&format!("{small}fill = true")), place(small));
}

#[test]
fn saving_with_a_zoom_draws_at_that_zoom() {
    let folder = Folder::new();
    folder
        .run("place --count 3 --width 90 --height 60 -o a.json")
        .exits(0);
    let options = Options::new()
        .set("zoom", 2)
        .set("output", folder.path("a.png").display());
    Layout::open(folder.path("a.json"))
        .unwrap()
        .save_with(&options)
        .unwrap();
    assert_eq!(folder.picture("a.png").dimensions(), (180, 120));
}

#[test]
fn the_builder_cuts_cells_with_gutters_from_memory() {
    let mut assets = MemoryAssets::new();
    assets
        .insert_rgba("tiles.png", 7, 4, [255; 7 * 4 * 4])
        .unwrap();
    let layer = Layer::new("tiles").sprites("tiles.png").count(2);
    let layer = layer.cell(2, 2).cell_spacing(1).cell_margin(1);
    let scene = Scene::builder()
        .assets(std::sync::Arc::new(assets))
        .layer(layer)
        .build()
        .unwrap();
    let mut json = Vec::new();
    scene.place().unwrap().layout.write(&mut json).unwrap();
    let layout: Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(layout["sprites"][1]["frame"]["x"], 4);
}
