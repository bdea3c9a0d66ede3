//! Many layers and many named regions are searched in another way than a few, with the same result.

use serde_json::{Value, json};

use crate::handmade::Dice;
use crate::support::Folder;

const LAYERS: &str = "
[[layer]]
name = 'trees'
sprites = 'art/tree.png'
size = 30
count = 14
footprint = 0.4
gap = 5
[[layer]]
name = 'stones'
size = 9
count = 90
gap-to = { trees = 1 }
[[layer]]
name = 'moss'
size = 12
coverage = 0.2
strategy = 'clustered'
ignore = ['stones']
[[layer]]
name = 'grit'
size = 7
fill = true
";

/// The placements, and what `check` and `fix` make of them once they are shaken.
fn results(folder: &Folder, scene: &str) -> [Value; 3] {
    folder.write("scene.toml", scene);
    let mut layout = folder.place("scene.toml");
    let placed = layout["placements"].clone();
    Dice::new(1).disturb(&mut layout, 1.0);
    folder.write("shaken.json", layout.to_string());
    let faults = folder.run("check shaken.json --report json").json()["faults"].take();
    assert!(faults.as_array().unwrap().len() > 20);
    folder.run("fix shaken.json --drop --partial -o fixed.json");
    [
        placed,
        faults,
        folder.json("fixed.json")["placements"].take(),
    ]
}

#[test]
fn empty_layers_change_nothing() {
    let folder = Folder::with_art();
    let empty = "[[layer]]\ncount = 0\n".repeat(12);
    for canvas in ["", "wrap = true"] {
        let scene = format!("width = 220\nheight = 200\n{canvas}\n{LAYERS}");
        assert!(results(&folder, &format!("{scene}{empty}")) == results(&folder, &scene));
    }
}

#[test]
fn regions_keep_their_rules_and_their_names_however_many_there_are() {
    let folder = Folder::with_art();
    let circle = |index: u32| (15 + 47 * index % 200, 10 + 31 * index % 180);
    let scene = |name: &dyn Fn(u32) -> u32| {
        let mut scene = String::from("width = 220\nheight = 200\nwrap = true\n");
        for (index, kind) in (0..24).zip(["obstacle", "zone"].into_iter().cycle()) {
            let (x, y) = circle(index);
            let shape = format!("circle = {{ x = {x}, y = {y}, radius = 9 }}");
            scene += &format!("[[{kind}]]\nname = '{kind}{}'\n{shape}\n", name(index));
        }
        scene + LAYERS
    };
    let [mut as_one, ..] = results(&folder, &scene(&|_| 0));
    let [mut named, faults, _] = results(&folder, &scene(&|index| index));
    let pairs = as_one.as_array_mut().unwrap().iter_mut();
    for (one, own) in pairs.zip(named.as_array_mut().unwrap()) {
        assert_eq!(one["zones"].take().is_null(), own["zones"].take().is_null());
    }
    assert!(as_one == named);

    let shaken = folder.json("shaken.json");
    let faults = faults.as_array().unwrap().iter();
    let in_obstacles: Vec<_> = faults
        .filter(|one| one["kind"] == json!("obstacle"))
        .collect();
    assert!(!in_obstacles.is_empty());
    for fault in in_obstacles {
        let index = fault["name"].as_str().unwrap()["obstacle".len()..].parse();
        let (x, y) = circle(index.unwrap());
        let sprite = &shaken["placements"][fault["placements"][0].as_u64().unwrap() as usize];
        for (axis, centre, side) in [("x", x, 220.0), ("y", y, 200.0)] {
            let apart = (sprite[axis].as_f64().unwrap() - f64::from(centre)).abs();
            assert!(apart.min(side - apart) < 35.0, "{fault}");
        }
    }
}

#[test]
fn each_of_many_layers_reports_its_share_of_what_the_earlier_ones_left() {
    let folder = Folder::new();
    let layers = "[[layer]]\nsize = 10\ncount = 5\n".repeat(40);
    let obstacle = "[[obstacle]]\nrect = { x = 0, y = 0, width = 300, height = 100 }\n";
    let each = 5.0 * 25.0 * std::f64::consts::PI;
    for (tables, open, tolerance) in [("", 90_000.0, 1e-3), (obstacle, 60_000.0, 0.05)] {
        let scene = format!("width = 300\nheight = 300\n{tables}{layers}");
        folder.write("scene.toml", scene);
        let run = folder.run("place scene.toml -o a.json --report json");
        let report = run.exits(0).json();
        for (earlier, layer) in (0..).zip(report["layers"].as_array().unwrap()) {
            let expected = each / (open - f64::from(earlier) * each);
            let error = layer["coverage"].as_f64().unwrap() / expected - 1.0;
            assert!(error.abs() < tolerance, "{earlier}: {error}");
        }
    }
}
