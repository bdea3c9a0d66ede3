//! What a map's files mean: layers, objects and tilesets.

mod blank;
mod borrowed;
mod cells;
mod dressings;
mod gid;
mod grid;
mod image;
mod layer;
mod map;
pub mod marks;
mod object;
mod project;
mod projection;
mod properties;
mod read;
mod shape;
mod terrain;
mod tileset;

pub use borrowed::Borrowed;
pub use gid::Gid;
pub use grid::Grid;
pub use image::Image;
pub use layer::{Content, Layer, NO_PARALLAX};
pub use map::Map;
pub use object::{Object, TileRef};
pub use projection::Projection;
pub use properties::{Classes, Properties};
pub use shape::{Form, Shape};
pub use terrain::Part;
pub use tileset::{Tile, Tileset};
