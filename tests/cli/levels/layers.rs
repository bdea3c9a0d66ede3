//! `into` and `above`: several layers of sprites in one map, from one scene or from several.

use std::collections::BTreeSet;

use super::{drag, objects, replace, span, with_level};
use crate::support::Folder;

const BACK: &str =
    "[[layer]]\nname = 'grass'\ninto = 'back'\nabove = 'floor'\nsize = 12\ncount = 12\n";
const FRONT: &str =
    "[[layer]]\nname = 'fog'\ninto = 'front'\nabove = 'roofs'\nsize = 30\ncount = 8\n";

fn with_scenes() -> Folder {
    let folder = with_level();
    folder.write("back.toml", BACK);
    folder.write("front.toml", FRONT);
    folder.write("both.toml", format!("{BACK}{FRONT}"));
    folder
}

/// From the bottom. The ids of layers and of objects must all differ.
fn layer_names(folder: &Folder, map: &str) -> String {
    let text = folder.text(map);
    let document = roxmltree::Document::parse(&text).unwrap();
    let children = document.root_element().children();
    let layers: Vec<_> = children.filter(|node| node.has_attribute("id")).collect();
    let objects = layers.iter().flat_map(|layer| layer.children());
    for (nodes, next) in [
        (layers.clone(), "nextlayerid"),
        (objects.collect(), "nextobjectid"),
    ] {
        let next: u32 = document
            .root_element()
            .attribute(next)
            .unwrap()
            .parse()
            .unwrap();
        let mut seen = BTreeSet::new();
        for id in nodes.iter().filter_map(|node| node.attribute("id")) {
            assert!(seen.insert(id) && id.parse::<u32>().unwrap() < next, "{id}");
        }
    }
    let names = layers.iter().filter_map(|layer| layer.attribute("name"));
    names.collect::<Vec<_>>().join(" ")
}

/// The text of a layer of sprites, and of its tileset.
fn dressing(folder: &Folder, map: &str, name: &str) -> [String; 2] {
    let text = folder.text(map);
    ["objectgroup", "tileset"].map(|tag| text[span(&text, tag, name)].to_string())
}

const STACKED: &str = "floor back water roofs front collision places";

#[test]
fn two_scenes_dress_one_map_and_each_leaves_the_others_bytes_alone() {
    for out in ["level.tmx", "out.tmx"] {
        let folder = with_scenes();
        let place = |scene: &str, flags: &str| {
            let line = format!("place {scene}.toml --map level.tmx -o {out} {flags}");
            let run = folder.run(&line).exits(0);
            assert!(!run.stderr.contains("warning"), "{}", run.stderr);
        };
        place("back", "");
        place("front", "");
        assert_eq!(layer_names(&folder, out), STACKED);
        let whole = folder.text(out);
        for scene in ["back", "front", "back"] {
            place(scene, "--verify-outputs");
            place(scene, "");
            assert_eq!(folder.text(out), whole);
        }
        for (scene, other) in [("back", "front"), ("front", "back")] {
            let before = dressing(&folder, out, other);
            place(scene, "--seed 2 --count 30 --tint red --tint blue");
            assert_eq!(dressing(&folder, out, other), before);
            assert_eq!(layer_names(&folder, out), STACKED);
        }
        folder
            .run(&format!("check {out}"))
            .exits(0)
            .says("60 placements");
        folder.run(&format!("render {out}")).exits(0);
        folder
            .run(&format!("render {out} -o a.json"))
            .exits(2)
            .says("several scenes");
    }
}

