//! Users' names, made fit for files, ids and nodes.

use std::collections::BTreeSet;

use crate::colour::Tint;
use crate::render::{Art, Variant};

/// Characters that are kept of a name, so that paths stay within what systems allow.
const LONGEST: usize = 48;
/// Windows keeps these for devices, with or without a number, and whatever the extension.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A short form of a user's name that any file system, and Godot's node paths, can hold.
pub fn plain_name(name: &str) -> String {
    let mut plain = String::new();
    for character in name.chars().take(LONGEST) {
        let is_plain = character.is_alphanumeric() || character == '-';
        plain.push(if is_plain { character } else { '_' });
    }
    let stem = plain.trim_end_matches(|character: char| character.is_ascii_digit());
    if plain.is_empty() || DEVICES.contains(&stem.to_lowercase().as_str()) {
        plain.insert(0, '_');
    }
    plain
}

/// A plain name for a variant, such as `oak-ff8800`.
pub fn variant_name(art: &Art, variant: Variant) -> String {
    let mut name = plain_name(&art.sprite(variant).name);
    if variant.tint != Tint::NONE {
        name += &variant.tint.to_string().replace('#', "-");
    }
    name
}

/// Hands out names that differ in more than their letter case.
#[derive(Default)]
pub struct UniqueNames {
    taken: BTreeSet<String>,
}

impl UniqueNames {
    /// These names are never handed out.
    pub fn reserving(names: &[&str]) -> Self {
        let taken = names.iter().map(|name| name.to_lowercase()).collect();
        Self { taken }
    }

    /// `name`, with a number if it is taken.
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        let mut number = 1;
        while !self.taken.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_plain_and_differ_in_more_than_case() {
        let mut unique = UniqueNames::default();
        let names = ["../Oak", ".._oak", "___oak_2", "COM1", "", "дуб"]
            .map(|name| unique.claim(&plain_name(name)));
        assert_eq!(
            names,
            ["___Oak", "___oak_2", "___oak_2_2", "_COM1", "_", "дуб"]
        );
    }
}
