//! Mending a few broken rules in a layout that is otherwise to stay as it is.
//!
//! Unlike in `fix`, each sprite is on a tether, and only those near the trouble move at all. One
//! that finds no room within its tether is removed.

use std::collections::BTreeSet;

use super::budget::Budget;
use super::jostle::{Jostled, jostle};
use super::mover::Mover;
use super::project::push_apart;
use crate::geometry::Steps;
use crate::layout::Placement;
use crate::monitor::Cancel;
use crate::world::{Discs, Group, NearTarget, Rule};

/// Sprites may move if they are within this many of an offender's radii from its centre.
const NEIGHBOURHOOD: f64 = 3.0;
/// Tethers, in sizes of the sprite: of one that was changed, of one that is pushed, and of one that
/// must look for another spot.
const CHANGED_TETHER: f64 = 0.19;
const PUSHED_TETHER: f64 = 1.0;
const JUMPING_TETHER: f64 = 2.5;
/// One that has grown or shrunk much has this to spare, beyond the move of its edge.
const SPARE_TETHER: f64 = 0.05;
/// A small sprite beside a large one may go this many of the large one's radii besides.
const GIVING_WAY: f64 = 0.5;

/// Rounds without progress after which pushing is given up.
const PATIENCE: u32 = 20;
/// How often a crowd is eased before any of it goes, and in radii how far it reaches from an offender.
const EASINGS: usize = 3;
const CROWD: f64 = 6.0;
/// The fraction of its size that new art swells from.
const NEW_ART: f64 = 0.6;
/// In radii: later layers this near to a stuck sprite are taken out of its way.
const IN_THE_WAY: f64 = 1.3;
/// A sprite that was removed is squeezed in where it would fit at this fraction of its size, with
/// this many degrees added to its turn if it may turn.
const SQUEEZES: [(f64, f64); 4] = [(0.85, 0.0), (0.8, 90.0), (0.7, 180.0), (0.6, 45.0)];
/// Squeezing ends after this many failures in a row.
const FAILED_SQUEEZES: usize = 12;
/// One in this many of the offenders is removed at a time, since the rest may then fit.
const REMOVE_ONE_IN: usize = 5;
/// The work of each bout of pushing or jumping: this much, and this much more for each offender.
const WORK: f64 = 1e5;
const WORK_EACH: f64 = 1e4;

/// Which sprites matter more than others, and which less.
#[derive(Clone, Copy)]
pub struct Priorities<'p> {
    /// In order, the sprites that others make way for, and how many times larger each has become.
    pub changed: &'p [(u32, f64)],
    /// Sprites from this one on are the first to go.
    pub first_new: u32,
    /// For each layer whose sprites may take any turn, the least of its range.
    pub turns_from: &'p [Option<f64>],
}

pub fn nudge(mover: &mut Mover, priorities: Priorities, cancel: &Cancel) {
    let offenders = mover.offenders();
    if offenders.is_empty() {
        return;
    }
    let mut nudger = Nudger {
        homes: Vec::new(),
        mover,
        priorities,
        cancel,
    };
    nudger.tether_around(&offenders);
    nudger.remove_unplaceable(&offenders);
    nudger.swell_changed(&offenders);
    let offenders = nudger.push_and_ease();
    let offenders = nudger.jump(&offenders);
    nudger.remove_until_mended(offenders);
    nudger.go_home();
    nudger.jump(&nudger.removed());
    nudger.squeeze_removed();
    nudger.go_home();
}

/// Takes each sprite that breaks a rule to a spot nearby that `is_allowed`, or else removes it. No
/// other moves, unless it stood by one that did.
pub fn step_aside(mover: &mut Mover, is_allowed: &dyn Fn(&Placement) -> bool) {
    loop {
        let mut offenders = mover.offenders();
        // Only later layers can be stranded by a move.
        let Some(layer) = offenders.iter().map(|&id| mover.placement(id).layer).min() else {
            return;
        };
        offenders.retain(|&id| mover.placement(id).layer == layer);
        for &id in &offenders {
            let in_the_way = neighbours_at_fault(mover, id).into_iter();
            let radius = in_the_way
                .map(|other| mover.diameter(other) / 2.0)
                .fold(0.0, f64::max);
            mover.tether(id, JUMPING_TETHER * mover.diameter(id) + radius);
            mover.remove(id);
        }
        for id in offenders {
            mover.put_back_nearby(id, is_allowed);
        }
    }
}

