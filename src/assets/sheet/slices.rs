//! Aseprite's slices: named rectangles that are sprites, or that give frames their pivots.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::entry::Entry;
use super::number::{Area, Pixels, Position};
use super::timeline::Timeline;
use crate::assets::Frame;
use crate::geometry::Point;

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
pub struct Slice {
    pub name: String,
    /// Sorted by frame. A slice with none marks nothing.
    #[serde(default)]
    pub keys: Vec<Key>,
}

/// A slice from one frame on.
#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
pub struct Key {
    frame: usize,
    /// In the untrimmed frame.
    bounds: Area,
    /// In pixels from the corner of the bounds.
    pivot: Option<Position>,
}

/// What slices make of some frames.
pub struct Sliced<'s> {
    /// An entry for each slice, after the number of the frame that it is cut from.
    pub parts: Vec<(usize, Entry)>,
    /// The slice that gave the frames their pivots.
    pivots_from: Option<&'s Slice>,
}

/// Adds an entry for each slice of a sheet, and gives the frames their pivots.
pub fn apply(
    slices: &[Slice],
    timeline: &Timeline,
    entries: &mut Vec<Entry>,
    warnings: &mut Vec<String>,
) {
    let sliced = slice(slices, &timeline.numbers(), entries);
    if let Some(slice) = sliced.pivots_from
        && timeline.files.len() > 1
        && !timeline.is_split_by_tag()
    {
        warnings.push(format!(
            "it joins several files, and does not say which one the slice `{}` is from; \
             all frames take its pivot, unless --pivot gives another",
            slice.name
        ));
    }
    entries.extend(sliced.parts.into_iter().map(|(_, part)| part));
}

/// Cuts the slices from the `frames`, which have these `numbers`, and gives those their pivots.
pub fn slice<'s>(slices: &'s [Slice], numbers: &[usize], frames: &mut [Entry]) -> Sliced<'s> {
    let slices: Vec<&Slice> = slices
        .iter()
        .filter(|slice| !slice.keys.is_empty())
        .collect();
    let mut parts = cut_out(&slices, numbers, frames);
    // Several slices of a lone frame are the sprites. Otherwise slices mark parts of an animation.
    if let [frame] = frames
        && slices.len() > 1
    {
        frame.is_spare = true;
        let pivots_from = None;
        return Sliced { parts, pivots_from };
    }
    for (_, part) in &mut parts {
        part.is_spare = true;
    }
    let pivots_from = slices.into_iter().find(|slice| slice.has_pivot());
    if let Some(slice) = pivots_from {
        for (frame, &number) in frames.iter_mut().zip(numbers) {
            frame.pivot = frame.pivot.or(slice.pivot_in_frame(number));
        }
    }
    Sliced { parts, pivots_from }
}

/// Each slice, from the first entry that shows the frame of its first key.
fn cut_out(slices: &[&Slice], numbers: &[usize], entries: &[Entry]) -> Vec<(usize, Entry)> {
    let mut by_number = BTreeMap::new();
    for (&number, entry) in numbers.iter().zip(entries) {
        by_number.entry(number).or_insert(entry);
    }
    let mut parts = Vec::new();
    for slice in slices {
        let key = &slice.keys[0];
        if let Some(whole) = by_number.get(&key.frame) {
            parts.push((key.frame, key.cut(&slice.name, whole.frame)));
        }
    }
    parts
}

impl Slice {
    fn has_pivot(&self) -> bool {
        self.keys.iter().any(|key| key.pivot.is_some())
    }

    fn pivot_in_frame(&self, number: usize) -> Option<Point> {
        let begun = self.keys.partition_point(|key| key.frame <= number);
        let key = self.keys[..begun].last()?;
        let corner = Point::new(key.bounds.x.0.into(), key.bounds.y.0.into());
        Some(Point::from(key.pivot?) + corner)
    }
}

impl Key {
    pub fn new(frame: usize, [x, y]: [i32; 2], size: (u32, u32), pivot: Option<Point>) -> Self {
        Self {
            frame,
            bounds: Area {
                x: Pixels(x),
                y: Pixels(y),
                w: Pixels(size.0),
                h: Pixels(size.1),
            },
            pivot: pivot.map(Position::from),
        }
    }

    /// The part of `whole` under this slice. Aseprite never turns a frame.
    fn cut(&self, name: &str, whole: Frame) -> Entry {
        let Area { x, y, w, h } = self.bounds;
        let across = Overlap::new((whole.offset[0], whole.width), (x.0, w.0));
        let down = Overlap::new((whole.offset[1], whole.height), (y.0, h.0));
        let frame = Frame {
            x: whole.x.saturating_add(across.in_frame),
            y: whole.y.saturating_add(down.in_frame),
            width: across.length,
            height: down.length,
            rotated: false,
            anticlockwise: false,
            offset: [across.in_slice, down.in_slice],
        };
        Entry {
            pivot: self.pivot.map(Point::from),
            ..Entry::new(name, frame, (w.0, h.0))
        }
    }
}

/// What a slice has in common with a trimmed frame, along one axis.
struct Overlap {
    /// Where it starts in each.
    in_frame: u32,
    in_slice: i32,
    length: u32,
}

impl Overlap {
    /// Both are a start and a length in the untrimmed frame.
    fn new(
        (frame_start, frame_length): (i32, u32),
        (slice_start, slice_length): (i32, u32),
    ) -> Self {
        let shift = i64::from(frame_start) - i64::from(slice_start);
        let [start, end] = [-shift, i64::from(slice_length) - shift]
            .map(|edge| edge.clamp(0, frame_length.into()) as u32);
        Self {
            in_frame: start,
            in_slice: shift.clamp(0, i32::MAX.into()) as i32,
            length: end - start,
        }
    }
}
