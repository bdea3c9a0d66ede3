//! The scene that an output would replace, and what was done to it by hand.

use std::fs::File;
use std::io;
use std::path::Path;

use super::digest::{Digest, Digester, Node};
use super::syntax::{BACKGROUND, OBSTACLES, ROOT, ZONES};
use crate::error::{Error, Result};

const ATTRIBUTES: [&str; 3] = ["name", "type", "parent"];
/// The root, a layer, a sprite and an area each have one of these.
const MARKS: [&str; 4] = [
    "metadata/seed",
    "metadata/layer",
    "metadata/sprite",
    "metadata/name",
];
/// All else that we write, but for a layer's own properties.
const PROPERTIES: [&str; 14] = [
    "y_sort_enabled",
    "texture_filter",
    "z_index",
    "position",
    "rotation",
    "scale",
    "texture",
    "multimesh",
    "centered",
    "offset",
    "color",
    "polygon",
    "shape",
    "metadata/zones",
];

pub struct Existing {
    pub digest: Digest,
    /// The first thing in it that we would not have written.
    addition: Option<String>,
}

impl Existing {
    /// None if there is no scene at `path`.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut addition = None;
        let mut visit = |node: &Node| {
            if addition.is_none() {
                addition = addition_in(node);
            }
        };
        let mut digester = Digester::new(path, &mut visit);
        File::open(path)
            .and_then(|mut file| io::copy(&mut file, &mut digester))
            .map_err(|error| Error::write(path, error))?;
        let digest = digester.finish();
        Ok(digest.is_scene.then_some(Self { digest, addition }))
    }

    /// Whether it has no checksums that are out of date.
    pub fn may_stay(&self) -> bool {
        let recorded = self.digest.recorded.as_ref();
        recorded.is_none_or(|recorded| *recorded == self.digest.checksums())
    }

    /// Says what replacing it would lose, if anything.
    pub fn edit(&self) -> Option<String> {
        let Some(recorded) = &self.digest.recorded else {
            return self.edit_without_checksums();
        };
        let now = self.digest.checksums();
        if *recorded == now {
            return None;
        }
        if self.addition.is_some() {
            return self.addition.clone();
        }
        let branch = first_not_in(recorded, &now).or_else(|| first_not_in(&now, recorded));
        Some(match branch {
            Some(ROOT) => "its root was changed by hand".into(),
            Some(name) => format!("`{name}` or a node under it was changed by hand"),
            None => "its nodes were put in another order".into(),
        })
    }

    /// Release 1.0 recorded none, so a sprite that was moved in its scenes cannot be told.
    fn edit_without_checksums(&self) -> Option<String> {
        if self.addition.is_none() && self.digest.is_resaved {
            return Some("it was saved in Godot, and may have been changed there".into());
        }
        self.addition.clone()
    }
}

/// The name of the first branch whose checksum is not among the `others`.
fn first_not_in<'a>(checksums: &'a str, others: &str) -> Option<&'a str> {
    let mut entries = checksums.split(' ');
    let entry = entries.find(|entry| !others.split(' ').any(|other| other == *entry))?;
    entry.split(':').next()
}

/// Says what we would not have written of this node, if anything.
fn addition_in(node: &Node) -> Option<String> {
    if let Some(signal) = node.attributes.get("signal") {
        return Some(format!("its signal `{signal}` was connected by hand"));
    }
    let subject = match node.path.as_str() {
        ROOT => "its root".into(),
        path => format!("its node `{path}`"),
    };
    if !is_ours(node) {
        return Some(format!("{subject} was not made by beans"));
    }
    let mut keys = node.attributes.keys().chain(node.properties.keys());
    let key = keys.find(|key| !is_our_key(key))?;
    Some(format!("{subject} was given `{key}` by hand"))
}

fn is_our_key(key: &str) -> bool {
    ATTRIBUTES.contains(&key) || MARKS.contains(&key) || PROPERTIES.contains(&key)
}

fn is_ours(node: &Node) -> bool {
    let is_marked = MARKS.iter().any(|&mark| node.properties.contains_key(mark));
    let is_part_of_body = match node.path.split('/').collect::<Vec<_>>()[..] {
        [_group, _body, name] => name == "Sprite" || name.starts_with("Shape"),
        _ => false,
    };
    is_marked || is_part_of_body || [BACKGROUND, OBSTACLES, ZONES].contains(&node.path.as_str())
}
