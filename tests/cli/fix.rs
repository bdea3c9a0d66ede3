//! `beans fix`: what it mends, how little it moves, and what it leaves alone.

use std::f64::consts::PI;

use serde_json::{Value, json};

use crate::handmade::{Dice, SPRITES, circle, distance, layout, positions, put, rect};
use crate::random_scenes::{folder_for_scenes, scene};
use crate::support::Folder;

/// The mended layout, which must pass `check`.
fn fixed_with(layout: &Value, flags: &str) -> Value {
    let dir = Folder::new();
    dir.write("a.json", layout.to_string());
    dir.run(&format!("fix a.json -o b.json {flags}")).exits(0);
    dir.run("check b.json").exits(0);
    dir.json("b.json")
}

fn fixed(layout: &Value) -> Value {
    fixed_with(layout, "")
}

/// How far `fix` moves each sprite.
fn moves(layout: &Value) -> Vec<f64> {
    let (before, after) = (positions(layout), positions(&fixed(layout)));
    assert_eq!(before.len(), after.len());
    before
        .into_iter()
        .zip(after)
        .map(|(before, after)| distance(before, after))
        .collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn assert_near(found: &[f64], expected: &[f64]) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 0.005),
        "{found:?}, not {expected:?}"
    );
}

/// Balls thrown down with no regard for each other, on a canvas that they would cover this share of.
fn thrown(count: u32, coverage: f64) -> Value {
    let side = (f64::from(count) * 25.0 * PI / coverage).sqrt().floor();
    let (mut dice, mut layout) = (Dice::new(1), layout(side as u32));
    for _ in 0..count {
        put(
            &mut layout,
            "ball",
            dice.between(0.0, side),
            dice.between(0.0, side),
        );
    }
    layout
}

#[test]
fn a_pair_parts_by_the_shortest_way_and_bystanders_stay() {
    let mut layout = layout(100);
    put(&mut layout, "crate", 50.0, 50.0);
    put(&mut layout, "crate", 53.0, 58.0);
    put(&mut layout, "ball", 20.123_456, 20.0);
    assert_eq!(
        positions(&fixed(&layout)),
        [[50.0, 49.0], [53.0, 59.0], [20.123_456, 20.0]]
    );
    layout["placements"][1]["pinned"] = json!(true);
    assert_eq!(moves(&layout), [2.0, 0.0, 0.0]);
}

#[test]
fn sprites_leave_obstacles_and_come_back_from_afar() {
    let mut layout = layout(200);
    layout["obstacles"] = json!([{"name": "pond", "shapes": [circle(100.0, 100.0, 30.0)]}]);
    put(&mut layout, "ball", 112.0, 116.0);
    put(&mut layout, "ball", -90_000.0, 50.0);
    put(&mut layout, "crate", 198.0, 199.0);
    assert_near(&moves(&layout), &[15.0, 90_005.0, 5.0]);
}

#[test]
fn any_two_colliders_at_exactly_the_same_point_are_parted() {
    let mut layout = layout(300);
    for (row, first) in (1..).zip(SPRITES) {
        for (column, second) in (1..).zip(SPRITES) {
            put(
                &mut layout,
                first,
                f64::from(column * 50),
                f64::from(row * 50),
            );
            put(
                &mut layout,
                second,
                f64::from(column * 50),
                f64::from(row * 50),
            );
        }
    }
    assert!(
        moves(&layout)
            .iter()
            .all(|&moved| moved > 0.0 && moved < 10.1)
    );
}

#[test]
fn a_pile_of_hundreds_spreads_out() {
    let mut layout = layout(400);
    for _ in 0..400 {
        put(&mut layout, "ball", 200.0, 200.0);
    }
    assert!(mean(&moves(&layout)) < 120.0);
}

#[test]
fn disturbed_circles_at_40_percent_move_under_015_of_a_diameter() {
    let dir = Folder::new();
    dir.run("place --count 2000 --min-ratio 1 --size 20 --width 1253 --height 1253 -o a.json")
        .exits(0);
    let mut layout = dir.json("a.json");
    Dice::new(2).disturb(&mut layout, 10.0);
    let mean = mean(&moves(&layout));
    assert!(mean > 0.0 && mean < 0.15 * 20.0, "{mean}");
}

#[test]
fn circles_thrown_down_at_65_percent_are_cleared_the_same_way_each_time() {
    let layout = thrown(2000, 0.65);
    assert!(mean(&moves(&layout)) < 10.0);
    assert!(fixed(&layout) == fixed(&layout));
}

