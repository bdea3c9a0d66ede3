//! A dressed map is revised as a layout is, and the text of its untouched objects stays.

use std::collections::{BTreeMap, BTreeSet};

use super::{LAYERS, number};
use crate::support::{Folder, placements};

const MAP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" width="10" height="10" tilewidth="40" tileheight="40" nextlayerid="2" nextobjectid="2">
 <objectgroup id="1" name="collision">
  <object id="1" x="0" y="80" width="400" height="40"/>
 </objectgroup>
</map>
"#;
const IN_PLACE: &str = "place scene.toml --map a.tmx -o a.tmx -o a.json";

fn dressed(scene: &str) -> Folder {
    let folder = Folder::with_art();
    folder.write("a.tmx", MAP);
    folder.write("scene.toml", scene);
    folder.run(IN_PLACE).exits(0);
    folder
}

/// The text of each sprite's object, by its id.
fn objects(folder: &Folder) -> BTreeMap<u32, String> {
    let text = folder.text("a.tmx");
    let mut objects = BTreeMap::new();
    for rest in text.split("<object id=\"").skip(1) {
        let object = rest.split("</object>").next().unwrap();
        if object.lines().next().unwrap().contains(" gid=") {
            objects.insert(
                object.split('"').next().unwrap().parse().unwrap(),
                object.into(),
            );
        }
    }
    objects
}

fn edit(folder: &Folder, old: &str, new: &str) {
    let text = folder.text("a.tmx");
    assert!(text.contains(old), "{old}");
    folder.write("a.tmx", text.replacen(old, new, 1));
}

/// Holds the map's diff against the account, and the map against a revised layout and a second run.
#[track_caller]
fn revise(folder: &Folder, flags: &str) {
    let before = objects(folder);
    let of_layout = folder.place(&format!("scene.toml --map a.tmx --keep a.json {flags}"));
    let line = format!("{IN_PLACE} --keep a.tmx {flags}");
    let report = folder.run(&format!("{line} --report json")).exits(0).json();
    assert_eq!(
        placements(&folder.json("a.json")),
        placements(&of_layout),
        "{flags}"
    );
    let after = objects(folder);
    let total = |key: &str| {
        let layers = report["layers"].as_array().unwrap().iter();
        layers.filter_map(|layer| layer[key].as_u64()).sum::<u64>() as usize
    };
    let ids: BTreeSet<_> = before.keys().filter(|id| after.contains_key(id)).collect();
    assert_eq!(ids.len(), total("kept") + total("nudged"), "{flags}");
    let rewritten = ids.iter().filter(|id| before[id] != after[id]).count();
    let changed = total("nudged") + total("swapped") + total("resized") + total("retinted");
    assert!(rewritten <= changed, "{flags}: {rewritten} for {changed}");
    assert!(changed + total("dropped") + total("added") > 0, "{flags}");
    folder.run(&format!("{line} --verify-outputs")).exits(0);
}

#[test]
fn a_road_that_is_moved_in_the_dressed_map_frees_its_bed() {
    let folder = dressed(LAYERS);
    let before = folder.json("a.json");
    edit(&folder, "x=\"0\" y=\"80\"", "x=\"0\" y=\"280\"");
    revise(&folder, "--only freed");
    for added in super::only_in(&folder.json("a.json"), &before) {
        assert!((number(&added["y"]) - 100.0).abs() < 48.0, "{added}");
    }
}

#[test]
fn each_revision_keeps_ids_and_rewrites_only_what_it_changes() {
    let folder = dressed(LAYERS);
    revise(&folder, "--resize trees=1.3");
    revise(&folder, "--swap tree=art/bush.png");
    revise(&folder, "--redo trees");
    let mut scene = LAYERS.to_string();
    for more in [
        "tint = ['red', 'blue']\n",
        "[[erase]]\nrect = { x = 0, y = 0, width = 200, height = 400 }\nshare = 0.5\n",
        "[[pin]]\nlayer = 'trees'\nsprite = 'art/ring.png'\nx = 300\ny = 300\nscale = 2\n",
    ] {
        scene += more;
        folder.write("scene.toml", &scene);
        revise(&folder, "");
    }
}

#[test]
fn a_nudged_sprite_keeps_the_name_that_it_was_given() {
    let folder = dressed(LAYERS);
    folder.write(
        "a.tmx",
        folder
            .text("a.tmx")
            .replace("name=\"tree\"", "name=\"mine\""),
    );
    folder
        .run(&format!("{IN_PLACE} --keep a.tmx --resize tree=1.3"))
        .exits(0);
    assert_eq!(folder.text("a.tmx").matches("name=\"mine\"").count(), 16);
}

#[test]
fn what_is_deleted_from_a_map_stays_deleted() {
    let folder = dressed(LAYERS);
    for (_, object) in objects(&folder).into_iter().take(20) {
        edit(&folder, &format!("<object id=\"{object}</object>"), "");
    }
    let left = objects(&folder);
    for flags in ["--no-refill", "--no-refill", "--no-refill", ""] {
        folder
            .run(&format!("{IN_PLACE} --keep a.tmx {flags}"))
            .exits(0);
        assert_eq!(objects(&folder), left);
        folder.run("check a.json").exits(0);
    }
}

#[test]
fn a_sprite_that_was_dragged_too_far_is_named_by_its_id_and_can_be_trusted() {
    let folder = dressed(LAYERS);
    let (id, object) = objects(&folder).pop_last().unwrap();
    let y = object
        .split(" y=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    edit(
        &folder,
        &object,
        &object.replacen(&format!(" y=\"{y}\""), " y=\"110\"", 1),
    );
    let line = format!("{IN_PLACE} --keep a.tmx");
    folder
        .run(&line)
        .exits(1)
        .says(&format!("(object {id}) at"))
        .says("--trust-pins");
    folder.run(&format!("{line} --trust-pins")).exits(0);
    folder.run(&format!("{line} --verify-outputs")).exits(0);
}

#[test]
fn a_scenes_own_pin_is_no_hand_edit() {
    let folder = dressed(&format!(
        "{LAYERS}[[pin]]\nsprite = 'tree'\nx = 300\ny = 100"
    ));
    folder.run(IN_PLACE).exits(0);
}
