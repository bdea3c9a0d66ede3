//! Placing: strategies propose, and one helper decides.

mod alignment;
mod dealing;
mod deck;
mod domain;
mod generator;
mod groups;
mod helper;
mod layer;
mod plan;
mod quota;
mod report;
mod reuse;
mod revise;
mod run;
mod stacking;
mod strategy;
mod stream;
mod suggest;
mod support;
mod terms;
mod threshold;
mod variant;

pub use alignment::Alignment;
pub use plan::{Amount, Arrangement, Lattice, Member, Plan, Span, Variation, rounded_scale};
pub use report::{Changes, LayerReport, SpriteReport, Stats};
pub use reuse::Reusable;
pub use revise::{Erasure, Lineage, Only, Pin, Revision, Swap};
pub use run::{Placing, place};

pub use crate::monitor::{Cancel, Event, Monitor};
