//! Fields that other tools or people added to a layout, which we pass on untouched.

use std::collections::BTreeMap;

use super::quoted;

/// Each value is JSON ready to follow an object's known members, such as `, "loot": 3`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unknown {
    /// By the path of the object, such as `/sprites/oak/collider`. Names, unlike indices, survive a changed scene.
    pub(super) setup: BTreeMap<String, String>,
    /// By the index of the placement, in order.
    pub(super) placements: Vec<(u32, String)>,
}

impl Unknown {
    /// The fields of a layout that starts with the placements that were at the indices `kept`.
    pub fn of_kept(&self, kept: &[u32]) -> Self {
        let carried = |(index, earlier): (u32, &u32)| {
            let found = self
                .placements
                .binary_search_by_key(earlier, |&(index, _)| index)
                .ok()?;
            Some((index, self.placements[found].1.clone()))
        };
        Self {
            setup: self.setup.clone(),
            placements: (0..).zip(kept).filter_map(carried).collect(),
        }
    }
}

/// Appends a member, spaced as the rest of the file and on one line. Its numbers and strings stay as they were typed.
pub fn push_member(members: &mut String, key: &str, value: &str) {
    members.push_str(&format!(", {}: ", quoted(key)));
    let (mut in_string, mut is_escaped) = (false, false);
    for character in value.chars() {
        match character {
            ' ' | '\t' | '\r' | '\n' if !in_string => {}
            ',' | ':' if !in_string => members.extend([character, ' ']),
            _ => members.push(character),
        }
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
}
