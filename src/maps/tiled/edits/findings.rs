//! Comparing one generated element with what beans writes there.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Custom;
use crate::layout::Setup;
use crate::maps::edit::{Edit, Survival};
use crate::maps::tiled::compare::{plain_text, settings};
use crate::maps::tiled::document::{Node, Target, WRAPPERS};
use crate::maps::tiled::generated::Baseline;
use crate::maps::tiled::model::Map;

pub const UNDO: Survival = Survival::Never("undo that");

/// The names under which JSON has children, which an attribute could not be told from.
const RESERVED: [&str; 7] = [
    "properties",
    "objects",
    "tiles",
    "image",
    "ellipse",
    "polygon",
    "text",
];

/// What beans writes on one kind of element. All else on it is the user's.
#[derive(Default)]
pub struct Expected<'a> {
    /// The settings that always have these values.
    pub settings: &'a [(&'a str, &'a str)],
    /// The attributes that vary, and that the caller looks at.
    pub variable: &'a [&'a str],
    pub properties: &'a [&'a str],
    /// The tags of its other children.
    pub parts: &'a [&'a str],
}

/// The edits that have been found in a map so far, and what is needed to find more.
pub struct Findings<'a> {
    pub map: &'a Map,
    /// None in a map that beans 1.0 dressed. The setup of this run then stands in for it.
    pub baseline: Option<Baseline>,
    pub setup: &'a Setup,
    /// Where the edits will be written.
    pub target: Target<'a>,
    pub edits: Vec<Edit>,
}

impl Findings<'_> {
    pub fn note(&mut self, survival: Survival, description: String) {
        self.edits.push(Edit {
            description,
            survival,
        });
    }

    /// Notes all that is unexpected on `node`, which messages call `subject`, and returns it.
    pub fn inspect(&mut self, node: &Node, expected: &Expected, subject: &dyn Display) -> Custom {
        let mut custom = Custom::default();
        for name in self.changed_settings(node, expected) {
            let description = format!("the `{name}` of {subject} was changed");
            if RESERVED.contains(&name) {
                self.note(UNDO, description);
            } else {
                self.note(Survival::Kept, description);
                custom.set(node, name, self.target);
            }
        }
        for part in node
            .parts()
            .filter(|part| !expected.parts.contains(&&*part.tag))
        {
            let description = match (&*part.tag, part.get("name").unwrap_or_default()) {
                ("property", name) if expected.properties.contains(&name) => {
                    self.expect_bare(part, &["name", "type", "value"], subject);
                    continue;
                }
                ("property", name) => format!("{subject} has the property `{name}`"),
                (tag, _) => format!("{subject} has a `{tag}`"),
            };
            self.note(Survival::Kept, description);
            custom.add(part, self.target);
        }
        for wrapper in node.children.iter().filter(|child| child.is_wrapper()) {
            let mut members = wrapper.children.iter();
            let is_plain = members.all(|member| WRAPPERS.contains(&(&wrapper.tag, &member.tag)));
            if !is_plain || !settings(wrapper, &[], self.target.folder).is_empty() {
                self.note(
                    UNDO,
                    format!("the `{}` of {subject} was changed", wrapper.tag),
                );
            }
        }
        custom
    }

    /// The names of the settings that are other than expected, or missing.
    pub fn changed_settings<'n>(&self, node: &'n Node, expected: &Expected<'n>) -> Vec<&'n str> {
        let mut found: BTreeMap<_, _> = settings(node, expected.variable, self.target.folder);
        let mut changed = Vec::new();
        for &(name, value) in expected.settings {
            if found.remove(name).unwrap_or_default() != plain_text(value) {
                changed.push(name);
            }
        }
        changed.extend(found.into_keys());
        changed
    }

    /// Notes anything but these attributes on a child that is made anew in each run.
    pub fn expect_bare(&mut self, part: &Node, attributes: &[&str], subject: &dyn Display) {
        let found = settings(part, attributes, self.target.folder);
        if !part.children.is_empty() || found.keys().any(|name| !attributes.contains(name)) {
            self.note(UNDO, format!("the `{}` of {subject} was changed", part.tag));
        }
    }
}
