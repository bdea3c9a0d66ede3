//! Fields that other tools or people added to a layout, which we pass on untouched.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::quoted;
use crate::layout::Properties;

/// Each value is JSON ready to follow an object's known members, such as `, "loot": 3`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unknown {
    /// By the path of the object, such as `/sprites/oak/collider`. Names, unlike indices, survive a
    /// changed scene.
    pub(super) setup: BTreeMap<String, String>,
    /// By the index of the placement, in order.
    pub(super) placements: Vec<(u32, String)>,
}

impl Unknown {
    /// The fields of a layout that starts with the placements that were at the indices `kept`.
    pub fn of_kept(&self, kept: &[u32]) -> Self {
        let mut placements = Vec::new();
        for (new_index, &old_index) in (0..).zip(kept) {
            if let Some(members) = self.of_placement(old_index) {
                placements.push((new_index, members.to_owned()));
            }
        }
        let setup = self.setup.clone();
        Self { setup, placements }
    }

    fn of_placement(&self, index: u32) -> Option<&str> {
        let all = &self.placements;
        let found = all.binary_search_by_key(&index, |&(owner, _)| owner).ok()?;
        Some(&all[found].1)
    }
}

/// Appends a member, on one line and spaced as the rest of the file. Its numbers and strings stay
/// as they were typed.
pub fn push_member(members: &mut String, key: &str, value: &str) {
    members.push_str(&format!(", {}: ", quoted(key)));
    let mut in_string = false;
    let mut is_escaped = false;
    for character in value.chars() {
        match character {
            ' ' | '\t' | '\r' | '\n' if !in_string => {}
            ',' | ':' if !in_string => members.extend([character, ' ']),
            _ => members.push(character),
        }
        if character == '"' && !is_escaped {
            in_string = !in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
}

/// The one of these members that has this key, as it stands among them.
pub fn member(members: &str, key: &str) -> Option<String> {
    let object = format!("{{{}}}", members.strip_prefix(',')?);
    let values: BTreeMap<String, &RawValue> = serde_json::from_str(&object).ok()?;
    Some(format!(", {}: {}", quoted(key), values.get(key)?.get()))
}

/// The member by which a layer passes on its properties; empty if it has none.
pub fn properties_member(properties: &Properties) -> String {
    let mut member = String::new();
    if !properties.is_empty() {
        push_member(
            &mut member,
            "properties",
            &serde_json::json!(properties).to_string(),
        );
    }
    member
}
