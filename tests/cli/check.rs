//! `beans check`: what it finds, and how it says so.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::handmade::{Dice, SPRITES, circle, distance, layout, positions, put, rect};
use crate::support::Folder;

/// Each fault as its kind, placements and amount. The exit code and `ok` must agree with them.
fn faults(layout: &Value) -> Vec<Value> {
    let dir = Folder::new();
    dir.write("a.json", layout.to_string());
    let run = dir.run("check a.json --report json");
    let report = run.json();
    let faults = report["faults"].as_array().unwrap();
    assert_eq!(
        (run.code, &report["ok"]),
        (
            Some(i32::from(!faults.is_empty())),
            &json!(faults.is_empty())
        )
    );
    faults
        .iter()
        .map(|fault| json!([fault["kind"], fault["placements"], fault["amount"]]))
        .collect()
}

#[test]
fn touching_passes_and_an_overlap_is_measured() {
    for sprite in ["ball", "crate", "pill", "cup"] {
        let mut layout = layout(100);
        put(&mut layout, sprite, 5.0, 5.0);
        put(&mut layout, sprite, 15.0, 5.0);
        assert_eq!(faults(&layout), [json!(null); 0]);
        layout["placements"][1]["x"] = json!(14.75);
        assert_eq!(
            faults(&layout),
            [json!(["overlap", [0, 1], 0.25])],
            "{sprite}"
        );
    }
}

#[test]
fn each_stored_rule_has_its_own_kind_of_fault() {
    let cases = [
        (json!({"gap": 12}), json!(["gap", [0, 1], 2.0])),
        (json!({"gap_to": {"main": 11}}), json!(["gap", [0, 1], 1.0])),
        (json!({"same_gap": 13}), json!(["same_gap", [0, 1], 3.0])),
        (
            json!({"gap_to": {"rock": 26}}),
            json!(["obstacle", [1], 1.0]),
        ),
        (json!({"avoid": ["left"]}), json!(["avoid", [0], 10.0])),
        (json!({"inside": ["left"]}), json!(["inside", [1], 20.0])),
        (json!({"snap": 4}), json!(["snap", [0], 2.0])),
        (
            json!({"near": {"to": "left", "within": 4}}),
            json!(["near", [1], 6.0]),
        ),
        (json!({"ground": "step"}), json!(["ground", [1], 3.0])),
        (
            json!({"required": 5, "placed": 5}),
            json!(["threshold", [], 3.0]),
        ),
    ];
    for (mut layer, expected) in cases {
        let mut layout = layout(200);
        let y = if layer["snap"].is_null() { 52.0 } else { 50.0 };
        put(&mut layout, "ball", 40.0, y);
        put(&mut layout, "ball", 60.0, 52.0);
        layout["obstacles"] = json!([{"name": "rock", "shapes": [circle(100.0, 52.0, 10.0)]}]);
        layout["areas"] = json!([
            {"name": "left", "shapes": [rect(0.0, 0.0, 45.0, 200.0)]},
            {"name": "step", "shapes": [rect(0.0, 57.0, 50.0, 70.0), rect(50.0, 60.0, 80.0, 70.0)]},
        ]);
        layer["name"] = json!("main");
        layout["layers"] = json!([layer]);
        assert_eq!(faults(&layout), [expected]);
    }
}

#[test]
fn either_layer_may_ignore_the_other_or_an_obstacle() {
    let mut layout = layout(100);
    layout["layers"] = json!([{"name": "main"}, {"name": "moss", "ignore": ["main", "rock"]}]);
    layout["obstacles"] = json!([{"name": "rock", "shapes": [circle(60.0, 50.0, 3.0)]}]);
    put(&mut layout, "ball", 55.0, 50.0)["layer"] = json!("moss");
    put(&mut layout, "ball", 50.0, 50.0);
    assert_eq!(faults(&layout), [json!(null); 0]);
    layout["layers"][1]["ignore"] = json!([]);
    assert_eq!(
        faults(&layout),
        [
            json!(["obstacle", [0], 3.0]),
            json!(["overlap", [0, 1], 5.0])
        ]
    );
}

