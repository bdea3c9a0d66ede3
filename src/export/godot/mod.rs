//! A Godot 4 scene: y-sorted sprites, obstacles as static bodies and zones as areas.

mod scene;
mod shapes;
mod syntax;

use std::path::Path;

use super::names::plain_name;
use super::sprite_files::{self, SpriteFiles};
use crate::error::Result;
use crate::files::{Reads, Sink};
use crate::layout::Layout;
use scene::Scene;

/// Writes the scene. With `bodies`, each sprite is a static body that has its collider.
pub fn save(
    layout: &Layout,
    output: &Path,
    bodies: bool,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let files = SpriteFiles::new(layout, output, reads, sink)?;
    let background = sprite_files::background(layout, output, reads, sink)?;
    let scene = Scene::new(layout, &files, background.as_ref(), bodies);
    let name = plain_name(&output.file_stem().unwrap_or_default().to_string_lossy());
    sink.file(output, |out| scene.write(&name, out))
}