fn work_for(offenders: &[u32]) -> f64 {
    WORK + WORK_EACH * offenders.len() as f64
}

fn neighbours_at_fault(mover: &Mover, id: u32) -> Vec<u32> {
    let mut neighbours = Vec::new();
    mover
        .world
        .any_violation(&mover.placement(id), id, |violation| {
            neighbours.extend(violation.neighbour_id());
            false
        });
    neighbours
}

struct Nudger<'n, 'w> {
    mover: &'n mut Mover<'w>,
    priorities: Priorities<'n>,
    cancel: &'n Cancel,
    /// The sprites that may move, as they were.
    homes: Vec<(u32, Placement)>,
}

impl Nudger<'_, '_> {
    /// How much a sprite has grown, if it was changed.
    fn growth(&self, id: u32) -> Option<f64> {
        let changed = self.priorities.changed;
        let found = changed.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(changed[found].1)
    }

    /// Tethers the sprites around the offenders, and freezes all others.
    fn tether_around(&mut self, offenders: &[u32]) {
        let index = &self.mover.world.index;
        // For each sprite, the radius of the largest that is at fault near it.
        let mut nearby = vec![0.0; index.placements().len()];
        for &id in offenders {
            let Discs { center, outer, .. } = index.collider_of(id).discs();
            let others = neighbours_at_fault(self.mover, id).into_iter();
            let radius = others
                .map(|other| self.mover.diameter(other) / 2.0)
                .fold(outer, f64::max);
            nearby[id as usize] = radius.max(nearby[id as usize]);
            let search = Discs::outer_only(center, NEIGHBOURHOOD * outer + GIVING_WAY * radius);
            for layer in 0..index.setup.layers.len() as u16 {
                index.any(Group::Layer(layer), search, &mut 0, |other, _| {
                    nearby[other as usize] = radius.max(nearby[other as usize]);
                    false
                });
            }
        }
        for (id, radius) in (0..).zip(nearby) {
            if radius == 0.0 {
                self.mover.freeze(id);
            } else if self.mover.can_move(id) {
                self.mover.tether(id, self.tether_length(id, radius));
                self.homes.push((id, self.mover.placement(id)));
            }
        }
    }

    fn tether_length(&self, id: u32, offender_radius: f64) -> f64 {
        let placement = self.mover.placement(id);
        let sprite = self.mover.world.setup.sprite(&placement);
        let size = sprite.solid_bounds().longer_side() * placement.pose.scale;
        match self.growth(id) {
            // What has grown or shrunk much must be able to get back onto its ground.
            Some(growth) => {
                size * CHANGED_TETHER.max((1.0 - 1.0 / growth).abs() / 2.0 + SPARE_TETHER)
            }
            None => PUSHED_TETHER * size + GIVING_WAY * offender_radius,
        }
    }

    /// Those that no place within reach suits would only push others about in vain.
    fn remove_unplaceable(&mut self, offenders: &[u32]) {
        for &id in offenders {
            self.mover.mend_own_rules(id);
            if !self.mover.can_move(id) {
                self.mover.remove(id);
            }
        }
    }

    /// Gives the offenders that are left, as do the next two.
    fn push(&mut self) -> Vec<u32> {
        let work = work_for(&self.mover.offenders());
        push_apart(self.mover, PATIENCE, &mut Budget::new(work, &mut |_| ()))
    }

    /// Exact pushes move least, and soft particles do better in a crowd.
    fn push_and_ease(&mut self) -> Vec<u32> {
        let mut offenders = self.push();
        for _ in 0..EASINGS {
            offenders = self.ease(&offenders, 1.0);
        }
        offenders
    }

    /// Lets the crowd around these sprites slide and turn, while they swell from this `fraction`.
    fn ease(&mut self, centers: &[u32], fraction: f64) -> Vec<u32> {
        if centers.is_empty() {
            return Vec::new();
        }
        let crowd = self.around(centers, CROWD).into_iter().map(|id| Jostled {
            id,
            fraction: if centers.binary_search(&id).is_ok() {
                fraction
            } else {
                1.0
            },
            turns_from: self.turns_from(id),
        });
        let crowd: Vec<Jostled> = crowd.collect();
        jostle(self.mover, &crowd, self.cancel);
        self.push()
    }

