//! Each edit to a dressed project survives the next run, or stops it.

use serde_json::{Value, json};

use super::{PLACE, edit, field, names, set_field, sprites, with_cave, with_three_levels};
use crate::support::{Folder, placements, position};

const KEEP: &str = "--keep out.ldtk";

/// An edit, with what a refusal says of it.
type Change<T> = (&'static str, fn(&mut T));

fn dressed_and_edited(change: impl FnOnce(&mut Value)) -> Folder {
    let folder = with_cave();
    folder.run(PLACE).exits(0);
    edit(&folder, "out.ldtk", change);
    folder
}

/// The pixels and the size of each sprite, by its iid.
fn places(folder: &Folder) -> Vec<Value> {
    let mut project = folder.json("out.ldtk");
    let all = sprites(&mut project).iter();
    all.map(|one| json!([one["iid"], one["px"], one["width"], one["height"]]))
        .collect()
}

#[test]
fn edits_to_sprites_stop_a_run_unless_it_keeps_them() {
    let changes: [Change<Vec<Value>>; 5] = [
        ("moved", |all| all[0]["px"] = json!([184, 120])),
        ("resized", |all| all[0]["width"] = 5.into()),
        ("pinned", |all| {
            set_field(&mut all[0], "pinned", true.into())
        }),
        ("deleted", |all| drop(all.pop())),
        ("added", |all| {
            all.push(all[0].clone());
            all[10]["iid"] = "copy".into();
            all[10]["px"] = json!([184, 120]);
        }),
    ];
    for (name, change) in changes {
        let folder = dressed_and_edited(|project| change(sprites(project)));
        let edited = places(&folder);
        folder.run(PLACE).exits(2).says(name).says(KEEP);
        for _ in 0..2 {
            folder.run(&format!("{PLACE} {KEEP}")).exits(0);
            let kept = places(&folder);
            assert!(edited.iter().all(|place| kept.contains(place)), "{name}");
            assert_eq!(kept.len(), edited.len().max(10), "{name}");
        }
        folder
            .run(PLACE)
            .exits(if name == "deleted" { 0 } else { 2 });
        folder.run(&format!("{PLACE} --force")).exits(0);
    }
}

#[test]
fn edits_that_cannot_be_kept_stop_every_run() {
    let changes: [Change<Value>; 4] = [
        ("the pivot", |project| {
            project["defs"]["entities"][2]["pivotX"] = 0.into()
        }),
        ("`zones`", |project| {
            set_field(&mut sprites(project)[0], "zones", json!(["Mine"]))
        }),
        ("not put there by beans", |project| {
            sprites(project)[0]["defUid"] = 4.into()
        }),
        ("the level `Mouth`", |project| {
            project["levels"][0]["layerInstances"][2]["intGridCsv"][0] = 2.into()
        }),
    ];
    for (cause, change) in changes {
        let folder = dressed_and_edited(change);
        folder.run(&format!("{PLACE} {KEEP}")).exits(2).says(cause);
    }
}

#[test]
fn saving_is_no_edit_and_nor_is_a_change_to_the_source() {
    let folder = dressed_and_edited(|project| {
        project["nextUid"] = 99.into();
        project["defs"]["tilesets"][0]["cachedPixelData"] = json!({ "opaqueTiles": "1" });
    });
    edit(&folder, "cave.ldtk", |project| {
        project["levels"][0]["worldX"] = 0.into()
    });
    folder.run(PLACE).exits(0);
    let mut project = folder.json("out.ldtk");
    assert!(
        sprites(&mut project)
            .iter()
            .all(|one| one["__worldX"] == one["px"][0])
    );
}

#[test]
fn every_run_carries_on_what_was_done_to_the_layer_and_the_definitions() {
    let folder = dressed_and_edited(|project| {
        project["defs"]["layers"][0]["identifier"] = "Rubble".into();
        project["defs"]["layers"][0]["displayOpacity"] = 0.5.into();
        project["defs"]["entities"][2]["identifier"] = "Boulder".into();
        project["defs"]["layers"].as_array_mut().unwrap().swap(0, 1);
        project["levels"][0]["layerInstances"]
            .as_array_mut()
            .unwrap()
            .swap(0, 1);
    });
    folder.run(&PLACE.replace("rock", "bush")).exits(0);
    let project = folder.json("out.ldtk");
    assert_eq!(names(&project["defs"]["layers"])[..2], ["Things", "Rubble"]);
    assert_eq!(
        names(&project["defs"]["entities"])[2..],
        ["Boulder", "Bush"]
    );
    assert_eq!(project["levels"][0]["layerInstances"][1]["__opacity"], 0.5);
}

#[test]
fn a_field_of_the_users_stays_on_its_sprite_and_in_a_copy() {
    let folder = dressed_and_edited(|project| {
        let added = json!({ "identifier": "loot", "__type": "Int", "uid": 90, "canBeNull": true });
        project["defs"]["entities"][2]["fieldDefs"]
            .as_array_mut()
            .unwrap()
            .push(added);
        let entity = &mut sprites(project)[0];
        entity["fieldInstances"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "__identifier": "loot" }));
        set_field(entity, "loot", 7.into());
    });
    folder.run(PLACE).exits(2).says("`loot`");
    let copy = PLACE.replace("-o out", "-o far/copy");
    for (place, output) in [
        (&*copy, "far/copy.ldtk"),
        (&copy, "far/copy.ldtk"),
        (PLACE, "out.ldtk"),
    ] {
        folder
            .run(&format!("{place} {KEEP} --collider box"))
            .exits(0);
        let mut project = folder.json(output);
        let loot = sprites(&mut project)
            .iter_mut()
            .map(|one| field(one, "loot")["__value"].clone());
        assert_eq!(
            loot.filter(|value| !value.is_null()).collect::<Vec<_>>(),
            [7],
            "{output}"
        );
    }
    folder
        .run(&format!("{PLACE} {KEEP} --redo scatter --seed 5"))
        .exits(2)
        .says("edited by hand");
}

