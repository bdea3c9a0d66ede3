//! Edits to the part of a dressed map that was copied from another.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::maps::tiled::compare::{Fact, Facts};
use crate::maps::tiled::generated::SourceSums;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::FINGERPRINT;

/// The attributes of a new map that come from the canvas.
const CANVAS: [&str; 5] = [
    "width",
    "height",
    "tilewidth",
    "tileheight",
    "backgroundcolor",
];

impl Map {
    /// Names something in the user part that exists nowhere else, and so would be lost if the map
    /// were replaced by one that is made from `source`, or by a new one.
    pub fn edit_of_user_part(&self, source: Option<&Map>) -> Result<Option<String>> {
        if let (None, Some(layer)) = (source, self.user_layers().next()) {
            return Ok(Some(format!("layer `{}`", layer.name)));
        }
        let mut stored = None;
        for sums in self.baselines().filter_map(|baseline| baseline.source) {
            if self.has_user_part_of(sums)? {
                return Ok(None);
            }
            stored = Some(sums);
        }
        let Some(source) = source else {
            // Without checksums, a change of the canvas cannot be told from one of the scene.
            let canvas = stored.map(|_| "the map's size or colour".into());
            return Ok(self.addition_to_blank()?.or(canvas));
        };
        let source = &source.with_layers_claimed(&self.dressings())?;
        if stored.is_none()
            && self.user_layers().next().is_none()
            && self.addition_to_blank()?.is_none()
        {
            return Ok(None);
        }
        if ![0, source.comments_checksum()].contains(&self.comments_checksum())
            && !self.has_stored_comments(stored, source)?
        {
            return Ok(Some("a comment".into()));
        }
        let (own, other) = self.facts_beside(source)?;
        if stored.is_none() && self.is_outdated_copy_by_1_0(source)? {
            return Ok(unvouched(&own, &other).map(Fact::subject));
        }
        let mut differences = own.difference(&other).chain(other.difference(&own));
        Ok(differences.next().map(Fact::subject))
    }

    pub(in crate::maps) fn has_user_part_of(&self, sums: SourceSums) -> Result<bool> {
        if ![0, sums.comments].contains(&self.comments_checksum()) {
            return Ok(false);
        }
        let root = self.tree()?;
        let mut facts = Facts::of_user_part(self, &root, self.folder())?;
        let is_same = facts.checksum(&root) == sums.facts;
        // If the source lacked ids, Tiled has added them.
        facts.with_ids = false;
        Ok(is_same || facts.checksum(&root) == sums.facts)
    }

    /// Whether its comments may be those that its source had at the time.
    fn has_stored_comments(&self, stored: Option<SourceSums>, source: &Map) -> Result<bool> {
        match stored {
            Some(stored) => Ok(stored.comments == self.comments_checksum()),
            None => self.is_outdated_copy_by_1_0(source),
        }
    }

    /// Whether the fingerprint says that `source` has changed since it was copied, and this has
    /// not.
    fn is_outdated_copy_by_1_0(&self, source: &Map) -> Result<bool> {
        let own = self.fingerprint()?;
        Ok(self.record(FINGERPRINT) == Some(&own) && source.fingerprint()? != own)
    }

    /// Names something that a new map does not have.
    fn addition_to_blank(&self) -> Result<Option<String>> {
        if self.comments_checksum() != 0 {
            return Ok(Some("a comment".into()));
        }
        let root = self.tree()?;
        let facts = Facts::of_user_part(self, &root, self.folder())?.list(&root);
        let mut added = facts
            .iter()
            .filter(|fact| !fact.place.is_empty() || !CANVAS.contains(&&*fact.name));
        Ok(added.next().map(Fact::subject))
    }

    /// The facts of its user part and of `source`'s, read in the same way.
    fn facts_beside(&self, source: &Map) -> Result<(BTreeSet<Fact>, BTreeSet<Fact>)> {
        let (own_root, source_root) = (self.tree()?, source.tree()?);
        let source_facts = Facts::of_user_part(source, &source_root, self.folder())?;
        let mut own_facts = Facts::of_user_part(self, &own_root, self.folder())?;
        own_facts.with_ids = source_facts.with_ids;
        Ok((own_facts.list(&own_root), source_facts.list(&source_root)))
    }
}

/// A fact that only the copy has, and that the fingerprint would not have shown as an edit. It may
/// be the source that changed, but nothing says so.
fn unvouched<'f>(copy: &'f BTreeSet<Fact>, source: &'f BTreeSet<Fact>) -> Option<&'f Fact> {
    let in_source: BTreeSet<&str> = source.iter().map(|fact| fact.place.as_str()).collect();
    let paths = copy
        .iter()
        .filter(|fact| fact.name == "type" && fact.value == "file");
    let paths: BTreeSet<&str> = paths.map(|fact| fact.place.as_str()).collect();
    copy.difference(source).find(|fact| {
        let place = fact.place.as_str();
        // A layer or an object that was added to the copy would have changed its fingerprint.
        let was_removed_from_source = place.starts_with("layer") && !in_source.contains(place);
        !was_removed_from_source && !fact.is_fingerprinted(paths.contains(place))
    })
}
