//! Judging and revising a map whose objects are measured along slanted axes.

use super::{replace, with_maps};
use crate::support::{Folder, placements, positions};

const PLACE: &str =
    "place --size 14 --count 25 --rotate 0 --inside Ground --map isle.tmx -o out.tmx";

/// The text that gives the position of each sprite's object.
fn written_positions(folder: &Folder) -> Vec<String> {
    let text = folder.text("out.tmx");
    let sprites = text.lines().filter(|line| line.contains(r#"name="bean""#));
    let position =
        |line: &str| line[line.find(" x=").unwrap()..line.find(" width=").unwrap()].into();
    sprites.map(position).collect()
}

#[test]
fn cells_objects_and_collision_shapes_are_projected() {
    let layout = with_maps().place("--count 1 --map isle.tmx --inside top:Ground --avoid Rocks");
    assert_eq!(layout["canvas"]["width"], 352);
    assert_eq!(layout["canvas"]["height"], 176);
    let corners = |list: &str, name: &str| {
        let mut areas = layout[list].as_array().unwrap().iter();
        let area = areas.find(|area| area["name"] == name).unwrap();
        let rings = area["shapes"][0]["rings"].clone();
        let mut rings: Vec<Vec<[f64; 2]>> = serde_json::from_value(rings).unwrap();
        rings[0].sort_by(|a, b| a.partial_cmp(b).unwrap());
        rings.swap_remove(0)
    };
    // The cell in column 2 and row 1, and the half of it that its tile's shape covers.
    let rock = [[160.0, 64.0], [192.0, 48.0], [192.0, 80.0], [224.0, 64.0]];
    assert_eq!(corners("areas", "Rocks"), rock);
    let half = [[160.0, 64.0], [176.0, 72.0], [192.0, 48.0], [208.0, 56.0]];
    assert_eq!(corners("obstacles", "collision:Rocks"), half);
    let camp = [[32.0, 80.0], [64.0, 64.0], [64.0, 96.0], [96.0, 80.0]];
    assert_eq!(corners("zones", "camp"), camp);
    // The ground's blocks are 8 pixels high.
    let top = [[0.0, 72.0], [160.0, -8.0], [192.0, 168.0], [352.0, 88.0]];
    assert_eq!(corners("areas", "top:Ground"), top);
}

#[test]
fn a_dragged_sprite_is_found_mended_and_kept() {
    let folder = with_maps();
    let placed = folder.run(&format!("{PLACE} -o -")).exits(0).json();
    folder.run("check out.tmx").exits(0);
    let written = written_positions(&folder);
    replace(&folder, "out.tmx", &written[10], &written[11]);
    folder.run(PLACE).exits(2).says("was moved");
    folder.run("check out.tmx").exits(1).says("overlap by");

    folder.run("fix out.tmx").exits(0);
    folder.run("check out.tmx").exits(0);
    let mended = folder.run("render out.tmx -o -").exits(0).json();
    let kept = folder
        .run(&format!("{PLACE} --keep out.tmx -o -"))
        .exits(0)
        .json();
    assert_eq!(positions(&kept), positions(&mended));
    let pinned = placements(&kept).iter().filter(|one| one["pinned"] == true);
    let pinned: Vec<_> = pinned.map(crate::support::position).collect();
    assert_eq!(pinned.len(), 1);
    assert!(positions(&placed).contains(&pinned[0]));
}

#[test]
fn adding_rows_moves_no_sprite_on_its_cell() {
    let folder = with_maps();
    folder.run(PLACE).exits(0);
    let before = folder.run("render out.tmx -o -").exits(0).json();
    replace(&folder, "out.tmx", r#"height="5""#, r#"height="7""#);
    let after = folder.run("render out.tmx -o -").exits(0).json();
    let shifted: Vec<_> = positions(&before)
        .iter()
        .map(|(x, y)| (x + 64.0, *y))
        .collect();
    for (moved, expected) in positions(&after).into_iter().zip(shifted) {
        assert!(crate::support::distance(moved, expected) < 1e-6);
    }
    assert!(placements(&after).iter().all(|one| one["pinned"] != true));
}

#[test]
fn a_route_stays_open() {
    let folder = with_maps();
    let layer = "map = 'isle.tmx'\n[[layer]]\nsize = 14\nfill = true\navoid = ['camp', 'pier']\n";
    let route = "[[route]]\nthrough = ['camp', 'pier']\nwidth = 12\n";
    folder.write("scene.toml", format!("{layer}{route}"));
    folder.run("place scene.toml -o out.tmx").exits(0);
    folder.run("check out.tmx").exits(0);
    let found = folder.run("query out.tmx --point 64,80").exits(0);
    assert!(found.stdout.contains("camp"), "{}", found.stdout);
    // The pier goes to the far corner, which the sprites have filled.
    replace(&folder, "out.tmx", r#"x="144" y="16""#, r#"x="-80" y="40""#);
    folder.run("check out.tmx").exits(1).says("route");
}
