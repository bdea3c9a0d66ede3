//! Exact counts, gaps to regions, margins, and what sprites pass on to the game.

use serde_json::json;

use super::{objects, replace, with_level};
use crate::support::{Folder, STRATEGIES, distance, placements, positions};

const CHESTS: &str = "
    map = 'level.tmx'
    output = 'out.tmx'
    [[layer]]
    name = 'chests'
    sprites = 'art/rock.png'
    count = 3
    exact = true
    gap-to = { spawn = 100 }
    properties = { loot = 'gold', coins = 12, odds = 0.5, locked = true, code = '007' }
";

fn with_chests() -> Folder {
    let folder = with_level();
    folder.write("scene.toml", CHESTS);
    folder.run("place scene.toml").exits(0);
    folder
}

#[test]
fn a_copied_chest_or_a_spawn_beside_one_fails_the_check() {
    let folder = with_chests();
    let dressed = folder.text("out.tmx");
    let chest = &objects(&folder, "out.tmx", "chests")[0];
    let copy = r#"<object id="99" type="chests" gid="3" x="130" y="300" width="24" height="24"/>"#;
    replace(
        &folder,
        "out.tmx",
        &chest.text,
        &format!("{}{copy}", chest.text),
    );
    folder
        .run("check out.tmx")
        .exits(1)
        .says("has 4, but is to have exactly 3");
    folder.run("place scene.toml --keep out.tmx").exits(0);
    let ids: Vec<u64> = objects(&folder, "out.tmx", "chests")
        .iter()
        .map(|one| one.id)
        .collect();
    assert!(ids.len() == 3 && ids.contains(&99), "{ids:?}");

    let beside = format!(r#"name="spawn" x="{}" y="{}""#, chest.x - 50.0, chest.y);
    folder.write(
        "out.tmx",
        dressed.replace(r#"name="spawn" x="10" y="10""#, &beside),
    );
    folder
        .run("check out.tmx")
        .exits(1)
        .says("from `spawn`, but its gap is 100");
}

#[test]
fn an_exact_layer_counts_its_pins_and_makes_up_for_what_is_erased() {
    let folder = Folder::new();
    folder.write(
        "scene.toml",
        "width = 300\nheight = 300
        [[layer]]\ncount = 20\nexact = true
        [[pin]]\nx = 250\ny = 250
        [[erase]]\nrect = { x = 0, y = 0, width = 150, height = 300 }",
    );
    let layout = folder.place("scene.toml");
    let spots = positions(&layout);
    assert!(spots.len() == 20 && spots.contains(&(250.0, 250.0)));
    assert!(spots.iter().all(|&(x, _)| x > 150.0));
    folder.write("kept.json", layout.to_string());
    folder.run("check kept.json").exits(0);
    assert_eq!(
        positions(&folder.place("scene.toml --keep kept.json")),
        spots
    );

    let crowded = "place --width 100 --height 100 --strategy grid --size 33 --count 10";
    folder.run(crowded).exits(0);
    folder.run(&format!("{crowded} --exact")).exits(1);
    folder
        .run("place --fill --exact")
        .exits(2)
        .says("needs a number");
}

#[test]
fn a_layer_keeps_its_own_margin_and_its_gap_to_a_zone() {
    let folder = Folder::new();
    for strategy in STRATEGIES {
        folder.write("scene.toml", format!("width = 240\nheight = 240\nmargin = 50
            [[zone]]\nname = 'spawn'\ncircle = {{ x = 120, y = 120, radius = 1 }}
            [[layer]]\nstrategy = '{strategy}'\nfill = true\nmargin = 10\ngap-to = {{ spawn = 40 }}"));
        let mut layout = folder.place("scene.toml");
        let spots = positions(&layout);
        let edge = spots
            .iter()
            .map(|&(x, y)| x.min(y).min(240.0 - x.max(y)))
            .fold(f64::MAX, f64::min);
        let gap = spots
            .iter()
            .map(|&spot| distance(spot, (120.0, 120.0)))
            .fold(f64::MAX, f64::min);
        assert!(
            (19.999..30.0).contains(&edge) && (50.999..65.0).contains(&gap),
            "{strategy}: {edge} {gap}"
        );
        layout["layers"][0]["margin"] = json!(30);
        folder.write("narrow.json", layout.to_string());
        folder
            .run("check narrow.json")
            .exits(1)
            .says("crosses the margin");
    }
}

#[test]
fn keys_of_these_names_in_a_layout_of_version_1_are_the_users_own() {
    let folder = Folder::new();
    let mut layout = folder.place("--count 5");
    for key in ["margin", "exact", "properties", "instance"] {
        layout["layers"][0][key] = json!(["mine"]);
    }
    layout["placements"][1]["parent"] = json!(0);
    folder.write("old.json", layout.to_string());
    assert_eq!(folder.run("fix old.json -o -").exits(0).json(), layout);
}

#[test]
fn properties_reach_every_format_with_their_types() {
    let folder = with_chests();
    folder
        .run("place scene.toml -o a.json -o a.csv -o a.svg -o a.tscn")
        .exits(0);
    let given = json!({"code": "007", "coins": 12, "locked": true, "loot": "gold", "odds": 0.5});
    assert!(
        placements(&folder.json("a.json"))
            .iter()
            .all(|one| one["properties"] == given)
    );
    for (file, text) in [
        ("a.csv", ",007,12,true,gold,0.5\n"),
        ("a.svg", "&#34;loot&#34;:&#34;gold&#34;"),
        (
            "a.tscn",
            "metadata/code = \"007\"\nmetadata/coins = 12\nmetadata/locked = true\n",
        ),
        ("out.tmx", r#"name="odds" type="float" value="0.5""#),
    ] {
        assert_eq!(
            folder.text(file).matches(text).count(),
            3,
            "{}",
            folder.text(file)
        );
    }
    folder
        .run("place scene.toml -o a.csv -o a.tscn -o out.tmx")
        .exits(0);
    folder.write("scene.toml", CHESTS.replace("loot", "pinned"));
    folder
        .run("place scene.toml")
        .exits(2)
        .says("choose another name");
}

#[test]
fn kept_sprites_take_new_properties_but_for_those_changed_by_hand() {
    let folder = with_chests();
    replace(&folder, "out.tmx", r#"value="gold""#, r#"value="key""#);
    folder.run("place scene.toml").exits(2).says("`loot`");
    folder.run("place scene.toml -o a.json").exits(0);
    replace(&folder, "a.json", r#""odds": 0.5}}"#, r#""odds": 1}}"#);
    folder.write("scene.toml", CHESTS.replace("gold", "silver"));
    for _ in 0..2 {
        folder.run("place scene.toml --keep out.tmx").exits(0);
        let count = |value: &str| {
            folder
                .text("out.tmx")
                .matches(&format!(r#"value="{value}""#))
                .count()
        };
        assert_eq!(["key", "silver", "gold"].map(count), [1, 2, 0]);
    }
    let layout = folder.place("scene.toml --keep a.json");
    let loot: Vec<_> = placements(&layout)
        .iter()
        .map(|one| &one["properties"]["loot"])
        .collect();
    assert_eq!(loot, ["gold", "silver", "silver"]);
}

#[test]
fn a_scene_of_the_users_stands_in_for_a_sprite_in_godot() {
    let folder = with_chests();
    folder.write("props/chest.tscn", "[gd_scene format=3]");
    folder.write(
        "scene.toml",
        format!("{CHESTS}instance = {{ rock = 'props/chest.tscn' }}"),
    );
    folder.run("place scene.toml -o a.json").exits(0);
    folder.run("render a.json -o levels/a.tscn").exits(0);
    let scene = folder.text("levels/a.tscn");
    assert!(scene.contains(r#"type="PackedScene" path="../props/chest.tscn" id="scene1""#));
    assert_eq!(
        scene
            .matches(r#"parent="chests" instance=ExtResource("scene1")]"#)
            .count(),
        3
    );
    assert!(!scene.contains("Texture2D"));
    // Godot gives resources other ids when it saves.
    folder.write("levels/a.tscn", scene.replace("scene1", "1_x7k2p"));
    folder
        .run("place scene.toml --seed 2 -o levels/a.tscn")
        .exits(0);

    folder.write(
        "scene.toml",
        format!("{CHESTS}instance = {{ rok = 'res://chest.tscn' }}"),
    );
    folder
        .run("place scene.toml")
        .exits(2)
        .says("did you mean `rock`");
}

#[test]
fn a_ray_through_a_lake_is_not_called_clear_without_a_word() {
    let folder = with_level();
    folder
        .run("place --map level.tmx --avoid water --count 1 --inside camp -o out.tmx")
        .exits(0);
    let ray = "query out.tmx --ray 300,50,470,50 --expect-clear";
    folder.run(ray).exits(0).says("crosses `water`");
    folder.run(&format!("{ray} --blocked-by water")).exits(1);
    assert!(
        !folder
            .run(&format!("{ray} --ignore water"))
            .exits(0)
            .stderr
            .contains("crosses")
    );
    folder
        .run("query out.tmx --ray 20,200,20,310 --expect-clear --blocked-by roofs")
        .exits(1);
}
