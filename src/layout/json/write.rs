//! Writing a layout: one placement a line, formatted on all cores while earlier lines go out.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::unknown::{member, properties_member};
use super::write_setup::setup_members;
use super::{push_number, quoted};
use crate::colour::Tint;
use crate::layout::{Kinship, Layout, Placement, Tag};

/// Placements that one thread formats at a time. Their text should still be in the cache when it is
/// written.
const CHUNK: usize = 2048;
const CHUNKS_AT_ONCE: usize = 8;

impl Layout {
    /// Image paths are written relative to `folder`.
    pub(crate) fn write_json(&self, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
        let setup = setup_members(self, folder);
        write!(out, "{{\n{setup},\n  \"placements\": [")?;
        Lines::new(self).write(out)?;
        if !self.placements.is_empty() {
            out.write_all(b"\n  ")?;
        }
        out.write_all(b"]\n}\n")
    }
}

/// A layout, with the parts of its lines that repeat.
struct Lines<'a> {
    layout: &'a Layout,
    /// For each layer, a line up to the end of its name.
    layers: Vec<String>,
    /// For each sprite, what follows that, up to the value of `x`.
    sprites: Vec<String>,
    zones: Vec<String>,
    /// For each layer, the member that holds its properties.
    properties: Vec<String>,
    kinship: Kinship,
}

impl<'a> Lines<'a> {
    fn new(layout: &'a Layout) -> Self {
        let setup = &layout.setup;
        Self {
            layout,
            layers: setup
                .layers
                .iter()
                .map(|layer| format!("\n    {{\"layer\": {}", quoted(&layer.name)))
                .collect(),
            sprites: setup
                .sprites
                .iter()
                .map(|sprite| format!(", \"sprite\": {}, \"x\": ", quoted(&sprite.name)))
                .collect(),
            zones: setup.zones.iter().map(|zone| quoted(&zone.name)).collect(),
            properties: (setup.layers.iter())
                .map(|layer| properties_member(&layer.properties))
                .collect(),
            kinship: Kinship::of(setup, &layout.placements),
        }
    }

    /// Writes them all, double-buffered: one set of chunks goes out while the next is formatted.
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut ready = vec![Vec::new(); CHUNKS_AT_ONCE];
        let mut next = vec![Vec::new(); CHUNKS_AT_ONCE];
        for first in (0..self.layout.placements.len()).step_by(CHUNK * CHUNKS_AT_ONCE) {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| self.format_chunks(first, &mut next));
                write_chunks(&ready, out)
            })?;
            std::mem::swap(&mut ready, &mut next);
        }
        write_chunks(&ready, out)
    }

    fn format_chunks(&self, first: usize, chunks: &mut [Vec<u8>]) {
        let chunks = chunks.par_iter_mut().enumerate();
        chunks.for_each(|(index, text)| self.format_chunk(first + index * CHUNK, text));
    }

    /// Replaces `text` by the lines of the chunk that starts at the placement `first`.
    fn format_chunk(&self, first: usize, text: &mut Vec<u8>) {
        // Neighbouring vectors share a cache line, which threads would fight over at every push.
        let mut out = std::mem::take(text);
        out.clear();

        // Both lists are in the order of the placements, so each is consumed from its front.
        let mut tags = &self.layout.tags[..];
        let mut unknown = &self.layout.unknown.placements[..];
        tags = &tags[tags.partition_point(|tag| (tag.placement as usize) < first)..];
        unknown = &unknown[unknown.partition_point(|(owner, _)| (*owner as usize) < first)..];

        let placements = self.layout.placements.iter().enumerate();
        for (index, placement) in placements.skip(first).take(CHUNK) {
            push_if(&mut out, index > 0, ",");
            self.push_names_and_pose(&mut out, placement);
            if placement.tint != Tint::NONE {
                push_tint(&mut out, placement.tint);
            }
            self.push_zones(&mut out, take_tags_of(index, &mut tags));
            push_if(&mut out, placement.is_pinned(), ", \"pinned\": true");
            push_if(&mut out, placement.is_free(), ", \"free\": true");
            if let Some(parent) = self.kinship.parent(index as u32) {
                push_after(&mut out, ", \"parent\": ", parent.into());
            }
            let mut properties = self.properties[usize::from(placement.layer)].as_str();
            if let [(owner, members), rest @ ..] = unknown
                && *owner as usize == index
            {
                out.extend_from_slice(members.as_bytes());
                unknown = rest;
                if !properties.is_empty() && member(members, "properties").is_some() {
                    properties = "";
                }
            }
            push_if(&mut out, !properties.is_empty(), properties);
            out.push(b'}');
        }
        *text = out;
    }

    #[inline(always)]
    fn push_names_and_pose(&self, out: &mut Vec<u8>, placement: &Placement) {
        let pose = &placement.pose;
        out.extend_from_slice(self.layers[usize::from(placement.layer)].as_bytes());
        push_after(out, &self.sprites[usize::from(placement.sprite)], pose.at.x);
        push_after(out, ", \"y\": ", pose.at.y);
        push_after(out, ", \"rotation\": ", pose.rotation);
        push_after(out, ", \"scale\": ", pose.scale);
        push_if(out, pose.flip_x, ", \"flip_x\": true");
        push_if(out, pose.flip_y, ", \"flip_y\": true");
    }

    #[inline(always)]
    fn push_zones(&self, out: &mut Vec<u8>, tags: &[Tag]) {
        for (nth, tag) in tags.iter().enumerate() {
            out.extend_from_slice(if nth == 0 { b", \"zones\": [" } else { b", " });
            out.extend_from_slice(self.zones[usize::from(tag.zone)].as_bytes());
        }
        push_if(out, !tags.is_empty(), "]");
    }
}

fn write_chunks(chunks: &[Vec<u8>], out: &mut dyn Write) -> io::Result<()> {
    for chunk in chunks {
        out.write_all(chunk)?;
    }
    Ok(())
}

/// Splits the tags of the placement `index` off the front of `tags`.
#[inline(always)]
fn take_tags_of<'t>(index: usize, tags: &mut &'t [Tag]) -> &'t [Tag] {
    debug_assert!(
        tags.first()
            .is_none_or(|tag| tag.placement as usize >= index)
    );
    let own = tags
        .iter()
        .take_while(|tag| tag.placement as usize == index);
    let (own, rest) = tags.split_at(own.count());
    *tags = rest;
    own
}

#[inline(always)]
fn push_if(out: &mut Vec<u8>, condition: bool, text: &str) {
    if condition {
        out.extend_from_slice(text.as_bytes());
    }
}

#[inline(always)]
fn push_after(out: &mut Vec<u8>, text: &str, number: f64) {
    out.extend_from_slice(text.as_bytes());
    push_number(out, number);
}

fn push_tint(out: &mut Vec<u8>, Tint(channels): Tint) {
    out.extend_from_slice(b", \"tint\": \"#");
    out.extend_from_slice(channels.map(hex_digits).as_flattened());
    out.push(b'"');
}

fn hex_digits(byte: u8) -> [u8; 2] {
    [byte / 16, byte % 16].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}
