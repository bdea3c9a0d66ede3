//! Regular and even patterns, as a tile repeats them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Folder, closest_pair, placements, position, positions};

/// How many sprites each row has, from the top.
fn rows(layout: &Value) -> Vec<usize> {
    let mut rows = BTreeMap::new();
    positions(layout)
        .iter()
        .for_each(|&(_, y)| *rows.entry(y as i64).or_default() += 1);
    rows.into_values().collect()
}

#[test]
fn a_wrapped_grid_is_whole_wherever_its_count_allows() {
    let folder = Folder::new();
    for lattice in ["square", "hex", "brick"] {
        for amount in [
            "--count 24",
            "--count 48",
            "--count 72",
            "--size 130",
            "--size 57",
        ] {
            let rows = rows(&folder.place(&format!(
                "--wrap --strategy grid --lattice {lattice} {amount}"
            )));
            assert!(
                rows.iter().all(|&row| row == rows[0]),
                "{lattice} {amount}: {rows:?}"
            );
        }
    }
    folder
        .run("place --wrap --strategy grid --count 19")
        .exits(0)
        .says("a count of 20 would not");
}

#[test]
fn a_half_drop_is_a_brick_on_its_side() {
    let placed = |lattice: &str, sides: &str| {
        positions(&Folder::new().place(&format!(
            "--wrap --strategy grid --count 24 --lattice {lattice} {sides}"
        )))
    };
    let (bricks, drops) = (
        placed("brick", "--width 600 --height 400"),
        placed("half-drop", "--width 400 --height 600"),
    );
    assert!(
        bricks.len() == 24 && bricks.iter().all(|&(x, y)| drops.contains(&(y, x))),
        "{drops:?}"
    );
}

#[test]
fn a_second_grid_goes_between_the_first() {
    let folder = Folder::new();
    let layer = "[[layer]]\nstrategy = 'grid'\ncount = 16\nsize = 60\n";
    folder.write(
        "scene.toml",
        format!("width = 400\nheight = 400\nwrap = true\n{layer}{layer}"),
    );
    let points = positions(&folder.place("scene.toml"));
    assert_eq!(
        points[16..],
        points[..16]
            .iter()
            .map(|(x, y)| (x - 50.0, y - 50.0))
            .collect::<Vec<_>>()
    );
}

#[test]
fn the_largest_sprites_of_an_even_spread_are_even_by_themselves() {
    let layout = Folder::with_art()
        .place("art/tree.png art/rock.png:19 --strategy poisson --count 200 --wrap");
    let trees: Vec<_> = placements(&layout)
        .iter()
        .filter(|one| one["sprite"] == "tree")
        .map(position)
        .collect();
    // Ten on a hexagonal lattice would be 348 apart; all 200, only 78.
    assert!(trees.len() == 10 && closest_pair(&trees) > 200.0);
}
