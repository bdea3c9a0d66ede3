//! What a layer's new sprites are given once they have their places: patches, mixing and tints.
//!
//! Sprites swap kinds and turns only where the world admits both, so this suits every strategy.

use super::deck::{Deck, Neighbours, gather, mix, sameness};
use super::plan::Span;
use super::quota::{Quota, added_turn};
use super::strategy::{Request, anchor, is_picky};
use super::variant::Variant;
use crate::colour::Tint;
use crate::geometry::{Point, Steps};
use crate::layout::{Placement, Strategy};
use crate::world::{Wayside, World};

/// A swap may move a pivot a little, so kinds are mixed again among the new neighbours.
const MIXING_ROUNDS: usize = 2;
/// Turns look alike up to this fraction of their range apart.
const ALIKE_TURNS: f64 = 1.0 / 6.0;
/// The significant digits of a scale that is worked out anew.
const SCALE_DIGITS: u32 = 6;

/// The world's placements from `first_new` on are the layer's new ones, and their scales were
/// multiplied by `growth`.
pub fn deal(world: &mut World, request: Request, first_new: usize, growth: f64) {
    let plan = request.plan;
    let has_new = first_new < world.placements().len();
    if has_new && (plan.variation.patches.is_some() || plan.variation.mixes) {
        let undealt = world.placements()[first_new..].to_vec();
        let wayside = Wayside::new(world.setup, request.domain.layer, world.placements());
        Dealer::new(world, request, &wayside, first_new, growth).deal(world);
        // A route is a rule, and dealing only steers.
        if !wayside.is_open(world.placements()) {
            for (id, placement) in (first_new as u32..).zip(undealt) {
                world.index.replace(id, placement);
            }
        }
        world.index.rebuild();
    }
    if let Some(tinting) = &plan.variation.tinting {
        for id in first_new..world.placements().len() {
            let tint = tinting.at(world.placements()[id].pose.at);
            world.index.set_tint(id as u32, tint);
        }
    }
}

struct Dealer<'d> {
    request: Request<'d>,
    wayside: &'d Wayside<'d>,
    /// The layer's placements. The first `kept` stay as they are.
    ids: Vec<u32>,
    kept: usize,
    /// For each of the setup's sprites that is a member.
    kinds: Vec<Option<Kind<'d>>>,
    /// Whether the strategy puts the middles of sprites in a pattern, which must stay.
    has_pattern: bool,
    /// Whether the sprites have settled against each other, so that other shapes would spoil that.
    is_settled: bool,
    growth: f64,
}

#[derive(Clone, Copy)]
struct Kind<'k> {
    /// Any one of its quotas.
    quota: &'k Quota<'k>,
    anchor: Point,
}

impl<'d> Dealer<'d> {
    fn new(
        world: &World,
        request: Request<'d>,
        wayside: &'d Wayside<'d>,
        first_new: usize,
        growth: f64,
    ) -> Self {
        let layer = request.domain.layer;
        let mut ids: Vec<u32> = (0..world.placements().len() as u32).collect();
        ids.retain(|&id| world.placements()[id as usize].layer == layer);
        let mut kinds = vec![None; world.setup.sprites.len()];
        for quota in request.quotas {
            let anchor = anchor(world, quota);
            kinds[usize::from(quota.sprite)] = Some(Kind { quota, anchor });
        }
        let strategy = world.setup.layers[usize::from(layer)].strategy;
        Self {
            request,
            wayside,
            kept: ids.partition_point(|&id| (id as usize) < first_new),
            ids,
            kinds,
            growth,
            has_pattern: matches!(strategy, Strategy::Grid | Strategy::Packed),
            is_settled: strategy == Strategy::Packed && request.domain.support.keeps_distances(),
        }
    }

    /// Patches gather the kinds, or else the tints. Mixing has all the rest.
    fn deal(&self, world: &mut World) {
        let plan = self.request.plan;
        let has_one_kind = plan.members.len() == 1;
        let keeps_kinds = has_one_kind || (self.is_settled && is_picky(world, self.request));
        let stands = self.request.stands(world);
        if let Some(stands) = &stands {
            let pivots = self.pivots(world);
            if !keeps_kinds {
                self.with_kinds(world, |deck| gather(deck, &pivots, stands));
            } else if has_one_kind && plan.deals_tints() {
                self.with_tints(world, |deck| gather(deck, &pivots, stands));
            }
        }
        if !plan.variation.mixes || self.request.cancel.is_cancelled() {
            return;
        }
        let neighbours = if keeps_kinds || stands.is_some() {
            Neighbours::new(&self.pivots(world), world.index.topology)
        } else {
            self.mix_kinds(world)
        };
        let mut quotas = self.request.quotas.iter();
        let are_round = quotas.all(|quota| world.body(quota.sprite).is_round);
        let layer = &world.setup.layers[usize::from(self.request.domain.layer)];
        if plan.deals_turns(layer) && (are_round || !self.is_settled) {
            let likeness = |a, b| likeness_of_turns(a, b, plan.rotate);
            self.with_turns(world, |deck| mix(deck, &neighbours, likeness));
        }
        if plan.deals_tints() && !(has_one_kind && stands.is_some()) {
            self.with_tints(world, |deck| mix(deck, &neighbours, sameness));
        }
    }

    /// Returns the neighbours that the sprites have afterwards.
    fn mix_kinds(&self, world: &mut World) -> Neighbours {
        let mut pivots = self.pivots(world);
        let mut neighbours = Neighbours::new(&pivots, world.index.topology);
        for _ in 0..MIXING_ROUNDS {
            self.with_kinds(world, |deck| mix(deck, &neighbours, sameness));
            let moved = self.pivots(world);
            if moved == pivots {
                break;
            }
            pivots = moved;
            neighbours = Neighbours::new(&pivots, world.index.topology);
        }
        neighbours
    }

