//! Dressing one level.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::Draft;
use super::entities::{Entities, Kept};
use super::pictures::{LookKey, looks};
use crate::error::{Error, Result};
use crate::files::{Reads, Sink};
use crate::layout::Layout;
use crate::maps::kept::{MapSprite, Tally, rules_summary};
use crate::maps::ldtk::document::{Address, Project, is_project};
use crate::maps::ldtk::generated::{Additions, Kind, Look, Sheet, SheetRecord, UserPart};
use crate::maps::ldtk::{Level, edits};
use crate::maps::request::Request;
use crate::maps::rules::Rules;

/// Writes the level's project with the layout on that level.
pub fn save(
    layout: &Layout,
    level: &Level,
    output: &Path,
    request: &Request,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    check_whole_pixels(layout, output)?;
    let iid = &level.heading.iid;
    let mut draft = Draft::succeeding(level, output)?;
    draft.arrange(&layout.setup, request.above)?;
    let earlier = KeptProject::read(request, output)?;
    let kinds = draft.add_kinds(looks(layout, output, reads, sink)?, &earlier.additions);
    let record = record(layout, request);

    for dressing in &mut draft.dressings {
        if !draft.is_in_place {
            dressing.record.source = draft.user_part.sums.clone();
        }
        let name = dressing.record.name.as_str();
        if !layout.setup.map_layers().contains(&name) {
            continue;
        }
        let kept_sheet = earlier.additions.sheet(name, iid);
        let entities = Entities {
            layout,
            dressing: name,
            level: iid,
            offset: dressing.offset_in(iid),
            kinds: &kinds,
            former_poses: request.former_poses,
        };
        let kept = kept_sheet.map(|sheet| earlier.sprites(sheet));
        let (members, loss) = entities.members(&kept.unwrap_or_default());
        if let Some(loss) = loss.filter(|_| request.keeps(output) && !request.is_unguarded()) {
            let reason = format!("{loss}\nmove it, pin it or delete it, or pass --force");
            return Err(Error::refused(output, reason));
        }
        let has_edits =
            kept_sheet.is_some_and(|old| !edits::of(old, name, &earlier.referenced).is_empty());
        let sheet = dressing.sheets.entry(iid.clone()).or_default();
        sheet.members = members;
        sheet.record = Some(SheetRecord {
            count: sheet.members.len(),
            kept: (has_edits && !request.keeps(output)).then(|| sheet.checksum()),
            ..record.clone()
        });
    }
    draft.write(output, sink)
}

fn check_whole_pixels(layout: &Layout, output: &Path) -> Result<()> {
    let mut placements = layout.placements.iter();
    match placements.find(|one| one.pose.at != one.pose.at.map(f64::round)) {
        Some(placement) => {
            let (name, at) = (&layout.setup.sprite(placement).name, placement.pose.at);
            let reason = format!(
                "LDtk holds only whole pixels, but `{name}` is pinned at ({}, {})",
                at.x, at.y
            );
            Err(Error::refused(output, reason))
        }
        None => Ok(()),
    }
}

/// What all the sheets of one run have in common.
fn record(layout: &Layout, request: &Request) -> SheetRecord {
    let sources = request.sources.cloned().unwrap_or_default();
    let Tally {
        counts, replaced, ..
    } = Tally::of(layout);
    SheetRecord {
        rules: Rules::of(layout, &sources),
        regions: sources.shapes_in(&layout.setup),
        summary: rules_summary(&layout.setup),
        count: 0,
        counts,
        replaced,
        kept: None,
        copied: None,
    }
}

impl Draft {
    /// Gives each look a kind, which succeeds that of the same variant among the `kept` or its own.
    fn add_kinds(
        &mut self,
        looks: BTreeMap<LookKey, (Look, String)>,
        kept: &Additions,
    ) -> BTreeMap<LookKey, Arc<Kind>> {
        let mut earlier: BTreeMap<String, Vec<Arc<Kind>>> = BTreeMap::new();
        for kind in kept.kinds.iter().chain(&self.kinds) {
            earlier
                .entry(kind.look.variant())
                .or_default()
                .push(kind.clone());
        }
        let mut kinds = BTreeMap::new();
        for (key, (look, path)) in looks {
            let alike = earlier.remove(&look.variant()).unwrap_or_default();
            let same = alike.iter().find(|old| old.look == look).or(alike.first());
            let kind = Arc::new(Kind::new(look, &path, same.map(|old| &**old)));
            // A duplicate that was made in the editor has a name of its own, and stays.
            let succeeded = self.kinds.iter().position(|own| {
                same.is_some_and(|old| old.look == own.look && old.name() == own.name())
            });
            match succeeded {
                Some(index) => self.kinds[index] = kind.clone(),
                None => self.kinds.push(kind.clone()),
            }
            kinds.insert(key, kind);
        }
        kinds
    }
}

/// What beans had added to the project that `--keep` names; nothing if it names none.
#[derive(Default)]
struct KeptProject {
    additions: Additions,
    /// The iids that its fields point at.
    referenced: BTreeSet<String>,
}

impl KeptProject {
    fn read(request: &Request, output: &Path) -> Result<Self> {
        let disk = Reads::default();
        let Some(path) = request.keep.filter(|path| is_project(path, &disk)) else {
            return Ok(Self::default());
        };
        let project = Project::read(Address::of(path).file, &disk)?.moved_to(output)?;
        let additions = Additions::read(&project)?;
        Ok(Self {
            referenced: UserPart::of(&project, &additions)?.referenced,
            additions,
        })
    }

    fn sprites<'s>(&self, sheet: &'s Sheet) -> Vec<Kept<'s>> {
        let properties = sheet.given_properties();
        let kept = sheet.sprites().into_iter().map(|sprite| Kept {
            own_fields: sprite.own_fields(properties.get(&sprite.shown().layer)),
            is_referenced: self.referenced.contains(&sprite.entity.iid),
            sprite,
        });
        kept.collect()
    }
}
