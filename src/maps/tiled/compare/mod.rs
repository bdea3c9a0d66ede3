//! Telling an edit from a mere save.
//!
//! Saving in Tiled renumbers tiles, rounds numbers, sorts properties, adds or drops defaults, and
//! may change the syntax. All that is spelled one way here. Whatever is left counts, known or not.

mod facts;
mod fingerprint;
mod spelling;

pub use crate::maps::checksum::checksum;
pub use facts::{Fact, Facts};
pub use spelling::{plain_text, settings};
