//! Names of layers, areas and sprites.

use crate::error::{Result, unknown};
use crate::spec::Origin;

/// `name`, with the lowest number after it that makes it free if it is taken.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut candidate = name.to_string();
    let mut number = 1u64;
    while is_taken(&candidate) {
        number += 1;
        candidate = format!("{name}{number}");
    }
    candidate
}

/// `name` if it is among the `known` ones of its `kind`; else an error that suggests the nearest.
pub fn one_of(name: &str, origin: &Origin, kind: &str, known: &[&str]) -> Result<String> {
    if known.contains(&name) {
        Ok(name.into())
    } else {
        Err(origin.error(unknown(kind, name, known.iter().copied())))
    }
}
