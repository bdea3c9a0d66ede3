//! Giving a layer's sprites other art.
//!
//! A swap lasts: the new art stands in for the old in this layer until it is redone, whether or not
//! the scene comes to list it.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{borrow, is_called};
use super::request::Revision;
use super::succession::size_ratio;
use crate::assets::Sprite;
use crate::error::{Error, Result, unknown};
use crate::layout::{Layer, Layout, Setup};
use crate::placement::plan::{Member, Plan};

/// One layer of the kept layout, and the same layer today.
pub struct Swapper<'s> {
    pub setup: &'s mut Setup,
    /// How many of the setup's sprites are the scene's own.
    pub listed: usize,
    pub layer: u16,
    pub earlier: &'s Setup,
    pub former: &'s Layer,
    /// The earlier sprites that the layer has kept placements of.
    pub used: &'s BTreeSet<u16>,
    pub revision: &'s Revision,
}

impl<'s> Swapper<'s> {
    /// Puts stand-ins among the plan's members, and in the layer's history. Gives the sprite that
    /// each earlier one is swapped for in this run.
    pub fn swap(
        &mut self,
        plan: &mut Plan,
        warnings: &mut Vec<String>,
    ) -> Result<BTreeMap<u16, u16>> {
        let mut swapped = BTreeMap::new();
        let mut requested = BTreeMap::new();
        for swap in &self.revision.swaps {
            let art = &swap.new[usize::from(self.layer)];
            let stand_in = self.former_stand_in(&swap.old);
            let mut sources = self.used_called(&swap.old);
            if sources.is_empty() && stand_in.is_none() && !self.lists(plan, &swap.old) {
                continue;
            }
            let new = borrow(self.setup, self.listed, self.layer, art)?;
            requested.insert(swap.old.clone(), new);
            match stand_in {
                Some(stand_in) if stand_in.shares_art_with(art) => sources.clear(),
                Some(stand_in) if sources.is_empty() => sources = self.used_called(&stand_in.name),
                _ => {}
            }
            swapped.extend(sources.into_iter().map(|old| (old, new)));
        }
        let mut stand_ins = self.remembered(plan, &requested, &swapped, warnings)?;
        stand_ins.extend(requested);
        substitute(plan, &self.setup.sprites, &stand_ins);
        for (old, new) in stand_ins {
            let new = self.setup.sprites[usize::from(new)].name.clone();
            let history = &mut self.setup.layers[usize::from(self.layer)].history;
            history.swapped.insert(old, new);
        }
        Ok(swapped)
    }

    /// The stand-ins of earlier runs that still matter.
    fn remembered(
        &mut self,
        plan: &Plan,
        requested: &BTreeMap<String, u16>,
        swapped: &BTreeMap<u16, u16>,
        warnings: &mut Vec<String>,
    ) -> Result<BTreeMap<String, u16>> {
        let mut stand_ins = BTreeMap::new();
        if self.revision.redoes_all_of(self.layer) {
            return Ok(stand_ins);
        }
        for (old, name) in &self.former.history.swapped {
            let mut sprites = (0..).zip(&self.earlier.sprites);
            let found = sprites.find(|(_, sprite)| sprite.name == *name);
            let Some((index, art)) = found.filter(|_| !requested.contains_key(old)) else {
                continue;
            };
            let mut listed = self.setup.sprites[..self.listed].iter();
            let new = match (
                swapped.get(&index),
                listed.position(|own| own.shares_art_with(art)),
            ) {
                (Some(&new), _) => new,
                (None, Some(listed)) => listed as u16,
                (None, None) if self.former.history.borrowed.contains(name) => {
                    borrow(self.setup, self.listed, self.layer, art)?
                }
                (None, None) => continue,
            };
            let stand_in = &self.setup.sprites[usize::from(new)];
            let is_needed = self.lists(plan, old) || usize::from(new) >= self.listed;
            if is_needed && !is_called(stand_in, old) {
                warnings.push(format!(
                    "layer `{}`: `{}` still stands in for `{old}`, from an earlier swap; \
                     to make that final, list it in the layer's sprites in place of the other",
                    self.former.name, stand_in.name
                ));
                stand_ins.insert(old.clone(), new);
            }
        }
        Ok(stand_ins)
    }

    fn former_stand_in(&self, old: &str) -> Option<&'s Sprite> {
        let name = self.former.history.swapped.get(old)?;
        self.earlier.sprites.iter().find(|one| one.name == *name)
    }

    fn used_called(&self, name: &str) -> Vec<u16> {
        let used = self.used.iter().copied();
        used.filter(|&index| is_called(&self.earlier.sprites[usize::from(index)], name))
            .collect()
    }

    fn lists(&self, plan: &Plan, name: &str) -> bool {
        let mut members = plan.members.iter();
        members.any(|member| is_called(&self.setup.sprites[usize::from(member.sprite)], name))
    }
}

/// New sprites take the stand-ins too, at the size that the old art would have had.
fn substitute(plan: &mut Plan, sprites: &[Sprite], stand_ins: &BTreeMap<String, u16>) {
    if stand_ins.is_empty() {
        return;
    }
    let mut members: Vec<Member> = Vec::new();
    // For each of the former members, its index among those.
    let mut indices = Vec::new();
    for mut member in plan.members.drain(..) {
        let old = &sprites[usize::from(member.sprite)];
        if let Some((_, &new)) = stand_ins.iter().find(|(name, _)| is_called(old, name)) {
            member.scale /= size_ratio(old, &sprites[usize::from(new)]);
            member.sprite = new;
        }
        let same = members.iter().position(|one| one.sprite == member.sprite);
        indices.push(same.unwrap_or(members.len()));
        match same {
            Some(same) => members[same].weight += member.weight,
            None => members.push(member),
        }
    }
    for turn in plan.arrangement.round.iter_mut().flatten() {
        *turn = indices[*turn];
    }
    plan.members = members;
}

/// Refuses a swap that concerns no layer, which is most likely misspelt.
pub fn refuse_unknown(revision: &Revision, setup: &Setup, earlier: &Layout) -> Result<()> {
    for swap in &revision.swaps {
        let mut layers = setup.layers.iter();
        if !layers.any(|layer| layer.history.swapped.contains_key(&swap.old)) {
            let known = earlier.setup.sprites.iter().map(|one| one.name.as_str());
            let known = known.filter(|&name| name != swap.old);
            return Err(Error::option(
                "swap",
                unknown("kept sprite", &swap.old, known),
            ));
        }
    }
    Ok(())
}