#[test]
fn a_wrapped_canvas_has_no_edge_but_collides_across_it() {
    let mut layout = layout(100);
    put(&mut layout, "ball", 2.0, 50.0);
    put(&mut layout, "ball", 94.0, 50.0);
    assert_eq!(faults(&layout), [json!(["off_canvas", [0], 3.0])]);
    layout["canvas"]["wrap"] = json!("x");
    assert_eq!(faults(&layout), [json!(["overlap", [0, 1], 2.0])]);
    layout["placements"] = json!([]);
    layout["canvas"]["width"] = json!(9);
    put(&mut layout, "ball", 2.0, 50.0);
    assert_eq!(faults(&layout), [json!(["wrap", [0], null])]);
}

#[test]
fn zones_count_what_touches_them_and_stale_tags_only_warn() {
    let (dir, mut layout) = (Folder::new(), layout(100));
    layout["zones"] =
        json!([{"name": "camp", "shapes": [circle(20.0, 20.0, 9.0)], "expect": [{"min": 1}]}]);
    put(&mut layout, "ball", 80.0, 80.0)["zones"] = json!(["camp"]);
    assert_eq!(faults(&layout), [json!(["expectation", [], 1.0])]);
    put(&mut layout, "ball", 20.0, 34.0);
    dir.write("a.json", layout.to_string());
    dir.run("check a.json")
        .exits(0)
        .says("zone tags of 2 placements are stale");
    layout["zones"][0]["expect"] = json!([{"layer": "main", "max": 0}]);
    assert_eq!(faults(&layout), [json!(["expectation", [], 1.0])]);
}

#[test]
fn disturbed_circles_of_many_sizes_agree_with_brute_force() {
    for (seed, wrap) in ["none", "x", "both"].into_iter().enumerate() {
        let (mut dice, mut layout) = (Dice::new(seed as u64), layout(600));
        layout["canvas"]["wrap"] = json!(wrap);
        layout["layers"] = json!([{"name": "main", "gap": 0.5}, {"name": "wide", "gap": 3}]);
        let mut balls = Vec::new();
        for _ in 0..1200 {
            let at = [dice.between(-10.0, 610.0), dice.between(-10.0, 610.0)];
            let (scale, is_wide) = (
                if dice.chance(0.01) {
                    9.0
                } else {
                    dice.between(0.1, 1.5)
                },
                dice.chance(0.3),
            );
            let placement = put(&mut layout, "ball", at[0], at[1]);
            (placement["scale"], placement["layer"]) =
                (json!(scale), json!(if is_wide { "wide" } else { "main" }));
            balls.push((at, 5.0 * scale, if is_wide { 3.0 } else { 0.5f64 }));
        }
        let wraps = [wrap != "none", wrap == "both"];
        let mut expected = BTreeSet::new();
        for (index, &(at, radius, gap)) in balls.iter().enumerate() {
            if (0..2).any(|axis| !wraps[axis] && (at[axis] - 300.0).abs() + radius > 300.0) {
                expected.insert(json!([index]).to_string());
            }
            for (other, &(other_at, other_radius, other_gap)) in balls[..index].iter().enumerate() {
                let apart = [0, 1].map(|axis| (at[axis] - other_at[axis]).abs());
                let apart = [0, 1].map(|axis| {
                    if wraps[axis] {
                        apart[axis].min(600.0 - apart[axis])
                    } else {
                        apart[axis]
                    }
                });
                if distance(apart, [0.0; 2]) < radius + other_radius + gap.max(other_gap) {
                    expected.insert(json!([other, index]).to_string());
                }
            }
        }
        let mut found: Vec<String> = faults(&layout)
            .iter()
            .map(|fault| fault[1].to_string())
            .collect();
        found.sort();
        assert!(
            expected.len() > 500 && found.iter().eq(&expected),
            "wrap {wrap}"
        );
    }
}

#[test]
fn a_tenth_of_a_pixel_is_found_among_100_000() {
    let dir = Folder::new();
    dir.run("place --count 100000 --size 10 --width 6000 --height 6000 -o a.json")
        .exits(0);
    dir.run("check a.json").exits(0);
    let mut layout = dir.json("a.json");
    let all = positions(&layout);
    let is_roomy = |&index: &usize| {
        let spot = [all[index][0] + 9.9, all[index][1]];
        spot[0] < 5990.0
            && all
                .iter()
                .filter(|&&other| distance(other, spot) < 11.0)
                .count()
                == 1
    };
    let target = (50_000..).find(is_roomy).unwrap();
    layout["placements"][7]["x"] = json!(all[target][0] + 9.9);
    layout["placements"][7]["y"] = json!(all[target][1]);
    assert_eq!(faults(&layout), [json!(["overlap", [7, target], 0.1])]);
}

