//! A tileset as sprites, and sprites on the centres of cells.

use std::collections::BTreeSet;

use serde_json::json;

use super::{replace, with_maps};
use crate::support::{Folder, placements, positions};

const PROPS: &str = r#"<tileset name="props" tilewidth="10" tileheight="12" tilecount="4" columns="4" objectalignment="top">
 <tileoffset x="2" y="-3"/>
 <image source="props.png" width="40" height="12"/>
 <tile id="0" type="Plant" probability="3"><objectgroup><object x="3" y="8" width="4" height="4"/></objectgroup></tile>
 <tile id="1" type="Plant"/>
 <tile id="2" probability="0"/>
</tileset>"#;

fn with_props() -> Folder {
    let folder = with_maps();
    folder.paint("sets/props.png", 40, 12, |x, y| {
        [6 * x as u8, 20 * y as u8, 0, 255]
    });
    folder.write("sets/props.tsx", PROPS);
    folder
}

#[test]
fn tiles_are_picked_and_bring_their_probabilities_and_shapes() {
    let folder = with_props();
    let counts = |input: &str| {
        let layout = folder.place(&format!("{input} --count 20"));
        [0, 1, 2, 3].map(|id| {
            let all = placements(&layout).iter();
            all.filter(|one| one["sprite"] == format!("props_{id}"))
                .count()
        })
    };
    assert_eq!(counts("sets/props.tsx"), [12, 4, 0, 4]);
    assert_eq!(counts("sets/props.tsx#Plant"), [15, 5, 0, 0]);
    assert_eq!(counts("sets/props.tsx#1..3"), [0, 10, 0, 10]);
    assert_eq!(
        counts("sets/props.tsx#0 sets/props.tsx#1:6 sets/props.tsx#props_3:6"),
        [4, 8, 0, 8]
    );

    let collider = |options: &str| {
        folder.place(&format!("sets/props.tsx#0 {options}"))["sprites"][0]["collider"].clone()
    };
    assert_eq!(
        collider(""),
        json!({ "type": "box", "min": [3, 8], "max": [7, 12] })
    );
    assert_eq!(collider("--collider box")["min"], json!([0, 0]));
    for (input, cause) in [
        ("#Plan", "did you mean `Plant`"),
        ("#2", "probability"),
        (" --cell 5", "cut already"),
    ] {
        folder
            .run(&format!("place sets/props.tsx{input}"))
            .exits(2)
            .says(cause);
    }
    folder.write("sets/props.tsx", &PROPS[..200]);
    folder
        .run("place sets/props.tsx")
        .exits(2)
        .says("props.tsx:");
}

#[test]
fn a_dressed_map_shows_the_tilesets_own_tiles_and_keeps_them() {
    for (map, output) in [("isle.tmx", "out/a.tmx"), ("village.tmj", "out/a.tmj")] {
        let folder = with_props();
        let place = format!(
            "place sets/props.tsx --count 12 --flip both --rotate 0..90 --map {map} -o {output}"
        );
        let layout = folder
            .run(&format!("{place} -o - -o a.png --background map"))
            .exits(0)
            .json();
        let first = folder.text(output);
        assert_eq!(first.matches("../sets/props.tsx").count(), 1);
        assert!(!first.contains("\"tiles\"/>") && !folder.path("out/a_sprites").exists());
        for again in [&place, &place.replace(map, output)] {
            folder.run(&format!("{again} --background map")).exits(0);
            assert_eq!(folder.text(output), first);
        }
        folder
            .run(&format!("check {output}"))
            .exits(0)
            .says("12 placements");
        let kept = folder
            .run(&format!("{place} --keep {output} --seed 1 -o -"))
            .exits(0)
            .json();
        assert_eq!(kept["placements"], layout["placements"]);
    }
}

