//! The `random` strategy: dart throwing (Cook, "Stochastic Sampling in Computer Graphics", 1986).
//!
//! Throws are uniform over the frame. Every so often their rate of success is reviewed. Once it has
//! stalled, they are aimed at the cells that are still open, which are halved at each further stall
//! until none is left (see [`OpenCells`]). Other strategies use this to fill what they leave.

use std::ops::Range;

use super::request::Request;
use super::spacing::{DARKEST_GREY, Spacing, SpacingRule};
use super::steering::{ImportanceSampling, Patience, is_steered, steered};
use super::then::Then;
use crate::geometry::Rect;
use crate::placement::domain::{Clearance, Domain, Envelope, OpenCell, OpenCells, SampleLattice};
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::quota::Quota;
use crate::placement::variant::Variant;
use crate::world::{Scope, World};

/// Throws have stalled when fewer than one in this many is accepted: uniform ones, and aimed ones.
const UNIFORM_STALL: u64 = 128;
const AIMED_STALL: u64 = 16;
/// Uniform throws go on for longer beside a confined route. The little room that it takes would
/// otherwise tip a large count into aiming for its last few, which costs more than all the rest.
const CONFINED_STALL: u64 = 3 * UNIFORM_STALL;
/// A quota is exhausted when cells can be halved no more and fewer than one throw in this many is
/// accepted.
const FINAL_STALL: u64 = 1500;
/// For shapes other than circles, cells smaller than this fraction of the sprite rule out little more.
const FINEST_CELL: f64 = 1.0 / 6.0;
/// Cells are not halved once there are this many for each placement, which bounds their memory...
const CELLS_PER_PLACEMENT: usize = 4;
/// ...but this many are always affordable.
const AFFORDABLE_CELLS: usize = 1 << 18;
/// Steering refuses throws in cells that are open, so finer cells than these would not pay.
const MOST_STEERED_CELLS: usize = 1 << 12;
/// Each stall shrinks the open area by this factor, if halving can.
const SHRINKING: f64 = 4.0;
/// Throws that make up for steered ones start here in their streams, so as to repeat none.
const AFTER_STEERING: u64 = 1 << 48;
/// A [`Clearance`] pays with this many quotas, once a throw has missed for each few of its samples.
const MANY_QUOTAS: usize = 8;
const SAMPLES_PER_MISS: u64 = 3;

/// Throws at the request's domain, steered as the layer asks.
pub fn generator<'r>(world: &mut World, request: Request<'r>) -> Box<dyn Generator + 'r> {
    let darts = DartThrowing::following_mask(world, request, request.domain.clone());
    let darts = darts.steered(world);
    match ImportanceSampling::new(world, request) {
        Some(sampling) => Box::new(Then::new(request, sampling, darts)),
        None => darts,
    }
}

pub struct DartThrowing<'r> {
    request: Request<'r>,
    /// The request's domain, or a part of it.
    domain: Domain<'r>,
    /// Each quota's spacing, before any reduction.
    spacings: Vec<Spacing>,
    /// How often the spacing was reduced for the last quota that placed something. The next quota
    /// starts from there.
    reductions: u32,
    first_throw: u64,
    /// Whether plain throws come after these, to find the last holes.
    is_followed: bool,
    /// For each quota that is under way.
    throwers: Vec<Option<Thrower>>,
    misses: u64,
    /// For the clearance, until that is made.
    lattice: Option<SampleLattice>,
    clearance: Option<Clearance>,
}

/// The state of one quota.
struct Thrower {
    /// The index of its next throw in its stream.
    next_throw: u64,
    envelope: Envelope,
    cells: OpenCells,
    is_aimed: bool,
    /// Whether a mask's greys still thin the throws. Once those are exhausted, only black does.
    is_thinned: bool,
    reductions: u32,
    spacing: Spacing,
    /// Throws and acceptances since the last review.
    thrown: u64,
    accepted: u64,
}

impl<'r> DartThrowing<'r> {
    pub fn new(world: &World, request: Request<'r>, domain: Domain<'r>, rule: SpacingRule) -> Self {
        let has_many = request.quotas.len() >= MANY_QUOTAS;
        Self {
            request,
            misses: 0,
            lattice: domain.sample_lattice(request.quotas).filter(|_| has_many),
            clearance: None,
            domain,
            spacings: rule.for_quotas(world, request),
            reductions: 0,
            first_throw: 0,
            is_followed: false,
            throwers: request.quotas.iter().map(|_| None).collect(),
        }
    }

