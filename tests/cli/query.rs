//! `beans query`: points, rectangles, rays and sweeps.

use serde_json::{Value, json};

use crate::handmade::{Dice, circle, distance, layout, positions, put, rect};
use crate::support::Folder;

/// Along y = 50: a zone, a ball in it, a hair-thin fence, and the two arms of a cup. A crate stands above.
fn yard() -> Folder {
    let (dir, mut layout) = (Folder::new(), layout(200));
    layout["zones"] = json!([{"name": "camp", "shapes": [circle(40.0, 50.0, 20.0)]}]);
    layout["obstacles"] = json!([{"name": "fence", "shapes": [rect(100.0, 45.0, 100.001, 90.0)]}]);
    put(&mut layout, "cup", 150.0, 50.0);
    put(&mut layout, "ball", 40.0, 50.0);
    put(&mut layout, "crate", 100.0, 30.0);
    dir.write("a.json", layout.to_string());
    dir
}

/// The given fields of each hit.
fn hits(dir: &Folder, question: &str, fields: &[&str]) -> Value {
    let report = dir
        .run(&format!("query a.json --report json {question}"))
        .exits(0)
        .json();
    let hits = report["hits"].as_array().unwrap().iter();
    hits.flat_map(|hit| fields.iter().map(|&field| hit[field].clone()))
        .collect()
}

#[test]
fn points_and_rectangles_meet_colliders_not_their_bounds() {
    let dir = yard();
    assert_eq!(
        hits(&dir, "--point 41,52", &["kind", "placement"]),
        json!(["sprite", 1, "zone", null])
    );
    assert_eq!(hits(&dir, "--point 150,50", &["name"]), json!([]));
    assert_eq!(
        hits(&dir, "--point 150,50 --radius 3.1", &["name"]),
        json!(["cup"])
    );
    assert_eq!(hits(&dir, "--rect 147,40,6,13", &["name"]), json!([]));
    assert_eq!(
        hits(&dir, "--rect -50,-50,160,100", &["name"]),
        json!(["ball", "crate", "fence", "camp"])
    );
    assert_eq!(hits(&dir, "--rect 90,60,20,0", &["name"]), json!(["fence"]));
}

#[test]
fn a_ray_lists_what_it_hits_enters_and_leaves_in_order() {
    let dir = yard();
    let found = hits(&dir, "--ray -10,50,190,50", &["event", "name", "distance"]);
    let expected = json!([
        "enter", "camp", 30.0, "hit", "ball", 45.0, "leave", "camp", 70.0, "hit", "fence", 110.0,
        "hit", "cup", 155.0
    ]);
    assert_eq!(found, expected);
    assert_eq!(
        hits(&dir, "--ray 30,40,50,40", &["event", "point"]),
        json!(["enter", [30.0, 40.0]])
    );
    let lines = dir.run("query a.json --ray 110,50,30,50").exits(0).stdout;
    assert!(lines.starts_with(
        "9.999 px: hits obstacle fence at (100.001, 50)\n50 px: enters zone camp at (60, 50)\n"
    ));
}

#[test]
fn a_swept_circle_says_whether_a_player_fits_through() {
    let dir = yard();
    dir.run("query a.json --ray 50,40,130,40 --radius 5 --expect-clear")
        .exits(0);
    dir.run("query a.json --ray 50,40,130,40 --radius 5.01 --expect-clear")
        .exits(1)
        .says("crate");
    dir.run("query a.json --ray 50,40,130,40 --radius 6 --expect-clear --ignore main")
        .exits(1)
        .says("fence");
    dir.run(
        "query a.json --ray 50,40,130,40 --radius 6 --expect-clear --ignore main --ignore fence",
    )
    .exits(0);
    assert_eq!(
        dir.run("query a.json --point 40,50 --expect-clear --report json")
            .exits(1)
            .json()["ok"],
        false
    );
}

#[test]
fn a_wrapped_canvas_repeats_along_the_ray() {
    let (dir, mut layout) = (Folder::new(), layout(100));
    layout["canvas"]["wrap"] = json!("x");
    layout["zones"] = json!([{"name": "belt", "shapes": [rect(0.0, 40.0, 100.0, 60.0)]}]);
    put(&mut layout, "ball", 2.0, 50.0);
    dir.write("a.json", layout.to_string());
    let found = hits(&dir, "--ray 50,50,250,50", &["name", "distance"]);
    assert_eq!(found, json!(["belt", 0.0, "ball", 47.0, "ball", 147.0]));
    assert_eq!(
        hits(&dir, "--point 99,50", &["name"]),
        json!(["ball", "belt"])
    );
    dir.run("query a.json --ray 0,0,9999999,0")
        .exits(2)
        .says("limit");
}

#[test]
fn long_sweeps_through_a_crowd_agree_with_brute_force() {
    let (dir, mut dice) = (Folder::new(), Dice::new(4));
    dir.run("place --count 800 --size 20 -o a.json").exits(0);
    let all = positions(&dir.json("a.json"));
    for radius in [0.0, 0.0, 0.0, 4.0, 30.0, 200.0] {
        let [x1, y1, x2, y2] = [(); 4].map(|()| dice.between(-100.0, 1100.0));
        let is_hit = |&index: &usize| {
            let ([x, y], dx, dy) = (all[index], x2 - x1, y2 - y1);
            let along = (((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            distance([x, y], [x1 + along * dx, y1 + along * dy]) < 10.0 + radius
        };
        let found = hits(
            &dir,
            &format!("--ray {x1},{y1},{x2},{y2} --radius {radius}"),
            &["placement"],
        );
        let mut found: Vec<usize> = serde_json::from_value(found).unwrap();
        found.sort_unstable();
        assert!(!found.is_empty() && found.into_iter().eq((0..all.len()).filter(is_hit)));
    }
}

#[test]
fn a_question_that_makes_no_sense_is_refused() {
    let dir = yard();
    let cases = [
        ("", "--point"),
        ("--point 1,2 --ray 1,2,3,4", "cannot be used with"),
        ("--point 1", "X,Y"),
        ("--point NaN,1", "--point"),
        ("--ray 0,0,1e99,0", "--ray"),
        ("--rect 0,0,-5,5", "negative"),
        ("--ray 0,0,1,1 --radius -1", "--radius"),
        ("--point 1,1 --ignore fense", "did you mean `fence`?"),
    ];
    for (question, words) in cases {
        dir.run(&format!("query a.json {question}"))
            .exits(2)
            .says(words);
    }
}
