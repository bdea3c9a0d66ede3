//! All copies of a sprite in a layer as one `MultiMeshInstance2D`, which Godot draws in one call.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::syntax::{Quoted, Vector, single};
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::export::sprite_files::SpriteFiles;
use crate::geometry::{Point, rounded};
use crate::layout::{Layout, Placement};
use crate::render::{Appearance, Art, appearances};

/// Godot may hold colours in 16 bits. Multiples of one over this come back the same when it saves.
const HALF_FLOAT_STEPS: f64 = 2048.0;

/// The layout without the tints that instances take as their colours, so that they share a texture.
pub fn untinted(layout: &Layout) -> Layout {
    let mut untinted = layout.clone();
    for placement in &mut untinted.placements {
        if takes_tint_as_colour(layout.setup.sprite(placement)) {
            placement.tint = Tint::NONE;
        }
    }
    untinted
}

/// A colour multiplies the whole texture. The tint of a bean is its coat, and a border has none.
fn takes_tint_as_colour(sprite: &Sprite) -> bool {
    sprite.image.is_some() && sprite.cutout.border.is_none()
}

/// The copies of one sprite in one layer that share a texture.
pub struct MultiMesh<'a> {
    /// Of its resources.
    pub id: usize,
    /// One of its placements in the [`untinted`] layout.
    pub sample: &'a Placement,
    /// From back to front, each with its colour.
    instances: Vec<(Appearance, Tint)>,
}

impl<'a> MultiMesh<'a> {
    /// Those of all placements for which `is_drawn` holds, each where its hindmost instance is.
    pub fn all(
        layout: &Layout,
        untinted: &'a Layout,
        files: &SpriteFiles,
        is_drawn: impl Fn(&Placement) -> bool,
    ) -> Vec<Self> {
        let art = Art::new(layout);
        let mut meshes: Vec<Self> = Vec::new();
        let mut indices = BTreeMap::new();
        for appearance in appearances(layout) {
            let sample = appearance.placement(untinted);
            if !is_drawn(sample) {
                continue;
            }
            let kind = (sample.layer, sample.sprite, &files.of(sample).path);
            let index = *indices.entry(kind).or_insert(meshes.len());
            if index == meshes.len() {
                meshes.push(Self {
                    id: index + 1,
                    sample,
                    instances: Vec::new(),
                });
            }
            let mut colour = Tint::NONE;
            if takes_tint_as_colour(layout.setup.sprite(sample)) {
                colour = art.drawn_tint(art.variant(appearance.placement(layout)));
            }
            meshes[index].instances.push((appearance, colour));
        }
        meshes
    }

    /// Its quad and its instances.
    pub fn write_resources(&self, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
        let id = self.id;
        let sprite = layout.setup.sprite(self.sample);
        let size = sprite.rect().size();
        let centre = size / 2.0 - sprite.pivot;
        writeln!(out, "\n[sub_resource type=\"QuadMesh\" id=\"quad{id}\"]")?;
        // A mesh's y points up, so one of positive height would show its texture upside down.
        writeln!(out, "size = {}", Vector(Point::new(size.x, -size.y)))?;
        let (x, y) = (single(centre.x), single(centre.y));
        writeln!(out, "center_offset = Vector3({x}, {y}, 0)")?;

        writeln!(out, "\n[sub_resource type=\"MultiMesh\" id=\"mesh{id}\"]")?;
        let has_colours = self.instances.iter().any(|&(_, tint)| tint != Tint::NONE);
        // Godot lays out the buffer when it reads the count, so this must come first.
        if has_colours {
            writeln!(out, "use_colors = true")?;
        }
        writeln!(out, "instance_count = {}", self.instances.len())?;
        writeln!(out, "mesh = SubResource(\"quad{id}\")")?;
        write!(out, "buffer = PackedFloat32Array(")?;
        let mut separator = "";
        for &(appearance, Tint(colour)) in &self.instances {
            let transform = appearance.pose(layout).transform(Point::ZERO);
            let (across, down, at) = (transform.x_axis, transform.y_axis, transform.origin);
            let rows = [across.x, down.x, 0.0, at.x, across.y, down.y, 0.0, at.y];
            let colour = colour.into_iter().chain([u8::MAX]).filter(|_| has_colours);
            let colour = colour.map(|level| rounded(f64::from(level) / 255.0, HALF_FLOAT_STEPS));
            for number in rows.into_iter().chain(colour) {
                write!(out, "{separator}{}", single(number))?;
                separator = ", ";
            }
        }
        writeln!(out, ")")
    }

    /// For each instance, the zones that it touches, one to a line. Nothing if none touches any.
    pub fn write_zones(&self, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
        let zones_of = |&(appearance, _): &(Appearance, Tint)| {
            Vec::from_iter(layout.zones_of(appearance.index as usize)).join("\n")
        };
        let zones: Vec<String> = self.instances.iter().map(zones_of).collect();
        if zones.iter().all(String::is_empty) {
            return Ok(());
        }
        let quoted: Vec<String> = zones.iter().map(|own| Quoted(own).to_string()).collect();
        writeln!(
            out,
            "metadata/zones = PackedStringArray({})",
            quoted.join(", ")
        )
    }
}