#[test]
fn disturbed_outlines_at_25_percent_are_cleared_on_whole_pixels() {
    let dir = Folder::with_art();
    dir.run(
        "place art --coverage 0.25 --rotate 0..360 --flip x --width 1500 --height 1500 -o a.json",
    )
    .exits(0);
    let mut layout = dir.json("a.json");
    Dice::new(3).disturb(&mut layout, 20.0);
    assert!(mean(&moves(&layout)) < 6.0);
    assert!(
        positions(&fixed(&layout))
            .as_flattened()
            .iter()
            .all(|value| value.fract() == 0.0)
    );
}

#[test]
fn a_pair_parts_across_a_seam() {
    let mut layout = layout(100);
    layout["canvas"]["wrap"] = json!("both");
    put(&mut layout, "ball", 99.0, 50.0)["pinned"] = json!(true);
    put(&mut layout, "ball", 98.0, 50.0);
    put(&mut layout, "ball", 50.0, 3.0)["pinned"] = json!(true);
    put(&mut layout, "ball", 50.0, 1.0);
    assert_eq!(
        positions(&fixed(&layout)),
        [[99.0, 50.0], [89.0, 50.0], [50.0, 3.0], [50.0, 93.0]]
    );
}

#[test]
fn a_stray_returns_to_the_nearest_spot_that_its_rules_allow() {
    let cases = [
        (json!({"inside": ["plot"]}), [705.0, 705.0]),
        (
            json!({"near": {"to": "plot", "within": 3}}),
            [694.343, 694.343],
        ),
        (json!({"snap": 16}), [96.0, 96.0]),
    ];
    for (mut layer, expected) in cases {
        let mut layout = layout(1000);
        layout["areas"] = json!([{"name": "plot", "shapes": [rect(700.0, 700.0, 730.0, 730.0)]}]);
        layer["name"] = json!("main");
        layout["layers"] = json!([layer]);
        put(&mut layout, "ball", 100.0, 100.0);
        let found = positions(&fixed(&layout))[0];
        assert!(distance(found, expected) < 0.01, "{layer}: {found:?}");
    }
}

#[test]
fn a_stray_comes_to_stand_on_its_ground() {
    let mut layout = layout(1000);
    layout["areas"] = json!([{"name": "plot", "shapes": [rect(700.0, 700.0, 730.0, 730.0)]}]);
    layout["layers"] = json!([{"name": "main", "ground": "plot"}]);
    put(&mut layout, "ball", 100.0, 100.0);
    let [x, y] = positions(&fixed(&layout))[0];
    assert_eq!(y, 695.0);
    assert!((705.0..=725.0).contains(&x), "{x}");
}

#[test]
fn what_grows_beside_a_sprite_follows_it() {
    let mut layout = layout(200);
    layout["layers"] =
        json!([{"name": "main"}, {"name": "moss", "near": {"to": "main", "within": 2}}]);
    put(&mut layout, "ball", -40.0, 50.0);
    put(&mut layout, "ball", -40.0, 61.0)["layer"] = json!("moss");
    layout["obstacles"] = json!([{"name": "wall", "shapes": [rect(-99.0, 20.0, 30.0, 55.0)]}]);
    let [tree, moss] = positions(&fixed(&layout))[..] else {
        panic!()
    };
    assert!((10.0..=12.001).contains(&distance(tree, moss)));
}

#[test]
fn no_push_takes_a_zone_below_what_it_expects() {
    let mut layout = layout(100);
    layout["zones"] =
        json!([{"name": "camp", "shapes": [rect(0.0, 0.0, 50.0, 100.0)], "expect": [{"min": 2}]}]);
    put(&mut layout, "ball", 52.0, 50.0);
    put(&mut layout, "ball", 54.0, 50.0);
    assert!(positions(&fixed(&layout)).iter().all(|at| at[0] <= 55.0));
}

#[test]
fn tags_are_renewed_and_unknown_fields_kept_in_place() {
    let (dir, mut layout) = (Folder::new(), layout(100));
    layout["zones"] =
        json!([{"name": "camp", "shapes": [rect(9.0, 0.0, 20.0, 100.0)], "music": "calm"}]);
    put(&mut layout, "ball", 0.0, 50.0)["loot"] = json!({"gold": [1, 2]});
    put(&mut layout, "ball", 80.0, 50.0)["zones"] = json!(["camp"]);
    dir.write("a.json", layout.to_string());
    let report = dir
        .run("fix a.json -o a.json --report json")
        .exits(0)
        .json();
    assert_eq!(report["moved"], json!([{"placement": 0, "distance": 5.0}]));
    let layout = dir.json("a.json");
    assert_eq!(layout["placements"][0]["zones"], json!(["camp"]));
    assert_eq!(layout["placements"][1]["zones"], json!(null));
    assert_eq!(layout["placements"][0]["loot"], json!({"gold": [1, 2]}));
    assert_eq!(layout["zones"][0]["music"], "calm");
}

