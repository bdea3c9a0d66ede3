//! A project on its way to an output.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::error::{Error, Result, unknown};
use crate::files::{Reads, paths};
use crate::layout::Setup;
use crate::maps::ldtk::Level;
use crate::maps::ldtk::document::Project;
use crate::maps::ldtk::document::model::{LayerDef, Uid};
use crate::maps::ldtk::generated::{
    Additions, Dressing, DressingRecord, Kind, TAG, UserPart, identifier,
};

pub struct Draft {
    /// The source, as it would be saved as the output.
    pub project: Arc<Project>,
    pub user_part: UserPart,
    /// What beans had added to the source, which `dressings` and `kinds` take the place of.
    pub replaced: Arc<Additions>,
    /// From the top.
    pub dressings: Vec<Dressing>,
    pub kinds: Vec<Arc<Kind>>,
    pub is_in_place: bool,
}

/// The project at `output`, unless there is none or it is the level's own.
pub fn overwritten(level: &Level, output: &Path) -> Result<Option<Project>> {
    let has_content = output
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0);
    if !has_content || is_in_place(level, output) {
        return Ok(None);
    }
    Project::read(output, &Reads::default()).map(Some)
}

fn is_in_place(level: &Level, output: &Path) -> bool {
    paths::real(level.project.path()) == paths::real(output)
}

impl Draft {
    /// The level's project with nothing changed but its place.
    pub fn of(level: &Level, output: &Path) -> Result<Self> {
        let is_in_place = is_in_place(level, output);
        let mut project = level.project.clone();
        let mut replaced = level.additions.clone();
        if !is_in_place {
            project = project.moved_to(output)?.into();
            replaced = Additions::read(&project)?.into();
        }
        let mut draft = Self {
            user_part: UserPart::of(&project, &replaced)?,
            dressings: replaced.dressings.clone(),
            kinds: replaced.kinds.clone(),
            project,
            replaced,
            is_in_place,
        };
        if !is_in_place {
            let sheets = draft
                .dressings
                .iter_mut()
                .flat_map(|own| own.sheets.values_mut());
            for sheet in sheets {
                let checksum = sheet.checksum();
                sheet
                    .record
                    .iter_mut()
                    .for_each(|record| record.copied = Some(checksum));
            }
        }
        Ok(draft)
    }

    /// The same, with what other runs have put into the file that it will replace.
    pub fn succeeding(level: &Level, output: &Path) -> Result<Self> {
        let mut draft = Self::of(level, output)?;
        // One that cannot be read is for the guard to refuse.
        if let Ok(Some(old)) = overwritten(level, output)
            && old.settings.iid == draft.project.settings.iid
            && let Ok(additions) = Additions::read(&old)
        {
            draft.take_over(additions);
        }
        Ok(draft)
    }

