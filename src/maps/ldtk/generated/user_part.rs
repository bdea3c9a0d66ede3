//! All of a project that beans did not add.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Additions;
use crate::error::Result;
use crate::maps::ldtk::document::model::Uid;
use crate::maps::ldtk::document::{Json, Project, digest, is_reference};

#[derive(Default)]
pub struct UserPart {
    /// The checksum of each of its sections, by what messages call that.
    pub sums: BTreeMap<String, u32>,
    /// The uids of its definitions and levels.
    pub uids: BTreeSet<Uid>,
    /// The uids that it refers to.
    pub mentioned: BTreeSet<Uid>,
    /// The iids of the entities that its fields point at.
    pub referenced: BTreeSet<String>,
}

impl UserPart {
    /// `additions` are those of the same project.
    pub fn of(project: &Project, additions: &Additions) -> Result<Self> {
        let is_own =
            |uid: &Value| !Uid::deserialize(uid).is_ok_and(|uid| additions.uids.contains(&uid));
        let mut part = Self::default();
        let root = project.root();
        part.add(
            "the project's settings".into(),
            &without(root, &["defs", "levels", "worlds", "toc"])?,
        );
        for world in root.list("worlds") {
            let world = without(world, &["levels"])?;
            part.add(format!("the world {}", world["identifier"]), &world);
        }
        for (name, json) in root.required("defs")?.members() {
            let mut definitions: Value = json.parse()?;
            if let Value::Array(list) = &mut definitions {
                list.retain(|definition| is_own(&definition["uid"]));
            }
            part.add(format!("the definitions of {name}"), &definitions);
        }
        for level in &project.levels {
            let mut content: Value = project.json_of(level).parse()?;
            if let Some(Value::Array(layers)) = content.get_mut("layerInstances") {
                layers.retain(|layer| is_own(&layer["layerDefUid"]));
            }
            part.add(format!("the level `{}`", project.name_of(level)), &content);
        }
        Ok(part)
    }

    /// Names a section that differs from these checksums.
    pub fn difference_from<'a>(&'a self, sums: &'a BTreeMap<String, u32>) -> Option<&'a String> {
        let mut sections = self.sums.keys().chain(sums.keys());
        sections.find(|&name| self.sums.get(name) != sums.get(name))
    }

    fn add(&mut self, section: String, value: &Value) {
        self.sums.insert(section, digest(value, |_| false));
        self.note_ids("", value);
    }

    /// `name` is that of the member that `value` is, or is in.
    fn note_ids(&mut self, name: &str, value: &Value) {
        match value {
            Value::Object(members) => {
                members
                    .iter()
                    .for_each(|(name, value)| self.note_ids(name, value));
            }
            Value::Array(items) => items.iter().for_each(|item| self.note_ids(name, item)),
            Value::String(iid) if name == "entityIid" => drop(self.referenced.insert(iid.clone())),
            _ if name == "uid" => self.uids.extend(Uid::deserialize(value)),
            _ if is_reference(name) && name != "nextUid" => {
                self.mentioned.extend(Uid::deserialize(value));
            }
            _ => {}
        }
    }
}

/// An object without the members of these names.
fn without(object: Json, names: &[&str]) -> Result<Value> {
    let mut members = Map::new();
    for (name, json) in object.members() {
        if !names.contains(&name.as_str()) {
            members.insert(name, json.parse()?);
        }
    }
    Ok(members.into())
}