#[test]
fn a_sound_layout_comes_back_byte_for_byte() {
    let dir = Folder::new();
    dir.run("place --count 300 -o a.json").exits(0);
    assert_eq!(
        dir.run("fix a.json -o -")
            .exits(0)
            .says("no sprite had to move")
            .stdout,
        dir.text("a.json")
    );
}

#[test]
fn what_cannot_be_mended_is_named_and_written_only_on_request() {
    let (dir, mut layout) = (Folder::new(), layout(100));
    put(&mut layout, "ball", 50.0, 50.0)["pinned"] = json!(true);
    put(&mut layout, "crate", 55.0, 50.0)["pinned"] = json!(true);
    put(&mut layout, "ball", 0.0, 20.0);
    dir.write("a.json", layout.to_string());
    dir.run("fix a.json -o b.json --drop")
        .exits(1)
        .says("pinned ball #0 at (50, 50) and pinned crate #1");
    assert!(!dir.path("b.json").exists());
    let report = dir
        .run("fix a.json -o b.json --partial --report json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["ok"], &report["faults"][0]["placements"]),
        (&json!(false), &json!([0, 1]))
    );
    assert_eq!(
        positions(&dir.json("b.json")),
        [[50.0, 50.0], [55.0, 50.0], [5.0, 20.0]]
    );
}

#[test]
fn only_drop_deletes_and_then_no_more_than_it_must() {
    let (dir, mut layout) = (Folder::new(), thrown(200, 1.1));
    put(&mut layout, "crate", 50.0, 50.0)["scale"] = json!(40);
    (0..=200).for_each(|index| layout["placements"][index]["id"] = json!(index));
    dir.write("a.json", layout.to_string());
    dir.run("fix a.json -o b.json --partial")
        .exits(1)
        .says("--drop");
    assert_eq!(positions(&dir.json("b.json")).len(), 201);

    let report = dir
        .run("fix a.json -o b.json --drop --report json")
        .exits(0)
        .json();
    let (kept, dropped) = (dir.json("b.json"), report["dropped"].as_array().unwrap());
    let ids = kept["placements"]
        .as_array()
        .unwrap()
        .iter()
        .map(|placement| placement["id"].clone());
    assert!(
        ids.eq((0..=200)
            .map(|id| json!(id))
            .filter(|id| !dropped.contains(id)))
    );
    assert!(
        dropped.contains(&json!(200)) && dropped.len() < 80,
        "{}",
        dropped.len()
    );

    layout["layers"][0]["required"] = json!(190);
    dir.write("a.json", layout.to_string());
    dir.run("fix a.json -o b.json --drop")
        .exits(1)
        .says("of the 190 that it requires");
    assert_eq!(
        positions(&fixed_with(&thrown(200, 0.5), "--drop")).len(),
        200
    );
}

#[test]
fn concave_sprites_too_crowded_to_be_pushed_apart_are_eased() {
    let dir = Folder::with_art();
    let flags = "--size 30 --rotate 0..360 --fill --effort 0.2 --width 240 --height 240";
    let mut layout = dir.place(&format!(
        "art/crescent.png art/tree.png --strategy packed {flags}"
    ));
    for placement in layout["placements"].as_array_mut().unwrap() {
        placement["scale"] = json!(placement["scale"].as_f64().unwrap() * 0.96);
    }
    Dice::new(1).disturb(&mut layout, 2.0);
    dir.write("a.json", layout.to_string());
    dir.run("check a.json").exits(1);
    dir.run("fix a.json -o b.json").exits(0);
    dir.run("check b.json").exits(0);
}

#[test]
fn drop_deletes_what_release_1_did_where_easing_would_find_room() {
    let dir = folder_for_scenes();
    dir.write("scene.toml", scene(26));
    dir.run("place scene.toml -o a.json").exits(0);
    let mut layout = dir.json("a.json");
    Dice::new(26).disturb(&mut layout, 3.0);
    dir.write("a.json", layout.to_string());
    dir.run("fix a.json -o eased.json").exits(0);
    let report = dir.run("fix a.json --drop -o b.json --report json").json();
    assert_eq!(report["dropped"], json!([84]));
}
