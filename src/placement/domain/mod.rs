//! Where to propose: a layer's support under its mask, and the part of it that is still open.

mod clearance;
mod envelope;
mod masked;
mod open_cells;
mod survey;

pub use clearance::{Clearance, SampleLattice};
pub use envelope::Envelope;
pub use masked::Domain;
pub use open_cells::{OpenCell, OpenCells};
pub use survey::{Spot, Survey};
