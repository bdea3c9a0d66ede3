//! Real art, with its soft edges, wide borders, holes and islands.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::support::{Folder, placements, position};

pub fn sample(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("BEANS_SAMPLES").expect("BEANS_SAMPLES names the samples' folder"))
        .join(name)
}

fn with_sprites() -> Folder {
    let folder = Folder::new();
    folder.copy(&sample("sprites"), ".");
    folder
}

/// Places `count` sprites apart, asserts that the picture is just their `expected` pixels, and says how many differ.
pub fn assert_drawn(
    folder: &Folder,
    input: &str,
    count: usize,
    expected: impl Fn(&str) -> RgbaImage,
) -> usize {
    let options =
        "--width 3000 --height 3000 --collider box --alpha-threshold 1 --pivot 0,0 --min-ratio 1";
    folder
        .run(&format!("place {input} --count {count} {options}"))
        .exits(0);
    let (layout, mut picture) = (folder.json("beans.json"), folder.picture("beans.png"));
    let mut names = BTreeSet::new();
    for placement in placements(&layout) {
        let (name, (left, top)) = (placement["sprite"].as_str().unwrap(), position(placement));
        for (x, y, pixel) in expected(name)
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[3] > 0)
        {
            let drawn = &mut picture[((left + f64::from(x)) as u32, (top + f64::from(y)) as u32)];
            assert_eq!(drawn, pixel, "{name} at {x}, {y}");
            drawn[3] = 0;
        }
        names.insert(name);
    }
    assert!(
        picture.pixels().all(|pixel| pixel[3] == 0),
        "{input} draws pixels of no sprite"
    );
    names.len()
}

#[test]
#[ignore = "needs the samples"]
fn every_folder_is_placed_without_a_fault_with_every_collider() {
    let folder = with_sprites();
    for input in ["large --size 64", "padded", "pixel", "topdown"] {
        for collider in ["circle", "box", "capsule", "hull", "outline"] {
            let options = "--rotate 0..360 --scale 0.6..1.3 --flip both --gap 2.5 -o out.json";
            folder
                .run(&format!("place {input} --collider {collider} {options}"))
                .exits(0);
            folder.run("check out.json").exits(0);
        }
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_fill_of_leaves_and_rocks_covers_46_percent_with_solid_pixels() {
    let folder = with_sprites();
    let inputs = ["tile_70", "tile_71", "tile_72", "rock1"]
        .map(|name| format!("topdown/{name}.png"))
        .join(" ");
    folder
        .run(&format!(
            "place {inputs} --fill --rotate 0..360 --width 1536 --height 1536"
        ))
        .exits(0);
    let solid = folder
        .picture("beans.png")
        .pixels()
        .filter(|pixel| pixel[3] >= 128)
        .count();
    assert!(
        solid * 100 >= 46 * 1536 * 1536,
        "{}",
        solid as f64 / (1536.0 * 1536.0)
    );
}

#[test]
#[ignore = "needs the samples"]
fn a_large_tree_among_small_plants_gets_its_share_of_a_crowded_canvas() {
    let folder = with_sprites();
    for strategy in ["random", "clustered", "poisson"] {
        let layout = folder.place(&format!(
            "topdown/tree_large.png pixel/grass-1.png:9 --count 110 --strategy {strategy}"
        ));
        let trees = placements(&layout)
            .iter()
            .filter(|placement| placement["sprite"] == "tree_large")
            .count();
        assert_eq!((trees, placements(&layout).len()), (11, 110), "{strategy}");
    }
}
