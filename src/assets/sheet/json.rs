//! The JSON sheets of Aseprite and TexturePacker.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::entry::{Entry, POLYGON_MODE, Page, Sheet, trim_offset};
use super::number::{Area, Flag, Number, Position, Size};
use super::slices::{self, Slice};
use super::tags::{self, Tag};
use super::timeline::{Layer, Timeline};
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::Text;

pub(super) fn parse(text: &Text) -> Result<Sheet> {
    let file: File =
        serde_json::from_str(&text.content).map_err(|error| text.json_mistake(&error))?;
    let of_textures = file.textures.iter().flat_map(|page| &page.frames.0);
    if of_textures
        .chain(&file.frames.0)
        .any(|record| record.vertices.is_some())
    {
        return Err(Error::content(&text.path, POLYGON_MODE));
    }
    let mut sheet = Sheet::default();
    for texture in file.textures {
        sheet.pages.push(Page {
            picture: texture.image,
            normal_map: texture.normal_map.as_str().map(String::from),
            size: size_of_picture(texture.size),
            is_premultiplied: false,
            entries: texture.frames.entries(),
        });
    }
    let meta = file.meta;
    if !file.frames.0.is_empty() {
        let mut entries = file.frames.entries();
        meta.annotate(&mut entries, &mut sheet, text)?;
        sheet.pages.push(Page {
            picture: meta.image,
            normal_map: meta.normal_map.as_str().map(String::from),
            size: size_of_picture(meta.size),
            is_premultiplied: false,
            entries,
        });
    }
    sheet.related = meta.related_multi_packs;
    Ok(sheet)
}

fn size_of_picture(size: Value) -> Option<(u32, u32)> {
    let size = Size::deserialize(size).ok()?;
    Some((size.w.0, size.h.0))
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
#[serde(
    rename_all = "camelCase",
    expecting = "a page with an image and frames"
)]
struct Texture {
    image: Option<String>,
    frames: Records,
    #[serde(default)]
    normal_map: Value,
    #[serde(default)]
    size: Value,
}

/// What serves only as a hint is a [`Value`], so that a form we don't know refuses no sheet.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Meta {
    image: Option<String>,
    related_multi_packs: Vec<String>,
    #[serde(rename = "frameTags")]
    frame_tags: Vec<Tag>,
    slices: Vec<Slice>,
    #[serde(rename = "normalMap")]
    normal_map: Value,
    size: Value,
    layers: Value,
    version: Value,
}

impl Meta {
    /// Applies Aseprite's tags and slices to the frames.
    fn annotate(&self, entries: &mut Vec<Entry>, sheet: &mut Sheet, text: &Text) -> Result<()> {
        let layers = Vec::<Layer>::deserialize(&self.layers).unwrap_or_default();
        let timeline = Timeline::new(entries, &layers);
        let version = self.version.as_str().unwrap_or_default();
        sheet.doubts =
            tags::apply(&self.frame_tags, &timeline, version, entries).ok_or_else(|| {
                let what = format!("the number of tagged frames in {}", text.path.display());
                Error::limit(what, "1,000,000")
            })?;
        if is_split_grid(entries) {
            // Slices mark places in the whole picture, which is not in the sheet.
            name_as_cells(entries);
        } else {
            slices::apply(&self.slices, &timeline, entries, &mut sheet.warnings);
        }
        Ok(())
    }
}

/// Aseprite gives all the cells of a frame that frame's name.
fn is_split_grid(entries: &[Entry]) -> bool {
    let mut neighbours = entries.iter().zip(&entries[1..]);
    neighbours.any(|(a, b)| a.name == b.name && a.cropped_at != b.cropped_at)
}

/// Adds each cell's column and row to its name. The frame's name still picks them all.
fn name_as_cells(entries: &mut [Entry]) {
    for entry in entries {
        let [x, y] = entry.cropped_at.unwrap_or_default().map(i64::from);
        let column = x.div_euclid(entry.size.0.max(1).into());
        let row = y.div_euclid(entry.size.1.max(1).into());
        entry.aliases.push(entry.name.as_str().into());
        entry.name = format!("{}_{column}_{row}", entry.name);
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
struct Record {
    filename: Option<String>,
    frame: Area,
    rotated: Option<Flag>,
    /// The part of the untrimmed picture that was kept.
    sprite_source_size: Option<Area<Option<Number>>>,
    source_size: Option<Size>,
    /// Shares of the untrimmed size.
    pivot: Option<Position>,
    anchor: Option<Position>,
    vertices: Option<IgnoredAny>,
}

impl Record {
    fn entry(&self, index: usize) -> Entry {
        let frame = self.frame();
        let size = match self.source_size {
            Some(size) => (size.w.0, size.h.0),
            None => (
                frame.width.saturating_add_signed(frame.offset[0]),
                frame.height.saturating_add_signed(frame.offset[1]),
            ),
        };
        let mut entry = match self.filename.as_deref() {
            None | Some("") => Entry::new(&index.to_string(), frame, size),
            Some(name) => Entry::new(name, frame, size),
        };
        entry.pivot = self
            .pivot
            .or(self.anchor)
            .map(|shares| entry.at(shares.into()));
        entry
    }

    fn frame(&self) -> Frame {
        let stored = self.frame;
        let padding = self.inner_padding();
        let offset = self
            .sprite_source_size
            .map_or([None; 2], |kept| [kept.x, kept.y]);
        // A negative place ends up far outside the picture, which is reported.
        Frame {
            x: stored.x.0.cast_unsigned().saturating_add(padding),
            y: stored.y.0.cast_unsigned().saturating_add(padding),
            width: stored.w.0 - 2 * padding,
            height: stored.h.0 - 2 * padding,
            rotated: self.rotated.is_some_and(|flag| flag.0),
            anticlockwise: false,
            offset: offset.map(|at| at.map_or(0, |at| trim_offset(at.0))),
        }
    }

    /// Aseprite counts its inner padding in the frame. It is the same on all sides, so any other
    /// difference from the kept size is taken as part of the frame.
    fn inner_padding(&self) -> u32 {
        let Some(kept) = self.sprite_source_size else {
            return 0;
        };
        let across = self.frame.w.0.saturating_sub(kept.w.0);
        let down = self.frame.h.0.saturating_sub(kept.h.0);
        if across == down { across / 2 } else { 0 }
    }
}

/// Frames in the order of the file, from a list or from an object keyed by name.
#[derive(Default)]
struct Records(Vec<Record>);

impl Records {
    fn entries(&self) -> Vec<Entry> {
        let records = self.0.iter().enumerate();
        records.map(|(index, record)| record.entry(index)).collect()
    }
}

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
