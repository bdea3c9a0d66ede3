//! A dressed level read back as a layout.

use std::collections::BTreeSet;

use super::Level;
use super::generated::{Sheet, SheetRecord, SpriteEntity};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::{Background, Layout, MapObject, OnMap, Setup};
use crate::maps::kept::{self, Tally};
use crate::maps::rules::{Dressed, Rules};

/// A sprite, with its number: its place among the entities that beans added to the level, from 1.
type Numbered<'l> = (u32, SpriteEntity<'l>);

impl Level {
    /// The number of sprites on it, if it is dressed.
    pub fn earlier_sprites(&self) -> Option<usize> {
        self.sheets()
            .map(|(_, sheet)| sheet.members.len())
            .reduce(usize::saturating_add)
    }

    /// Its sprites, for a run on `setup`. Those moved or added by hand are pinned.
    pub fn kept_layout(&self, setup: &Setup) -> Result<Layout> {
        if self.earlier_sprites().is_none() {
            let reason = "beans has not dressed this level, so there is nothing to keep";
            return Err(Error::content(self.path(), reason));
        }
        let names = setup.map_layers();
        let sprites: Vec<_> = self
            .sprites(&names)
            .into_iter()
            .map(|(_, sprite)| sprite)
            .collect();
        let record = self.record(&names);
        let stored = record.and_then(|record| {
            let setup = Rules::setup(Some(&record.rules), self.path(), self.size()).ok()?;
            Some(kept::former_setup(setup, record.regions.clone(), &sprites))
        });
        let is_as_left = !self.sheets_named(&names).any(Sheet::was_rearranged);
        let summary = record.filter(|_| is_as_left).map(|record| &*record.summary);
        kept::layout_of(
            kept::earlier_setup(setup, summary, stored),
            &sprites,
            &tally(record),
        )
    }

    /// The number of each placement of [`Level::kept_layout`].
    pub fn numbers(&self, setup: &Setup) -> Vec<u32> {
        let sprites = self.sprites(&setup.map_layers()).into_iter();
        sprites.map(|(number, _)| number).collect()
    }

    /// What each scene has put on it, from the bottom. There is at least one.
    pub fn scenes(&self) -> Result<Vec<Dressed>> {
        // The dressings that one run wrote have the same rules.
        let mut scenes: Vec<(&Rules, Vec<&str>)> = Vec::new();
        for (name, sheet) in self.sheets() {
            let Some(SheetRecord { rules, .. }) = &sheet.record else {
                let reason = "its sprites were copied from another level, so their rules are not \
                              known; dress it with --keep";
                return Err(Error::content(self.path(), reason));
            };
            match scenes.iter_mut().find(|(other, _)| *other == rules) {
                Some((_, names)) => names.push(name),
                None => scenes.push((rules, vec![name])),
            }
        }
        if scenes.is_empty() {
            let reason = "beans has not dressed this level; `beans place --map` does that";
            return Err(Error::content(self.path(), reason));
        }
        scenes
            .into_iter()
            .map(|(rules, names)| self.scene(rules, &names))
            .collect()
    }

    fn scene(&self, rules: &Rules, names: &[&str]) -> Result<Dressed> {
        let mut setup = Rules::setup(Some(rules), self.path(), self.size())?;
        let (numbers, sprites): (Vec<_>, Vec<_>) = self.sprites(names).into_iter().unzip();
        kept::find_art(
            &mut setup,
            self.additions.kinds.iter().map(|kind| &kind.look.shown),
        );
        kept::find_art(
            &mut setup,
            sprites.iter().map(|sprite| &sprite.kind.look.shown),
        );
        if let Background::Map(path) = &mut setup.picture.background {
            *path = paths::absolute(self.path());
        }
        let others = self.sheets().map(|(name, _)| name);
        let replaced: BTreeSet<_> = others.filter(|name| !names.contains(name)).collect();
        kept::release_layers(&mut setup, &replaced);

        let mut layout = kept::layout_of(setup, &sprites, &tally(self.record(names)))?;
        layout.tags = kept::written_tags(&layout.setup, sprites.iter().map(SpriteEntity::zones));
        let objects = numbers
            .into_iter()
            .zip(&sprites)
            .map(|(id, sprite)| MapObject {
                id,
                start: id as usize,
                is_dragged: sprite.is_moved && !sprite.is_marked(),
            });
        layout.on_map = Some(OnMap {
            path: self.path().into(),
            checksum: self.checksum(),
            objects: objects.collect(),
            has_rules: true,
        });
        let sources = rules.sources.clone();
        Ok(Dressed { layout, sources })
    }

    /// Those of these dressings in the order of placing, and then those added by hand.
    pub(super) fn sprites(&self, names: &[&str]) -> Vec<Numbered<'_>> {
        let mut sprites = Vec::new();
        let mut first = 1;
        for (name, sheet) in self.sheets() {
            if names.contains(&name) {
                let own = sheet.sprites().into_iter();
                sprites.extend(own.map(|sprite| ((first + sprite.position) as u32, sprite)));
            }
            first += sheet.members.len();
        }
        sprites.sort_by_key(|(_, sprite)| sprite.index());
        sprites
    }

    fn sheets_named(&self, names: &[&str]) -> impl Iterator<Item = &Sheet> {
        let named = self.sheets().filter(|(name, _)| names.contains(name));
        named.map(|(_, sheet)| sheet)
    }

    fn record(&self, names: &[&str]) -> Option<&SheetRecord> {
        self.sheets_named(names)
            .find_map(|sheet| sheet.record.as_ref())
    }
}

fn tally(record: Option<&SheetRecord>) -> Tally {
    record.map_or_else(Tally::default, |record| Tally {
        counts: record.counts.clone(),
        replaced: record.replaced.clone(),
        deleted_from_any: 0,
    })
}
