//! Dressing the example projects of LDtk's makers.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::Folder;

const PROJECTS: [&str; 6] = [
    "AutoLayers_6_OptionalRules",
    "SeparateLevelFiles",
    "Test_file_for_API_showing_all_features",
    "Typical_2D_platformer_example",
    "Typical_TopDown_example",
    "multiWorldsTest",
];
const SCENE: &str = "seed = '{map}'\n[[layer]]\nsprites = ['art/rock-2.png', 'art/bush.png']\n\
                     size = 14\ncount = 12\nflip = 'x'\nrotate = [0, 90]\nrotate-step = 45\n\
                     properties = { loot = 'bread', gold = 3, mass = 0.5, wet = true }";

/// A project as one tree, with each level's own file in its place.
fn whole(folder: &Folder, name: &str) -> Value {
    let mut project = folder.json(&format!("{name}.ldtk"));
    for level in levels(&mut project) {
        if let Some(path) = level["externalRelPath"].as_str() {
            *level = folder.json(path);
            level.as_object_mut().unwrap().remove("__header__");
        }
    }
    project
}

fn levels(project: &mut Value) -> Vec<&mut Value> {
    let has_worlds = project["worlds"].get(0).is_some();
    let owners = match has_worlds {
        true => project["worlds"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .collect(),
        false => vec![project],
    };
    let lists = owners
        .into_iter()
        .map(|owner| owner["levels"].as_array_mut().unwrap());
    lists.flatten().collect()
}

/// Takes out of a list what has a uid from `first` on, and gives that.
fn take_new(list: &mut Value, key: &str, first: u64) -> Vec<Value> {
    let list = list.as_array_mut().unwrap();
    list.extract_if(.., |item| item[key].as_u64() >= Some(first))
        .collect()
}

#[test]
#[ignore = "needs the samples"]
fn every_project_gains_only_our_layer_and_stays_valid() {
    let folder = Folder::new();
    let samples = PathBuf::from(std::env::var_os("BEANS_SAMPLES").unwrap());
    folder.copy(&samples.join("ldtk"), ".");
    folder.copy(&samples.join("sprites/pixel"), "art");
    folder.write("scene.toml", SCENE);
    let schema = jsonschema::validator_for(&folder.json("JSON_SCHEMA.json")).unwrap();
    let loads = |project: &Value| serde_json::from_value::<ldtk2::Ldtk>(project.clone()).is_ok();
    let mut loaded = 0;
    for name in PROJECTS {
        let source = whole(&folder, name);
        let place = format!("place scene.toml --map {name}.ldtk#* -o {name}.ldtk");
        folder.run(&place).exits(0);
        let text = folder.text(&format!("{name}.ldtk"));
        folder.run(&place).exits(0);
        assert!(folder.text(&format!("{name}.ldtk")) == text, "{name}");

        let mut dressed = whole(&folder, name);
        assert_eq!(
            schema.iter_errors(&dressed).count(),
            schema.iter_errors(&source).count(),
            "{name}"
        );
        assert_eq!(loads(&dressed), loads(&source), "{name}");
        loaded += usize::from(loads(&dressed));

        let first = source["nextUid"].as_u64().unwrap();
        let [layers, entities, _] = ["layers", "entities", "tilesets"]
            .map(|list| take_new(&mut dressed["defs"][list], "uid", first));
        let mut iids = BTreeSet::new();
        for level in levels(&mut dressed) {
            let ours = take_new(&mut level["layerInstances"], "layerDefUid", first);
            assert_eq!(ours.len(), 1);
            assert_eq!(ours[0]["layerDefUid"], layers[0]["uid"]);
            assert_eq!(ours[0]["levelId"], level["uid"]);
            let sprites = ours[0]["entityInstances"].as_array().unwrap();
            assert_eq!(sprites.len(), 12);
            for sprite in sprites {
                assert!(entities.iter().any(|own| own["uid"] == sprite["defUid"]));
                assert!(iids.insert(sprite["iid"].to_string()));
            }
            let level = level["identifier"].as_str().unwrap();
            folder.run(&format!("check {name}.ldtk#{level}")).exits(0);
        }
        dressed["nextUid"] = first.into();
        assert!(dressed == source, "{name}");
    }
    assert_eq!(loaded, 5);
}
