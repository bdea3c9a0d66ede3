//! Fields: a value from 0 to 1 at each point of the canvas. No I/O.

mod bounds;
mod contour;
mod distance;
mod formula;
mod mask;
mod nodes;
mod noise;
mod peak;
mod ramp;
#[cfg(test)]
mod tests;

pub use contour::contour;
pub use distance::Figures;
pub use formula::{Field, Levels};
pub use mask::Mask;
pub use noise::Noise;
pub use ramp::{Linear, Radial};
