//! The JSON sheets of Aseprite and TexturePacker.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Entry, POLYGON_MODE, Sheet};
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::{Text, composed};
use crate::geometry::Point;

/// The frames of all tags, added up. A short file can put every frame in every tag.
const TAGGED: usize = 1_000_000;

pub(super) fn parse(text: &Text) -> Result<Sheet> {
    let File {
        frames,
        textures,
        meta,
    } = serde_json::from_str(&text.content).map_err(|error| text.json_mistake(&error))?;
    if textures
        .iter()
        .flat_map(|page| &page.frames.0)
        .chain(&frames.0)
        .any(|record| record.vertices.is_some())
    {
        return Err(Error::content(&text.path, POLYGON_MODE));
    }
    if meta
        .frame_tags
        .iter()
        .map(|tag| tag.span(frames.0.len()).len())
        .sum::<usize>()
        > TAGGED
    {
        return Err(Error::limit(
            format!("the number of tagged frames in {}", text.path.display()),
            "1,000,000",
        ));
    }
    let mut pages: Vec<_> = textures
        .into_iter()
        .map(|page| (page.image, page.frames.entries()))
        .collect();
    if !frames.0.is_empty() {
        let mut entries = frames.entries();
        meta.annotate(&mut entries);
        pages.push((meta.image, entries));
    }
    Ok(Sheet {
        pages,
        related: meta.related_multi_packs,
    })
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a sprite sheet")]
struct File {
    frames: Records,
    /// Phaser's pages.
    textures: Vec<Texture>,
    meta: Meta,
}

#[derive(Deserialize)]
#[serde(expecting = "a page with an image and frames")]
struct Texture {
    image: Option<String>,
    frames: Records,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Meta {
    image: Option<String>,
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    frame_tags: Vec<Tag>,
    slices: Vec<Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Record {
    filename: Option<String>,
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Size>,
    /// Shares of the untrimmed size.
    pivot: Option<Spot>,
    anchor: Option<Spot>,
    vertices: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
struct Tag {
    name: String,
    from: usize,
    to: usize,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
struct Slice {
    name: String,
    keys: Vec<Key>,
}

/// A slice from one frame on.
#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
struct Key {
    frame: usize,
    /// In the untrimmed frame.
    bounds: Area,
    /// In pixels from the corner of the bounds.
    pivot: Option<Spot>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x, y, w and h")]
struct Area {
    x: Whole<i32>,
    y: Whole<i32>,
    w: Whole<u32>,
    h: Whole<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "w and h")]
struct Size {
    w: Whole<u32>,
    h: Whole<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "x and y")]
struct Spot {
    x: f64,
    y: f64,
}

/// A number of pixels, which some exporters write as `16.0`.
#[derive(Clone, Copy)]
struct Whole<T>(T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        super::pixels(number)
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("this number of pixels is out of range"))
    }
}

/// Frames in the order of the file, by which tags count them, from a list or from an object keyed by name.
#[derive(Default)]
struct Records(Vec<Record>);

impl<'de> Deserialize<'de> for Records {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Records {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(record) = list.next_element()? {
            self.0.push(record);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((name, record)) = object.next_entry()? {
            self.0.push(Record {
                filename: Some(name),
                ..record
            });
        }
        Ok(self)
    }
}

impl Records {
    fn entries(&self) -> Vec<Entry> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, record)| record.entry(index))
            .collect()
    }
}

