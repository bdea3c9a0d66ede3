//! Drives the `beans` binary as users do.

mod check;
mod damaged;
mod docs;
mod drawing;
mod examples;
mod exports;
mod faults;
mod fix;
mod generated;
mod golden;
mod handmade;
mod init;
mod keep;
mod layout_file;
mod query;
mod random_scenes;
mod regions;
mod repeats;
mod scenes;
mod schema;
mod shortfall;
mod sprites;
mod strategies;
mod support;
mod tiled;
mod usage;
