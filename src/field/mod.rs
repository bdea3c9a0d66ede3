//! Fields: a value from 0 to 1 at each point of the canvas. No I/O.

mod mask;

pub use mask::Mask;
