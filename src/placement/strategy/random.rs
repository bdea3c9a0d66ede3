//! Uniform throws. As they stall they are aimed at the room that is left, until there is none.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use super::Brief;
use crate::geometry::Rect;
use crate::placement::domain::{Aim, Domain, Room, Square};
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::stream::Bits;
use crate::world::{Scope, World};

/// Plain throws have stalled when fewer than one in this many is accepted; aimed ones, by the second figure.
const PLAIN_STALL: u64 = 128;
const AIMED_STALL: u64 = 16;
/// A quota gives up when aiming can do no more and fewer than one throw in this many is accepted.
const BUDGET: u64 = 1500;
/// For shapes other than circles, squares smaller than this share of the sprite rule out little more.
const FINEST: f64 = 1.0 / 6.0;
/// How many times a spacing is eased before it is given up.
const EASINGS: u32 = 10;
/// The part of their own even spacing that the first quotas keep, which is little enough for throws not to stall.
const TIER: f64 = 0.8;

/// How far apart the layer's points are kept, beyond what their colliders need.
#[derive(Clone, Copy)]
pub enum Spacing {
    None,
    /// Grey parts of a mask keep sprites apart as if they were larger. Thinning the throws alone would let
    /// grey catch up with white as white fills.
    ByMask,
    /// This far where the density is full. For a count, the first quotas keep farther apart, to be even by themselves.
    Even(f64),
}

/// One quota's spacing.
#[derive(Clone, Copy)]
pub struct Apart {
    full: f64,
    only_grey: bool,
}

impl Apart {
    /// The spacing where the density is this.
    #[inline]
    pub fn at(self, density: f64) -> f32 {
        match density {
            1.0 if self.only_grey => 0.0,
            1.0 => self.full as f32,
            _ => (self.full / density.sqrt()) as f32,
        }
    }
}

pub struct Darts<'b> {
    brief: Brief<'b>,
    domain: Domain<'b>,
    spacing: Spacing,
    /// How often the spacing was eased for the last quota that made progress; the next one starts from there.
    easings: u32,
    throwers: Vec<Option<Thrower>>,
    /// For each quota, its share of the layer with those of all before it.
    shares_so_far: Vec<f64>,
}

/// The state of one quota.
struct Thrower {
    next: u64,
    aim: Aim,
    room: Room,
    is_aimed: bool,
    /// Whether a mask still thins the throws. Once they stall for good, only black keeps them out.
    thins: bool,
    easings: u32,
    apart: Apart,
    /// Throws and acceptances since the last review.
    thrown: u64,
    accepted: u64,
}

impl<'b> Darts<'b> {
    pub fn new(brief: Brief<'b>, domain: Domain<'b>, spacing: Spacing) -> Self {
        let sums = brief.quotas.iter().scan(0.0, |sum, quota| {
            *sum += quota.share;
            Some(*sum)
        });
        let throwers = brief.quotas.iter().map(|_| None).collect();
        Self {
            brief,
            domain,
            spacing,
            easings: 0,
            throwers,
            shares_so_far: sums.collect(),
        }
    }

    /// Throws whose density follows the domain's mask, if it has one.
    pub fn following_mask(world: &mut World, brief: Brief<'b>, domain: Domain<'b>) -> Self {
        if !domain.has_greys() || domain.is_line() || domain.own_gap().is_none() {
            return Self::new(brief, domain, Spacing::None);
        }
        brief.spread(world, 4.0 * brief.mean_room(world).sqrt());
        Self::new(brief, domain, Spacing::ByMask)
    }

    /// How far apart a quota keeps after this many easings.
    pub fn apart(&self, world: &World, quota: usize, easings: u32) -> Apart {
        let (full, only_grey) = match self.spacing {
            Spacing::None => (0.0, false),
            Spacing::Even(spacing) if self.brief.count.is_some() => (
                spacing * (TIER / self.shares_so_far[quota].sqrt()).max(1.0),
                false,
            ),
            Spacing::Even(spacing) => (spacing, false),
            Spacing::ByMask => {
                let gap = self.domain.own_gap().unwrap_or(0.0);
                (
                    (self
                        .domain
                        .room_taken(world, &self.brief.quotas[quota], gap)
                        / FRAC_PI_4)
                        .sqrt(),
                    true,
                )
            }
        };
        // Each easing is bolder than the last, so that a hopeless count is found out quickly.
        let eased = (0..easings * (easings + 1) / 2).fold(full, |spacing, _| spacing * 0.975);
        Apart {
            full: if easings < EASINGS { eased } else { 0.0 },
            only_grey,
        }
    }

    /// Whether smaller squares would rule out enough to pay for themselves.
    fn can_halve(&self, world: &World, quota: usize, aim: &Aim, room: &Room) -> bool {
        let finest = if aim.is_exact {
            0.0
        } else {
            self.brief.quotas[quota].extent * FINEST
        };
        room.side() > finest
            && room.len() < (4 * world.crowd.placements().len()).max(1 << 18)
            && !self.domain.is_line()
    }