    /// Throws whose density follows the domain's mask, if it has one.
    pub fn following_mask(world: &mut World, request: Request<'r>, domain: Domain<'r>) -> Self {
        let rule = SpacingRule::following_mask(world, request);
        Self::new(world, request, domain, rule)
    }

    /// These throws, steered as the layer asks, and then plain ones if a count needs them.
    pub fn steered(mut self, world: &World) -> Box<dyn Generator + 'r> {
        let request = self.request;
        if request.count.is_none() || !is_steered(world, request) {
            return steered(world, request, self, Patience::UntilStalled);
        }
        let plain = Self {
            first_throw: AFTER_STEERING,
            ..Self::new(world, request, self.domain.clone(), SpacingRule::None)
        };
        self.is_followed = true;
        let steered = steered(world, request, self, Patience::UntilStalled);
        Box::new(Then::new(request, steered, plain))
    }

    /// Each quota's spacing, before any reduction.
    pub fn spacings(&self) -> &[Spacing] {
        &self.spacings
    }

    fn update_clearance(&mut self, world: &World) {
        let pays =
            |lattice: &mut SampleLattice| self.misses * SAMPLES_PER_MISS > lattice.len() as u64;
        if let Some(lattice) = self.lattice.take_if(pays) {
            self.clearance = Some(Clearance::new(self.domain.layer, lattice));
        }
        if let Some(clearance) = &mut self.clearance {
            clearance.catch_up(world);
        }
    }

    /// A thrower that starts over with the whole frame.
    fn start(&self, world: &World, quota: usize, next_throw: u64, reductions: u32) -> Thrower {
        Thrower {
            next_throw,
            envelope: self.domain.envelope(world, &self.request.quotas[quota]),
            cells: self.domain.open_cells(),
            is_aimed: false,
            is_thinned: self.domain.has_greys(),
            reductions,
            spacing: self.spacings[quota].reduced(reductions),
            thrown: 0,
            accepted: 0,
        }
    }

    /// The throws between two reviews: enough to see a few acceptances at the rate of a stall.
    /// Aiming costs about a test for each cell or placement, so it also waits until a like number
    /// were spent.
    fn review_interval(&self, world: &World, quota: &Quota, thrower: &Thrower) -> u64 {
        let cells = thrower.cells.len() as u64;
        if !thrower.is_aimed {
            (world.placements().len() as u64 / 4).max(8 * UNIFORM_STALL)
        } else if self.can_halve(world, quota, thrower) {
            (cells / 2).max(4 * AIMED_STALL)
        } else {
            (2 * cells).max(2 * FINAL_STALL)
        }
    }

    /// If a review is due and the throws have stalled, aims them better. False if that is no use.
    fn review(&self, world: &World, quota: &Quota, thrower: &mut Thrower) -> bool {
        if thrower.thrown < self.review_interval(world, quota, thrower) {
            return !thrower.cells.is_empty();
        }
        let thrown = std::mem::take(&mut thrower.thrown);
        let accepted = std::mem::take(&mut thrower.accepted);
        let stall = if thrower.is_aimed {
            AIMED_STALL
        } else if self.request.count.is_some() && world.confines_routes() {
            CONFINED_STALL
        } else {
            UNIFORM_STALL
        };
        if accepted * stall >= thrown {
            return true;
        }
        if thrower.is_aimed
            && !self.can_halve(world, quota, thrower)
            && accepted * FINAL_STALL < thrown
        {
            // One more round is worth it only if thinning can be stopped.
            return std::mem::replace(&mut thrower.is_thinned, false);
        }
        self.aim(world, quota, thrower);
        !thrower.cells.is_empty()
    }

    /// Drops the cells that have been covered, and halves the rest until much less area is left.
    fn aim(&self, world: &World, quota: &Quota, thrower: &mut Thrower) {
        let Thrower {
            envelope, spacing, ..
        } = *thrower;
        let is_closed = |area: Rect| self.is_closed(world, &envelope, spacing, area);
        let is_sampled = self.clearance.is_some() && envelope.is_centred();
        let prefilter = |cells: &mut Vec<OpenCell>, radius: f64| {
            if !is_sampled {
                self.domain.retain_clear(world, &envelope, cells, radius);
            }
        };
        let goal = thrower.cells.area() / SHRINKING;
        if thrower.is_aimed {
            thrower.cells.prune(&prefilter, &is_closed);
        }
        while !thrower.cells.is_empty()
            && thrower.cells.area() > goal
            && self.can_halve(world, quota, thrower)
        {
            thrower.cells.halve(&prefilter, &is_closed);
        }
        thrower.is_aimed = true;
    }

    /// Whether a rule or the spacing refuses every throw within `area`.
    #[inline]
    fn is_closed(&self, world: &World, envelope: &Envelope, spacing: Spacing, area: Rect) -> bool {
        let domain = &self.domain;
        let is_ruled_out = match &self.clearance {
            Some(clearance) => domain.rules_out_by(clearance, world, envelope, area),
            None => domain.rules_out(world, envelope, Scope::Everything, area),
        };
        if is_ruled_out {
            return true;
        }
        let least_spacing = f64::from(spacing.at(self.domain.peak_density(envelope, area)));
        least_spacing > 0.0
            && world
                .has_spaced_point_within(area.center(), least_spacing - area.size().length() / 2.0)
    }

    /// Whether smaller cells would rule out enough to pay for themselves.
    fn can_halve(&self, world: &World, quota: &Quota, thrower: &Thrower) -> bool {
        let finest = if thrower.envelope.is_exact {
            0.0
        } else {
            quota.diameter * FINEST_CELL
        };
        let most_cells = if self.is_followed {
            MOST_STEERED_CELLS
        } else {
            (CELLS_PER_PLACEMENT * world.placements().len()).max(AFFORDABLE_CELLS)
        };
        thrower.cells.side() > finest
            && thrower.cells.len() < most_cells
            && self.domain.support.keeps_distances()
    }

    /// Whether a smaller spacing could let more of this quota in. A fill has no count to reach.
    fn can_reduce_spacing(&self, thrower: &Thrower) -> bool {
        let least_density = if self.domain.has_greys() {
            DARKEST_GREY
        } else {
            1.0
        };
        let widest = f64::from(thrower.spacing.at(least_density));
        let colliders_need = self
            .domain
            .own_gap()
            .map_or(0.0, |gap| 2.0 * thrower.envelope.probe.inner + gap);
        self.request.count.is_some() && widest > colliders_need.max(0.0)
    }
}