    /// A sheet of the source stays only where `old` has none, or a mere copy of an earlier one.
    fn take_over(&mut self, old: Additions) {
        self.kinds = old.kinds;
        for own in std::mem::replace(&mut self.dressings, old.dressings)
            .into_iter()
            .rev()
        {
            let Some(index) = self.position(&own.record.name) else {
                self.dressings.insert(0, own);
                continue;
            };
            for (level, sheet) in own
                .sheets
                .into_iter()
                .filter(|(_, sheet)| sheet.is_dressed())
            {
                let theirs = self.dressings[index].sheets.entry(level).or_default();
                let copied = theirs.record.as_ref().and_then(|record| record.copied);
                if !theirs.is_dressed() || copied == Some(theirs.checksum()) {
                    *theirs = sheet;
                }
            }
        }
        let layers: Vec<Uid> = self.user_layers().map(|layer| layer.uid).collect();
        let levels = &self.project.levels;
        for dressing in &mut self.dressings {
            dressing.under = dressing.under.filter(|uid| layers.contains(uid));
            let sheets = &mut dressing.sheets;
            sheets.retain(|iid, _| levels.iter().any(|level| level.heading.iid == *iid));
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.dressings
            .iter()
            .position(|dressing| dressing.record.name == name)
    }

    /// From the top.
    pub fn user_layers(&self) -> impl Iterator<Item = &LayerDef> + Clone {
        let layers = self.project.settings.defs.layers.iter();
        layers.filter(|layer| !self.replaced.uids.contains(&layer.uid))
    }

    /// `name` as the project spells its identifiers.
    pub fn identifier(&self, name: &str) -> String {
        identifier(name, &self.project.settings.identifier_style)
    }

    /// Adds the dressings that the setup goes into. One that is there stays where the user has left
    /// it, until it is asked to go above another layer.
    pub fn arrange(&mut self, setup: &Setup, above: Option<&str>) -> Result<()> {
        for name in setup.map_layers() {
            let index = self.position(name).map_or_else(|| self.add(name), Ok)?;
            let asked = self.dressings[index].record.above.as_deref();
            let Some(above) = setup
                .above(name)
                .or(above)
                .filter(|&above| Some(above) != asked)
            else {
                continue;
            };
            let mut dressing = self.dressings.remove(index);
            let (index, under) = self.place_above(above)?;
            dressing.under = under;
            dressing.record.above = Some(above.into());
            self.dressings.insert(index, dressing);
        }
        Ok(())
    }

    /// Puts a new dressing on top, and gives its position.
    fn add(&mut self, name: &str) -> Result<usize> {
        let identifier = self.identifier(name);
        if self
            .user_layers()
            .any(|layer| layer.identifier.eq_ignore_ascii_case(&identifier))
        {
            let reason = format!(
                "the layer `{identifier}` is yours, and a run replaces the layer that it writes; \
                 give `into` a new name"
            );
            return Err(Error::refused(self.project.path(), reason));
        }
        let dressing = Dressing {
            record: DressingRecord {
                name: name.into(),
                ..DressingRecord::default()
            },
            definition: layer_definition(
                &identifier,
                self.project.settings.default_grid_size.get(),
            ),
            under: None,
            sheets: BTreeMap::new(),
        };
        self.dressings.insert(0, dressing);
        Ok(0)
    }

    /// The position among the dressings, and the user's layer that is next above it.
    fn place_above(&self, name: &str) -> Result<(usize, Option<Uid>)> {
        let is_named =
            |own: &Dressing| own.record.name == name || own.definition["identifier"] == name;
        if let Some(index) = self.dressings.iter().position(is_named) {
            return Ok((index, self.dressings[index].under));
        }
        let layers = self.user_layers();
        let names = layers.clone().map(|layer| layer.identifier.as_str());
        if !names.clone().any(|own| own == name) {
            return Err(Error::option("above", unknown("layer", name, names)));
        }
        let under = layers.take_while(|layer| layer.identifier != name).last();
        Ok((self.dressings.len(), under.map(|layer| layer.uid)))
    }
}

fn layer_definition(identifier: &str, grid_size: u32) -> Value {
    json!({
        "__type": "Entities",
        "identifier": identifier,
        "type": "Entities",
        "uid": null,
        "doc": null,
        "uiColor": null,
        "gridSize": grid_size,
        "guideGridWid": 0,
        "guideGridHei": 0,
        "displayOpacity": 1,
        "inactiveOpacity": 1,
        "hideInList": false,
        "hideFieldsWhenInactive": true,
        "canSelectWhenInactive": true,
        "renderInWorldView": true,
        "pxOffsetX": 0,
        "pxOffsetY": 0,
        "parallaxFactorX": 0,
        "parallaxFactorY": 0,
        "parallaxScaling": true,
        "requiredTags": [TAG],
        "excludedTags": [],
        "autoTilesKilledByOtherLayerUid": null,
        "uiFilterTags": [],
        "useAsyncRender": false,
        "intGridValues": [],
        "intGridValuesGroups": [],
        "autoRuleGroups": [],
        "autoSourceLayerDefUid": null,
        "tilesetDefUid": null,
        "tilePivotX": 0,
        "tilePivotY": 0,
        "biomeFieldUid": null,
    })
}
