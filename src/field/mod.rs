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
mod stands;
#[cfg(test)]
mod tests;
mod tinting;

pub use contour::{contour, outline_unless_all};
pub use distance::Figures;
pub use formula::{Field, Levels};
pub use mask::Mask;
pub use noise::Noise;
pub use ramp::{Linear, Radial};
pub use stands::Stands;
pub use tinting::Tinting;
