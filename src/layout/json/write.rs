//! Writing a layout: one placement a line, formatted on all cores while earlier lines go out.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::write_setup::setup_members;
use super::{push_number, quoted};
use crate::colour::Tint;
use crate::layout::Layout;

/// Placements that one thread formats at a time: their text should still be in the cache when it is written.
const CHUNK: usize = 2048;
const CHUNKS_AT_ONCE: usize = 8;

impl Layout {
    /// Image paths are written relative to `folder`.
    pub(crate) fn write_json(&self, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            "{{\n{},\n  \"placements\": [",
            setup_members(self, folder)
        )?;
        let lines = Lines::new(self);
        let (mut ready, mut next) = (
            vec![Vec::new(); CHUNKS_AT_ONCE],
            vec![Vec::new(); CHUNKS_AT_ONCE],
        );
        let mut flush =
            |chunks: &[Vec<u8>]| chunks.iter().try_for_each(|chunk| out.write_all(chunk));
        for first in (0..self.placements.len()).step_by(CHUNK * CHUNKS_AT_ONCE) {
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    next.par_iter_mut()
                        .enumerate()
                        .for_each(|(index, text)| lines.chunk(first + index * CHUNK, text));
                });
                flush(&ready)
            })?;
            std::mem::swap(&mut ready, &mut next);
        }
        flush(&ready)?;
        out.write_all(if self.placements.is_empty() {
            b"]\n}\n"
        } else {
            b"\n  ]\n}\n"
        })
    }
}

/// A layout, with the parts of its lines that repeat.
struct Lines<'a> {
    layout: &'a Layout,
    layers: Vec<String>,
    sprites: Vec<String>,
    zones: Vec<String>,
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
                .map(|one| format!(", \"sprite\": {}, \"x\": ", quoted(&one.name)))
                .collect(),
            zones: setup.zones.iter().map(|zone| quoted(&zone.name)).collect(),
        }
    }

    /// Replaces `text` by the lines of one chunk.
    fn chunk(&self, first: usize, text: &mut Vec<u8>) {
        // Neighbouring vectors share a cache line, which threads would fight over at every push.
        let mut out = std::mem::take(text);
        out.clear();
        let Layout {
            placements,
            tags,
            unknown,
            ..
        } = self.layout;
        let mut tags = &tags[tags.partition_point(|tag| (tag.placement as usize) < first)..];
        let mut unknown = &unknown.placements[unknown
            .placements
            .partition_point(|own| (own.0 as usize) < first)..];
        for (index, placement) in placements.iter().enumerate().skip(first).take(CHUNK) {
            let pose = &placement.pose;
            push_if(&mut out, index > 0, ",");
            out.extend_from_slice(self.layers[usize::from(placement.layer)].as_bytes());
            push_after(
                &mut out,
                &self.sprites[usize::from(placement.sprite)],
                pose.at.x,
            );
            push_after(&mut out, ", \"y\": ", pose.at.y);
            push_after(&mut out, ", \"rotation\": ", pose.rotation);
            push_after(&mut out, ", \"scale\": ", pose.scale);
            push_if(&mut out, pose.flip_x, ", \"flip_x\": true");
            push_if(&mut out, pose.flip_y, ", \"flip_y\": true");
            if placement.tint != Tint::NONE {
                push_tint(&mut out, placement.tint);
            }
            let own;
            (own, tags) = tags.split_at(
                tags.iter()
                    .take_while(|tag| tag.placement as usize == index)
                    .count(),
            );
            for (nth, tag) in own.iter().enumerate() {
                out.extend_from_slice(if nth == 0 { b", \"zones\": [" } else { b", " });
                out.extend_from_slice(self.zones[usize::from(tag.zone)].as_bytes());
            }
            push_if(&mut out, !own.is_empty(), "]");
            push_if(&mut out, placement.pinned, ", \"pinned\": true");
            if let [(owner, members), rest @ ..] = unknown
                && *owner as usize == index
            {
                out.extend_from_slice(members.as_bytes());
                unknown = rest;
            }
            out.push(b'}');
        }
        *text = out;
    }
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
    let digits = channels
        .map(|byte| [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]));
    out.extend_from_slice(b", \"tint\": \"#");
    out.extend_from_slice(digits.as_flattened());
    out.push(b'"');
}
