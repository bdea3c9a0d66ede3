//! Layouts to files: one module for each format.

pub mod csv;
mod deflate;
pub mod godot;
pub mod holes;
mod names;
pub mod png;
pub mod sprite_files;
pub mod svg;
