//! Parents with their children: placed, kept, redone, erased and moved as one.

use serde_json::{Value, json};

use super::{drag, objects, with_level};
use crate::support::{Folder, STRATEGIES, distance, placements, position};

const CAMPS: &str = "
    [[layer]]
    name = 'fires'
    size = 10
    count = 4
    exact = true
    gap-to = { fires = 70 }
    [[layer]]
    name = 'rocks'
    size = 14
    count = 30
    [[layer]]
    name = 'tents'
    size = 20
    near = { to = 'fires', within = 6, each = 3 }
    [[layer]]
    name = 'guards'
    size = 6
    near = { to = 'tents', within = 3, each = '1..2' }
";

fn with_camps(top: &str) -> Folder {
    let folder = with_level();
    folder.write(
        "scene.toml",
        format!("width = 480\nheight = 320\n{top}\n{CAMPS}"),
    );
    folder
}

fn indices(layout: &Value, layer: &str) -> Vec<usize> {
    let all = placements(layout);
    (0..all.len())
        .filter(|&index| all[index]["layer"] == layer)
        .collect()
}

fn children(layout: &Value, parent: usize) -> Vec<usize> {
    let all = placements(layout);
    (0..all.len())
        .filter(|&index| all[index]["parent"] == parent)
        .collect()
}

fn spot(layout: &Value, index: usize) -> (f64, f64) {
    position(&placements(layout)[index])
}

fn spots(layout: &Value, layer: &str) -> Vec<(f64, f64)> {
    indices(layout, layer)
        .into_iter()
        .map(|index| spot(layout, index))
        .collect()
}

/// By the radii of the beans, and the `parent` of each.
#[track_caller]
fn assert_whole(layout: &Value, camps: usize) {
    assert_eq!(indices(layout, "fires").len(), camps);
    assert_eq!(indices(layout, "tents").len(), 3 * camps);
    let mut guards = 0;
    for fire in indices(layout, "fires") {
        assert_eq!(children(layout, fire).len(), 3);
        for tent in children(layout, fire) {
            assert!(distance(spot(layout, fire), spot(layout, tent)) <= 21.001);
            assert!((1..=2).contains(&children(layout, tent).len()));
            for guard in children(layout, tent) {
                assert!(distance(spot(layout, guard), spot(layout, tent)) <= 16.001);
                guards += 1;
            }
        }
    }
    assert_eq!(indices(layout, "guards").len(), guards);
}

#[test]
fn every_group_is_whole_under_every_strategy() {
    for strategy in STRATEGIES {
        let folder = with_camps("");
        let scene = folder.text("scene.toml");
        folder.write(
            "scene.toml",
            scene.replace("exact", &format!("strategy = '{strategy}'\nexact")),
        );
        let layout = folder.place("scene.toml");
        assert_whole(&layout, 4);
        assert_eq!(layout["version"], 2);
        folder.write("camps.json", layout.to_string());
        folder.run("check camps.json").exits(0);
        assert_eq!(folder.place("scene.toml --keep camps.json"), layout);
    }
}

