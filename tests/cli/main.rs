//! Drives the `beans` binary as users do.

mod drawing;
mod examples;
mod exports;
mod faults;
mod init;
mod support;
mod tiled;