#[test]
fn a_sprite_on_a_layer_of_the_users_is_an_obstacle_and_keeps_its_definition() {
    let folder = dressed_and_edited(|project| {
        let sprite = sprites(project).remove(0);
        let own = &mut project["levels"][0]["layerInstances"][1]["entityInstances"];
        own.as_array_mut().unwrap().push(sprite);
    });
    let layout =
        folder.place("art/bush.png --size 12 --count 3 --map out.ldtk -o out.ldtk --force");
    assert_eq!(layout["obstacles"][0]["name"], "collision:Things");
    let project = folder.json("out.ldtk");
    let moved = &project["levels"][0]["layerInstances"][1]["entityInstances"][2];
    assert_eq!(project["defs"]["entities"][2]["uid"], moved["defUid"]);
    assert_eq!(names(&project["defs"]["entities"])[2..], ["Rock", "Bush"]);
}

#[test]
fn dressing_one_level_leaves_the_edits_of_another() {
    let folder = with_three_levels();
    let place =
        |level: &str| folder.run(&PLACE.replace("cave.ldtk", &format!("cave.ldtk#{level}")));
    place("Hall").exits(0);
    edit(&folder, "out/Hall.ldtkl", |level| {
        level["layerInstances"][0]["entityInstances"][0]["px"] = json!([184, 120])
    });
    place("Well").exits(0);
    place("Hall").exits(2).says("(184, 120)");
}

#[test]
fn a_dragged_sprite_is_found_and_mended_on_whole_pixels() {
    let mut target = Value::Null;
    let folder = dressed_and_edited(|project| {
        target = sprites(project)[5]["px"].clone();
        sprites(project)[4]["px"] = target.clone();
    });
    let report = folder.run("check out.ldtk --report json").exits(1).json();
    let mut objects = report["faults"][0]["objects"].as_array().unwrap().clone();
    objects.sort_by_key(Value::as_u64);
    assert_eq!(objects, [5, 6]);
    folder.run("fix out.ldtk#Mouth").exits(0);
    folder.run("check out.ldtk").exits(0);

    let layout = folder.run("render out.ldtk -o -").exits(0).json();
    let mut pinned = placements(&layout)
        .iter()
        .filter(|one| one["pinned"] == true);
    let (x, y) = position(pinned.next().unwrap());
    assert_eq!(json!([x as u32, y as u32]), target);
    let found = folder
        .run(&format!("query out.ldtk --point {x},{y}"))
        .exits(0);
    assert!(found.stdout.contains("rock"), "{}", found.stdout);
}

#[test]
fn a_route_stays_open_and_is_judged_by_the_level_as_it_is() {
    let folder = with_cave();
    let layer = "map = 'cave.ldtk'\n[[layer]]\nsize = 14\nfill = true\navoid = ['Spawn', 'Door']\n";
    let route = "[[route]]\nthrough = ['Spawn', 'Door']\nwidth = 12\nblocked-by = 'Land:2'";
    folder.write("scene.toml", format!("{layer}{route}"));
    folder.run("place scene.toml -o out.ldtk").exits(0);
    folder.run("check out.ldtk").exits(0);
    edit(&folder, "out.ldtk", |project| {
        let cells = project["levels"][0]["layerInstances"][2]["intGridCsv"]
            .as_array_mut()
            .unwrap();
        cells
            .iter_mut()
            .skip(6)
            .step_by(12)
            .for_each(|cell| *cell = 2.into());
    });
    folder.run("check out.ldtk").exits(1).says("route");
}
