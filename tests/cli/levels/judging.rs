//! `check`, `fix`, `query` and `render` on a dressed map.

use serde_json::{Value, json};

use super::{drag, objects, replace, with_level};
use crate::support::{Folder, placements, repo};

const SCENE: &str = "
    map = 'level.tmx'
    output = ['out.tmx', 'out.json']
    [[route]]
    through = ['spawn', 'chests']
    width = 12
    [[layer]]
    name = 'chests'
    sprites = 'art/rock.png'
    count = 3
    min-ratio = 1
    gap = 30
    avoid = ['water', 'spawn']
    [[layer]]
    name = 'bushes'
    sprites = 'art/bush.png'
    size = 20
    count = 20
    gap = 4
    avoid = ['water', 'spawn']";
const KEEP: &str = "place scene.toml --map out.tmx --keep out.tmx -o out.tmx";

fn dressed() -> Folder {
    let folder = with_level();
    folder.write("scene.toml", SCENE);
    folder.run("place scene.toml").exits(0);
    folder.run("check out.tmx").exits(0).says("23 placements");
    folder
}

fn faults(folder: &Folder, map: &str) -> Vec<Value> {
    let report = folder.run(&format!("check {map} --report json")).exits(1);
    report.json()["faults"].as_array().unwrap().clone()
}

fn changed_lines(before: &str, after: &str) -> usize {
    let old: Vec<_> = before.lines().collect();
    after.lines().filter(|line| !old.contains(line)).count()
}

#[test]
fn a_dressed_map_gives_the_layout_that_it_was_dressed_with() {
    let folder = dressed();
    folder.run("render out.tmx -o again.json -o a.png").exits(0);
    folder.run("render out.json -o b.png").exits(0);
    assert_eq!(folder.json("again.json"), folder.json("out.json"));
    assert_eq!(folder.picture("a.png"), folder.picture("b.png"));
}

#[test]
fn a_sprite_dragged_onto_another_is_a_fault_of_both_objects_and_is_mended_in_place() {
    let folder = dressed();
    let bushes = objects(&folder, "out.tmx", "bushes");
    let (dragged, target) = (&bushes[0], &bushes[10]);
    drag(&folder, "out.tmx", dragged, target.x + 2.5, target.y);
    let overlap = faults(&folder, "out.tmx").remove(0);
    assert_eq!(overlap["kind"], "overlap");
    let mut ids: Vec<u64> = serde_json::from_value(overlap["objects"].clone()).unwrap();
    ids.sort_unstable();
    assert_eq!(ids, [dragged.id, target.id]);
    let message = overlap["message"].as_str().unwrap();
    assert!(message.contains(&format!("bush (object {}) at", target.id)));

    let before = folder.text("out.tmx");
    let report = folder.run("fix out.tmx --report json").exits(0).json();
    let moved = report["moved"].as_array().unwrap();
    assert!(moved.iter().any(|one| one["object"] == target.id));
    assert!(moved.iter().all(|one| one["object"] != dragged.id));
    let mended = folder.text("out.tmx");
    assert!(changed_lines(&before, &mended) <= 2 * moved.len() + 2);
    let run = folder.run("check out.tmx").exits(0);
    assert!(!run.stderr.contains("stale"), "{}", run.stderr);
    folder.run("fix out.tmx").exits(0);
    assert_eq!(folder.text("out.tmx"), mended);
    folder.run(KEEP).exits(0).says("kept 20");
}

#[test]
fn a_dragged_sprite_moves_only_if_nothing_else_would_mend_its_fault() {
    let folder = dressed();
    let bush = &objects(&folder, "out.tmx", "bushes")[0];
    drag(&folder, "out.tmx", bush, 205.0, 55.0);
    assert!(
        faults(&folder, "out.tmx")
            .iter()
            .any(|one| one["kind"] == "obstacle")
    );
    folder.run("fix out.tmx").exits(0);
    folder.run("check out.tmx").exits(0);
    folder.run(KEEP).exits(0);
}

