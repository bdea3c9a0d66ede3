//! Shapes and the questions asked of them. No I/O.
//!
//! Lengths are pixels, y points down, and angles are degrees, clockwise on screen. Touching is not
//! overlapping.

mod body;
mod broad_phase;
mod cells;
mod collider;
mod curve;
mod directory;
mod enclose;
mod extend;
mod fit;
mod lines;
mod mask;
mod memory;
mod merge;
#[cfg(test)]
mod oracle;
mod overlap;
mod point;
mod push;
mod raster;
mod rect;
mod region;
mod ring;
mod segment;
mod shape;
mod simplify;
mod steps;
mod stroke;
mod sweep;
mod topology;
mod trace;
mod transform;
mod tree;

pub use body::{Body, INSCRIBED_CIRCLES};
pub use broad_phase::meeting_pairs;
pub use cells::Cells;
pub use collider::Collider;
pub use curve::{Curve, junctions, within_frame};
pub use directory::Directory;
pub use enclose::{Circle, convex_hull, smallest_circle};
pub use extend::continuations;
pub use fit::ColliderKind;
pub use lines::{Foot, Lines, Side};
pub use mask::Mask;
pub use memory::{bytes_of_region, bytes_to_merge};
pub use merge::{islands, merge};
pub use overlap::{Posed, TOUCH};
pub use point::{Point, rounded};
pub use push::shortest_move;
pub use raster::{Component, Components, Connectivity, Raster};
pub use rect::Rect;
pub use region::Region;
pub use ring::{Ring, ring_edges, signed_area};
pub use segment::Segment;
pub use shape::Shape;
pub use steps::{HALF_DIAGONAL, Steps, nearest_whole};
pub use sweep::{Span, Sweep};
pub use topology::{Axes, Repeat, Tile, Topology};
pub use trace::{trace_exactly, trace_outline};
pub use transform::{Pose, Transform, direction, rotation_towards};
pub use tree::BoxTree;
