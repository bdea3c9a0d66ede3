//! Refusing an output that LDtk cannot hold, or that would drop someone's work.

use std::collections::BTreeSet;
use std::path::Path;

use super::document::{Address, Project};
use super::dress::{Draft, overwritten};
use super::generated::fields::RESERVED;
use super::generated::{Additions, Sheet, UserPart, identifier};
use super::{Level, edits, files};
use crate::error::{Error, Result};
use crate::layout::{Hold, Setup};
use crate::maps::edit::{Edit, Survival};
use crate::maps::kept::MapSprite;
use crate::maps::loss::{Loss, left_out};
use crate::maps::request::Request;

/// The first LDtk that keeps the `doc` of every definition.
const OLDEST_VERSION: [u32; 2] = [1, 3];

pub fn check(level: &Level, output: &Path, request: &Request, setup: &Setup) -> Result<()> {
    if let Some(reason) = why_not_held(level, setup) {
        return Err(Error::refused(output, reason));
    }
    let mut draft = Draft::succeeding(level, output)?;
    draft.arrange(setup, request.above)?;
    if request.is_unguarded() {
        return Ok(());
    }
    let guard = Guard {
        level,
        request,
        setup,
        draft,
    };
    match guard.loss(output)? {
        Some(loss) => Err(loss.refusal(output, request)),
        None => Ok(()),
    }
}

/// Warns of the sprites of another scene, which dressing takes off a level.
pub fn warnings(level: &Level, output: &Path, request: &Request, setup: &Setup) -> Vec<String> {
    // One that cannot be read is for `check` to refuse.
    let old = overwritten(level, output).ok().flatten();
    let old = old.and_then(|old| Additions::read(&old).ok());
    let (path, additions) = match &old {
        Some(old) => (output, old),
        None => (level.project.path(), &*level.additions),
    };
    let names = setup.map_layers().into_iter();
    let sheets = names.filter_map(|name| additions.sheet(name, &level.heading.iid));
    let is_kept = request.keeps(path);
    let mut sprites: Vec<_> = sheets.flat_map(Sheet::sprites).collect();
    sprites.retain(|sprite| !is_kept || sprite.hold() == Hold::Loose);
    left_out(
        sprites.iter().map(|sprite| &*sprite.shown().layer),
        setup,
        path,
        output,
    )
}

fn why_not_held(level: &Level, setup: &Setup) -> Option<String> {
    if level.project.version() < OLDEST_VERSION {
        let path = level.project.path().display();
        return Some(format!(
            "{path} is from before LDtk 1.3; save it in a newer LDtk first"
        ));
    }
    if setup.canvas.topology().repeats() {
        return Some("a level of LDtk has no seams; leave out `wrap` and `repeat`".into());
    }
    let mut names = setup
        .layers
        .iter()
        .flat_map(|layer| layer.properties.keys());
    let unfit = names
        .find(|&name| identifier(name, "Free") != *name || RESERVED.contains(&name.as_str()))?;
    Some(format!(
        "LDtk cannot have a field for the property `{unfit}`; \
         start its name with a letter, and use letters, digits and single `_`"
    ))
}

struct Guard<'a> {
    level: &'a Level,
    request: &'a Request<'a>,
    setup: &'a Setup,
    draft: Draft,
}

/// A project that a run takes the place of.
struct Old<'a> {
    project: &'a Project,
    additions: &'a Additions,
    referenced: &'a BTreeSet<String>,
}

impl Guard<'_> {
    fn loss(&self, output: &Path) -> Result<Option<Loss>> {
        let source = Old {
            project: &self.level.project,
            additions: &self.level.additions,
            referenced: &self.draft.user_part.referenced,
        };
        if self.draft.is_in_place {
            return Ok(self.loss_of_sprites(&source));
        }
        let of_output = match overwritten(self.level, output) {
            Ok(Some(project)) => self
                .loss_of(&project)
                .unwrap_or_else(|error| Some(Loss::of_unreadable(error))),
            Ok(None) => files::loss(&self.draft.project, None),
            Err(error) => Some(Loss::of_unreadable(error)),
        };
        Ok(of_output.or_else(|| self.loss_of_sprites(&source)))
    }

    /// What would be lost with the project that is overwritten.
    fn loss_of(&self, project: &Project) -> Result<Option<Loss>> {
        let additions = Additions::read(project)?;
        let user_part = UserPart::of(project, &additions)?;
        let old = Old {
            project,
            additions: &additions,
            referenced: &user_part.referenced,
        };
        let loss = self
            .loss_of_user_part(&old, &user_part)
            .or_else(|| self.loss_of_other_level(&old));
        let loss = loss.or_else(|| files::loss(&self.draft.project, Some(project)));
        Ok(loss.or_else(|| self.loss_of_sprites(&old)))
    }

    fn loss_of_user_part(&self, old: &Old, own: &UserPart) -> Option<Loss> {
        let from_source = own.difference_from(&self.draft.user_part.sums)?;
        let mut stored = old
            .additions
            .dressings
            .iter()
            .map(|dressing| &dressing.record.source);
        let section = match stored.find(|sums| !sums.is_empty()) {
            Some(sums) => own.difference_from(sums)?,
            None => from_source,
        };
        let path = Address::of(self.level.path()).in_file(old.project.path());
        let needs_keep = self.loss_of_sprites(old).is_some();
        Some(Loss::of_user_part(section, &path, needs_keep))
    }

    /// The sprites of other levels are carried on, unless the source does not have their level.
    fn loss_of_other_level(&self, old: &Old) -> Option<Loss> {
        let project = &self.level.project;
        let mut gone = old.project.levels.iter().filter(|level| {
            project
                .levels
                .iter()
                .all(|own| own.heading.iid != level.heading.iid)
        });
        let edited = gone.find(|level| {
            let mut sheets = old.additions.sheets_of(&level.heading.iid);
            sheets.any(|(name, sheet)| {
                edits::has_pins(sheet) || !edits::of(sheet, name, old.referenced).is_empty()
            })
        })?;
        Some(Loss {
            what: format!(
                "its level `{}` was edited by hand, and {} has no such level",
                edited.heading.identifier,
                project.path().display()
            ),
            remedy: "choose another name".into(),
        })
    }

    fn loss_of_sprites(&self, old: &Old) -> Option<Loss> {
        let path = old.project.path();
        let keep = self.request.keep;
        let keeps_a_level = keep.is_some_and(|keep| Address::of(keep).has_extension_of_ldtk());
        self.setup.map_layers().into_iter().find_map(|name| {
            let sheet = old.additions.sheet(name, &self.level.heading.iid)?;
            let mut lost: Vec<Edit> = edits::of(sheet, name, old.referenced);
            // Edits that came from another file, and were not touched since, are safe in that file.
            if self.request.keeps(path) || (keeps_a_level && sheet.is_untouched_copy()) {
                lost.retain(|edit| edit.survival != Survival::Kept);
            }
            Loss::of_edits(&lost, keep.is_none() && edits::has_pins(sheet), path, true)
        })
    }
}