#[test]
fn people_get_names_places_and_amounts_and_a_long_list_is_cut() {
    let (dir, mut layout) = (Folder::new(), layout(1000));
    put(&mut layout, "crate", 10.0, 10.0)["pinned"] = json!(true);
    for index in 1..50 {
        put(&mut layout, "ball", 10.0 + 8.5 * f64::from(index), 10.0);
    }
    dir.write("a.json", layout.to_string());
    let run = dir.run("check a.json").exits(1);
    let run = run.says("pinned crate #0 at (10, 10) and ball #1 at (18.5, 10) overlap by 1.5 px");
    let run = run.says("49 faults").says("and 29 more").says("beans fix");
    assert_eq!(
        (
            run.stdout.as_str(),
            run.stderr.matches("overlap by").count()
        ),
        ("", 20)
    );
    assert_eq!(faults(&layout).len(), 49);
}

#[test]
fn several_layouts_are_all_checked_and_the_worst_sets_the_exit_code() {
    let (dir, mut layout) = (Folder::new(), layout(100));
    dir.write("good.json", layout.to_string());
    put(&mut layout, "ball", 0.0, 50.0);
    dir.write("bad.json", layout.to_string());
    let report = dir
        .run("check bad.json good.json --report json")
        .exits(1)
        .json();
    assert_eq!(
        (&report["faults"][0]["layout"], &report["layouts"][1]["ok"]),
        (&json!("bad.json"), &json!(true))
    );
    dir.run("check lost.json bad.json")
        .exits(2)
        .says("lost.json")
        .says("leaves the canvas by 5 px");
    dir.run("check bad.json good.json -o faults.png")
        .exits(2)
        .says("one layout");
    assert_eq!(dir.run("check good.json -q").exits(0).stderr, "");
}

#[test]
fn the_picture_marks_only_the_sprites_at_fault() {
    let (dir, mut layout) = (Folder::new(), layout(200));
    for x in [30.0, 36.0, 150.0] {
        put(&mut layout, "ball", x, 50.0);
    }
    dir.write("a.json", layout.to_string());
    dir.run("check a.json -o faults.png").exits(1);
    dir.run("render a.json -o plain.png").exits(0);
    let [marked, plain] = ["faults.png", "plain.png"].map(|name| dir.picture(name));
    let changed: Vec<_> = marked
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| pixel != plain.get_pixel(x, y))
        .collect();
    assert!(changed.len() > 100 && changed.iter().all(|&(x, _, _)| x < 80));
    dir.run("check a.json -o faults.csv").exits(2).says(".png");
}

#[test]
fn a_tag_that_names_a_deleted_zone_is_no_fault() {
    let mut layout = layout(100);
    put(&mut layout, "ball", 50.0, 50.0)["zones"] = json!(["camp"]);
    assert_eq!(faults(&layout), [json!(null); 0]);
}

#[test]
fn the_library_lists_the_same_pairs_as_check() {
    for (wrap, gap) in [("both", 1), ("none", 0), ("none", 3)] {
        assert_same_pairs(wrap, gap);
    }
}

fn assert_same_pairs(wrap: &str, gap: u32) {
    let (dir, mut dice, mut layout) = (Folder::new(), Dice::new(4), layout(600));
    (layout["canvas"]["wrap"], layout["layers"][0]["gap"]) = (json!(wrap), json!(gap));
    for _ in 0..1500 {
        put(
            &mut layout,
            dice.pick(&SPRITES),
            dice.between(0.0, 600.0),
            dice.between(0.0, 600.0),
        );
    }
    dir.write("a.json", layout.to_string());
    let pairs = beans::Layout::open(dir.path("a.json"))
        .unwrap()
        .colliding_pairs();
    assert!(pairs.len() > 500);
    assert_eq!(
        json!(pairs),
        faults(&layout)
            .iter()
            .map(|fault| fault[1].clone())
            .filter(|placements| placements.as_array().unwrap().len() == 2)
            .collect::<Value>()
    );
}
