//! Drives the `beans` binary as users do.

mod check;
mod docs;
mod drawing;
mod examples;
mod exports;
mod faults;
mod fix;
mod handmade;
mod init;
mod keep;
mod layout_file;
mod query;
mod random_scenes;
mod regions;
mod scenes;
mod schema;
mod shortfall;
mod sprites;
mod strategies;
mod support;
mod tiled;
mod usage;
