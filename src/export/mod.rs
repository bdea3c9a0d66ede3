//! Layouts to files: one module for each format.

pub mod csv;
mod deflate;
pub mod godot;
mod godot_project;
pub mod holes;
pub mod names;
pub mod png;
mod png_chunks;
pub mod sprite_files;
pub mod svg;
mod unescape;
pub mod unused_sprites;
