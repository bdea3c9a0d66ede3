//! A layer's count, shared out among its sprites and the bands of its scale range.

mod apportion;
mod band;
mod choices;

pub use apportion::share_out;
pub use band::Quota;
pub use choices::{Choices, added_turn};
