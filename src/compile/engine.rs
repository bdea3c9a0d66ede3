//! What a layer passes on to the game.

use super::names::one_of;
use crate::assets::Sprite;
use crate::error::Result;
use crate::export::godot::SpriteNodes;
use crate::files::{Reads, paths};
use crate::layout::Layer;
use crate::placement::Member;
use crate::spec::{LayerSpec, OutputSpec, is_reserved};

pub fn sprite_nodes(spec: &OutputSpec) -> Result<SpriteNodes> {
    let multimesh = spec.multimesh.origin().filter(|_| spec.multimesh.is_on());
    match (multimesh, spec.bodies.is_on()) {
        (Some(multimesh), true) => Err(multimesh.error(
            "the instances of a mesh cannot be bodies; give only one of multimesh and bodies",
        )),
        (Some(_), false) => Ok(SpriteNodes::MultiMeshes),
        (None, true) => Ok(SpriteNodes::Bodies),
        (None, false) => Ok(SpriteNodes::Sprites),
    }
}

pub fn add_properties(spec: &LayerSpec, layer: &mut Layer) -> Result<()> {
    for given in spec.properties.items() {
        let (name, value) = given.value.clone();
        if is_reserved(&name) {
            return Err(given.error(format!(
                "the outputs have their own use for `{name}`; choose another name"
            )));
        }
        layer.properties.insert(name, value);
    }
    Ok(())
}

pub fn add_instances(
    spec: &LayerSpec,
    layer: &mut Layer,
    (members, sprites): (&[Member], &[Sprite]),
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let keys: Vec<&str> = members.iter().map(|member| member.key.as_str()).collect();
    for given in spec.instance.items() {
        let (name, written) = &given.value;
        one_of(name, &given.origin, "sprite of this layer", &keys)?;
        let mut scene = written.clone();
        if !paths::is_in_godot_project(written) {
            scene = given.origin.resolve(written, reads);
            if !reads.is_file(&scene) {
                warnings.push(format!(
                    "layer `{}`: there is no {} to stand in for `{name}`",
                    layer.name,
                    scene.display()
                ));
            }
            reads.record(&scene);
            scene = paths::absolute(&scene);
        }
        for member in members.iter().filter(|member| member.key == *name) {
            let sprite = &sprites[usize::from(member.sprite)];
            layer.instances.insert(sprite.name.clone(), scene.clone());
        }
    }
    Ok(())
}
