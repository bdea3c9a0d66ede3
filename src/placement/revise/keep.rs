//! Bringing the sprites of an earlier layout into today's scene.

use std::collections::{BTreeMap, BTreeSet};

use super::advice::{self, Resampled};
use super::draft::Draft;
use super::request::Revision;
use super::retint::{Retinted, retint};
use super::settle::settle;
use super::sift::{Cause, Losses, sift};
use super::succession::{add_what_pins_need, resolution_change, size_ratio, successor};
use super::swap::{self, Swapper};
use super::{pins, resize};
use crate::error::Result;
use crate::geometry::Region;
use crate::layout::{History, Hold, Kinship, Layer, Layout, Placement, Setup};
use crate::monitor::Monitor;
use crate::placement::plan::{Plan, rounded_scale};
use crate::relax::carry_children;

/// What stays of an earlier layout, and the scene as the revision leaves it.
pub struct Kept {
    pub setup: Setup,
    /// One for each of the scene's layers.
    pub plans: Vec<Plan>,
    /// In their earlier order, with this setup's layer and sprite indices.
    pub draft: Draft,
    /// The scene's pins. Their layers' histories list those that are in the draft.
    pub pins: Vec<Placement>,
    pub losses: Losses,
    /// The layers with new settings, other than tints.
    pub restyled: BTreeSet<u16>,
    /// By the origin of each sprite that was swapped or resized, how many times larger it is.
    pub altered: BTreeMap<u32, f64>,
    /// Whether the earlier layout was made under the same rules, and is whole. A layer that ran out
    /// of room then stays as it is, rather than gaining a few more from each run's fresh throws.
    pub is_unchanged: bool,
}

/// What the placements of one earlier layer and sprite become.
#[derive(Clone, Copy)]
struct Heir {
    sprite: u16,
    /// Their scales are divided by this, to be drawn as large as they were...
    resolution: f64,
    /// ...and then multiplied by this.
    resizing: f64,
    is_swapped: bool,
}

impl Kept {
    /// With nothing to keep.
    pub fn nothing(scene: &Setup, plans: &[Plan], revision: &Revision) -> Result<Self> {
        let mut setup = scene.clone();
        Ok(Self {
            pins: pins::placements(revision, &mut setup, scene.sprites.len())?,
            setup,
            plans: plans.to_vec(),
            draft: Draft::default(),
            losses: Losses::default(),
            restyled: BTreeSet::new(),
            altered: BTreeMap::new(),
            is_unchanged: false,
        })
    }

    /// Takes these placements out of the draft, and with them whatever stood by one.
    pub fn remove(&mut self, ids: &BTreeSet<u32>) {
        if ids.is_empty() {
            return;
        }
        self.draft.remove(ids);
        // Only new sprites are confined.
        let confinements = std::mem::take(&mut self.setup.confinements);
        sift(&self.setup, &mut self.draft, &mut self.losses);
        self.setup.confinements = confinements;
    }

    pub fn of(
        earlier: &Layout,
        scene: &Setup,
        plans: &[Plan],
        revision: &Revision,
        monitor: &mut Monitor,
    ) -> Result<Self> {
        let mut keeper = Keeper {
            kept: Self::nothing(scene, plans, revision)?,
            earlier,
            scene,
            revision,
            swapped: BTreeMap::new(),
            resampled: BTreeSet::new(),
            warnings: Vec::new(),
        };
        keeper.carry_histories();
        keeper.swap()?;
        add_what_pins_need(&mut keeper.kept.setup, earlier);
        resize::refuse_unknown(revision, &keeper.kept.setup)?;
        keeper.take_over();
        keeper.resize_members();

        let Self {
            setup,
            draft,
            losses,
            altered,
            ..
        } = &mut keeper.kept;
        if setup.has_groups() {
            let origins = (0..).zip(&draft.origins);
            let dragged =
                origins.filter_map(|(id, origin)| Some((id, *earlier.dragged_from.get(origin)?)));
            carry_children(setup, &mut draft.placements, &dragged.collect());
        }
        if revision.settles {
            settle(setup, plans, draft, altered, losses, monitor.cancel);
            monitor.check_cancelled()?;
        }
        sift(setup, draft, losses);
        keeper.retint(plans);
        for warning in keeper.warnings() {
            monitor.warn(&warning);
        }
        Ok(keeper.kept)
    }
}

struct Keeper<'k> {
    kept: Kept,
    earlier: &'k Layout,
    scene: &'k Setup,
    revision: &'k Revision,
    /// By today's layer and an earlier sprite, the sprite that it is swapped for.
    swapped: BTreeMap<(u16, u16), u16>,
    resampled: BTreeSet<Resampled>,
    warnings: Vec<String>,
}