#[test]
fn a_parent_goes_where_its_children_fit_or_the_run_fails() {
    let folder = Folder::new();
    let scene = |side: u32| {
        format!("width = 300\nheight = 300
        [[zone]]\nname = 'soil'\nrect = {{ x = 200, y = 200, width = {side}, height = {side} }}
        [[layer]]\nname = 'fires'\nsize = 10\ncount = 1
        [[layer]]\nname = 'tents'\nsize = 20\ninside = 'soil'\nnear = {{ to = 'fires', within = 6, each = 3 }}")
    };
    folder.write("scene.toml", scene(70));
    for seed in 0..4 {
        let layout = folder.place(&format!("scene.toml --seed {seed}"));
        assert_eq!(children(&layout, 0), [1, 2, 3]);
    }
    folder.write("scene.toml", scene(30));
    let run = folder
        .run("place scene.toml --partial -o -")
        .exits(1)
        .says("`fires` fell short");
    assert!(placements(&run.json()).is_empty());
}

#[test]
fn groups_cross_seams_and_stand_on_ground() {
    let folder = with_camps("wrap = true");
    folder
        .run("place scene.toml --width 230 --height 230 -o tile.json")
        .exits(0);
    folder.run("check tile.json").exits(0);
    assert_eq!(indices(&folder.json("tile.json"), "tents").len(), 12);

    folder.write("side.toml", "width = 600\nheight = 100
        [[zone]]\nname = 'floor'\nrect = { x = 0, y = 80, width = 600, height = 20 }
        [[layer]]\nname = 'trees'\nground = 'floor'\ncount = 5
        [[layer]]\nname = 'ferns'\nsize = 8\nground = 'floor'\nnear = { to = 'trees', within = 9, each = 2 }");
    folder
        .run("place side.toml -o side.json")
        .exits(0)
        .says("ferns: placed 10 of 10");
    folder.run("check side.json").exits(0);
}

#[test]
fn a_deleted_child_is_a_fault_and_is_made_up_or_takes_its_group_along() {
    let folder = with_camps("");
    folder.write(
        "scene.toml",
        folder.text("scene.toml").replace("exact = true", ""),
    );
    let before = folder.place("scene.toml");
    let tent = indices(&before, "tents")[0];
    let mut edited = before.clone();
    edited["placements"].as_array_mut().unwrap().remove(tent);
    folder.write("edited.json", edited.to_string());
    folder
        .run("check edited.json")
        .exits(1)
        .says("has 2 of `tents` in its group, but needs 3");

    let refilled = folder.place("scene.toml --keep edited.json");
    assert_whole(&refilled, 4);
    assert_eq!(spots(&refilled, "fires"), spots(&before, "fires"));
    assert!(!spots(&refilled, "tents").contains(&spot(&before, tent)));

    for _ in 0..2 {
        folder
            .run("place scene.toml --keep edited.json --no-refill -o edited.json")
            .exits(0);
        assert_whole(&folder.json("edited.json"), 3);
        folder.run("check edited.json").exits(0);
    }
}

#[test]
fn groups_are_redone_and_erased_as_one() {
    let folder = with_camps("");
    folder.run("place scene.toml -o camps.json").exits(0);
    let mut before = folder.json("camps.json");
    let held = indices(&before, "guards")[0];
    before["placements"][held]["pinned"] = json!(true);
    folder.write("pinned.json", before.to_string());
    let redone = folder.place("scene.toml --keep pinned.json --redo fires");
    assert_whole(&redone, 4);
    let stayed = |layout: &Value, layer| {
        let old = spots(&before, layer);
        spots(layout, layer)
            .iter()
            .filter(|spot| old.contains(spot))
            .count()
    };
    assert_eq!(
        ["fires", "tents", "rocks"].map(|layer| stayed(&redone, layer)),
        [1, 3, 30]
    );

    let (x, y) = spots(&before, "tents")[4];
    let erase = format!("[[erase]]\ncircle = {{ x = {x}, y = {y}, radius = 1 }}");
    let scene = folder.text("scene.toml") + &erase;
    folder.write("scene.toml", &scene);
    let made_up = folder.place("scene.toml");
    assert_whole(&made_up, 4);
    assert_eq!(stayed(&made_up, "tents"), 9);
    folder.write("scene.toml", scene.replace("exact = true", ""));
    assert_whole(&folder.place("scene.toml"), 3);
}

#[test]
fn a_dragged_parent_takes_its_children_along() {
    let folder = with_level();
    folder.write(
        "scene.toml",
        "map = 'dressed.tmx'\noutput = 'dressed.tmx'
        [[layer]]\nname = 'fires'\nsize = 10\ncount = 1\ninside = 'camp'\nmargin = 60
        [[layer]]\nname = 'tents'\nnear = { to = 'fires', within = 6, each = 3 }",
    );
    for command in [
        "fix dressed.tmx -o dressed.tmx",
        "place scene.toml --keep dressed.tmx",
    ] {
        folder
            .run("place scene.toml --map level.tmx --force")
            .exits(0);
        let fire = &objects(&folder, "dressed.tmx", "fires")[0];
        let mut before = objects(&folder, "dressed.tmx", "tents");
        let shift = if fire.x > 360.0 { -60.0 } else { 60.0 };
        drag(&folder, "dressed.tmx", fire, fire.x + shift, fire.y);
        folder.run("check dressed.tmx").exits(1);
        folder.run(command).exits(0);
        folder.run("check dressed.tmx").exits(0);
        let mut after = objects(&folder, "dressed.tmx", "tents");
        before.sort_by_key(|tent| tent.id);
        after.sort_by_key(|tent| tent.id);
        assert_eq!(after.len(), 3);
        for (old, new) in before.iter().zip(after) {
            assert!(
                old.id == new.id && distance((old.x + shift, old.y), (new.x, new.y)) < 0.05,
                "{command}"
            );
        }
    }
}

#[test]
fn what_has_no_meaning_for_children_is_refused_by_name() {
    let folder = with_camps("");
    let scene = folder.text("scene.toml");
    for (key, named) in [
        ("count = 3", "only one"),
        ("strategy = 'grid'", "strategy"),
        ("mix = true", "mix"),
    ] {
        folder.write("scene.toml", format!("{scene}{key}"));
        folder.run("place scene.toml").exits(2).says(named);
    }
    folder.write("scene.toml", scene.replace("each = 3", "each = 1.5"));
    folder
        .run("place scene.toml")
        .exits(2)
        .says("whole numbers");
    folder.write("scene.toml", scene.replace("to = 'fires'", "to = 'camp'"));
    folder
        .run("place scene.toml --map level.tmx")
        .exits(2)
        .says("is a region");
}

#[test]
fn the_children_of_a_deleted_parent_spoil_no_other_group() {
    let folder = with_camps("");
    let mut layout = folder.place("scene.toml");
    let before = spots(&layout, "tents");
    layout["placements"].as_array_mut().unwrap().remove(0);
    folder.write("edited.json", layout.to_string());
    let fixed = folder
        .run("fix edited.json --drop --partial -o -")
        .exits(1)
        .json();
    assert_whole(&fixed, 3);
    assert!(
        spots(&fixed, "tents")
            .iter()
            .all(|spot| before.contains(spot))
    );
    folder
        .run("place scene.toml --keep edited.json --no-refill")
        .exits(1)
        .says("with --no-refill");
}

#[test]
fn groups_that_are_to_have_more_children_keep_their_leaders() {
    let folder = with_camps("");
    let scene = folder.text("scene.toml").replace("count = 30", "count = 0");
    folder.write("scene.toml", scene.replace("each = 3", "each = 2"));
    let mut before = folder.place("scene.toml");
    for fire in indices(&before, "fires") {
        before["placements"][fire]["note"] = json!("mine");
    }
    folder.write("two.json", before.to_string());
    folder.write("scene.toml", scene);
    let after = folder.place("scene.toml --keep two.json");
    assert_whole(&after, 4);
    assert_eq!(spots(&after, "fires"), spots(&before, "fires"));
    assert!(
        indices(&after, "fires")
            .iter()
            .all(|&fire| placements(&after)[fire]["note"] == "mine")
    );
}

#[test]
fn a_pinned_parent_gets_its_children_or_a_warning() {
    let folder = with_camps("");
    let scene = folder.text("scene.toml").replace("count = 30", "count = 0");
    let pinned = |x: u32| format!("{scene}[[pin]]\nlayer = 'fires'\nx = {x}\ny = 160");
    folder.write("scene.toml", pinned(240));
    assert_whole(&folder.place("scene.toml"), 4);
    folder.write("scene.toml", pinned(900));
    folder
        .run("place scene.toml -o -")
        .exits(0)
        .says("the pin at (900, 160) has 0 of `tents`");
}
