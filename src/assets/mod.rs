//! Sprites: reading images and sheets, drawing the bean, and fitting colliders.
//!
//! [`gather`] turns an input into [`Source`]s, and [`Source::fit`] makes a [`Sprite`] of each.

mod apng;
mod art;
pub mod bean;
mod cells;
mod cut;
mod decode;
mod fitting;
mod frame;
mod gather;
mod input;
mod listing;
mod names;
mod read;
mod resized;
mod sheet;
mod sniff;
mod solid;
mod source;
mod sprite;
mod stand_in;
#[cfg(test)]
mod tests;
mod wildcard;

pub use apng::hides_first_frame;
pub use cells::CellGrid;
pub use fitting::{Fitted, Fitting, Pivot, fit_bean};
pub use frame::Frame;
pub use gather::{gather, gather_cells};
pub use read::read_image;
pub use solid::{trace_region, trace_solid};
pub use source::Source;
pub use sprite::Sprite;

pub use crate::geometry::ColliderKind;
