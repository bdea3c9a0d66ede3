use serde_json::{Value, json};

use super::edited;

const SCENE: &str = "\
# A glade.

Seed   = 'glade'  # any text

# The big ones come first.
[[layer]]
name = \"trees\"
# Enough for a wood.
count = 120       # or so
scale = [ 0.80, 1.2 ]
sprites = [
    \"oak.png\",  # old
    \"pine.png\", # tall
]

[layer.near]
to = \"pond\"
within = 4

[[obstacle]]
circle = { x = 1, y = \"2in\", radius = 3 }

[[layer]]
name = \"grass\"
";

fn after(text: &str, edits: Value) -> String {
    edited(text, &serde_json::from_value::<Vec<_>>(edits).unwrap()).unwrap()
}

fn set(section: &str, key: &str, value: Value) -> String {
    let entry = json!({"section": section, "index": 0});
    after(
        SCENE,
        json!([{"op": "set", "entry": entry, "key": key, "value": value}]),
    )
}

#[test]
fn a_value_changes_in_place_in_its_own_spelling() {
    let seed = json!([{"op": "set", "key": "seed", "value": "b"}]);
    assert_eq!(after(SCENE, seed), SCENE.replace("'glade'", "\"b\""));
    for (section, key, value, old, new) in [
        ("layer", "count", json!(7), "120", "7"),
        ("layer", "scale", json!([0.8, 2]), "1.2", "2"),
        (
            "layer",
            "near",
            json!({"to": "pond", "within": 9}),
            "= 4",
            "= 9",
        ),
        (
            "obstacle",
            "circle",
            json!({"x": 5, "y": "2in", "radius": 3}),
            "x = 1",
            "x = 5",
        ),
    ] {
        assert_eq!(set(section, key, value), SCENE.replace(old, new));
    }
}

#[test]
fn a_list_keeps_its_lines_and_their_comments() {
    assert_eq!(
        set(
            "layer",
            "sprites",
            json!(["oak.png", "pine.png", "elm.png"])
        ),
        SCENE.replace("# tall\n", "# tall\n    \"elm.png\",\n")
    );
    assert_eq!(
        set("layer", "sprites", json!(["oak.png"])),
        SCENE.replace("    \"pine.png\", # tall\n", "")
    );
    assert_eq!(
        set("layer", "sprites", json!(["pine.png"])),
        SCENE.replace("    \"oak.png\",  # old\n", "")
    );
    assert_eq!(
        set(
            "layer",
            "sprites",
            json!(["elm.png", "oak.png", "pine.png"])
        ),
        SCENE.replace("= [\n", "= [\n    \"elm.png\",\n")
    );
}

#[test]
fn the_comments_above_what_is_removed_stay() {
    assert_eq!(
        set("layer", "count", Value::Null),
        SCENE.replace("count = 120       # or so\n", "")
    );
    let removed = after(
        SCENE,
        json!([{"op": "remove", "section": "layer", "index": 0}]),
    );
    let [start, end] = ["[[layer]]", "\n[[obstacle]]"].map(|mark| SCENE.find(mark).unwrap());
    assert_eq!(removed, format!("{}{}", &SCENE[..start], &SCENE[end..]));
}

#[test]
fn a_new_table_follows_the_last_of_its_kind_and_removing_it_leaves_no_trace() {
    let add = |section| json!({"op": "add", "section": section, "table": {"name": "a\"\n]"}});
    let added = after(SCENE, json!([add("obstacle"), add("pin")]));
    let parsed: toml::Table = added.parse().unwrap();
    assert_eq!(parsed["obstacle"][1]["name"].as_str(), Some("a\"\n]"));
    assert!(added.rfind("[[obstacle]]") < added.rfind("[[layer]]"));
    assert!(added.rfind("[[layer]]") < added.find("[[pin]]"));
    let remove = |section, index| json!({"op": "remove", "section": section, "index": index});
    assert_eq!(
        after(&added, json!([remove("obstacle", 1), remove("pin", 0)])),
        SCENE
    );
}

#[test]
fn a_moved_layer_takes_its_comments_and_its_own_tables_along() {
    let swap = json!([{"op": "move", "section": "layer", "index": 0, "to": 1}]);
    let moved = after(SCENE, swap.clone());
    let parsed: toml::Table = moved.parse().unwrap();
    assert_eq!(parsed["layer"][0]["name"].as_str(), Some("grass"));
    assert_eq!(parsed["layer"][1]["near"]["to"].as_str(), Some("pond"));
    assert!(moved.contains("# The big ones come first.\n[[layer]]\nname = \"trees\""));
    assert_eq!(after(&moved, swap), SCENE);
}

#[test]
fn line_ends_stay_as_they_are() {
    let edit = json!([{"op": "set", "key": "width", "value": 5}]);
    for (text, expected) in [
        ("seed = 1\r\n", "seed = 1\r\nwidth = 5\r\n"),
        ("seed = 1\r", "seed = 1\rwidth = 5\r"),
        ("seed = 1", "seed = 1\nwidth = 5"),
    ] {
        assert_eq!(after(text, edit.clone()), expected);
    }
}

#[test]
fn every_way_to_write_a_section_can_be_edited() {
    let edits = json!([
        {"op": "set", "entry": {"section": "layer", "index": 0}, "key": "count", "value": 2},
        {"op": "set", "entry": {"section": "layer", "name": "b"}, "key": "gap", "value": 3},
        {"op": "set", "entry": {"section": "layer", "name": "b"}, "key": "z", "value": 1},
        {"op": "move", "section": "layer", "index": 1, "to": 0},
    ]);
    let expected: toml::Table = "layer = [{name = 'b', gap = 3, z = 1}, {count = 2}]"
        .parse()
        .unwrap();
    for text in [
        "[[layer]]\ncount = 1\n",
        "[layer]\ncount = 1\n",
        "layer.count = 1\n",
        "layer = { count = 1 }\n",
        "layer = [{ count = 1 }]\n",
    ] {
        assert_eq!(
            after(text, edits.clone()).parse(),
            Ok(expected.clone()),
            "{text}"
        );
    }
}

#[test]
fn a_list_or_a_table_in_any_spelling_changes_by_that_item_alone() {
    for (old, value, new) in [
        ("[1, 2, 3]", json!([2, 3]), "[2, 3]"),
        ("[ 1, 2 ]", json!([1]), "[ 1 ]"),
        ("[ 1, 2 ]", json!([0, 1, 2]), "[ 0, 1, 2 ]"),
        ("[ 1 ]", json!([1, 2, 3]), "[ 1, 2, 3 ]"),
        ("[]", json!([1, 2]), "[1, 2]"),
        ("[\n 1 # a\n]", json!([1, 2]), "[\n 1, # a\n 2\n]"),
        ("[\n 1, # a\n 2 # b\n]", json!([1]), "[\n 1 # a\n]"),
        ("[ # z\n # y\n 1, # a\n 2]", json!([2]), "[ # z\n # y\n 2]"),
        ("{a=1}", json!({"b": 1}), "{b=1}"),
        ("{a=1, b=2}", json!({"b": 2}), "{b=2}"),
        ("{ a=1, b=2 }", json!({"a": 1}), "{ a=1 }"),
        ("{ a=1 }", json!({"a": 1, "b": 2}), "{ a=1, b = 2 }"),
    ] {
        let edit = json!([{"op": "set", "key": "key", "value": value}]);
        assert_eq!(after(&format!("key = {old}"), edit), format!("key = {new}"));
    }
}

#[test]
fn a_renamed_key_keeps_its_place_and_its_comments() {
    let edit = json!([{"op": "set", "key": "gap-to", "value": {"wood": 3, "pond": 1}}]);
    for text in [
        "# Roots.\ngap-to.trees  = 3 # wide\ngap-to.pond = 1\n",
        "[gap-to]\n# Roots.\ntrees = 3 # wide\npond = 1\n",
    ] {
        assert_eq!(after(text, edit.clone()), text.replace("trees", "wood"));
    }
}

#[test]
fn inline_tables_take_their_own_comments_along() {
    let trees = "  # Tall.\n  { name = 'trees' }, # t\n";
    let rocks = "  # Low.\n  { name = 'rocks' }, # r\n";
    let scene = |tables: &[&str]| format!("layer = [\n{}]\n", tables.concat());
    for (index, to) in [(0, 1), (1, 0)] {
        let edit = json!([{"op": "move", "section": "layer", "index": index, "to": to}]);
        assert_eq!(after(&scene(&[trees, rocks]), edit), scene(&[rocks, trees]));
    }
    let edit = json!([{"op": "remove", "section": "layer", "index": 0}]);
    let removed = after(&scene(&[trees, rocks]), edit);
    assert_eq!(removed, scene(&["  # Tall.\n", rocks]));
}