    fn pivots(&self, world: &World) -> Vec<Point> {
        self.cards(world, |placement| placement.pose.at)
    }

    fn cards<T>(&self, world: &World, card: impl Fn(&Placement) -> T) -> Vec<T> {
        let placements = world.placements();
        self.ids
            .iter()
            .map(|&id| card(&placements[id as usize]))
            .collect()
    }

    /// A kind's card is its index among the members, which is the order of their territories too.
    fn with_kinds(&self, world: &mut World, play: impl FnOnce(&mut Deck<Option<usize>>)) {
        play(&mut Deck {
            cards: self.cards(world, |one| self.kind(one).map(|kind| kind.quota.member)),
            fixed: self.kept,
            exchange: &mut |a, b| {
                self.exchange(world, [a, b], |own, other| self.as_kind_of(own, other))
            },
        });
    }

    fn with_turns(&self, world: &mut World, play: impl FnOnce(&mut Deck<f64>)) {
        play(&mut Deck {
            cards: self.cards(world, |one| one.pose.rotation),
            fixed: self.kept,
            exchange: &mut |a, b| {
                self.exchange(world, [a, b], |mut own, other| {
                    own.pose.rotation = other.pose.rotation;
                    Some(own)
                })
            },
        });
    }

    fn with_tints(&self, world: &mut World, play: impl FnOnce(&mut Deck<[u8; 3]>)) {
        let mut deck = Deck {
            cards: self.cards(world, |one| one.tint.0),
            fixed: self.kept,
            exchange: &mut |_, _| true,
        };
        play(&mut deck);
        for (&id, rgb) in self.ids.iter().zip(deck.cards) {
            world.index.set_tint(id, Tint(rgb));
        }
    }

    fn kind(&self, placement: &Placement) -> Option<Kind<'d>> {
        self.kinds[usize::from(placement.sprite)]
    }

    /// It keeps its place in the range of scales, which makes it likelier to fit.
    fn as_kind_of(&self, mut own: Placement, other: &Placement) -> Option<Placement> {
        let plan = self.request.plan;
        let from = plan.members[self.kind(&own)?.quota.member].scale;
        let to = plan.members[self.kind(other)?.quota.member].scale;
        own.sprite = other.sprite;
        if from == to {
            return Some(own);
        }
        let scale = own.pose.scale / from * to;
        own.pose.scale = match plan.variation.scale_step {
            None if !plan.scale.is_fixed() => Steps::significant(scale, SCALE_DIGITS).round(scale),
            _ => other.pose.scale,
        };
        Some(own)
    }

    /// Changes two placements, each by what the other was, if both then fit.
    fn exchange(
        &self,
        world: &mut World,
        pair: [usize; 2],
        change: impl Fn(Placement, &Placement) -> Option<Placement>,
    ) -> bool {
        let [a, b] = pair.map(|index| self.ids[index]);
        let [old_a, old_b] = [a, b].map(|id| world.placements()[id as usize]);
        let Some(new_a) = change(old_a, &old_b).and_then(|new| self.fitted(world, a, new)) else {
            return false;
        };
        world.index.replace(a, new_a);
        let new_b = change(old_b, &old_a).and_then(|new| self.fitted(world, b, new));
        match new_b {
            Some(new_b) => world.index.replace(b, new_b),
            None => world.index.replace(a, old_a),
        }
        new_b.is_some()
    }

    /// `new` as it fits in the place of the placement `id`: on its pivot, or held as that is.
    fn fitted(&self, world: &World, id: u32, new: Placement) -> Option<Placement> {
        let domain = self.request.domain;
        let old = &world.placements()[id as usize];
        let kind = self.kind(&new)?;
        let mut held = new;
        let old_anchor = self.kind(old)?.anchor;
        let support = &domain.support;
        support.reseat(
            world,
            (&mut held, kind.anchor),
            (old, old_anchor),
            domain.steps,
        );
        held.pose.at = domain.onto_canvas(held.pose.at);

        let may_keep_pivot = !self.has_pattern && support.keeps_distances();
        let on_pivot = (may_keep_pivot && held.pose.at != old.pose.at).then_some(new);
        let tries = on_pivot.into_iter().chain([held]);
        let mut tries = tries.map(|one| self.moved_from(old.pose.at, one, kind));
        tries.find(|one| {
            domain.mask_density(one.pose.at) > 0.0
                && !world.any_violation(one, id, |_| true)
                && !self.wayside.is_crowded_by(old, one)
        })
    }

    /// With the scale and the turn that go with its pivot, which was at `from`.
    fn moved_from(&self, from: Point, mut placement: Placement, kind: Kind) -> Placement {
        let domain = self.request.domain;
        let pose = &mut placement.pose;
        if kind.quota.is_scaled_by_field() {
            pose.scale = kind
                .quota
                .grown(self.growth)
                .scale_at(pose.at, Variant::FIRST);
        }
        if let Some(alignment) = &domain.alignment
            && domain.support.aligns_at_pivot()
            && pose.at != from
        {
            let turn = alignment.rotation_at(pose.at) - alignment.rotation_at(from);
            pose.rotation = added_turn(pose.rotation, turn);
        }
        placement
    }
}

fn likeness_of_turns(a: f64, b: f64, range: Span) -> f32 {
    // The remainder is slow, and seldom needed.
    let apart = match a - b {
        apart @ 0.0..360.0 => apart,
        apart @ -360.0..0.0 => apart + 360.0,
        apart => apart.rem_euclid(360.0),
    };
    let alike = ALIKE_TURNS * (range.high - range.low).min(360.0);
    (1.0 - apart.min(360.0 - apart) / alike).max(0.0) as f32
}
