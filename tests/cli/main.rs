//! Drives the `beans` binary as users do.

mod support;
