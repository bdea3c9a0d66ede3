//! From a draft to the files of a project.

use std::path::Path;

use serde_json::{Value, json};

use super::Draft;
use super::catalogue::Catalogue;
use crate::error::Result;
use crate::files::Sink;
use crate::maps::ldtk::document::model::Heading;
use crate::maps::ldtk::document::{Item, Json, Splices};
use crate::maps::ldtk::generated::{Additions, Dressing, Kind, extend, fields, iid, packed};

/// The `worldX` and `worldY` of a level in a world that is laid out in a line.
const UNPLACED: [i32; 2] = [-1, -1];

impl Draft {
    pub fn write(&self, output: &Path, sink: &mut Sink) -> Result<()> {
        let catalogue = Catalogue::of(self)?;
        let project = &self.project;
        let mut splices = Splices::new(&project.file);
        splices.set(project.root().required("nextUid")?, catalogue.next_uid);
        let definitions = project.root().required("defs")?;
        for (name, new) in [
            ("entities", catalogue.entities()),
            ("tilesets", catalogue.tilesets()),
        ] {
            let list = definitions.required(name)?;
            let mut items: Vec<_> = self.staying(list)?.into_iter().map(Item::Old).collect();
            items.extend(new.into_iter().map(Item::New));
            splices.set_items(list, items);
        }
        let layers = self.dressings.iter().zip(&catalogue.layers);
        let documented = layers
            .clone()
            .map(|(dressing, layer)| documented(layer, dressing));
        self.stack(
            definitions.required("layers")?,
            documented.collect(),
            &mut splices,
        )?;

        // Games count on every level having every layer.
        for level in &project.levels {
            let list = project.json_of(level).required("layerInstances")?;
            if !list.text.starts_with('[') {
                return Err(list.mistake("this level has neither layers nor a file of its own"));
            }
            let instances = layers.clone();
            let instances =
                instances.map(|(own, layer)| instance(own, layer, &level.heading, &catalogue));
            let Some(file) = &level.file else {
                self.stack(list, instances.collect(), &mut splices)?;
                continue;
            };
            let mut own = Splices::new(file);
            self.stack(list, instances.collect(), &mut own)?;
            let text = own.into_text(&file.path);
            sink.file(&file.path, |out| out.write_all(text.content.as_bytes()))?;
        }
        let text = splices.into_text(output);
        sink.file(output, |out| out.write_all(text.content.as_bytes()))
    }

    /// The user's items of a list of definitions or of layers.
    fn staying<'t>(&self, list: Json<'t>) -> Result<Vec<Json<'t>>> {
        let mut staying = Vec::new();
        for item in list.items() {
            if !self.replaced.uids.contains(&Additions::uid_of(item)?) {
                staying.push(item);
            }
        }
        Ok(staying)
    }

    /// Puts something for each dressing among the user's layers.
    fn stack(&self, list: Json, new: Vec<Value>, splices: &mut Splices) -> Result<()> {
        let mut waiting: Vec<_> = self
            .dressings
            .iter()
            .map(|own| own.under)
            .zip(new)
            .collect();
        let mut items = Vec::new();
        let mut above = None;
        for layer in self.staying(list)? {
            let due = waiting.extract_if(.., |(under, _)| *under == above);
            items.extend(due.map(|(_, value)| Item::New(value)));
            items.push(Item::Old(layer));
            above = Some(Additions::uid_of(layer)?);
        }
        items.extend(waiting.into_iter().map(|(_, value)| Item::New(value)));
        splices.set_items(list, items);
        Ok(())
    }
}

/// The definition of a dressing's layer, with its record.
fn documented(layer: &Value, dressing: &Dressing) -> Value {
    let mut record = dressing.record.clone();
    for (level, sheet) in &dressing.sheets {
        record
            .sheets
            .extend(sheet.record.clone().map(|own| (level.clone(), own)));
    }
    let mut layer = layer.clone();
    layer["doc"] = packed(&record).into();
    layer
}

/// A dressing's layer in one level. Games read the members that start with `__`.
fn instance(dressing: &Dressing, layer: &Value, level: &Heading, catalogue: &Catalogue) -> Value {
    let sheet = dressing.sheets.get(&level.iid);
    let grid = layer["gridSize"].as_f64().unwrap_or(1.0).max(1.0);
    let offset = dressing.offset_in(&level.iid);
    let mut entities = Vec::new();
    for member in sheet.iter().flat_map(|sheet| &sheet.members) {
        let mut entity = member.value.clone();
        if let Some(kind) = &member.kind {
            link(&mut entity, catalogue.kind(kind), grid, level);
        }
        entities.push(entity);
    }
    let earlier = sheet
        .map(|sheet| sheet.instance.clone())
        .filter(Value::is_object);
    let mut instance = earlier.unwrap_or_else(|| blank_instance(&dressing.record.name, level));
    let cells = (level.size() / grid).map(f64::ceil);
    let derived = json!({
        "__identifier": layer["identifier"],
        "__cWid": cells.x as u32,
        "__cHei": cells.y as u32,
        "__gridSize": grid as u32,
        "__opacity": layer["displayOpacity"],
        "__pxTotalOffsetX": offset.x as i32,
        "__pxTotalOffsetY": offset.y as i32,
        "levelId": level.uid,
        "layerDefUid": layer["uid"],
    });
    extend(&mut instance, derived);
    instance["entityInstances"] = entities.into();
    instance
}

/// Gives an entity all that follows from its kind and its place.
fn link(entity: &mut Value, kind: &Kind, grid: f64, level: &Heading) {
    let definition = &kind.definition;
    let [x, y] = [0, 1].map(|axis| entity["px"][axis].as_i64().unwrap_or(0));
    let derived = json!({
        "__identifier": definition["identifier"],
        "__grid": ([x, y].map(|pixels| (pixels as f64 / grid).floor() as i64)),
        "__pivot": [definition["pivotX"], definition["pivotY"]],
        "__tags": definition["tags"],
        "__tile": definition["tileRect"],
        "__smartColor": definition["color"],
        "defUid": definition["uid"],
    });
    extend(entity, derived);
    if [level.world_x, level.world_y] != UNPLACED {
        entity["__worldX"] = (i64::from(level.world_x) + x).into();
        entity["__worldY"] = (i64::from(level.world_y) + y).into();
    }
    fields::link(entity, kind.field_definitions());
}

/// Its members are in LDtk's order.
fn blank_instance(dressing: &str, level: &Heading) -> Value {
    json!({
        "__identifier": null,
        "__type": "Entities",
        "__cWid": null,
        "__cHei": null,
        "__gridSize": null,
        "__opacity": null,
        "__pxTotalOffsetX": null,
        "__pxTotalOffsetY": null,
        "__tilesetDefUid": null,
        "__tilesetRelPath": null,
        "iid": iid(&json!([level.iid, dressing]).to_string()),
        "levelId": null,
        "layerDefUid": null,
        "pxOffsetX": 0,
        "pxOffsetY": 0,
        "visible": true,
        "optionalRules": [],
        "intGridCsv": [],
        "autoLayerTiles": [],
        "seed": 0,
        "overrideTilesetUid": null,
        "gridTiles": [],
        "entityInstances": [],
    })
}
