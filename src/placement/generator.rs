//! What a strategy gives the helper: throws, which are cheap, and a candidate for each throw that
//! may yet fit.

use std::ops::Range;

use super::variant::Variant;
use crate::geometry::Point;
use crate::layout::Placement;
use crate::world::World;

/// Where a sprite might go, as in dart throwing. In a crowd most throws are refused by their point
/// alone, before any sprite is posed.
#[derive(Clone, Copy, Debug)]
pub struct Throw {
    /// A point of the support's frame.
    pub point: Point,
    pub variant: Variant,
    /// Which of the batch's throws it is.
    pub index: u32,
}

/// The next throws of one quota, which are yet to be made.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub len: u32,
    /// A radius around each throw's point that its sprite is sure to cover, if one is known.
    pub covered_radius: Option<f64>,
    /// Whether the throws seldom land beside each other, so that judging them in parallel saves time.
    pub is_scattered: bool,
}

impl Batch {
    /// Ends the quota.
    pub const EMPTY: Self = Self::scattered(0, None);

    pub const fn scattered(len: u32, covered_radius: Option<f64>) -> Self {
        Self {
            len,
            covered_radius,
            is_scattered: true,
        }
    }

    /// Throws that land beside each other, and so are judged one after another.
    pub const fn adjacent(len: u32, covered_radius: Option<f64>) -> Self {
        Self {
            len,
            covered_radius,
            is_scattered: false,
        }
    }
}

/// A sprite that a generator would like to place.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub placement: Placement,
    pub throw: Throw,
    /// It is refused if an accepted throw of the layer is nearer than this to its own. This and the
    /// density have 32 bits, since a batch holds very many candidates.
    pub spacing: f32,
    /// The density where it lands, as far as its generator went by that.
    pub density: f32,
}

/// A strategy. It proposes in batches, and learns what became of them only in between.
///
/// A `quota` is an index into the layer's quotas.
pub trait Generator: Sync {
    /// Starts a batch of at most `most` throws for a quota. It is empty once there are no more.
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch;

    /// Adds these throws of the batch to `out`, but for any that miss the frame. Parts of a batch
    /// may be made in any order, on any thread.
    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>);

    /// The sprite for a throw of the batch; none if a mask or a fence keeps it out, or it cannot fit.
    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate>;

    /// Is told that the batch's first `used` throws were tried, and which candidates were accepted.
    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]);
}

impl Generator for Box<dyn Generator + '_> {
    fn propose(&mut self, world: &World, quota: usize, most: u32) -> Batch {
        (**self).propose(world, quota, most)
    }

    fn throw(&self, quota: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        (**self).throw(quota, indices, out);
    }

    fn candidate(&self, world: &World, quota: usize, throw: Throw) -> Option<Candidate> {
        (**self).candidate(world, quota, throw)
    }

    fn learn(&mut self, world: &World, quota: usize, used: u32, accepted: &[Candidate]) {
        (**self).learn(world, quota, used, accepted);
    }
}
