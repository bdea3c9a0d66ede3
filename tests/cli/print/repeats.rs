//! Half-drop and brick repeats, and pictures of several tiles.

use std::collections::BTreeSet;

use image::RgbaImage;
use serde_json::json;

use crate::support::{Folder, STRATEGIES, closest_pair, positions};

const STAGGERED: [&str; 2] = ["half-drop", "brick"];

/// Where the manual says that a tile lies, for tiles of this size.
fn offset(repeat: &str, (width, height): (f64, f64), column: i32, row: i32) -> (f64, f64) {
    let [column, row] = [column, row].map(f64::from);
    match repeat {
        "half-drop" => (column * width, (row + column / 2.0) * height),
        "brick" => ((column + row / 2.0) * width, row * height),
        _ => (column * width, row * height),
    }
}

fn offsets(repeat: &str, size: (f64, f64), most: i32) -> impl Iterator<Item = (f64, f64)> {
    let steps = -most..=most;
    (steps.clone())
        .flat_map(move |row| (steps.clone()).map(move |column| offset(repeat, size, column, row)))
}

/// The points, and their copies in the tiles around.
fn repeated(points: &[(f64, f64)], repeat: &str, size: (f64, f64)) -> Vec<(f64, f64)> {
    offsets(repeat, size, 2)
        .flat_map(|(right, down)| points.iter().map(move |(x, y)| (x + right, y + down)))
        .collect()
}

fn pasted(tile: &RgbaImage, repeat: &str, (width, height): (u32, u32), bleed: i64) -> RgbaImage {
    let mut picture = RgbaImage::new(width, height);
    for (x, y) in offsets(repeat, (tile.width().into(), tile.height().into()), 6) {
        image::imageops::replace(&mut picture, tile, x as i64 + bleed, y as i64 + bleed);
    }
    picture
}

#[test]
fn every_strategy_keeps_its_gap_across_the_seams_and_tiles_as_documented() {
    for repeat in STAGGERED {
        for strategy in STRATEGIES {
            let folder = Folder::new();
            let options = format!(
                "--width 120 --height 90 --repeat {repeat} --strategy {strategy} --gap 3 --fill \
                 -o a.json -o tile.png"
            );
            folder.run(&format!("place {options}")).exits(0);
            folder.run("check a.json").exits(0);
            let layout = folder.json("a.json");
            assert_eq!(layout["canvas"]["repeat"], repeat);
            assert_eq!(layout["version"], 2);
            let points = repeated(&positions(&layout), repeat, (120.0, 90.0));
            assert!(closest_pair(&points) > 23.0 - 1e-6, "{options}");

            folder.run("render a.json --tiles 4x2 -o all.png").exits(0);
            let expected = pasted(&folder.picture("tile.png"), repeat, (480, 180), 0);
            assert!(folder.picture("all.png") == expected, "{options}");
        }
    }
}

#[test]
fn tiles_and_their_bleed_are_copies_at_any_zoom() {
    for repeat in ["straight", "half-drop", "brick"] {
        let folder = Folder::with_art();
        let place = "place art/rock.png --width 151 --height 131 --size 40 --rotate 0..360";
        folder
            .run(&format!("{place} --repeat {repeat} --zoom 1.37"))
            .exits(0);
        folder
            .run("render beans.json --tiles 2x3 --bleed 8 -o all.png")
            .exits(0);
        let tile = folder.picture("beans.png");
        let size = (2 * tile.width() + 22, 3 * tile.height() + 22);
        assert!(folder.picture("all.png") == pasted(&tile, repeat, size, 11));
    }
}

#[test]
fn a_sprite_on_a_staggered_seam_is_drawn_whole() {
    for repeat in STAGGERED {
        let folder = Folder::with_art();
        let options = "art/rock.png --width 101 --height 91 --size 40 --rotate 30 --count 1";
        let mut layout = folder.place(&format!("{options} --repeat {repeat} --zoom 1.3"));
        let mut paint_at = |x: f64, y: f64| {
            layout["placements"][0]["x"] = json!(x);
            layout["placements"][0]["y"] = json!(y);
            folder.write("a.json", layout.to_string());
            folder.run("render a.json").exits(0);
            let picture = folder.picture("a.png");
            picture
                .pixels()
                .map(|pixel| f64::from(pixel[3]))
                .sum::<f64>()
        };
        let whole = paint_at(50.0, 45.0);
        for (x, y) in [(1.0, 2.0), (99.0, 45.0), (50.0, 90.0), (100.0, 89.0)] {
            assert!(
                (paint_at(x, y) / whole - 1.0).abs() < 0.002,
                "{repeat} {x} {y}"
            );
        }
    }
}

#[test]
fn a_grid_carries_on_into_staggered_tiles() {
    for repeat in STAGGERED {
        for lattice in ["square", "hex", "brick", "half-drop"] {
            let options = format!(
                "--width 240 --height 200 --strategy grid --fill --size 27 --snap 0 \
                 --repeat {repeat} --lattice {lattice}"
            );
            let points = positions(&Folder::new().place(&options));
            let all = repeated(&points, repeat, (240.0, 200.0));
            // On a lattice, every point has its neighbours in the same places.
            let neighbourhoods = points.iter().map(|(x, y)| {
                let offsets = all.iter().map(|other| (other.0 - x, other.1 - y));
                let near = offsets.filter(|(x, y)| x.abs().max(y.abs()) < 47.0);
                near.map(|(x, y)| [x, y].map(|length| (length + 0.1).round() as i64))
                    .collect::<BTreeSet<_>>()
            });
            assert_eq!(
                neighbourhoods.collect::<BTreeSet<_>>().len(),
                1,
                "{options}"
            );
        }
    }
}

#[test]
fn check_fix_and_query_see_across_a_staggered_seam() {
    let folder = Folder::new();
    let mut layout = folder.place("--width 200 --height 200 --repeat half-drop --count 2");
    for (index, [x, y]) in [[195, 150], [5, 50]].into_iter().enumerate() {
        layout["placements"][index]["x"] = json!(x);
        layout["placements"][index]["y"] = json!(y);
    }
    folder.write("a.json", layout.to_string());
    folder.run("check a.json").exits(1);
    let hits = folder.run("query a.json --point 2in,150 --report json");
    assert_eq!(hits.json()["hits"].as_array().unwrap().len(), 2);
    folder.run("fix a.json -o b.json").exits(0);
    let points = repeated(
        &positions(&folder.json("b.json")),
        "half-drop",
        (200.0, 200.0),
    );
    assert!((20.0..21.0).contains(&(closest_pair(&points) + 1e-6)));
}