#[test]
fn regions_are_those_of_the_map_as_it_is_now() {
    let folder = dressed();
    let bush = &objects(&folder, "out.tmx", "bushes")[5];
    let beside = format!(r#"x="{}" y="{}""#, bush.x, bush.y - 25.0);
    replace(&folder, "out.tmx", r#"x="10" y="10""#, &beside);
    let is_about_bush = |one: &Value| one["name"] == "spawn" && one["objects"] == json!([bush.id]);
    assert!(faults(&folder, "out.tmx").iter().any(is_about_bush));
    folder.run("fix out.tmx").exits(0);
    folder.run(KEEP).exits(0).says("kept 20");

    let folder = dressed();
    replace(&folder, "out.tmx", r#"name="water""#, r#"name="dry""#);
    folder.run("check out.tmx").exits(2).says("`water`");
    replace(&folder, "out.tmx", r#"name="floor""#, r#"name="water""#);
    assert_eq!(faults(&folder, "out.tmx").len(), 23);
}

#[test]
fn a_chest_that_is_walled_in_closes_the_route() {
    let folder = dressed();
    let chest = &objects(&folder, "out.tmx", "chests")[1];
    let walls = format!(
        r#"<object id="90" x="{}" y="{}"><polyline points="0,0 52,0 52,44 0,44 0,0"/></object>
        <object id="1" x="200""#,
        chest.x - 10.0,
        chest.y - 34.0
    );
    replace(&folder, "out.tmx", r#"<object id="1" x="200""#, &walls);
    assert!(
        faults(&folder, "out.tmx")
            .iter()
            .any(|one| one["kind"] == "route")
    );
}

#[test]
fn a_copy_in_the_same_place_is_moved_aside_and_a_deletion_is_counted() {
    let folder = dressed();
    let bush = &objects(&folder, "out.tmx", "bushes")[3];
    let copy = bush
        .text
        .replacen(&format!(r#""{}""#, bush.id), r#""99""#, 1);
    replace(
        &folder,
        "out.tmx",
        &bush.text,
        &format!("{}{copy}", bush.text),
    );
    assert_eq!(
        faults(&folder, "out.tmx")[0]["objects"],
        json!([bush.id, 99])
    );
    folder.run("fix out.tmx").exits(0);
    folder.run("check out.tmx").exits(0).says("24 placements");

    let chest = &objects(&folder, "out.tmx", "chests")[0];
    replace(&folder, "out.tmx", &chest.text, "");
    assert_eq!(faults(&folder, "out.tmx")[0]["kind"], "threshold");
}

#[test]
fn zones_are_renewed_and_that_is_no_edit() {
    let folder = dressed();
    replace(&folder, "out.tmx", r#"x="240" y="160""#, r#"x="0" y="60""#);
    folder.run("check out.tmx").exits(0).says("stale");
    folder.run("fix out.tmx").exits(0);
    let run = folder.run("check out.tmx").exits(0);
    assert!(!run.stderr.contains("stale"), "{}", run.stderr);
    folder
        .run("place scene.toml --map out.tmx -o out.tmx")
        .exits(0);
}

#[test]
fn a_map_of_json_that_wraps_is_mended_with_its_copies_across_the_seams() {
    let folder = Folder::with_art();
    let place = "place art/bush.png --width 160 --height 160 --wrap --count 9 --min-ratio 0.1";
    folder.run(&format!("{place} -o out.tmj")).exits(0);
    let mut map = folder.json("out.tmj");
    let wall = json!({ "id": 90, "x": 20, "y": 0, "width": 70, "height": 160 });
    let walls = json!({ "id": 9, "type": "objectgroup", "name": "collision", "objects": [wall] });
    map["layers"].as_array_mut().unwrap().push(walls);
    folder.write("out.tmj", serde_json::to_string_pretty(&map).unwrap());
    folder.run("check out.tmj").exits(1);
    folder.run("fix out.tmj --drop").exits(0);
    folder.run("render out.tmj -o fixed.json").exits(0);
    folder.run("check fixed.json").exits(0);

    folder.run("render fixed.json -o fresh.tmj").exits(0);
    let positions = |name: &str| -> Vec<Value> {
        let map = folder.json(name);
        let objects = map["layers"][0]["objects"].as_array().unwrap().iter();
        objects.map(|one| json!([one["x"], one["y"]])).collect()
    };
    assert_eq!(positions("out.tmj"), positions("fresh.tmj"));
    assert!(positions("out.tmj").len() > placements(&folder.json("fixed.json")).len());
}

#[test]
fn a_query_names_objects_and_a_copy_elsewhere_keeps_its_paths() {
    let folder = dressed();
    folder.run("fix out.tmx -o deep/copy.tmx").exits(0);
    folder
        .run("fix out.tmx -o deep/copy.tmx")
        .exits(2)
        .says("--force");
    folder
        .run("fix out.tmx -o copy.tmj")
        .exits(2)
        .says("own format");
    folder.run("render deep/copy.tmx").exits(0);
    let chest = &objects(&folder, "out.tmx", "chests")[0];
    let query = format!(
        "query deep/copy.tmx --point {},{}",
        chest.x + 16.0,
        chest.y - 12.0
    );
    let report = folder
        .run(&format!("{query} --report json"))
        .exits(0)
        .json();
    assert_eq!(report["hits"][0]["object"], chest.id);
    folder
        .run("check level.tmx")
        .exits(2)
        .says("no layer that beans added");
}

#[test]
fn a_map_that_1_0_dressed_is_judged_by_its_overlaps() {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/maps"), ".");
    let map = "1.0/dressed.tmx";
    folder
        .run(&format!("check {map}"))
        .exits(0)
        .says("stored no rules");
    let rocks = objects(&folder, map, "rocks");
    drag(&folder, map, &rocks[0], rocks[2].x + 1.0, rocks[2].y);
    assert_eq!(faults(&folder, map)[0]["kind"], "overlap");
    folder.run(&format!("fix {map}")).exits(0);
    folder.run(&format!("render {map}")).exits(0);
    let keep = format!("place village.toml --map {map} --keep {map} -o {map}");
    folder.run(&keep).exits(0);
}
