//! `tuck` and `stack`, and the recipes of the manual.

use super::*;
use crate::docs::blocks;
use crate::support::{positions, repo};

/// Flowers of 60 px, and leaves of 10 x 40.
const FLOWERS: &str = "
    width = 400
    height = 300
    [[layer]]
    name = 'flowers'
    size = 60
    count = 4
    gap = 4
    [[layer]]
    name = 'leaves'
    sprites = 'vine.png'
    tuck = { under = 'flowers', share = 0.3 }
    count = 14
    min-ratio = 1
";

#[test]
fn leaves_are_hidden_by_their_share_and_point_away_with_every_strategy() {
    let folder = with_boxes();
    for strategy in EVERY_STRATEGY {
        let layout = place(
            &folder,
            &format!("{FLOWERS}strategy = '{strategy}'"),
            "--snap 0",
        );
        let [flowers, leaves] = [0, 1].map(|index| &layout["layers"][index]);
        assert_eq!(
            leaves["tuck"],
            serde_json::json!({"under": "flowers", "share": 0.3})
        );
        assert!(number(leaves, "z") < number(flowers, "z"));
        for leaf in of_layer(&layout, "leaves") {
            let centers = of_layer(&layout, "flowers").into_iter().map(position);
            // Its middle is 8 px past the rim.
            let hosts: Vec<Spot> = centers
                .filter(|&at| distance(at, position(leaf)) < 38.9)
                .collect();
            assert_eq!(hosts.len(), 1);
            assert!((distance(hosts[0], position(leaf)) - 38.0).abs() < 0.05);
            assert!(misalignment(leaf, hosts[0]) < 0.1);
        }
    }
}

#[test]
fn leaves_follow_a_flower_that_was_moved_and_go_with_one_that_was_deleted() {
    let folder = with_boxes();
    let scene = FLOWERS
        .replace("count = 4", "count = 1")
        .replace("count = 14", "count = 4");
    let mut layout = place(&folder, &scene, "--margin 20");
    let (x, y) = position(&layout["placements"][0]);
    move_to(
        &mut layout,
        0,
        (
            x + (200.0 - x).signum() * 9.0,
            y + (150.0 - y).signum() * 7.0,
        ),
    );
    assert!(faults_that_fix_mends(&folder, &layout).contains(&"tuck".into()));

    let mut layout = place(&folder, FLOWERS, "");
    layout["placements"].as_array_mut().unwrap().remove(0);
    folder.write("old.json", layout.to_string());
    let more = FLOWERS.replace("count = 4", "count = 8");
    assert_eq!(
        placements(&place(&folder, &more, "--keep old.json")).len(),
        22
    );
}

#[test]
fn a_tuck_must_be_under_an_earlier_layer() {
    let folder = with_boxes();
    for (right, wrong, words) in [
        ("under = 'flowers'", "under = 'leaves'", "must come earlier"),
        (
            "under = 'flowers'",
            "under = 'flowres'",
            "did you mean `flowers`",
        ),
        ("min-ratio = 1", "z = 1", "must be below 0"),
        (
            "min-ratio = 1",
            "align = 'radial'",
            "only one of tuck and align",
        ),
    ] {
        folder.write("scene.toml", FLOWERS.replace(right, wrong));
        folder.run("place scene.toml -o -").exits(2).says(words);
    }
}

/// Tiles of 10 x 40, each 20 px above the last, with a dark top half.
const SHINGLES: &str = "
    width = 40
    height = 200
    [[zone]]
    name = 'up'
    path = { points = [[20, 160], [20, 40]], width = 1 }
    [[layer]]
    name = 'tiles'
    sprites = ['a.png', 'b.png']
    along = 'up'
    spacing = 20
    ignore = 'tiles'
    stack = 'placed'
";

#[test]
fn placed_is_the_order_of_the_line_in_the_list_and_in_every_output() {
    let folder = Folder::new();
    for name in ["a.png", "b.png"] {
        folder.paint(name, 10, 40, |_, y| {
            [if y < 20 { 0 } else { 255 }, 0, 0, 255]
        });
    }
    let outputs = "-o out/a.png -o out/a.svg -o out/a.tmj -o out/a.tscn";
    let layout = place(&folder, SHINGLES, outputs);
    let ys: Vec<f64> = positions(&layout).iter().map(|at| at.1).collect();
    assert_eq!(ys, [160.0, 140.0, 120.0, 100.0, 80.0, 60.0, 40.0]);
    assert_eq!(folder.picture("out/a.png")[(20, 110)][0], 255);

    let svg = folder.text("out/a.svg");
    assert!(
        svg.find(" 160)").unwrap() < svg.find(" 40)").unwrap(),
        "{svg}"
    );
    let map = folder.json("out/a.tmj");
    let layers = map["layers"].as_array().unwrap().iter();
    let objects = layers
        .flat_map(|layer| layer["objects"].as_array())
        .flatten();
    let tiles = objects.filter(|object| object["gid"].is_number());
    let tile_ys: Vec<f64> = tiles.map(|tile| number(tile, "y")).collect();
    assert!(tile_ys.len() == 7 && tile_ys.is_sorted_by(|a, b| a > b));
    assert_eq!(
        folder.text("out/a.tscn").matches("y_sort_enabled").count(),
        1
    );
    // The map's order is not mistaken for a hand edit.
    place(&folder, SHINGLES, &format!("{outputs} --seed other"));

    place(&folder, SHINGLES, "--stack y -o y.png");
    assert_eq!(folder.picture("y.png")[(20, 110)][0], 0);
}

#[test]
fn the_recipes_in_the_manual_run() {
    let page = std::fs::read_to_string(repo("docs/lines.md")).unwrap();
    let recipes = blocks(&page, "toml");
    assert_eq!(recipes.len(), 5);
    let folder = Folder::new();
    for (name, source) in [
        ("post", "platforms/art/lantern"),
        ("vine", "platforms/art/lupin"),
        ("mushroom", "platforms/art/mushroom"),
        ("leaf", "fabric/art/sprig"),
        ("rose", "fabric/art/peony"),
        ("oak", "glade/art/oak"),
        ("house", "glade/art/tent"),
    ] {
        folder.copy(
            &repo(&format!("examples/{source}.png")),
            &format!("art/{name}.png"),
        );
    }
    folder.paint("cave.png", 1024, 1024, |x, y| {
        let is_air = distance((x.into(), y.into()), (512.0, 512.0)) < 450.0;
        [60, 60, 60, if is_air { 0 } else { 255 }]
    });
    for recipe in recipes {
        assert!(placements(&place(&folder, &recipe, "")).len() > 20);
    }
}
