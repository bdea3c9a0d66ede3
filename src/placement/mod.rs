//! Placing: strategies propose, and one helper decides.

mod alignment;
mod dealing;
mod deck;
mod domain;
mod generator;
mod helper;
mod keep;
mod layer;
mod plan;
mod quota;
mod report;
mod run;
mod stacking;
mod strategy;
mod stream;
mod suggest;
mod support;
mod threshold;
mod variant;

pub use alignment::Alignment;
pub use plan::{Amount, Arrangement, Lattice, Member, Plan, Span, Variation};
pub use report::{Changes, LayerReport, SpriteReport, Stats};
pub use run::place;

pub use crate::monitor::{Cancel, Event, Monitor};
