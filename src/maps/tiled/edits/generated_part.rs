//! All edits to the generated part of a map.

use std::collections::BTreeMap;

use super::findings::Findings;
use super::layers::KeptLayer;
use super::{KeptSprite, KeptTileset};
use crate::error::Result;
use crate::layout::Setup;
use crate::maps::edit::{Edit, Survival};
use crate::maps::tiled::document::{Node, Syntax, Target};
use crate::maps::tiled::model::Map;

/// The generated part of a map as the user has left it.
pub struct HandEdits<'m> {
    pub map: &'m Map,
    pub edits: Vec<Edit>,
    /// By role.
    pub layers: BTreeMap<&'static str, KeptLayer>,
    /// Whether the user has chosen where those are among the others.
    pub is_restacked: bool,
    /// From the back.
    pub sprites: Vec<KeptSprite<'m>>,
    /// Whether the user has raised or lowered any of those.
    pub is_reordered: bool,
    pub tileset: KeptTileset,
    /// The lowest ids that Tiled has never given out in the map; zero if it does not say.
    pub next_layer_id: u64,
    pub next_object_id: u64,
}

impl<'m> HandEdits<'m> {
    /// `setup` is that of this run, and `target` the file that the edits may be carried into.
    pub fn find(map: &'m Map, setup: &'m Setup, target: Target<'m>) -> Result<Self> {
        let root = map.tree()?;
        let mut findings = Findings {
            map,
            baseline: map.baseline(),
            setup,
            target,
            edits: Vec::new(),
        };
        let layers = findings.layers(&root)?;
        let sprites = findings.sprites(&root);
        let is_reordered = findings.order(&sprites);
        let tileset = findings.tileset(&root, &sprites)?;
        let is_restacked = findings.stacking();
        if has_comment_in_generated_part(map, &root)? {
            let remedy = "move it to your own part of the map";
            findings.note(
                Survival::Never(remedy),
                "a generated layer or tileset has a comment".into(),
            );
        }
        Ok(Self {
            map,
            edits: findings.edits,
            layers,
            is_restacked,
            sprites,
            is_reordered,
            tileset,
            next_layer_id: root.whole("nextlayerid")?.unwrap_or(0u32).into(),
            next_object_id: root.whole("nextobjectid")?.unwrap_or(0u32).into(),
        })
    }
}

impl Map {
    /// All that was changed by hand in the layers and the tileset that beans added.
    pub(in crate::maps) fn edits_of_generated_part(&self, setup: &Setup) -> Result<Vec<Edit>> {
        if self.generated_layers().next().is_none() && self.replaced_tilesets().is_empty() {
            return Ok(Vec::new());
        }
        let target = Target {
            syntax: self.syntax(),
            folder: self.folder(),
        };
        Ok(HandEdits::find(self, setup, target)?.edits)
    }
}

fn has_comment_in_generated_part(map: &Map, root: &Node) -> Result<bool> {
    let starts = map.replaced_starts(root)?;
    let mut nodes = starts.into_iter().filter_map(|start| root.at(start));
    Ok(map.syntax() == Syntax::Xml
        && nodes.any(|node| map.file.content[node.span.clone()].contains("<!--")))
}
