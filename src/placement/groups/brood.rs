//! One layer of children: how many a parent gets, and of which kinds.

use super::around::{Around, Sites};
use crate::geometry::Point;
use crate::layout::{Parentage, Placement};
use crate::monitor::Cancel;
use crate::placement::domain::Domain;
use crate::placement::helper::{Goal, generate};
use crate::placement::plan::Plan;
use crate::placement::quota::Quota;
use crate::placement::stream::Stream;
use crate::placement::terms::Terms;
use crate::world::World;

pub struct Brood<'b> {
    pub rule: Parentage,
    plan: &'b Plan,
    domain: Domain<'b>,
    sites: Sites,
    /// Each wants one sprite.
    quotas: Vec<Quota<'b>>,
    /// How many the layer has of each of the plan's members.
    counts: Vec<u64>,
    stream: Stream,
    /// Whether the layer has nothing yet, so that kept parents are as new ones.
    is_fresh: bool,
    /// Whether some were deleted by hand, and are to stay gone.
    is_closed: bool,
}

impl<'b> Brood<'b> {
    pub fn new<'w: 'b>(
        world: &mut World<'w>,
        rule: Parentage,
        plan: &'b Plan,
        terms: Terms,
    ) -> Self {
        let layer = &world.setup.layers[usize::from(rule.layer)];
        // The same throws again would put a sprite that was deleted by hand back on its spot.
        let stream = plan
            .stream(world.setup, layer, terms.is_rerolled)
            .branch(&layer.replaced.to_string());
        let mut quotas = Quota::all_for(world, rule.layer, plan, &stream);
        quotas.iter_mut().for_each(|quota| quota.count = 1);
        let largest_scales = quotas
            .iter()
            .map(|quota| ((rule.layer, quota.sprite), quota.scales.span().high));
        world.index.prepare_hashes(largest_scales);
        let domain = Domain::new(world, rule.layer, plan, &quotas);
        let counts = plan.members.iter().map(|member| {
            let own = world.placements_of(rule.layer);
            own.filter(|one| one.sprite == member.sprite).count() as u64
        });
        Self {
            rule,
            plan,
            sites: Sites::new(&domain, layer, quotas[0].diameter),
            domain,
            quotas,
            counts: counts.collect(),
            stream,
            is_fresh: world.placements_of(rule.layer).next().is_none() && layer.missing == 0,
            is_closed: terms.forgoes_refill && layer.missing > 0,
        }
    }

    /// Adds the children that a parent lacks. `kept` are those that it has, of any layer, unless it
    /// is new. Returns whether it now has enough.
    pub fn bear(
        &mut self,
        world: &mut World,
        parent: u32,
        kept: Option<&[u32]>,
        attempt: u32,
        cancel: &Cancel,
    ) -> bool {
        let Parentage {
            layer,
            fewest,
            most,
            ..
        } = self.rule;
        let own = kept.into_iter().flatten();
        let mut has = own
            .filter(|&&id| world.placements()[id as usize].layer == layer)
            .count() as u32;
        if kept.is_some() && !self.is_fresh && (has >= fewest || self.is_closed) {
            return has >= fewest;
        }
        let Point { x, y } = world.placements()[parent as usize].pose.at;
        let mut stream = self.stream.branch(&format!("{x} {y} {has} {attempt}"));
        let wanted = match has {
            0 => fewest + stream.below((most - fewest + 1) as usize) as u32,
            _ => fewest,
        };
        let cells = self.sites.around(world, parent, self.rule.within);
        while has < wanted && !cells.is_empty() {
            let quota = &self.quotas[self.pick_quota(&mut stream, attempt)];
            let throws = stream.branch(&has.to_string());
            let mut around = Around::new(
                &self.domain,
                quota,
                &cells,
                parent,
                self.rule.within,
                throws,
            );
            let goal = Goal::Counts { enough: 1 };
            let quotas = std::slice::from_ref(quota);
            if generate(world, quotas, &mut around, goal, cancel, &mut |_| ()).placed == 0 {
                break;
            }
            self.counts[quota.member] += 1;
            has += 1;
        }
        has >= fewest
    }

    /// Takes back a sprite whose family has failed.
    pub fn forget(&mut self, placement: &Placement) {
        let mut members = self.plan.members.iter();
        if placement.layer == self.rule.layer
            && let Some(member) = members.position(|member| member.sprite == placement.sprite)
        {
            self.counts[member] = self.counts[member].saturating_sub(1);
        }
    }

    /// At first, one of the kind that is furthest behind its weight. That may be too large ever to
    /// fit, so later attempts go by chance.
    fn pick_quota(&self, stream: &mut Stream, attempt: u32) -> usize {
        let turn_of = |quota: &Quota| match attempt {
            0 => (self.counts[quota.member] as f64 + 0.5) / self.plan.members[quota.member].weight,
            _ => 0.0,
        };
        let first_turn = self.quotas.iter().map(turn_of).fold(f64::MAX, f64::min);
        let due = self.quotas.iter().enumerate();
        let due: Vec<_> = due
            .filter(|(_, quota)| turn_of(quota) == first_turn)
            .collect();
        let mut left = stream.fraction() * due.iter().map(|(_, quota)| quota.fraction).sum::<f64>();
        let picked = due.iter().find(|(_, quota)| {
            left -= quota.fraction;
            left < 0.0
        });
        picked.unwrap_or(&due[0]).0
    }
}
