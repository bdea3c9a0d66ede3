//! Sprites: reading images, scans, sheets, Aseprite files and SVG, drawing the bean, and fitting colliders.
//!
//! [`gather`] turns an input into [`Source`]s, and [`Source::fit`] makes a [`Sprite`] of each.

mod apng;
mod art;
mod artwork;
mod aseprite;
pub mod bean;
mod cells;
mod channel;
mod cut;
mod cut_aseprite;
mod cut_vector;
mod cutout;
mod decode;
mod fitting;
mod frame;
mod gather;
mod inks;
mod input;
mod islands;
mod listing;
mod names;
pub mod pieces;
mod premultiplied;
mod profile;
mod read;
mod resized;
mod scan;
mod shadow;
mod sheet;
mod silhouette;
mod sniff;
mod solid;
mod source;
mod sprite;
mod stand_in;
mod stencil;
#[cfg(test)]
mod tests;
mod tiff;
mod vector;
mod wildcard;

pub use apng::hides_first_frame;
pub use artwork::{ArtFile, Artwork};
pub use cells::CellGrid;
pub use channel::Stencil;
pub use cut::Cutting;
pub use cutout::{Border, Cutout};
pub use fitting::{Fitted, Fitting, Pivot, fit_bean};
pub use frame::Frame;
pub use gather::gather;
pub use input::Input;
pub use listing::{expand, is_pattern};
pub use profile::Colours;
pub use read::{read_image, read_picture};
pub use shadow::Shadow;
pub use solid::trace_solid;
pub use source::Source;
pub use sprite::Sprite;
pub use stencil::StencilImage;
pub use vector::{Motif, skia_transform, straight};
pub use wildcard::matches as fits_pattern;

pub use crate::geometry::ColliderKind;
