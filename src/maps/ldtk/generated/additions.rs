//! All that beans has added to a project.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::record::unpacked;
use super::{DressingRecord, Kind, Member, Sheet};
use crate::error::Result;
use crate::geometry::Point;
use crate::maps::ldtk::document::model::{Layer, Uid};
use crate::maps::ldtk::document::{Json, Project};

#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// From the top.
    pub dressings: Vec<Dressing>,
    pub kinds: Vec<Arc<Kind>>,
    /// The uids of its layers, entities and tilesets in the project that it was read from.
    pub uids: BTreeSet<Uid>,
}

#[derive(Clone, Debug)]
pub struct Dressing {
    /// The records of its sheets are with those.
    pub record: DressingRecord,
    pub definition: Value,
    /// The user's layer that is next above it.
    pub under: Option<Uid>,
    /// By the iid of their level.
    pub sheets: BTreeMap<String, Sheet>,
}

impl Dressing {
    /// How far the user has shifted it in the level with this iid.
    pub fn offset_in(&self, level: &str) -> Point {
        let instance = self.sheets.get(level).map(|sheet| &sheet.instance);
        let offsets = instance.into_iter().chain([&self.definition]).map(|owner| {
            Point::from(["pxOffsetX", "pxOffsetY"].map(|name| owner[name].as_f64().unwrap_or(0.0)))
        });
        offsets.fold(Point::ZERO, |sum, offset| sum + offset)
    }
}

/// What tells the definitions, and the layers of a level, from each other.
#[derive(Deserialize)]
struct Numbered {
    #[serde(alias = "layerDefUid")]
    uid: Uid,
}

impl Additions {
    pub fn read(project: &Project) -> Result<Self> {
        let definitions = project.root().required("defs")?;
        let tilesets: Vec<Value> = definitions.required("tilesets")?.parse()?;
        let mut additions = Self::default();
        let mut kinds = BTreeMap::new();
        for json in definitions.list("entities") {
            if let Some(kind) = Kind::read(json.parse()?, &tilesets, project)? {
                let tileset = kind.tileset.as_ref().and_then(Self::uid_in);
                additions.uids.extend(tileset);
                let kind = Arc::new(kind);
                kinds.insert(Self::uid_of(json)?, kind.clone());
                additions.kinds.push(kind);
            }
        }
        additions.uids.extend(kinds.keys());
        let mut under = None;
        for json in definitions.list("layers") {
            let uid = Self::uid_of(json)?;
            let definition: Value = json.parse()?;
            let record: Option<DressingRecord> = unpacked(&definition, project.path())?;
            // A duplicate that was made in the editor is the user's.
            let Some(mut record) = record.filter(|own| additions.dressing(&own.name).is_none())
            else {
                under = Some(uid);
                continue;
            };
            additions.uids.insert(uid);
            additions.dressings.push(Dressing {
                sheets: read_sheets(project, uid, &mut record, &kinds)?,
                record,
                definition,
                under,
            });
        }
        Ok(additions)
    }

    /// Of a definition, or of that of a level's layer.
    pub fn uid_of(json: Json) -> Result<Uid> {
        Ok(json.parse::<Numbered>()?.uid)
    }

    /// None if the definition has none yet.
    pub fn uid_in(definition: &Value) -> Option<Uid> {
        Uid::deserialize(&definition["uid"]).ok()
    }

    pub fn dressing(&self, name: &str) -> Option<&Dressing> {
        self.dressings
            .iter()
            .find(|dressing| dressing.record.name == name)
    }

    /// That of this dressing in the level with this iid, if there is anything to it.
    pub fn sheet(&self, name: &str, level: &str) -> Option<&Sheet> {
        let sheet = self.dressing(name)?.sheets.get(level);
        sheet.filter(|sheet| sheet.is_dressed())
    }

    /// The name and the sheet of each dressing that a level has, from the bottom.
    pub fn sheets_of<'a>(&'a self, level: &'a str) -> impl Iterator<Item = (&'a str, &'a Sheet)> {
        let names = self
            .dressings
            .iter()
            .rev()
            .map(|dressing| &*dressing.record.name);
        names.filter_map(|name| Some((name, self.sheet(name, level)?)))
    }
}

fn read_sheets(
    project: &Project,
    uid: Uid,
    record: &mut DressingRecord,
    kinds: &BTreeMap<Uid, Arc<Kind>>,
) -> Result<BTreeMap<String, Sheet>> {
    let mut records = std::mem::take(&mut record.sheets);
    let mut sheets = BTreeMap::new();
    for level in &project.levels {
        for json in project.json_of(level).list("layerInstances") {
            if Additions::uid_of(json)? != uid {
                continue;
            }
            let layer: Layer = json.parse()?;
            let mut instance = Value::Object(json.parse()?);
            let values: Vec<Value> = serde_json::from_value(instance["entityInstances"].take())
                .map_err(|error| json.mistake(error))?;
            if !values.iter().all(Value::is_object) {
                return Err(json.mistake("an entity of this layer is not an object"));
            }
            let members = values.into_iter().zip(&layer.entity_instances);
            let members = members.map(|(value, entity)| Member {
                value,
                kind: kinds.get(&entity.def_uid).cloned(),
            });
            let sheet = Sheet {
                instance,
                offset: layer.offset(),
                members: members.collect(),
                record: records.remove(&level.heading.iid),
            };
            sheets.insert(level.heading.iid.clone(), sheet);
        }
    }
    Ok(sheets)
}