    /// Nothing turns yet, since that may not be needed.
    fn swell_changed(&mut self, offenders: &[u32]) {
        let mut swelling = offenders.to_vec();
        swelling.retain(|&id| self.growth(id).is_some() && !self.mover.is_removed(id));
        let crowd = self.around(&swelling, CROWD).into_iter().map(|id| Jostled {
            id,
            fraction: match self.growth(id) {
                Some(growth) if growth > 1.0 => 1.0 / growth,
                Some(_) => NEW_ART,
                None => 1.0,
            },
            turns_from: None,
        });
        let crowd: Vec<Jostled> = crowd.collect();
        jostle(self.mover, &crowd, self.cancel);
    }

    fn turns_from(&self, id: u32) -> Option<f64> {
        let layer = usize::from(self.mover.placement(id).layer);
        let least = self.priorities.turns_from.get(layer).copied().flatten();
        least.filter(|_| self.growth(id).is_none())
    }

    /// In order, the sprites that may move and are within this many radii of one of these.
    fn around(&self, centers: &[u32], radii: f64) -> Vec<u32> {
        let index = &self.mover.world.index;
        let mut found = BTreeSet::new();
        for &id in centers {
            let Discs { center, outer, .. } = index.collider_of(id).discs();
            for layer in 0..index.setup.layers.len() as u16 {
                index.any(
                    Group::Layer(layer),
                    Discs::outer_only(center, radii * outer),
                    &mut 0,
                    |other, _| {
                        found.insert(other);
                        false
                    },
                );
            }
        }
        found
            .into_iter()
            .filter(|&id| self.mover.can_move(id))
            .collect()
    }

    fn removed(&self) -> Vec<u32> {
        let ids = self.homes.iter().map(|&(id, _)| id);
        ids.filter(|&id| self.mover.is_removed(id)).collect()
    }

    fn remove_until_mended(&mut self, mut offenders: Vec<u32>) {
        while !offenders.is_empty() && !self.cancel.is_cancelled() {
            let mut going = self.least_missed(&offenders);
            // A sprite is not lost for the sake of those that fill the room around it.
            let lesser = self.lesser_around(&going);
            if !lesser.is_empty() {
                going = lesser;
            }
            for id in going {
                self.mover.remove(id);
            }
            let left = self.mover.offenders();
            let left = self.ease(&left, 1.0);
            offenders = self.jump(&left);
        }
    }

    /// The sprites of higher rank that hem in one of these, unless that is new or has no place at all.
    fn lesser_around(&self, stuck: &[u32]) -> Vec<u32> {
        let mut lesser = BTreeSet::new();
        for &id in stuck
            .iter()
            .filter(|&&id| id < self.priorities.first_new && self.mover.can_move(id))
        {
            let around = self.around(&[id], IN_THE_WAY).into_iter();
            lesser.extend(around.filter(|&other| self.rank(other) > self.rank(id)));
        }
        lesser.into_iter().collect()
    }

    /// Makes room for removed sprites where there is nearly enough, the most missed first.
    fn squeeze_removed(&mut self) {
        let mut removed = self.removed();
        removed.retain(|&id| {
            self.mover
                .world
                .first_own_violation(&self.mover.placement(id))
                .is_none()
        });
        removed.sort_by_key(|&id| self.rank(id));
        let mut failures = 0;
        for id in removed {
            for (fraction, turn) in SQUEEZES {
                if failures == FAILED_SQUEEZES || self.cancel.is_cancelled() {
                    return;
                }
                match self.squeeze(id, fraction, turn) {
                    Some(true) => {
                        failures = 0;
                        break;
                    }
                    Some(false) => failures += 1,
                    None => {}
                }
            }
        }
    }

