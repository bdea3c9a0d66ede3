//! Edits by hand to a dressed map: each survives `--keep`, or stops the run and is named.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{replace, tree, with_maps};
use crate::support::{Folder, position};

const FROM_SOURCE: &str = "place village.toml --map village.tmx -o out.tmx";
const IN_PLACE: &str = "place village.toml --map out.tmx -o out.tmx";
const KEEP: &str = "place village.toml --map out.tmx --keep out.tmx -o out.tmx";
const KEEP_JSON: &str = "place village.toml --map out.tmj --keep out.tmj -o out.tmj";

/// The start tags of the first sprite, of the sprites' layer and of their tile in `out.tmx`.
const SPRITE: &str = r#"<object id="9" name="rock" type="rocks""#;
const LAYER: &str = r#"<objectgroup id="6" name="beans""#;
const TILE: &str = r#"<tile id="0">"#;

/// A folder with the village dressed as `out.tmx` and as `out.tmj`.
fn dressed() -> Folder {
    let folder = with_maps();
    folder.run(FROM_SOURCE).exits(0);
    folder
        .run("place village.toml --map village.tmj -o out.tmj")
        .exits(0);
    folder
}

fn edit_json(folder: &Folder, edit: impl FnOnce(&mut Value)) -> Value {
    let mut map = folder.json("out.tmj");
    edit(&mut map);
    tree::save(folder, "out.tmj", &map);
    map
}

fn sprite_layer(map: &mut Value) -> &mut Value {
    let mut layers = map["layers"].as_array_mut().unwrap().iter_mut();
    layers.find(|layer| layer["name"] == "beans").unwrap()
}

fn sprites(map: &mut Value) -> &mut Vec<Value> {
    sprite_layer(map)["objects"].as_array_mut().unwrap()
}

fn positions_by_id(map: &mut Value) -> BTreeMap<u64, (f64, f64)> {
    let sprites = sprites(map).iter();
    sprites
        .map(|sprite| (sprite["id"].as_u64().unwrap(), position(sprite)))
        .collect()
}

