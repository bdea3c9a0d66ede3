//! What the user asked for, as typed data in which each value knows where it was written.
//!
//! Flags and TOML are first read as `raw` tables, which each option's `kind` then parses. The
//! builder sets typed values directly, and the same kinds check them. Nothing here reads a file.
//!
//! To add an option, declare it in `scene`, `layer` or `area`, and use its field in `compile`.

mod area;
mod choices;
mod colourway;
mod declare;
mod field;
mod field_values;
mod flags;
mod include;
mod kind;
mod layer;
mod length;
mod origin;
mod outline;
mod raw;
mod read;
mod revision;
mod route;
mod scene;
mod setting;
mod slot;
mod toml;
mod values;

pub use area::{Area, AreaSpec};
pub use choices::{
    Axes, Compression, Filter, Lattice, Order, Repeat, Side, Stack, Strategy, Surface,
};
pub use colourway::Colourway;
pub use field::{Field, FieldSpec};
pub use field_values::{Distance, Noise, Radial};
pub use flags::Options;
pub use kind::is_reserved;
pub use layer::{Layer, LayerSpec};
pub use length::Length;
pub use origin::{Origin, Spanned};
pub use outline::outline;
pub use raw::means;
pub use revision::{Erasure, Pin, PinSpec};
pub use route::{Route, RouteSpec};
pub use scene::{CanvasSpec, OutputSpec, PictureSpec, SceneBuilder, SceneSpec};
pub use setting::{Group, Setting, Takes};
pub use slot::Repeated;
pub use values::{
    AreaImage, Background, Destination, Expectation, Interval, Near, Seed, Snap, Sprites, Waypoint,
};
