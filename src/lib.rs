//! Scatters sprites over a canvas without overlaps.
//!
//! Build a [`Scene`], place it, and then check, query or save the [`Layout`]. Options have the names and values of
//! the flags of `beans place`. Lengths are pixels, y points down, and angles are degrees, clockwise on screen.
//!
//! ```
//! use beans::{Layout, Options, Scene};
//!
//! let options = Options::new().set("strategy", "clustered").set("count", 500).set("seed", "glade");
//! let outcome = Scene::new(&options)?.place()?;
//! assert!(outcome.report.ok);
//! assert_eq!(outcome.layout.placements().len(), 500);
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! outcome.layout.save(folder.join("glade.png"))?;
//! outcome.layout.save(folder.join("glade.json"))?;
//! assert!(Layout::open(folder.join("glade.json"))?.check().is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod colour;
mod error;
mod export;
mod field;
mod files;
mod geometry;
mod inspect;
mod layout;
mod limits;
mod maps;
mod placement;
mod render;
mod scene;
mod session;
mod world;

pub use error::{Error, Location, Result};
pub use geometry::Point;
pub use inspect::{
    Checked, Crossing, Fault, FaultKind, FixOptions, Fixed, Hit, Move, Query, Target,
};
pub use layout::{Layout, Placed};
pub use placement::{Changes, Event, LayerReport, SpriteReport, Stats};
pub use scene::{Options, Scene};
pub use session::{Outcome, Report, Saved};
// What is hidden serves the binary, and may change in any release.
#[doc(hidden)]
pub use {
    files::discard_staged,
    scene::{Group, Setting, Takes},
};