/// Puts a property before the first `beans` one that follows `start` in `out.tmx`.
fn add_property(folder: &Folder, start: &str, property: &str) {
    let mut text = folder.text("out.tmx");
    let owner = text.find(start).unwrap();
    let mark = owner + text[owner..].find(r#"<property name="beans""#).unwrap();
    text.insert_str(mark, property);
    folder.write("out.tmx", text);
}

#[test]
fn a_change_to_any_of_the_users_part_is_named_and_dressing_in_place_keeps_it() {
    let gate = r#"<object id="2" name="gate" x="150" y="70"><point/></object>"#;
    let line = r#"<object id="4""#;
    let raised = format!("{gate}{line}");
    let edits: [(&[(&str, &str)], &str); 8] = [
        (
            &[("Keep out", "Welcome")],
            "`text` of layer `things`, layer `places`, object 5",
        ),
        (
            &[(r#"value="3""#, r#"value="7""#)],
            "tileset `land`, tile 1, property `speed`",
        ),
        (
            &[(r#"duration="250""#, r#"duration="50""#)],
            "`duration` of tileset `land`",
        ),
        (
            &[(gate, ""), (line, &raised)],
            "the order of layer `things`",
        ),
        (
            &[(r#"land.png" trans"#, r#"night.png" trans"#)],
            "`source` of layer `sky`",
        ),
        (&[("village.lua", "town.lua")], "property `script`"),
        (
            &[(r#"name="floor""#, r#"name="floor" mode="multiply""#)],
            "`mode` of layer `floor`",
        ),
        (&[("One of each", "Two of each")], "a comment"),
    ];
    for (replacements, named) in edits {
        let folder = dressed();
        for (old, new) in replacements {
            replace(&folder, "out.tmx", old, new);
        }
        let edited = folder.text("out.tmx");
        folder
            .run(FROM_SOURCE)
            .exits(2)
            .says(named)
            .says("--map out.tmx");
        folder.run(IN_PLACE).exits(0);
        assert_eq!(folder.text("out.tmx"), edited);
        folder.run(FROM_SOURCE).exits(2).says(named);
    }
}

#[test]
fn a_changed_item_of_a_list_is_named() {
    let folder = with_maps();
    let list =
        r#"<property name="loot" type="list"><item value="rope"/><item value="jam"/></property>"#;
    replace(
        &folder,
        "village.tmx",
        "<properties>",
        &format!("<properties>{list}"),
    );
    folder.run(FROM_SOURCE).exits(0);
    replace(&folder, "out.tmx", "jam", "tea");
    folder
        .run(FROM_SOURCE)
        .exits(2)
        .says("property `loot`, item #2");
}

#[test]
fn a_map_that_was_only_saved_again_is_replaced_even_if_its_source_has_changed() {
    let folder = dressed();
    // What Tiled makes of this map when it saves it.
    for (old, new) in [
        (
            r#"version="1.10""#,
            r#"version="1.11" tiledversion="1.12.1" infinite="0""#,
        ),
        ("#ff203040", "#203040"),
        ("./village.lua", "village.lua"),
        (r#" value="Dig&#10;deep"/>"#, ">Dig\ndeep</property>"),
        ("9.806650", "9.80665"),
        ("#80AABBCC", "#80aabbcc"),
        (r#"<tileoffset x="0" y="0"/>"#, ""),
        (r#"firstgid="5""#, r#"firstgid="1" columns="2""#),
        ("5,5,6,6,5,5,6,2147483654", "\n1,1,2,2,\n1,1,2,2147483650\n"),
        (
            r#"x="100.0625" y="10.123456789""#,
            r#"x="100.063" y="10.1235""#,
        ),
        (r#"gid="23""#, r#"gid="23" width="80" height="40""#),
    ] {
        replace(&folder, "out.tmx", old, new);
    }
    tree::save(&folder, "out.tmx", &tree::load(&folder, "out.tmx"));
    replace(&folder, "village.tmx", "Keep out", "Welcome");
    folder.run(FROM_SOURCE).exits(0);
    assert!(folder.text("out.tmx").contains("Welcome"));
}

#[test]
fn what_was_added_to_a_new_map_is_not_overwritten() {
    let folder = Folder::new();
    let place = "place --count 3 -o out.tmx";
    folder.run(place).exits(0);
    folder
        .run(&format!("{place} --width 300 --background tan"))
        .exits(0);
    replace(&folder, "out.tmx", "<map ", r#"<map class="Cave" "#);
    folder.run(place).exits(2).says("the map's `class`");
}

#[test]
fn edits_to_the_generated_part_are_named_without_keep_and_survive_with_it() {
    let box_shape = r#"<object id="1" name="" type="""#;
    let replacements = [
        (
            SPRITE,
            r#"<object id="9" name="Old rock" type="rocks""#,
            "`name` of object 9",
        ),
        (
            SPRITE,
            r#"<object id="9" name="rock" type="Landmark""#,
            "`class` of object 9",
        ),
        (
            r#"<object id="10" "#,
            r#"<object id="10" sway="0.25" "#,
            "`sway` of object 10",
        ),
        (
            r#"<object id="11" "#,
            r#"<object id="11" visible="0" "#,
            "`visible` of object 11",
        ),
        (
            LAYER,
            r#"<objectgroup id="6" mode="add" name="beans""#,
            "`mode` of the layer `beans`",
        ),
        (TILE, r#"<tile id="0" type="Stone">"#, "`class` of tile 0"),
        (
            box_shape,
            r#"<object id="1" name="foot" type="""#,
            "collision shapes of tile 0",
        ),
    ];
    for (old, new, named) in replacements {
        let folder = dressed();
        replace(&folder, "out.tmx", old, new);
        let edited = tree::load(&folder, "out.tmx");
        for _ in 0..2 {
            folder
                .run(IN_PLACE)
                .exits(2)
                .says(named)
                .says("--keep out.tmx");
            folder.run(KEEP).exits(0);
            assert_eq!(tree::load(&folder, "out.tmx"), edited);
        }
        folder
            .run(&format!("{KEEP} --count 7"))
            .exits(0)
            .says("kept 4");
        folder.run(IN_PLACE).exits(2).says(named);
        folder.run(&format!("{IN_PLACE} --force")).exits(0);
        assert_eq!(folder.text("out.tmx"), dressed().text("out.tmx"));
    }
}

#[test]
fn properties_of_every_kind_survive_on_sprites_layers_tiles_and_the_tileset() {
    let properties = concat!(
        r#"<property name="body" type="class" propertytype="Body"><properties>"#,
        r#"<property name="mass" type="float" value="1.5"/></properties></property>"#,
        r#"<property name="tags" type="list"><item value="wet"/><item type="int" value="3"/></property>"#,
        r#"<property name="script" type="file" value="rock.lua"/>"#,
        r#"<property name="words">a&#10;b</property>"#,
    );
    for owner in [SPRITE, LAYER, TILE, r#"<tileset firstgid="24""#] {
        let folder = dressed();
        add_property(&folder, owner, properties);
        folder
            .run(IN_PLACE)
            .exits(2)
            .says("has the property `body`");
        folder.run(&format!("{KEEP} --count 7")).exits(0);
        let text = folder
            .text("out.tmx")
            .replace('\n', "")
            .replace("  ", "")
            .replace("> <", "><");
        assert_eq!(text.matches(properties).count(), 1, "{text}");

        folder
            .run("place village.toml --map village.tmj --keep out.tmx -o far/other.tmj")
            .exits(0);
        let text = folder.text("far/other.tmj");
        for expected in [
            r#""value":{"mass":1.5}"#,
            r#""value":[{"type":"string","value":"wet"},{"type":"int","value":3}]"#,
            r#""value":"../rock.lua""#,
            r#""value":"a\nb""#,
        ] {
            assert_eq!(text.matches(expected).count(), 1, "no {expected} in {text}");
        }
        folder
            .run("place village.toml --map village.tmx --keep far/other.tmj -o back.tmx")
            .exits(0);
        assert!(
            folder
                .text("back.tmx")
                .contains(r#"<property type="float" name="mass" value="1.5"/>"#)
        );
    }
}

#[test]
fn a_copy_of_an_edited_map_is_written_again_until_it_is_edited_itself() {
    let folder = dressed();
    let copy = "place village.toml --map village.tmx --keep out.tmx -o copy.tmx";
    for (old, new) in [(r#"name="rock""#, r#"name="First""#), ("First", "Second")] {
        replace(&folder, "out.tmx", old, new);
        folder.run(copy).exits(0);
        assert!(folder.text("copy.tmx").contains(new));
    }
    replace(&folder, "copy.tmx", "Second", "Third");
    folder
        .run(copy)
        .exits(2)
        .says("in copy.tmx were edited by hand");
}

#[test]
fn a_shifted_layer_keeps_its_offset_and_its_sprites_stay_where_they_are_drawn() {
    let folder = dressed();
    let mut edited = edit_json(&folder, |map| sprite_layer(map)["offsetx"] = 3.into());
    for _ in 0..2 {
        folder.run(&format!("{KEEP_JSON} --count 7")).exits(0);
        let mut map = folder.json("out.tmj");
        assert_eq!(sprite_layer(&mut map)["offsetx"], 3);
        let now = positions_by_id(&mut map);
        for (id, at) in positions_by_id(&mut edited) {
            assert!(crate::support::distance(now[&id], at) < 0.01, "{id}");
        }
        assert_eq!(
            (now.len(), map.to_string().matches("pinned").count()),
            (7, 4)
        );
    }
}

#[test]
fn kept_sprites_keep_their_ids_and_that_of_a_deleted_one_is_not_given_out_again() {
    let folder = dressed();
    let mut edited = edit_json(&folder, |map| drop(sprites(map).remove(1)));
    folder.run(&format!("{KEEP_JSON} --count 9")).exits(0);
    let mut map = folder.json("out.tmj");
    let mut now = positions_by_id(&mut map);
    let added = now.split_off(&13);
    assert_eq!(now, positions_by_id(&mut edited));
    assert_eq!(
        added.into_keys().collect::<Vec<_>>(),
        [15, 16, 17, 18, 19, 20]
    );
    assert_eq!(map["nextobjectid"], 21);
}

#[test]
fn a_sprite_that_is_referred_to_is_not_replaced_and_its_id_never_means_another() {
    let folder = dressed();
    replace(
        &folder,
        "out.tmx",
        r#"type="object" value="2""#,
        r#"type="object" value="9""#,
    );
    folder
        .run(IN_PLACE)
        .exits(2)
        .says("a property refers to object 9");
    folder.run(&format!("{KEEP} --count 9")).exits(0);
    folder.run(&format!("{IN_PLACE} --force")).exits(0);
    assert!(!folder.text("out.tmx").contains(r#"<object id="9""#));
}

#[test]
fn an_edited_sprite_or_tile_is_not_dropped_by_new_rules() {
    let folder = dressed();
    replace(
        &folder,
        "out.tmx",
        r#"<object id="10" "#,
        r#"<object id="10" visible="0" "#,
    );
    let narrow = format!("{KEEP} --avoid east");
    folder
        .run(&narrow)
        .exits(2)
        .says("object 10 was edited by hand, but no longer meets");
    folder.run(&format!("{narrow} --force")).exits(0);

    replace(&folder, "out.tmx", TILE, r#"<tile id="0" type="Stone">"#);
    replace(&folder, "village.toml", "rock.png", "ring.png");
    folder.run(KEEP).exits(2).says("no sprite uses it any more");
}

#[test]
fn a_raised_sprite_and_a_moved_layer_stay_where_they_were_put() {
    let folder = dressed();
    edit_json(&folder, |map| {
        sprites(map).rotate_left(1);
        map["layers"].as_array_mut().unwrap().swap(3, 4);
    });
    let from_source = "place village.toml --map village.tmj -o out.tmj";
    folder
        .run(from_source)
        .exits(2)
        .says("order of the sprites")
        .says("moved among the other layers");
    for count in [6, 9] {
        folder
            .run(&format!("{from_source} --keep out.tmj --count {count}"))
            .exits(0);
        let mut map = folder.json("out.tmj");
        let ids = sprites(&mut map)
            .iter()
            .map(|sprite| sprite["id"].as_u64().unwrap());
        assert_eq!(
            ids.filter(|&id| id < 13).collect::<Vec<_>>(),
            [10, 11, 12, 9]
        );
        let names = [3, 4, 5].map(|index| map["layers"][index]["name"].as_str().unwrap());
        assert_eq!(names, ["beans", "roofs", "beans obstacles"]);
    }
}

#[test]
fn an_uneven_stretch_stays() {
    let folder = dressed();
    let mut edited = edit_json(&folder, |map| sprites(map)[0]["width"] = 12.into());
    for _ in 0..2 {
        folder.run(KEEP_JSON).exits(0);
        let mut map = folder.json("out.tmj");
        let sprite = sprites(&mut map)
            .iter()
            .find(|sprite| sprite["id"] == 9)
            .unwrap();
        let expected = &sprites(&mut edited)[0];
        assert_eq!(
            (&sprite["width"], &sprite["height"]),
            (&json!(12), &expected["height"])
        );
        assert_eq!(position(sprite), position(expected));
    }
}

#[test]
fn what_cannot_be_kept_stops_even_a_run_with_keep() {
    for (old, new, named) in [
        (
            r#"name="pond""#,
            r#"name="lake""#,
            "objects on the layer `beans obstacles`",
        ),
        (
            r#"name="zones" value="east""#,
            r#"name="zones" value="west""#,
            "`zones` of object",
        ),
        (
            r#"source="art/rock.png""#,
            r#"source="art/ring.png""#,
            "picture of tile 0",
        ),
        (
            r#"firstgid="24""#,
            r#"firstgid="24" objectalignment="top""#,
            "alignment",
        ),
        (TILE, r#"<tile id="0"><!-- mossy -->"#, "comment"),
    ] {
        let folder = dressed();
        replace(&folder, "out.tmx", old, new);
        folder.run(KEEP).exits(2).says(named);
        folder.run(&format!("{KEEP} --force")).exits(0);
    }
}

#[test]
fn a_second_scene_says_whose_sprites_it_takes_off_the_map() {
    for map in ["village.tmx", "out.tmx"] {
        let folder = dressed();
        let second = format!("place --size 6 --count 3 --map {map} -o out.tmx");
        folder
            .run(&second)
            .exits(0)
            .says("warning: this scene has no layer `rocks`, so its 4 sprites");
        assert!(!folder.run(&second).exits(0).stderr.contains("warning"));
    }
}

#[test]
fn a_map_named_json_is_never_replaced_by_a_layout() {
    let folder = with_maps();
    let map = folder.text("village.tmj");
    folder.run("place --count 3 -o layout.json").exits(0);
    folder.run("place --count 4 -o layout.json").exits(0);
    let layout = beans::Layout::open(folder.path("layout.json")).unwrap();
    for content in [map.clone(), format!("<<<<<<< a merge\n{map}")] {
        folder.write("level.json", &content);
        for command in ["place --force", "render layout.json", "fix layout.json"] {
            folder
                .run(&format!("{command} -o level.json"))
                .exits(2)
                .says("file of Tiled's");
        }
        assert!(layout.save(folder.path("level.json")).is_err());
        assert_eq!(folder.text("level.json"), content);
    }
}

#[test]
fn advice_names_only_flags_that_the_command_has() {
    let folder = with_maps();
    folder.run("place --count 3 -o small.json").exits(0);
    folder
        .run("place --count 3 --width 70000 --height 64 -o wide.json")
        .exits(0);
    for (command, arguments) in [
        ("place", "-o village.tmx"),
        ("render", "small.json -o village.tmx"),
        ("fix", "small.json -o village.tmx"),
        ("fix", "wide.json -o wide.png"),
    ] {
        let help = folder.run(&format!("{command} --help")).stdout;
        let said = folder
            .run(&format!("{command} {arguments}"))
            .exits(2)
            .stderr;
        // What is in backquotes names its own command, and so does a note on whose flag it is.
        let said = said.replace("--zoom is an option of", "");
        let words = said
            .split('`')
            .step_by(2)
            .flat_map(|text| text.split([' ', ',', '\n']));
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(help.contains(flag), "{command} has no {flag}: {said}");
        }
    }
}

#[test]
fn the_advice_for_edits_to_both_parts_works_when_it_is_followed() {
    let folder = dressed();
    replace(&folder, "out.tmx", "Keep out", "Welcome");
    replace(&folder, "out.tmx", r#"name="rock""#, r#"name="Old rock""#);
    folder
        .run(FROM_SOURCE)
        .exits(2)
        .says("with --map out.tmx --keep out.tmx,");
    folder.run(KEEP).exits(0);
    let text = folder.text("out.tmx");
    assert!(text.contains("Welcome") && text.contains("Old rock"));
}