#[test]
fn a_tinted_tile_is_a_picture_of_our_own_and_another_scene_leaves_both_alone() {
    let folder = with_props();
    let layer = "map = 'isle.tmx'\noutput = 'out.tmx'\n[[layer]]\ncount = 8\n";
    folder.write(
        "a.toml",
        format!("{layer}into = 'a'\nsprites = 'sets/props.tsx#1'\ntint = ['white', 'red']"),
    );
    folder.write("b.toml", format!("{layer}into = 'b'\nsize = 9"));
    folder.run("place a.toml").exits(0);
    assert_eq!(folder.path("out_sprites").read_dir().unwrap().count(), 1);
    replace(&folder, "isle.tmx", "tilecount=\"2\"", "tilecount=\"9\"");
    folder.run("place b.toml").exits(0);
    folder.run("check out.tmx").exits(0).says("16 placements");
    folder.run("place a.toml").exits(0);
}

/// The centres of all cells, by Tiled's formulas.
fn centres(
    columns: u32,
    rows: u32,
    centre: impl Fn(u32, u32) -> (u32, u32),
) -> BTreeSet<(u32, u32)> {
    let cells = (0..columns * rows).map(|index| centre(index % columns, index / columns));
    cells.collect()
}

#[test]
fn a_fill_takes_the_centre_of_every_cell_and_no_other_place() {
    let folder = with_props();
    let hexagons =
        r#"orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="20""#;
    folder.write(
        "hex.tmx",
        folder
            .text("isle.tmx")
            .replacen(r#"orientation="isometric""#, hexagons, 1),
    );
    folder.write(
        "rows.tmx",
        folder
            .text("isle.tmx")
            .replacen("isometric", "staggered", 1),
    );
    let layer =
        "[[layer]]\nsprites = 'sets/props.tsx#1'\nignore = 'collision:Rocks?'\nsnap = 'cell'\n";
    folder.write("scene.toml", layer);
    for (map, expected) in [
        (
            "isle.tmx",
            centres(6, 5, |c, r| ((c + 5 - r) * 32, (c + r + 1) * 16)),
        ),
        (
            "hex.tmx",
            centres(6, 5, |c, r| (c * 42 + 32, r * 32 + 32 - c % 2 * 16)),
        ),
        (
            "rows.tmx",
            centres(6, 5, |c, r| (c * 64 + 32 + r % 2 * 32, r * 16 + 16)),
        ),
        ("cave.ldtk", centres(12, 8, |c, r| (c * 16 + 8, r * 16 + 8))),
    ] {
        for amount in [
            "--fill",
            "--count 9 --strategy poisson",
            "--count 9 --strategy clustered",
        ] {
            let layout = folder.place(&format!("scene.toml --map {map} {amount}"));
            assert_eq!(layout["version"], 2);
            let exact = positions(&layout)
                .into_iter()
                .filter(|(x, y)| x.fract() + y.fract() == 0.0);
            let found: BTreeSet<_> = exact.map(|(x, y)| (x as u32, y as u32)).collect();
            assert!(found.is_subset(&expected), "{map} {amount}");
            assert_eq!(
                found.len(),
                if amount == "--fill" {
                    expected.len()
                } else {
                    9
                },
                "{map} {amount}"
            );
        }
    }
}

#[test]
fn a_sprite_off_its_cell_is_a_fault_that_fix_mends() {
    let folder = with_props();
    let mut layout = folder.place("--size 12 --count 9 --snap cell --map isle.tmx");
    let before = positions(&layout);
    layout["placements"][0]["x"] = (before[0].0 + 5.0).into();
    folder.write("a.json", layout.to_string());
    folder
        .run("check a.json")
        .exits(1)
        .says("off the centre of its cell");
    assert_eq!(
        positions(&folder.run("fix a.json -o -").exits(0).json()),
        before
    );

    folder
        .run("place --snap cell")
        .exits(2)
        .says("without a map");
    for (option, name) in [
        ("--strategy packed", "packed"),
        ("--ground Ground", "ground"),
        ("--wrap", "wrap"),
    ] {
        folder
            .run(&format!("place --snap cell --map isle.tmx {option}"))
            .exits(2)
            .says(name);
    }
}
