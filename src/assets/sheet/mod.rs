//! Sprite sheets: the files that say where each frame lies in a picture.

mod atlas;
mod entry;
mod json;
mod number;
mod parse;
mod slices;
mod tags;
mod timeline;
mod xml;

pub(super) use atlas::{Atlas, check_count};
pub(super) use entry::{Entry, Page};
pub(super) use parse::{embedded_picture, has_extension, is_announced};