#[test]
fn the_other_scenes_layer_outlives_a_change_to_the_source() {
    let folder = with_scenes();
    for scene in ["back", "front"] {
        folder
            .run(&format!("place {scene}.toml --map level.tmx -o out.tmx"))
            .exits(0);
    }
    let before = objects(&folder, "out.tmx", "grass");
    let spawn = r#"<object id="2""#;
    let well = format!(r#"<object id="4" x="1" y="1"/>{spawn}"#);
    replace(&folder, "level.tmx", spawn, &well);
    let more = r#"</tileset><tileset firstgid="3" name="more" tilewidth="40" tileheight="40"><image source="land.png"/></tileset>"#;
    replace(&folder, "level.tmx", "</tileset>", more);
    folder
        .run("place front.toml --map level.tmx -o out.tmx")
        .exits(0);
    assert_eq!(layer_names(&folder, "out.tmx"), STACKED);
    let after = objects(&folder, "out.tmx", "grass");
    assert!(
        before
            .iter()
            .map(|one| (one.x, one.y))
            .eq(after.iter().map(|one| (one.x, one.y)))
    );
    folder.run("check out.tmx").exits(0).says("20 placements");
    folder
        .run("place back.toml --map level.tmx -o out.tmx")
        .exits(0);
}

#[test]
fn each_layer_of_one_scene_is_guarded_and_kept() {
    let folder = with_scenes();
    let place = "place both.toml --map level.tmx -o level.tmx";
    folder.run(place).exits(0);
    assert_eq!(layer_names(&folder, "level.tmx"), STACKED);
    let whole = folder.text("level.tmx");
    for flags in ["", "--keep level.tmx"] {
        folder.run(&format!("{place} {flags}")).exits(0);
        assert_eq!(folder.text("level.tmx"), whole);
    }

    let grass = objects(&folder, "level.tmx", "grass");
    let fog = &objects(&folder, "level.tmx", "fog")[4];
    drag(
        &folder,
        "level.tmx",
        fog,
        grass[6].x - 9.0,
        grass[6].y + 9.0,
    );
    folder.run(place).exits(2).says("was moved");
    let named = format!("(object {})", fog.id);
    folder.run("check level.tmx").exits(1).says(&named);
    folder.run("fix level.tmx").exits(0);
    let ids = |layer| -> BTreeSet<u64> {
        objects(&folder, "level.tmx", layer)
            .iter()
            .map(|one| one.id)
            .collect()
    };
    let before = [ids("grass"), ids("fog")];
    folder
        .run(&format!("{place} --keep level.tmx"))
        .exits(0)
        .says("kept 12")
        .says("kept 8");
    assert_eq!([ids("grass"), ids("fog")], before);
    // Only a run that writes the edited layer is stopped.
    folder
        .run("place back.toml --map level.tmx -o level.tmx")
        .exits(0);
    folder
        .run("place front.toml --map level.tmx -o level.tmx")
        .exits(2)
        .says("pinned");
}

#[test]
fn an_empty_layer_of_the_users_is_filled_and_any_other_is_refused() {
    let folder = with_scenes();
    let empty = r#"<objectgroup id="6" name="props" opacity="0.5"/><layer id="2""#;
    replace(&folder, "level.tmx", r#"<layer id="2""#, empty);
    replace(
        &folder,
        "level.tmx",
        r#"nextlayerid="6""#,
        r#"nextlayerid="7""#,
    );
    folder.write("props.toml", "[[layer]]\ninto = 'props'\ncount = 5");
    for out in ["out.tmx", "out.tmx", "level.tmx", "level.tmx"] {
        folder
            .run(&format!("place props.toml --map level.tmx -o {out}"))
            .exits(0);
        let names = layer_names(&folder, out);
        assert_eq!(names, "floor props water roofs collision places");
        let [layer, _] = dressing(&folder, out, "props");
        assert!(layer.starts_with(r#"<objectgroup id="6""#) && layer.contains(r#"opacity="0.5""#));
    }
    for (lines, named) in [
        ("into = 'places'", "`places` is yours"),
        ("into = 'a'\nabove = 'flor'", "did you mean `floor`"),
        (
            "above = 'floor'\n[[layer]]\nabove = 'roofs'",
            "an `into` of its own",
        ),
    ] {
        folder.write("bad.toml", format!("[[layer]]\n{lines}"));
        folder
            .run("place bad.toml --map level.tmx -o bad.tmx")
            .exits(2)
            .says(named);
    }
}

#[test]
fn a_layer_that_is_left_behind_or_would_give_way_is_named() {
    let folder = with_scenes();
    folder
        .run("place back.toml --map level.tmx -o level.tmx")
        .exits(0);
    let chain = "place front.toml --map level.tmx -o out.tmx";
    folder.run(chain).exits(0);
    folder
        .run("place back.toml --map level.tmx -o level.tmx --seed 5")
        .exits(0);
    folder.run(chain).exits(0);
    assert_eq!(
        objects(&folder, "out.tmx", "grass"),
        objects(&folder, "level.tmx", "grass")
    );
    let grass = &objects(&folder, "out.tmx", "grass")[0];
    drag(&folder, "out.tmx", grass, 100.0, 100.0);
    folder
        .run(chain)
        .exits(2)
        .says("its layer `back` has changed");

    replace(&folder, "back.toml", "'back'", "'low'");
    let moved = folder.run("place back.toml --map level.tmx -o level.tmx --seed 5");
    moved
        .exits(0)
        .says("the layer `back` of level.tmx also has the sprites of `grass`");
}
