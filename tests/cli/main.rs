//! Drives the `beans` binary as users do.

mod check;
mod drawing;
mod examples;
mod exports;
mod faults;
mod fix;
mod handmade;
mod init;
mod layout_file;
mod query;
mod random_scenes;
mod schema;
mod sprites;
mod support;
mod tiled;
