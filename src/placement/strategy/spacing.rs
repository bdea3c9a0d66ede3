//! How far apart a layer's throws are kept, beyond what their colliders need: the disk radius of
//! Poisson-disk sampling.

use std::f64::consts::FRAC_PI_4;

use super::request::Request;
use super::steering::{is_stratified, room_in_stands};
use crate::world::World;

/// How many times a spacing is reduced before it is given up.
const MOST_REDUCTIONS: u32 = 10;
/// The first reduction leaves this fraction, the second its square, and so on, so that a hopeless
/// count is found out quickly.
const REDUCTION: f64 = 0.975;
/// Large sprites come first, and are few. To be even among themselves they keep this fraction of
/// the spacing that their own number would give, which is little enough for throws not to stall.
const OWN_SPACING: f64 = 0.8;
/// The spacing where a mask is dark, in sides of a sprite, for which the hash is sized.
const DARK_SPACING: f64 = 4.0;
/// The density of a mask's darkest grey, where spacing is widest.
pub const DARKEST_GREY: f64 = 1.0 / 255.0;

#[derive(Clone, Copy)]
pub enum SpacingRule {
    None,
    /// Grey parts of a mask keep sprites apart as if they were larger. Thinning the throws alone
    /// would let grey catch up with white as white fills.
    ByMask,
    /// This far where the density is full.
    Even(f64),
    /// The same on average, where each kind keeps to its stands and has its own room there.
    EvenInStands(f64),
}

impl SpacingRule {
    /// The rule that makes density follow the request's mask, if it has one.
    pub fn following_mask(world: &mut World, request: Request) -> Self {
        let domain = request.domain;
        if !domain.has_greys() || !domain.support.keeps_distances() || domain.own_gap().is_none() {
            return Self::None;
        }
        if is_stratified(request) {
            return Self::None;
        }
        request.start_spacing_index(world, DARK_SPACING * request.mean_occupied(world).sqrt());
        Self::ByMask
    }

    /// The spacing of each quota.
    pub fn for_quotas(self, world: &World, request: Request) -> Vec<Spacing> {
        let rooms = room_in_stands(world, request);
        let mut fraction_so_far = 0.0;
        let mut of_member_so_far = vec![0.0; rooms.len()];
        let spacings = request.quotas.iter().map(|quota| {
            fraction_so_far += quota.fraction;
            of_member_so_far[quota.member] += quota.of_member;
            match self {
                Self::None => Spacing::everywhere(0.0),
                Self::Even(spacing) if request.count.is_some() => {
                    Spacing::everywhere(spacing * widening(fraction_so_far))
                }
                Self::EvenInStands(spacing) => {
                    let own = spacing * rooms[quota.member].sqrt();
                    Spacing::everywhere(own * widening(of_member_so_far[quota.member]))
                }
                Self::Even(spacing) => Spacing::everywhere(spacing),
                Self::ByMask => {
                    let occupied = request
                        .domain
                        .support
                        .occupied_by(world, quota, request.gap());
                    let diameter = (occupied / FRAC_PI_4).sqrt();
                    Spacing {
                        at_full_density: diameter,
                        only_in_greys: true,
                    }
                }
            }
        });
        spacings.collect()
    }
}

/// The factor on the spacing while only this fraction of the sprites has been thrown.
fn widening(fraction: f64) -> f64 {
    (OWN_SPACING / fraction.sqrt()).max(1.0)
}

/// One quota's spacing.
#[derive(Clone, Copy)]
pub struct Spacing {
    at_full_density: f64,
    only_in_greys: bool,
}

impl Spacing {
    fn everywhere(at_full_density: f64) -> Self {
        Self {
            at_full_density,
            only_in_greys: false,
        }
    }

    /// The spacing that gives this density, from 0 to 1.
    #[inline]
    pub fn at(self, density: f64) -> f32 {
        match density {
            1.0 if self.only_in_greys => 0.0,
            1.0 => self.at_full_density as f32,
            _ => (self.at_full_density / density.max(DARKEST_GREY).sqrt()) as f32,
        }
    }

    /// What is left after this many reductions, which make room for a count.
    pub fn reduced(mut self, reductions: u32) -> Self {
        if reductions >= MOST_REDUCTIONS {
            self.at_full_density = 0.0;
        }
        for _ in 0..reductions * (reductions + 1) / 2 {
            self.at_full_density *= REDUCTION;
        }
        self
    }
}