    /// Says whether it worked, and else undoes it. None if there is no such spot to try.
    fn squeeze(&mut self, id: u32, fraction: f64, turn: f64) -> Option<bool> {
        let last = self.mover.placement(id);
        let mut shrunk = last;
        shrunk.pose.scale *= fraction;
        if let Some(least) = self.turns_from(id) {
            let turned = least + (last.pose.rotation + turn - least).rem_euclid(360.0);
            shrunk.pose.rotation = Steps::HUNDREDTHS.round(turned);
        }
        let mut spot = self.mover.room_for(id, shrunk)?;
        spot.pose.scale = last.pose.scale;
        let ids = self.homes.iter().map(|&(id, _)| id);
        let present = ids.filter(|&id| !self.mover.is_removed(id));
        let before: Vec<_> = present.map(|id| (id, self.mover.placement(id))).collect();

        self.mover.put(id, spot);
        let offenders = self.ease(&[id], fraction);
        if self.ease(&offenders, 1.0).is_empty() {
            return Some(true);
        }
        self.mover.put(id, last);
        self.mover.remove(id);
        for (id, placement) in before {
            if self.mover.placement(id) != placement || !self.mover.can_move(id) {
                self.mover.put(id, placement);
            }
        }
        Some(false)
    }

    /// Takes these sprites to free spots, if there are any nearby. The smallest have the best chance,
    /// and may free the others by going.
    fn jump(&mut self, ids: &[u32]) -> Vec<u32> {
        let mut ids = ids.to_vec();
        ids.sort_by(|&a, &b| self.mover.diameter(a).total_cmp(&self.mover.diameter(b)));
        let mut silence = |_| ();
        let mut budget = Budget::new(work_for(&ids), &mut silence);
        for id in ids {
            // Those that an obstacle has taken would only crowd its edge.
            let keeps_own_rules = self
                .mover
                .world
                .first_own_violation(&self.mover.placement(id))
                .is_none();
            if self.growth(id).is_none() && keeps_own_rules {
                self.mover
                    .loosen(id, JUMPING_TETHER * self.mover.diameter(id));
            }
            self.mover.jump(id, &mut budget);
        }
        self.mover.offenders()
    }

    /// The highest go first: new sprites, then those of the last layer, and changed ones last of all.
    fn rank(&self, id: u32) -> (bool, bool, u16) {
        let is_new = id >= self.priorities.first_new;
        (
            is_new,
            self.growth(id).is_none(),
            self.mover.placement(id).layer,
        )
    }

    /// A few of the offenders of the highest rank.
    fn least_missed(&self, offenders: &[u32]) -> Vec<u32> {
        let last = offenders.iter().map(|&id| self.rank(id)).max();
        let mut candidates = offenders.to_vec();
        candidates.retain(|&id| Some(self.rank(id)) == last);
        self.mover
            .worst(&candidates, candidates.len().div_ceil(REMOVE_ONE_IN))
    }

    /// Puts back those that were pushed in vain. One that goes home may make room for another to.
    fn go_home(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(id, home) in &self.homes {
                let now = self.mover.placement(id);
                if now == home && !self.mover.is_removed(id) {
                    continue;
                }
                let was_removed = self.mover.is_removed(id);
                let dependants = dependants(self.mover, id);
                if !self.mover.try_put(id, home) {
                    continue;
                }
                let world = &self.mover.world;
                let mut dependants = dependants
                    .into_iter()
                    .map(|other| self.mover.placement(other));
                if !was_removed
                    && dependants.any(|other| world.first_own_violation(&other).is_some())
                {
                    self.mover.try_put(id, now);
                } else {
                    has_changed = true;
                }
            }
        }
    }
}

/// The sprites that may be tucked under this one, or have to be near it.
fn dependants(mover: &Mover, id: u32) -> Vec<u32> {
    let world = &mover.world;
    let own_layer = mover.placement(id).layer;
    let Discs { center, outer, .. } = world.index.collider_of(id).discs();
    let mut found = Vec::new();
    for layer in 0..world.setup.layers.len() as u16 {
        let reaches = world.rules(layer).iter().filter_map(|rule| match rule {
            Rule::Tuck(tuck) if tuck.under == own_layer => Some(0.0),
            Rule::Near(near) if matches!(near.target, NearTarget::Layer(host) if host == own_layer) => {
                Some(near.within)
            }
            _ => None,
        });
        for reach in reaches {
            let search = Discs::outer_only(center, outer + reach);
            world
                .index
                .any(Group::Layer(layer), search, &mut 0, |other, _| {
                    found.push(other);
                    false
                });
        }
    }
    found
}