impl Record {
    fn entry(&self, index: usize) -> Entry {
        let stored = self.frame;
        let kept = self.sprite_source_size.unwrap_or(Area {
            x: Whole(0),
            y: Whole(0),
            ..stored
        });
        // Aseprite's inner padding is counted in the frame. A negative place ends up far outside the picture.
        let unpadded = |at: i32, stored: u32, kept: u32| {
            let padding = stored.saturating_sub(kept) / 2;
            (
                at.cast_unsigned().saturating_add(padding),
                stored - 2 * padding,
            )
        };
        // Padding is the same on all sides; any other difference is taken as part of the frame.
        let is_padded = stored.w.0.checked_sub(kept.w.0) == stored.h.0.checked_sub(kept.h.0);
        let inner = if is_padded { kept } else { stored };
        let ((x, width), (y, height)) = (
            unpadded(stored.x.0, stored.w.0, inner.w.0),
            unpadded(stored.y.0, stored.h.0, inner.h.0),
        );
        let frame = Frame {
            x,
            y,
            width,
            height,
            rotated: self.rotated,
            offset: [kept.x.0, kept.y.0],
        };
        let size = self.source_size.map_or(
            (
                width.saturating_add_signed(kept.x.0),
                height.saturating_add_signed(kept.y.0),
            ),
            |size| (size.w.0, size.h.0),
        );
        let pivot = self
            .pivot
            .or(self.anchor)
            .map(|at| Point::new(at.x * f64::from(size.0), at.y * f64::from(size.1)));
        let name = self
            .filename
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| index.to_string());
        Entry {
            pivot,
            ..Entry::new(&name, frame, size)
        }
    }
}

impl Meta {
    /// Applies Aseprite's tags and slices to the frames.
    fn annotate(&self, entries: &mut Vec<Entry>) {
        // Several slices of a lone frame are the sprites. Otherwise slices mark parts of an animation.
        let are_sprites = entries.len() == 1 && self.slices.len() > 1;
        let cut = |slice: &Slice| {
            slice
                .keys
                .first()
                .and_then(|key| Some(key.cut(&slice.name, entries.get(key.frame)?)))
        };
        let slices: Vec<Entry> = self
            .slices
            .iter()
            .filter_map(cut)
            .map(|entry| Entry {
                is_spare: !are_sprites,
                ..entry
            })
            .collect();
        for tag in &self.frame_tags {
            let name: Arc<str> = composed(&tag.name).into();
            tag.span(entries.len())
                .for_each(|index| entries[index].aliases.push(name.clone()));
        }
        let pivoted = self
            .slices
            .iter()
            .find(|slice| !are_sprites && slice.keys.iter().any(|key| key.pivot.is_some()));
        let keys = pivoted.map_or(&[][..], |slice| &slice.keys);
        for (index, entry) in entries.iter_mut().enumerate() {
            let current = keys[..keys.partition_point(|key| key.frame <= index)].last();
            entry.pivot = entry.pivot.or(current.and_then(Key::pivot_in_frame));
            entry.is_spare = are_sprites;
        }
        entries.extend(slices);
    }
}

impl Tag {
    fn span(&self, frames: usize) -> Range<usize> {
        self.from..self.to.saturating_add(1).min(frames)
    }
}

impl Key {
    fn pivot_in_frame(&self) -> Option<Point> {
        self.pivot.map(|at| {
            Point::new(
                at.x + f64::from(self.bounds.x.0),
                at.y + f64::from(self.bounds.y.0),
            )
        })
    }

    /// The part of `whole` under this slice. Trimming may have removed some of it. Aseprite never turns a frame.
    fn cut(&self, name: &str, whole: &Entry) -> Entry {
        let overlap = |at: u32, length: u32, offset: i32, start: i32, wanted: u32| {
            let shift = i64::from(offset) - i64::from(start);
            let [skipped, end] =
                [-shift, i64::from(wanted) - shift].map(|edge| edge.clamp(0, length.into()) as u32);
            (
                at.saturating_add(skipped),
                end - skipped,
                shift.clamp(0, i32::MAX.into()) as i32,
            )
        };
        let (Area { x, y, w, h }, outer) = (self.bounds, whole.frame);
        let (x, width, left) = overlap(outer.x, outer.width, outer.offset[0], x.0, w.0);
        let (y, height, top) = overlap(outer.y, outer.height, outer.offset[1], y.0, h.0);
        let frame = Frame {
            x,
            y,
            width,
            height,
            rotated: false,
            offset: [left, top],
        };
        Entry {
            pivot: self.pivot.map(|at| Point::new(at.x, at.y)),
            ..Entry::new(name, frame, (w.0, h.0))
        }
    }
}
