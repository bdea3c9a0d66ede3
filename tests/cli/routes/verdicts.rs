//! When a route counts as closed.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::erosion::Reach;
use super::{CANVAS, ROUTE, rect, with_scene};
use crate::support::{Folder, distance};

const NOTHING: &str = "[[layer]]\nname = 'a'\ncount = 0\n";

/// A wall across the canvas, with a gate of this height at y = 100.
fn wall(kind: &str, gate: i32) -> String {
    rect(kind, "wall", [150, 0, 100, 100]) + &rect(kind, "wall", [150, 100 + gate, 100, 300])
}

#[test]
fn a_gap_as_wide_as_the_disc_is_open_and_a_narrower_one_is_named() {
    let folder = with_scene(&[CANVAS, &wall("obstacle", 24), NOTHING, ROUTE]);
    folder.run("place scene.toml -o a.json").exits(0);

    let folder = with_scene(&[CANVAS, &wall("obstacle", 23), NOTHING, ROUTE]);
    let run = folder
        .run("place scene.toml -o a.json --report json")
        .exits(1);
    let run = run
        .says("route `main` is closed at")
        .says("before any sprite is placed");
    let fault = &run.json()["faults"][0];
    assert_eq!([&fault["kind"], &fault["name"]], ["route", "main"]);
    let [x, y] = [0, 1].map(|axis| fault["point"][axis].as_f64().unwrap());
    assert!(
        (135.0..265.0).contains(&x) && (100.0..123.0).contains(&y),
        "{fault}"
    );
    assert!(!folder.path("a.json").exists());
}

#[test]
fn a_stop_in_a_corridor_as_wide_as_the_disc_is_reached() {
    let door = rect("zone", "door", [200, 101, 5, 5]);
    let route = ROUTE.replace("[360, 200]", "'door'");
    let folder = with_scene(&[CANVAS, &wall("obstacle", 24), &door, NOTHING, &route]);
    folder.run("place scene.toml -o a.json").exits(0);
}

#[test]
fn stops_inside_an_obstacle_are_not_reached() {
    let slab = rect("obstacle", "slab", [0, 100, 400, 200]);
    let folder = with_scene(&[CANVAS, &slab, NOTHING, ROUTE]);
    let run = folder.run("place scene.toml -o a.json").exits(1);
    run.says("has no room at (40, 200)");
}

#[test]
fn a_region_blocks_only_if_named_and_an_obstacle_unless_ignored() {
    for (kind, key, code) in [
        ("zone", "", 0),
        ("zone", "blocked-by = 'wall'", 1),
        ("obstacle", "", 1),
        ("obstacle", "ignore = 'wall'", 0),
    ] {
        let folder = with_scene(&[CANVAS, &wall(kind, 0), NOTHING, ROUTE, key]);
        folder
            .run("place scene.toml -o a.json --partial")
            .exits(code);
        folder.run("check a.json").exits(code);
    }
}

#[test]
fn a_query_takes_a_region_for_an_obstacle() {
    let folder = with_scene(&[CANVAS, &wall("zone", 24), NOTHING]);
    folder.run("place scene.toml -o a.json").exits(0);
    let query = "query a.json --ray 40,200,360,200 --expect-clear";
    folder.run(query).exits(0);
    let run = folder.run(&format!("{query} --blocked-by wall")).exits(1);
    assert_eq!(run.stdout, "110 px: hits obstacle wall at (150, 200)\n");
    let run = folder.run(&format!("{query} --blocked-by wal")).exits(2);
    run.says("did you mean `wall`");
}

const ENDS: [(f64, f64); 2] = [(30.0, 40.0), (130.0, 110.0)];

/// Circles and boxes at random, which may overlap but keep off the route's ends.
fn jumble(things: &[(f64, f64, f64)], boxes: usize, wraps: bool) -> Value {
    let is_clear = |&&(x, y, size): &&(f64, f64, f64)| {
        ENDS.iter()
            .all(|&end| distance(end, (x, y)) > 14.0 + 1.5 * size)
    };
    let mut clear = things.iter().filter(is_clear);
    let shapes: Vec<Value> = (clear.by_ref().take(boxes))
        .map(
            |(x, y, size)| json!({"type": "box", "min": [x - size, y], "max": [x + size, y + 2.0]}),
        )
        .collect();
    let placements: Vec<Value> = clear
        .map(|(x, y, size)| json!({"layer": "a", "sprite": "dot", "x": x, "y": y, "scale": size}))
        .collect();
    let dot = json!({"type": "circle", "center": [1, 1], "radius": 1});
    json!({
        "format": "beans-layout",
        "version": 2,
        "canvas": {"width": 160, "height": 150, "wrap": if wraps { "both" } else { "none" }},
        "sprites": [{"name": "dot", "width": 2, "height": 2, "pivot": [1, 1], "collider": dot}],
        "layers": [{"name": "a", "ignore": ["a", "bars"]}],
        "obstacles": [{"name": "bars", "shapes": shapes}],
        "routes": [{"name": "main", "through": ENDS, "width": 16}],
        "placements": placements,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        cases: 40,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn check_agrees_with_erosion(
        things in prop::collection::vec((0.0..160.0, 0.0..150.0, 2.0..12.0), 25..70),
        boxes in 0..12usize,
        wraps: bool,
    ) {
        let layout = jumble(&things, boxes, wraps);
        let folder = Folder::new();
        folder.write("a.json", layout.to_string());
        let report = folder.run("check a.json --report json").json();
        let mut faults = report["faults"].as_array().unwrap().iter();
        let is_closed = faults.any(|fault| fault["kind"] == "route");
        // The raster is given the benefit of its doubt.
        let width = if is_closed { 17.0 } else { 15.0 };
        let gets_through = Reach::from(ENDS[0], &layout, width).gets_to(ENDS[1], 1.0);
        prop_assert_eq!(gets_through, !is_closed, "{}", layout);
    }
}
