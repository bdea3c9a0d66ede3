//! LDtk projects: taking regions from a level, dressing it, and keeping what was edited.

mod dressing;
mod edits;
mod reading;

use serde_json::{Value, json};

use crate::support::{Folder, repo};

const PLACE: &str = "place art/rock.png --size 12 --count 10 --map cave.ldtk -o out.ldtk";

/// A folder with the fixture maps, and the fixture sprites in `art/`.
fn with_cave() -> Folder {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures/maps"), ".");
    folder
}

/// The same, where the project has the levels `Mouth`, `Hall` and `Well`, in files of their own.
fn with_three_levels() -> Folder {
    let folder = with_cave();
    edit(&folder, "cave.ldtk", |project| {
        let mut levels = Vec::new();
        for (uid, name) in (10..).zip(["Mouth", "Hall", "Well"]) {
            let mut level = project["levels"][0].clone();
            level["identifier"] = name.into();
            level["iid"] = format!("level-{uid}").into();
            level["uid"] = uid.into();
            let file = format!("cave/{name}.ldtkl");
            folder.write(&file, format!("{level:#}"));
            level["externalRelPath"] = file.into();
            level["layerInstances"] = Value::Null;
            levels.push(level);
        }
        project["levels"] = levels.into();
    });
    folder
}

/// Changes a file, and saves it with other spacing, as the editor does.
fn edit(folder: &Folder, name: &str, change: impl FnOnce(&mut Value)) {
    let mut project = folder.json(name);
    change(&mut project);
    folder.write(name, format!("{project:#}"));
}

/// Those of the top layer of the first level.
fn sprites(project: &mut Value) -> &mut Vec<Value> {
    let layer = &mut project["levels"][0]["layerInstances"][0];
    layer["entityInstances"].as_array_mut().unwrap()
}

fn field<'e>(entity: &'e mut Value, name: &str) -> &'e mut Value {
    let mut fields = entity["fieldInstances"].as_array_mut().unwrap().iter_mut();
    fields.find(|field| field["__identifier"] == name).unwrap()
}

fn set_field(entity: &mut Value, name: &str, value: Value) {
    let field = field(entity, name);
    field["realEditorValues"] = json!([{ "params": [value] }]);
    field["__value"] = value;
}

/// The identifiers in a list of definitions.
fn names(list: &Value) -> Vec<&str> {
    let definitions = list.as_array().unwrap().iter();
    definitions
        .map(|one| one["identifier"].as_str().unwrap())
        .collect()
}
