//! Names of layers, areas and sprites.

use super::lookup::OPTIONAL;
use crate::error::{Result, unknown};
use crate::spec::Origin;

/// `name`, with the lowest number after it that makes it free if it is taken.
pub fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let free = numbered(name).find(|candidate| !is_taken(candidate));
    free.unwrap_or_default()
}

/// `name`, and then that with 2, 3 and so on after it.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.into()).chain((2u64..).map(move |number| format!("{name}{number}")))
}

/// `name` if it is among the `known` ones of its `kind`; else an error that suggests the nearest.
pub fn one_of(name: &str, origin: &Origin, kind: &str, known: &[&str]) -> Result<String> {
    if known.contains(&name) {
        Ok(name.into())
    } else {
        Err(origin.error(unknown(kind, name, known.iter().copied())))
    }
}

/// As [`one_of`], but none for a name with a `?` after it that is not known without that.
pub fn optional_one_of(
    name: &str,
    origin: &Origin,
    kind: &str,
    known: &[&str],
) -> Result<Option<String>> {
    match name.strip_suffix(OPTIONAL) {
        Some(bare) if !known.contains(&name) => Ok(known.contains(&bare).then(|| bare.into())),
        _ => one_of(name, origin, kind, known).map(Some),
    }
}
