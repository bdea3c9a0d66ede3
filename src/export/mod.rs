//! Layouts to files: one module for each format.

pub mod csv;
mod cut_lines;
mod deflate;
pub mod godot;
mod godot_project;
pub mod holes;
mod jpeg;
pub mod names;
pub mod pdf;
pub mod png;
mod png_chunks;
pub mod raster;
pub mod raster_format;
pub mod sprite_files;
pub mod svg;
mod tags;
mod tiff;
mod unescape;
pub mod unused_sprites;
mod webp;
