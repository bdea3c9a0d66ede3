//! Drives the `beans` binary as users do.

mod examples;
mod init;
mod support;
mod tiled;
