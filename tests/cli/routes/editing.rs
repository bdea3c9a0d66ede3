//! Routes that a hand edit has closed.

use serde_json::{Value, json};

use super::erosion::Reach;
use super::{CANVAS, END, ROUTE, START, TRUNKS, WIDTH, add_sprite, rect, with_scene};
use crate::support::{Folder, distance, placements, positions};

/// A full wood as `a.json`, with one more trunk in the middle of the way, and where that is.
fn closed_wood(seed: u32, is_pinned: bool) -> (Folder, Value, (f64, f64)) {
    let folder = with_scene(&[CANVAS, TRUNKS, ROUTE]);
    let mut layout = folder.place(&format!("scene.toml --seed {seed}"));
    let reach = Reach::from(START, &layout, WIDTH);
    let spot = reach
        .points()
        .find(|&(x, _)| (x - 200.0).abs() < 0.5)
        .unwrap();
    add_sprite(&mut layout, spot)["pinned"] = json!(is_pinned);
    assert!(!Reach::from(START, &layout, WIDTH).gets_to(END, 1.0));
    folder.write("a.json", layout.to_string());
    (folder, layout, spot)
}

#[test]
fn check_says_where_and_by_what() {
    for seed in 0..3 {
        let (folder, mut layout, spot) = closed_wood(seed, false);
        let run = folder.run("check a.json --report json").exits(1);
        let report = run.says("route `main` is closed at").json();
        let [fault] = &report["faults"].as_array().unwrap()[..] else {
            panic!("{report}");
        };
        assert_eq!(fault["kind"], "route");
        let [culprit] = &fault["placements"].as_array().unwrap()[..] else {
            panic!("{fault}");
        };
        let others = layout["placements"].as_array_mut().unwrap();
        others.remove(culprit.as_u64().unwrap() as usize);
        assert!(Reach::from(START, &layout, WIDTH - 1.0).gets_to(END, 1.0));
        let [x, y] = [0, 1].map(|axis| fault["point"][axis].as_f64().unwrap());
        assert!(distance((x, y), spot) < 50.0, "{fault}, not {spot:?}");
    }
}

#[test]
fn fix_opens_it_by_small_moves_and_leaves_a_pin() {
    for (seed, is_pinned) in [(0, false), (1, false), (2, true)] {
        let (folder, layout, spot) = closed_wood(seed, is_pinned);
        let report = folder
            .run("fix a.json -o b.json --report json")
            .exits(0)
            .json();
        let fixed = folder.json("b.json");
        assert!(Reach::from(START, &fixed, WIDTH - 1.0).gets_to(END, 1.0));
        assert_eq!(placements(&fixed).len(), placements(&layout).len());
        let moved = report["moved"].as_array().unwrap().len();
        assert!(moved < placements(&layout).len() / 3, "{moved}");
        assert!(!is_pinned || positions(&fixed).contains(&spot));
    }
}

#[test]
fn keep_drops_only_what_closes_it_and_leaves_a_pin() {
    for is_pinned in [false, true] {
        let (folder, layout, spot) = closed_wood(0, is_pinned);
        let kept = folder.place("scene.toml --keep a.json");
        assert!(Reach::from(START, &kept, WIDTH - 1.0).gets_to(END, 1.0));
        let now = positions(&kept);
        let lost = positions(&layout)
            .into_iter()
            .filter(|at| !now.contains(at));
        assert!(lost.count() <= if is_pinned { 4 } else { 1 });
        assert_eq!(now.contains(&spot), is_pinned);
    }
}

#[test]
fn keep_cuts_a_new_route_through_an_approved_fill() {
    let folder = with_scene(&[CANVAS, TRUNKS]);
    folder.run("place scene.toml -o a.json").exits(0);
    folder.write("scene.toml", [CANVAS, TRUNKS, ROUTE].concat());
    let kept = folder.place("scene.toml --keep a.json");
    assert!(Reach::from(START, &kept, WIDTH - 1.0).gets_to(END, 1.0));
    let before = placements(&folder.json("a.json")).len();
    assert!(placements(&kept).len() * 100 >= before * 88);
}

#[test]
fn pins_that_close_it_are_named_and_stay() {
    let walls = [[190, 0, 20, 180], [190, 220, 20, 180]].map(|at| rect("obstacle", "wall", at));
    let few = "[[layer]]\nname = 'a'\nsize = 20\ncount = 3\n";
    let folder = with_scene(&[CANVAS, &walls.concat(), few, ROUTE]);
    let mut layout = folder.place("scene.toml");
    add_sprite(&mut layout, (200.0, 200.0))["pinned"] = json!(true);
    folder.write("a.json", layout.to_string());
    for command in [
        "check a.json",
        "fix a.json --drop -o b.json",
        "place scene.toml --keep a.json",
    ] {
        let run = folder.run(command).exits(1);
        run.says("it is open without pinned bean #3 at (200, 200)");
    }
}

#[test]
fn a_chest_that_is_dragged_behind_a_wall_is_brought_back() {
    let wall = rect("obstacle", "wall", [300, 0, 10, 400]);
    let chests = "[[layer]]\nname = 'chests'\nsize = 16\ncount = 2\n";
    let route = ROUTE.replace("[360, 200]", "'chests'");
    let folder = with_scene(&[CANVAS, &wall, chests, &route]);
    let mut layout = folder.place("scene.toml");
    layout["placements"][1]["x"] = json!(350);
    folder.write("a.json", layout.to_string());
    folder
        .run("check a.json")
        .exits(1)
        .says("to `chests` at (350, ");
    for command in ["fix a.json", "place scene.toml --keep a.json"] {
        folder.run(&format!("{command} -o b.json")).exits(0);
        let spots = positions(&folder.json("b.json"));
        assert!(spots.len() == 2 && spots.iter().all(|&(x, _)| x < 300.0));
    }
}

#[test]
fn debugging_and_check_draw_the_way() {
    let folder = with_scene(&[CANVAS, TRUNKS, ROUTE]);
    folder
        .run("place scene.toml -o a.json -o plain.png")
        .exits(0);
    folder.run("render a.json --debug -o debug.png").exits(0);
    folder.run("check a.json -o check.png").exits(0);
    let reach = Reach::from(START, &folder.json("a.json"), WIDTH);
    for (name, is_drawn) in [
        ("plain.png", false),
        ("debug.png", true),
        ("check.png", true),
    ] {
        let picture = folder.picture(name);
        let is_violet = |&(x, y): &(f64, f64)| {
            let [red, green, blue, alpha] = picture.get_pixel(x as u32, y as u32).0;
            alpha > 0 && blue > red && red > green
        };
        let shaded = reach.points().filter(is_violet).count();
        assert_eq!(shaded > reach.points().count() / 2, is_drawn, "{name}");
    }
}
