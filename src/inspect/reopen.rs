//! Mending closed routes, on top of all other rules.
//!
//! The narrows of a closed route become a region to avoid, and sprites are pushed out of that as
//! out of any other. That may close the way a little farther on, so it is repeated.

use crate::geometry::Collider;
use crate::layout::{Layout, Placement, Route};
use crate::world::{Cause, Closure};

const ROUNDS: u32 = 12;
/// The narrows are cleared this much wider than the route at first, and this much more each round.
const FIRST_WIDENING: f64 = 1.04;
const FURTHER_WIDENING: f64 = 0.04;

/// Placements, and the index that each has in the layout that they were made from.
pub struct Mended {
    pub placements: Vec<Placement>,
    pub origins: Vec<u32>,
}

/// Opens what routes it can. `mend` moves sprites until they keep all other rules.
pub fn reopen(layout: &Layout, may_drop: bool, mend: &mut dyn FnMut(&Layout) -> Mended) -> Mended {
    let mut mended = mend(layout);
    let mut setup = layout.setup.clone();
    setup.routes.clear();
    for round in 0..ROUNDS {
        let widening = FIRST_WIDENING + FURTHER_WIDENING * f64::from(round);
        let mut is_done = true;
        for route in &layout.setup.routes {
            let closure = Closure::of(&layout.setup, route, &mended.placements);
            if let Some(closure) = closure.filter(|closure| closure.cause == Cause::Sprites) {
                is_done = false;
                setup.clear_for(route, clearing(route, &closure, widening));
                mended.rescue(&closure);
            }
        }
        if is_done {
            return mended;
        }
        let again = mend(&Layout::new(setup.clone(), mended.placements));
        let origins = again.origins.iter().map(|&id| mended.origins[id as usize]);
        mended = Mended {
            origins: origins.collect(),
            placements: again.placements,
        };
    }
    if may_drop {
        for route in &layout.setup.routes {
            if let Some(closure) = Closure::of(&layout.setup, route, &mended.placements) {
                mended.drop_culprits(&closure);
            }
        }
    }
    mended
}

fn clearing(route: &Route, closure: &Closure, widening: f64) -> Vec<Collider> {
    let radius = widening * route.width / 2.0;
    let centers = closure.narrows.iter();
    centers
        .map(|&center| Collider::Circle { center, radius })
        .collect()
}

impl Mended {
    /// Takes the sprites that the map shuts in to where they can be reached.
    fn rescue(&mut self, closure: &Closure) {
        for &(id, refuge) in &closure.stranded {
            if !self.placements[id].is_pinned() {
                self.placements[id].pose.at = refuge.map(f64::round);
            }
        }
    }

    fn drop_culprits(&mut self, closure: &Closure) {
        for &id in closure.culprits.iter().rev() {
            if !self.placements[id].is_pinned() {
                self.placements.remove(id);
                self.origins.remove(id);
            }
        }
    }
}
