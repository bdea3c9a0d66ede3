//! Sprite sheets: the files that say where each frame lies in a picture.

mod atlas;
mod entry;
mod gdx;
mod json;
mod number;
mod overlap;
mod parse;
mod plist;
mod slices;
mod tags;
mod timeline;
mod xml;

pub(super) use atlas::{Atlas, check_count, check_limits};
pub(super) use entry::{Entry, Page};
pub(super) use parse::{
    embedded_picture, has_extension, is_announced, is_other_plist, names_atlas,
};
pub(super) use slices::{Key, Slice, slice};
pub(super) use tags::MOST_TAGGED;
