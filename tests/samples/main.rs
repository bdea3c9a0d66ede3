//! Checks on other people's files, in the folder that `BEANS_SAMPLES` names. `make test-samples` runs them.

mod aseprite;
mod atlases;
mod ldtk;
mod pngsuite;
mod sheets;
mod sprites;
#[allow(
    dead_code,
    reason = "the helpers are shared with the main tests, which use them all"
)]
#[path = "../cli/support.rs"]
mod support;
mod svg;
mod tiled;
#[path = "../clients/tiled_programs.rs"]
mod tiled_programs;