    /// The throws between two reviews. Aiming costs about a test for each square, so it waits until that many were spent.
    fn window(&self, world: &World, quota: usize, thrower: &Thrower) -> u64 {
        let squares = thrower.room.len() as u64;
        match (
            thrower.is_aimed,
            self.can_halve(world, quota, &thrower.aim, &thrower.room),
        ) {
            (false, _) => (world.crowd.placements().len() as u64 / 4).max(8 * PLAIN_STALL),
            (true, true) => (squares / 2).max(4 * AIMED_STALL),
            (true, false) => (2 * squares).max(2 * BUDGET),
        }
    }

    /// After enough throws to tell, aims better if they have stalled. False when the quota should give up.
    fn review(&self, world: &World, quota: usize, thrower: &mut Thrower) -> bool {
        if thrower.thrown < self.window(world, quota, thrower) {
            return !thrower.room.is_empty();
        }
        let Thrower {
            ref aim,
            ref mut room,
            apart,
            ..
        } = *thrower;
        let can_halve = |room: &Room| self.can_halve(world, quota, aim, room);
        let (thrown, accepted) = (
            std::mem::take(&mut thrower.thrown),
            std::mem::take(&mut thrower.accepted),
        );
        if accepted
            * if thrower.is_aimed {
                AIMED_STALL
            } else {
                PLAIN_STALL
            }
            >= thrown
        {
            return true;
        }
        if thrower.is_aimed && !can_halve(room) && accepted * BUDGET < thrown {
            return std::mem::take(&mut thrower.thins);
        }
        let rules_out = |area: Rect| {
            let spacing = f64::from(apart.at(self.domain.peak_density(aim, area)));
            self.domain.rules_out(world, aim, Scope::All, area)
                || (spacing > 0.0
                    && world.is_crowded(area.center(), spacing - area.size().length() / 2.0))
        };
        let sift =
            |squares: &mut Vec<Square>, slack: f64| self.domain.sift(world, aim, squares, slack);
        let before = room.area();
        if thrower.is_aimed {
            room.narrow(1, sift, rules_out);
        }
        while !room.is_empty() && room.area() > before / 4.0 && can_halve(room) {
            room.narrow(2, sift, rules_out);
        }
        thrower.is_aimed = true;
        !room.is_empty()
    }

    /// Whether a smaller spacing could let more of this quota in. A fill has no count to make room for.
    fn can_ease(&self, thrower: &Thrower) -> bool {
        let widest = thrower.apart.at(if self.domain.has_greys() {
            1.0 / 255.0
        } else {
            1.0
        });
        let moot = self
            .domain
            .own_gap()
            .map_or(0.0, |gap| 2.0 * thrower.aim.probe.inner + gap)
            .max(0.0);
        self.brief.count.is_some() && f64::from(widest) > moot
    }
}

impl Generator for Darts<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        let (quota, domain) = (&self.brief.quotas[index], &self.domain);
        let earlier = self.throwers[index].take();
        let fresh = |next, easings| Thrower {
            next,
            aim: domain.aim(world, quota),
            room: Room::new(domain),
            is_aimed: false,
            thins: domain.has_greys(),
            easings,
            apart: self.apart(world, index, easings),
            thrown: 0,
            accepted: 0,
        };
        let mut thrower = earlier.unwrap_or_else(|| fresh(0, self.easings));
        while !self.review(world, index, &mut thrower) {
            if !self.can_ease(&thrower) {
                return Batch::scattered(0, None);
            }
            thrower = fresh(thrower.next, thrower.easings + 1);
        }
        // A batch ends when the next review is due.
        let len = self
            .window(world, index, &thrower)
            .saturating_sub(thrower.thrown)
            .clamp(1, most.into()) as u32;
        self.throwers[index] = Some(thrower);
        Batch::scattered(len, domain.core(quota))
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let Some(thrower) = &self.throwers[quota] else {
            return;
        };
        let bits = self.brief.quotas[quota]
            .stream
            .throws_from(thrower.next + u64::from(indices.start));
        for (index, Bits { place, look }) in indices.zip(bits) {
            let Some(point) = thrower.room.point(place) else {
                continue;
            };
            out.push(Throw { point, look, index });
        }
    }

    fn candidate(&self, world: &World, index: usize, throw: Throw) -> Option<Candidate> {
        let (quota, thrower) = (&self.brief.quotas[index], self.throwers[index].as_ref()?);
        let (placement, density) = self.domain.pose(world, quota, quota.heart.center, throw);
        let passes = self
            .domain
            .lets_through(density, if thrower.thins { throw.look } else { 0 });
        passes.then(|| Candidate {
            placement,
            throw,
            spacing: thrower.apart.at(density),
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let Some(thrower) = &mut self.throwers[quota] else {
            return;
        };
        thrower.next += u64::from(used);
        thrower.thrown += u64::from(used);
        thrower.accepted += accepted.len() as u64;
        if !accepted.is_empty() {
            self.easings = thrower.easings;
        }
    }
}
