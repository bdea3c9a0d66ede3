//! Scatters sprites over a canvas without overlaps.
//!
//! Describe a [`Scene`], place it, and then check, query or save the [`Layout`]. Lengths are
//! pixels, y points down, and angles are degrees, clockwise on screen.
//!
//! ```
//! use beans::{Area, Layer, Layout, Scene, Strategy};
//!
//! let scene = Scene::builder()
//!     .size(2048, 1024)
//!     .seed("glade")
//!     .obstacle(Area::new("pond").circle(700, 400, 150))
//!     .layer(Layer::new("trees").count(120).size(40).strategy(Strategy::Clustered))
//!     .layer(Layer::new("mushrooms").count(30).size(8).near("trees", 12))
//!     .build()?;
//! let outcome = scene.place()?;
//! assert!(outcome.report.ok);
//! assert_eq!(outcome.layout.placements().len(), 150);
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! outcome.layout.save(folder.join("glade.png"))?;
//! outcome.layout.save(folder.join("glade.json"))?;
//! assert!(Layout::open(folder.join("glade.json"))?.check().is_ok());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`SceneBuilder::assets`] takes the art from memory. [`Scene::open`] reads a scene file, and
//! [`Options`] names the flags of `beans place` as text.
//!
//! The default feature `cli` builds the `beans` command. A library's user can turn it off.

mod assets;
mod colour;
mod compile;
mod error;
mod export;
mod field;
mod files;
mod geometry;
mod inspect;
mod layout;
mod limits;
mod maps;
mod monitor;
mod placement;
mod relax;
mod render;
mod session;
mod spec;
mod world;

pub use assets::Pivot;
pub use compile::Scene;
pub use error::{Error, Location, Result};
pub use files::{AssetKind, Assets, Disk, MemoryAssets};
pub use geometry::{ColliderKind, Point};
pub use inspect::{
    Checked, Crossing, Fault, FaultKind, FixOptions, Fixed, Hit, Move, Query, Target,
};
pub use layout::{Layout, Paper, Placed};
pub use placement::{Cancel, Changes, Event, LayerReport, SpriteReport, Stats};
pub use session::{ContactSheet, Outcome, Recipe, Report, Saved, Session};
pub use spec::{
    Area, AreaImage, Axes, Background, Colourway, Compression, Erasure, Expectation, Field, Filter,
    Interval, Lattice, Layer, Length, Noise, Options, Order, Pin, Radial, Repeat, Route,
    SceneBuilder, Side, Snap, Sprites, Stack, Strategy, Surface, Waypoint,
};
// What is hidden serves the binary, and may change in any release.
#[doc(hidden)]
pub use {
    files::discard_staged,
    spec::{Group, Setting, Takes},
};

/// What `beans studio` is built from.
#[doc(hidden)]
pub mod editing {
    pub use crate::compile::{Listing, Swatch};
    pub use crate::files::{Sink, Text, paths, read_bytes};
    pub use crate::limits::SCENE_BYTES;
    pub use crate::session::preview::{Preview, Stroke, Window, with_layer_renamed};
    pub use crate::spec::means;
}

/// Runs the programs in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