impl Generator for DartThrowing<'_> {
    fn propose(&mut self, world: &World, index: usize, most: u32) -> Batch {
        self.update_clearance(world);
        let quota = &self.request.quotas[index];
        let mut thrower = match self.throwers[index].take() {
            Some(thrower) => thrower,
            None => self.start(world, index, self.first_throw, self.reductions),
        };
        while !self.review(world, quota, &mut thrower) {
            if !self.can_reduce_spacing(&thrower) {
                return Batch::EMPTY;
            }
            thrower = self.start(world, index, thrower.next_throw, thrower.reductions + 1);
        }
        let until_review = self
            .review_interval(world, quota, &thrower)
            .saturating_sub(thrower.thrown);
        self.throwers[index] = Some(thrower);
        Batch::scattered(
            until_review.clamp(1, most.into()) as u32,
            self.domain.covered_radius(quota),
        )
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let Some(thrower) = &self.throwers[quota] else {
            return;
        };
        let stream = &self.request.quotas[quota].stream;
        let throws = stream.throws_from(thrower.next_throw + u64::from(indices.start));
        for (index, bits) in indices.zip(throws) {
            if let Some(point) = thrower.cells.point(bits.place) {
                out.push(Throw {
                    point,
                    variant: Variant::new(bits.variant),
                    index,
                });
            }
        }
    }

    fn candidate(&self, world: &World, index: usize, throw: Throw) -> Option<Candidate> {
        let quota = &self.request.quotas[index];
        let thrower = self.throwers[index].as_ref()?;
        let (placement, density) = self
            .domain
            .pose(world, quota, quota.inscribed.center, throw);
        let is_let_through = if thrower.is_thinned {
            self.domain.survives_thinning(density, throw.variant)
        } else {
            density > 0.0
        };
        let is_blocked = |clearance: &Clearance| clearance.blocks(world, &placement);
        let may_fit = is_let_through && !self.clearance.as_ref().is_some_and(is_blocked);
        may_fit.then(|| Candidate {
            placement,
            throw,
            spacing: thrower.spacing.at(density),
            density: density as f32,
        })
    }

    fn learn(&mut self, _: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        let Some(thrower) = &mut self.throwers[quota] else {
            return;
        };
        self.misses += u64::from(used).saturating_sub(accepted.len() as u64);
        thrower.next_throw += u64::from(used);
        thrower.thrown += u64::from(used);
        thrower.accepted += accepted.len() as u64;
        if !accepted.is_empty() {
            self.reductions = thrower.reductions;
        }
    }
}
