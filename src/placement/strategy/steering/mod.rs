//! Turning down some of a strategy's candidates, so that the rest follow a density closely, gather
//! in stands, or keep from their own kind. What only steers never costs a count: plain throws make
//! up for what a steered generator cannot place.

mod alias;
mod importance;
mod kinds;
mod sieve;
mod strata;

use kinds::{Picky, Preference};
use strata::Stratified;

pub use importance::ImportanceSampling;
pub use kinds::{gathers_kinds, is_picky, room_in_stands};
pub use strata::{Patience, is_stratified};

use super::request::Request;
use crate::placement::generator::Generator;
use crate::world::World;

/// Whether [`steered`] would change a generator.
pub fn is_steered(world: &World, request: Request) -> bool {
    is_picky(world, request) || is_stratified(request)
}

/// The `generator`, less the candidates that the layer would rather not have.
pub fn steered<'r>(
    world: &World,
    request: Request<'r>,
    generator: impl Generator + 'r,
    patience: Patience,
) -> Box<dyn Generator + 'r> {
    let preference = Preference::of(world, request);
    let generator: Box<dyn Generator> = match preference.clone() {
        Some(preference) => Box::new(Picky::new(generator, preference)),
        None => Box::new(generator),
    };
    if is_stratified(request) {
        let preference = preference.as_ref();
        return Box::new(Stratified::new(request, generator, preference, patience));
    }
    generator
}