impl<'k> Keeper<'k> {
    /// Each of the scene's layers that the earlier layout has too, with its index there.
    fn formers(&self) -> impl Iterator<Item = (u16, u16, &'k Layer)> + use<'k> {
        let scene = self.scene;
        let formers = (0..).zip(&self.earlier.setup.layers);
        formers.filter_map(|(then, former)| {
            Some((scene.layer_named(&former.name)? as u16, then, former))
        })
    }

    /// Carries over to each layer what has gone from it, now and before.
    fn carry_histories(&mut self) {
        for (index, _, former) in self.formers() {
            if self.revision.redoes_all_of(index) {
                continue;
            }
            let layer = &mut self.kept.setup.layers[usize::from(index)];
            layer.missing = former.missing;
            layer.replaced = former.replaced.saturating_add(former.missing);
            layer.history = History {
                deleted: former.history.deleted,
                dropped: former.history.dropped,
                erased: former.history.erased.clone(),
                ..layer.history.clone()
            };
        }
    }

    fn swap(&mut self) -> Result<()> {
        let earlier = self.earlier;
        for (layer, then, former) in self.formers() {
            if self.revision.swaps.is_empty() && former.history.swapped.is_empty() {
                continue;
            }
            let own = earlier.placements.iter().filter(|one| one.layer == then);
            let own = own.filter(|one| !earlier.setup.is_scene_pin(one));
            let mut swapper = Swapper {
                setup: &mut self.kept.setup,
                listed: self.scene.sprites.len(),
                layer,
                earlier: &earlier.setup,
                former,
                used: &own.map(|one| one.sprite).collect(),
                revision: self.revision,
            };
            let plan = &mut self.kept.plans[usize::from(layer)];
            let swapped = swapper.swap(plan, &mut self.warnings)?;
            let swapped = swapped.into_iter().map(|(old, new)| ((layer, old), new));
            self.swapped.extend(swapped);
        }
        swap::refuse_unknown(self.revision, &self.kept.setup, earlier)
    }

    /// Fills the draft with all that may stay, valid or not.
    fn take_over(&mut self) {
        let earlier = self.earlier;
        let formers = earlier.setup.layers.iter();
        let layers: Vec<_> = formers
            .map(|former| self.kept.setup.layer_named(&former.name))
            .collect();
        let redone = self.redone(&layers);
        let mut heirs = BTreeMap::new();
        for (origin, old) in (0u32..).zip(&earlier.placements) {
            // Only a pinned sprite may use what was added for pins.
            let layer = layers[usize::from(old.layer)];
            let layer = layer.filter(|&layer| old.is_pinned() || layer < self.scene.layers.len());
            let Some(layer) = layer.map(|layer| layer as u16) else {
                continue;
            };
            if earlier.setup.is_scene_pin(old) {
                let Kept {
                    setup, draft, pins, ..
                } = &mut self.kept;
                pins::keep_if_unchanged(setup, draft, pins, layer, earlier, origin);
                continue;
            }
            if redone.contains(&origin) {
                self.kept.losses.add(layer, Cause::Redone);
                continue;
            }
            let key = (layer, old.sprite, old.is_pinned());
            let Some(heir) = *heirs.entry(key).or_insert_with(|| self.heir(layer, old)) else {
                let name = earlier.setup.sprite(old).name.clone();
                self.kept.losses.add(layer, Cause::ArtGone(name));
                continue;
            };
            if heir.is_swapped || heir.resizing != 1.0 {
                self.kept.altered.insert(origin, heir.resizing);
            }
            let placement = self.inherited(old, layer, heir);
            self.kept.draft.push(placement, origin);
        }
    }

    /// The earlier placements that are to be placed anew, each with all that descend from it.
    /// `layers` has today's index of each earlier layer.
    fn redone(&self, layers: &[Option<usize>]) -> BTreeSet<u32> {
        if self.revision.redone.is_empty() {
            return BTreeSet::new();
        }
        let placements = &self.earlier.placements;
        let shifts = self.scene.canvas.topology().shifts();
        let only = self.revision.only.as_ref();
        let only = only.map(|only| Region::new(&only.shapes, &shifts));
        let is_named = |old: &Placement| {
            let layer = layers[usize::from(old.layer)];
            layer.is_some_and(|layer| self.revision.redone.contains(&(layer as u16)))
                && only
                    .as_ref()
                    .is_none_or(|only| only.reaches(old.pose.at, 0.0))
        };
        let kinship = Kinship::of(&self.earlier.setup, placements);
        let named = (0..).zip(placements).filter(|(_, old)| is_named(old));
        let families = named.map(|(origin, _)| kinship.family(origin));
        let loose = families.filter(|family| {
            family
                .iter()
                .all(|&one| !placements[one as usize].is_pinned())
        });
        loose.flatten().collect()
    }

    fn inherited(&self, old: &Placement, layer: u16, heir: Heir) -> Placement {
        let mut placement = Placement {
            layer,
            sprite: heir.sprite,
            ..*old
        };
        if heir.resolution != heir.resizing {
            placement.pose.scale = rounded_scale(old.pose.scale / heir.resolution * heir.resizing);
        }
        if self.revision.trusts_pins && old.is_pinned() {
            placement.hold = Hold::Free;
        }
        placement
    }

    /// None if the art has left the scene.
    fn heir(&mut self, layer: u16, old: &Placement) -> Option<Heir> {
        let setup = &mut self.kept.setup;
        let own_layer = &setup.layers[usize::from(layer)];
        let plan = self.kept.plans.get(usize::from(layer));
        let old_art = self.earlier.setup.sprite(old);
        let is_available = |index: u16| {
            let name = &setup.sprites[usize::from(index)].name;
            usize::from(index) < self.scene.sprites.len()
                || old.is_pinned()
                || own_layer.history.borrowed.contains(name)
        };
        let swapped = self.swapped.get(&(layer, old.sprite)).copied();
        let sprite = swapped.or_else(|| successor(&setup.sprites, is_available, plan, old_art))?;
        let art = &setup.sprites[usize::from(sprite)];

        let mut resolution = 1.0;
        if swapped.is_some() {
            resolution = size_ratio(old_art, art);
        } else if let Some(change) = resolution_change(old_art, art) {
            if plan.is_some_and(|plan| plan.is_sized) {
                resolution = change;
            } else {
                self.resampled.insert(Resampled {
                    sprite: old_art.name.clone(),
                    layer,
                });
            }
        }

        let former = self.earlier.setup.layer(old);
        let applied = resize::applied(former, old_art);
        let requested = resize::requested(self.revision, own_layer, art);
        let factor = requested.unwrap_or(applied);
        if applied != 1.0 && factor != applied {
            self.warnings
                .push(advice::resized_before(&art.name, applied, factor));
        }
        // New settings may have taken the factor in, so it is not put on top of them.
        let lasts = former.recipe == own_layer.recipe && !self.revision.redoes_all_of(layer);
        if factor != 1.0 && (lasts || requested.is_some()) {
            let resized = &mut setup.layers[usize::from(layer)].history.resized;
            resized.insert(art.name.clone(), factor);
        }
        Some(Heir {
            sprite,
            resolution,
            resizing: factor / applied,
            is_swapped: swapped.is_some(),
        })
    }

    /// New sprites are as large as the kept ones have become.
    fn resize_members(&mut self) {
        let Kept { setup, plans, .. } = &mut self.kept;
        for (layer, plan) in setup.layers.iter_mut().zip(plans) {
            for member in &mut plan.members {
                let sprite = &setup.sprites[usize::from(member.sprite)];
                let requested = resize::requested(self.revision, layer, sprite);
                let factor = requested.unwrap_or(resize::applied(layer, sprite));
                if factor != 1.0 {
                    member.scale *= factor;
                    layer.history.resized.insert(sprite.name.clone(), factor);
                }
            }
        }
    }

    /// Also finds what else has changed, since a new recipe may be only new tints.
    fn retint(&mut self, scene_plans: &[Plan]) {
        let mut rules = self.kept.setup.rules();
        for (index, _, former) in self.formers() {
            let Kept { setup, draft, .. } = &mut self.kept;
            let recipe = &setup.layers[usize::from(index)].recipe;
            if *recipe == former.recipe {
                continue;
            }
            // The scene's pins have tints of their own.
            let mut others = draft.clone();
            others.retain(|_, placement| !setup.is_scene_pin(placement));
            let plan = &scene_plans[usize::from(index)];
            let retinted = retint(setup, index, plan, &former.recipe, &mut others.placements);
            let own = draft.placements.iter_mut();
            let own = own.filter(|placement| !setup.is_scene_pin(placement));
            for (placement, retinted) in own.zip(others.placements) {
                placement.tint = retinted.tint;
            }
            if retinted != Retinted::Nothing {
                rules.layers[usize::from(index)]
                    .recipe
                    .clone_from(&former.recipe);
            }
            if retinted != Retinted::Exactly && !former.recipe.is_empty() {
                self.kept.restyled.insert(index);
            }
        }
        let earlier = self.earlier;
        self.kept.is_unchanged = self.kept.losses.is_empty()
            && self.kept.altered.is_empty()
            && earlier.placements.len() as u64 == earlier.saved_len
            && earlier.setup.layers.iter().all(|layer| layer.missing == 0)
            && rules == earlier.setup.rules();
    }

    fn warnings(&mut self) -> Vec<String> {
        let Kept {
            setup,
            plans,
            draft,
            losses,
            restyled,
            ..
        } = &self.kept;
        let adviser = advice::Adviser {
            setup,
            plans,
            draft,
            losses,
            restyled,
            resampled: &self.resampled,
            earlier: self.earlier,
            revision: self.revision,
        };
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.dedup();
        warnings.extend(adviser.warnings());
        warnings
    }
}
