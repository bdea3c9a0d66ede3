//! The `.atlas` files of libGDX and Spine, in their old syntax and their new one.

use std::collections::BTreeMap;

use super::entry::{Entry, POLYGON_MODE, Page, Sheet, trim_offset, whole_pixels};
use super::overlap;
use crate::assets::Frame;
use crate::error::{Error, Result};
use crate::files::Text;

/// The old syntax gives all of these for every region.
const OLD_KEYS: [&str; 6] = ["rotate", "xy", "size", "orig", "offset", "index"];

pub(super) fn parse(text: &Text) -> Result<Sheet> {
    let blocks = blocks(text);
    check_ending(&blocks)?;
    let mut sheet = Sheet::default();
    for block in &blocks {
        match sheet.pages.last_mut() {
            Some(page) if !block.is_page => page.entries.push(block.region()?),
            _ => sheet.pages.push(block.page()),
        }
    }
    // Spine packs meshes as polygons without saying so.
    let mut overlaps = sheet.pages.iter().map(|page| overlap::find(&page.entries));
    if let Some([first, second]) = overlaps.find_map(|pair| pair) {
        sheet.warnings.push(format!(
            "`{}` and `{}` overlap in the picture, and may show parts of each other; \
             if it is packed as polygons, pack it as rectangles",
            first.name, second.name
        ));
    }
    Ok(sheet)
}

/// A name, and the lines of `key: value` that follow it.
struct Block<'a> {
    text: &'a Text,
    name: Span<'a>,
    /// Whether it is the first, or follows an empty line.
    is_page: bool,
    fields: BTreeMap<&'a str, Span<'a>>,
}

/// Some of the text, and the byte offset of its line.
#[derive(Clone, Copy)]
struct Span<'a> {
    content: &'a str,
    offset: usize,
}

/// Fields before the first name are a header, which says nothing of frames.
fn blocks(text: &Text) -> Vec<Block<'_>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut is_page = true;
    let mut offset = 0;
    let line_end = if text.content.contains('\n') {
        '\n'
    } else {
        '\r'
    };
    for line in text.content.split_inclusive(line_end) {
        let content = line.trim();
        match content.split_once(':') {
            _ if content.is_empty() => is_page = true,
            Some((key, value)) => {
                let content = value.trim();
                if let Some(block) = blocks.last_mut() {
                    block.fields.insert(key.trim(), Span { content, offset });
                }
            }
            None => blocks.push(Block {
                text,
                name: Span { content, offset },
                is_page: std::mem::take(&mut is_page),
                fields: BTreeMap::new(),
            }),
        }
        offset += line.len();
    }
    // People space regions apart, and only they have a place.
    for block in blocks.iter_mut().skip(1) {
        block.is_page &= !block.has("xy") && !block.has("bounds");
    }
    blocks
}

/// The format has no end mark, so a truncation shows only by what the last region lacks.
fn check_ending(blocks: &[Block]) -> Result<()> {
    let [.., previous, last] = blocks else {
        return Ok(());
    };
    let is_complete = |block: &Block| OLD_KEYS.iter().all(|key| block.has(key));
    if last.is_page || last.region().is_err_and(|_| last.is_cut_off()) {
        return Err(last.text.truncated());
    }
    if is_complete(previous) && !is_complete(last) {
        return Err(last.text.truncated());
    }
    Ok(())
}

impl Block<'_> {
    fn page(&self) -> Page {
        // The size serves only as a check, so one that makes no sense is passed over.
        let size = self.pixels("size").unwrap_or(None);
        Page {
            picture: Some(self.name.content.into()),
            normal_map: None,
            size: size.map(|[width, height]| (width, height)),
            is_premultiplied: self.get("pma") == Some("true"),
            entries: Vec::new(),
        }
    }

    fn region(&self) -> Result<Entry> {
        let rectangle = match (self.pixels("bounds")?, self.pixels("xy")?) {
            (Some(bounds), _) => bounds,
            (None, Some([x, y])) => {
                let [width, height] = self.pixels("size")?.ok_or_else(|| self.lacks("size"))?;
                [x, y, width, height]
            }
            (None, None) => return Err(self.lacks("bounds")),
        };
        let [_, _, width, height] = rectangle;
        let ([left, bottom], untrimmed) = match self.numbers("offsets")? {
            Some([left, bottom, width, height]) => ([left, bottom], Some([width, height])),
            None => (
                self.numbers("offset")?.unwrap_or_default(),
                self.numbers("orig")?,
            ),
        };
        let size = match untrimmed.map(|size| size.map(whole_pixels)) {
            Some([Some(width @ 1..), Some(height @ 1..)]) => (width, height),
            _ => (width, height),
        };
        let top = f64::from(size.1) - f64::from(height) - bottom;
        let (rotated, anticlockwise) = self.turn()?;
        let frame = Frame {
            rotated,
            anticlockwise,
            offset: [left, top].map(trim_offset),
            ..Frame::plain(rectangle)
        };
        let mut entry = Entry::new(self.name.content, frame, size);
        // The frames of an animation share a name, which picks them all.
        if let Some([index]) = self.numbers("index")?.filter(|&[index]| index >= 0.0) {
            entry.aliases.push(entry.name.as_str().into());
            entry.name = format!("{}_{index}", entry.name);
        }
        Ok(entry)
    }

    /// Whether it is stored turned a quarter, and whether that is anticlockwise.
    fn turn(&self) -> Result<(bool, bool)> {
        match self.get("rotate").map(str::to_lowercase).as_deref() {
            None | Some("false" | "0") => Ok((false, false)),
            Some("true" | "90") => Ok((true, true)),
            Some("270") => Ok((true, false)),
            // A rectangle gains nothing from half a turn.
            Some("180") => Err(Error::content(&self.text.path, POLYGON_MODE)),
            Some(_) => Err(self.misread("rotate", "true, false, 90 or 270")),
        }
    }

    fn pixels<const COUNT: usize>(&self, key: &str) -> Result<Option<[u32; COUNT]>> {
        self.list(key, whole_pixels)
    }

    fn numbers<const COUNT: usize>(&self, key: &str) -> Result<Option<[f64; COUNT]>> {
        self.list(key, |number| number.is_finite().then_some(number))
    }

    fn list<T, const COUNT: usize>(
        &self,
        key: &str,
        convert: fn(f64) -> Option<T>,
    ) -> Result<Option<[T; COUNT]>> {
        let Some(written) = self.get(key) else {
            return Ok(None);
        };
        let parts = written.split(',');
        let parts = parts.map(|part| convert(part.trim().parse().ok()?));
        let list: Option<Vec<T>> = parts.collect();
        match list.and_then(|list| list.try_into().ok()) {
            Some(list) => Ok(Some(list)),
            None if COUNT == 1 => Err(self.misread(key, "a number")),
            None => Err(self.misread(key, &format!("{COUNT} numbers of pixels"))),
        }
    }

    fn has(&self, key: &str) -> bool {
        self.fields.contains_key(key)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(|value| value.content)
    }

    /// Whether the text ends within a line of this block, or before its size.
    fn is_cut_off(&self) -> bool {
        !self.text.content.ends_with(['\n', '\r']) || !(self.has("bounds") || self.has("size"))
    }

    fn misread(&self, key: &str, expected: &str) -> Error {
        let Span { content, offset } = self.fields[key];
        let reason = format!("`{key}` must be {expected}, not `{content}`");
        self.text.mistake(offset, reason)
    }

    fn lacks(&self, key: &str) -> Error {
        let reason = format!("this frame has no `{key}`");
        self.text.mistake(self.name.offset, reason)
    }
}
