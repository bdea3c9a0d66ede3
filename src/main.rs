//! The `beans` command.

fn main() {}
