//! A Godot 4 scene: y-sorted sprites, obstacles as static bodies and zones as areas.

mod digest;
mod existing;
mod multimesh;
mod scene;
mod shapes;
mod statements;
mod syntax;

use std::fs::File;
use std::io;
use std::path::Path;

use super::names::plain_name;
use super::sprite_files::{self, SpriteFiles};
use crate::error::{Error, Result};
use crate::files::{Reads, Sink, paths};
use crate::layout::Layout;
use digest::Digester;
use existing::Existing;
use scene::{Identity, Scene};

/// What the sprites of a scene are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpriteNodes {
    #[default]
    Sprites,
    /// Static bodies that have their colliders.
    Bodies,
    /// Instances of one mesh for each sprite of a layer.
    MultiMeshes,
}

/// Writes the scene, with its sprites as this kind of node.
pub fn save(
    layout: &Layout,
    output: &Path,
    nodes: SpriteNodes,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let untinted = (nodes == SpriteNodes::MultiMeshes).then(|| multimesh::untinted(layout));
    let textured = untinted.as_ref().unwrap_or(layout);
    let files = SpriteFiles::new(textured, output, reads, sink)?;
    let background = sprite_files::background(layout, output, reads, sink)?;
    let mut scene = Scene::new(textured, &files, background.as_ref(), paths::folder(output));
    match nodes {
        SpriteNodes::Sprites => {}
        SpriteNodes::Bodies => scene.add_bodies()?,
        SpriteNodes::MultiMeshes => scene.gather_in_meshes(layout),
    }
    scene.add_areas()?;
    let mut identity = Identity {
        name: plain_name(&output.file_stem().unwrap_or_default().to_string_lossy()),
        uid: None,
        checksums: String::new(),
    };
    identity.checksums =
        checksums(&scene, &identity, output).map_err(|error| Error::write(output, error))?;

    if let Some(existing) = Existing::read(output)? {
        if existing.digest.checksums() == identity.checksums && existing.may_stay() {
            // It keeps the ids that Godot gave it, and counts as up to date.
            return sink.file(output, |out| {
                io::copy(&mut File::open(output)?, out).map(drop)
            });
        }
        if sink.protects_edits()
            && let Some(edit) = existing.edit()
        {
            let advice = "make such changes in a scene that instances this one, or pass --force";
            return Err(Error::refused(output, format!("{edit}; {advice}")));
        }
        identity.uid = existing.digest.uid;
    }
    sink.file(output, |out| scene.write(&identity, out))
}

/// They stand at the top of the file, so the scene is written once to find them.
fn checksums(scene: &Scene, identity: &Identity, output: &Path) -> io::Result<String> {
    let mut ignore_nodes = |_: &digest::Node| {};
    let mut digester = Digester::new(output, &mut ignore_nodes);
    scene.write(identity, &mut digester)?;
    Ok(digester.finish().checksums())
}
