//! Checks of our exports in the real programs. `make test-clients` runs them.

mod grids;
#[allow(
    dead_code,
    reason = "the helpers are shared with the main tests, which use them all"
)]
#[path = "../cli/support.rs"]
mod support;
mod tiled;
mod tiled_programs;

mod engines;
mod godot;
mod screen;
mod svg;
mod vectors;
