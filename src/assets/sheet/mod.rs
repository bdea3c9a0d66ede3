//! Sprite sheets: the files that say where each frame lies in a picture.

mod json;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Frame;
use super::input::locate;
use super::listing::{IMAGE_EXTENSIONS, matches};
use crate::error::{Error, Result};
use crate::files::{Reads, composed, paths};
use crate::geometry::Point;
use crate::limits;

const SHEET_BYTES: u64 = 16 << 20;
const POLYGON_MODE: &str =
    "it is packed as polygons, whose rectangles overlap; export it with the trim mode `Trim`";

/// One picture and the frames in it.
pub(super) struct Page {
    pub image: PathBuf,
    pub entries: Vec<Entry>,
}

/// One frame of a sheet.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// As written, but composed and without an image's extension, which only some exporters keep.
    pub name: String,
    /// What else picks it: its name as written, and its tags.
    pub aliases: Vec<Arc<str>>,
    pub frame: Frame,
    /// The untrimmed size.
    pub size: (u32, u32),
    pub pivot: Option<Point>,
    /// Whether it is a sprite only when picked, because other entries show the same pixels.
    pub is_spare: bool,
}

impl Entry {
    pub fn new(written: &str, frame: Frame, size: (u32, u32)) -> Self {
        let is_art = |extension: &str| {
            IMAGE_EXTENSIONS
                .iter()
                .chain(&["aseprite", "ase", "psd", "tga", "svg"])
                .any(|known| known.eq_ignore_ascii_case(extension))
        };
        let stem = written
            .rsplit_once('.')
            .filter(|(stem, extension)| !stem.is_empty() && is_art(extension));
        let name = composed(stem.map_or(written, |(stem, _)| stem));
        Self {
            name,
            aliases: vec![composed(written).into()],
            frame,
            size,
            pivot: None,
            is_spare: false,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name.as_str()).chain(self.aliases.iter().map(Arc::as_ref))
    }

    pub fn answers_to(&self, pattern: &str) -> bool {
        self.names().any(|name| matches(pattern, name))
    }
}

/// A sheet's file as it is written, before its pictures are looked for.
struct Sheet {
    pages: Vec<(Option<String>, Vec<Entry>)>,
    /// The files that hold its other pages.
    related: Vec<String>,
}

pub(super) fn has_extension(path: &Path) -> bool {
    matches!(paths::extension(path).as_str(), "json" | "xml")
}

/// Whether the start of a text is that of a sheet, and not of a layout, a map or some settings.
pub(super) fn is_announced(start: &str) -> bool {
    let has_key = |key: &str| start.contains(&format!("\"{key}\""));
    match start.trim_start().chars().next() {
        Some('<') => start.contains("<TextureAtlas"),
        Some('{') => has_key("frames") && has_key("frame") && !has_key("beans-layout"),
        _ => false,
    }
}

/// The pages of a sheet, and of the files that it names as its other pages.
pub(super) fn read(path: &Path, reads: &Reads) -> Result<Vec<Page>> {
    let sheet = parse(path, reads)?;
    let mut pages = find_pictures(path, sheet.pages, reads)?;
    let mut seen = vec![reads.real(path)];
    for related in sheet.related {
        let other = locate(paths::folder(path), &related, reads);
        let other = other.map_err(|error| {
            Error::content(path, format!("one of its pages is missing: {error}"))
        })?;
        if !seen.contains(&reads.real(&other)) {
            seen.push(reads.real(&other));
            pages.extend(find_pictures(&other, parse(&other, reads)?.pages, reads)?);
        }
    }
    Ok(pages)
}

fn parse(path: &Path, reads: &Reads) -> Result<Sheet> {
    let text = reads.text(path, SHEET_BYTES)?;
    let sheet = match text.content.trim_start().chars().next() {
        Some('<') => xml::parse(&text)?,
        Some(_) => json::parse(&text)?,
        None => return Err(Error::content(path, "this file is empty")),
    };
    let mut entries = sheet
        .pages
        .iter()
        .flat_map(|(_, entries)| entries)
        .peekable();
    if entries.peek().is_none() {
        let hint = if text.content.contains("beans-layout") {
            "; give a layout to `beans render` or --keep"
        } else {
            ""
        };
        return Err(Error::content(
            path,
            format!("this is not a sprite sheet: it lists no frames{hint}"),
        ));
    }
    let is_near = |pivot: Point| pivot.x.abs() <= limits::LENGTH && pivot.y.abs() <= limits::LENGTH;
    if let Some(entry) = entries.find(|entry| !entry.pivot.is_none_or(is_near)) {
        return Err(Error::limit(
            format!("the pivot of `{}` in {}", entry.name, path.display()),
            "10,000,000 pixels",
        ));
    }
    Ok(sheet)
}

fn find_pictures(
    sheet: &Path,
    pages: Vec<(Option<String>, Vec<Entry>)>,
    reads: &Reads,
) -> Result<Vec<Page>> {
    let folder = paths::folder(sheet);
    // Exporters leave the name out, or keep a path from another machine or the name from before a renaming.
    let namesake = (pages.len() == 1).then(|| sheet.with_extension("png"));
    let find = |written: Option<&str>| {
        let bare = written.and_then(|written| written.rsplit(['/', '\\']).next());
        let stated = written
            .into_iter()
            .chain(bare)
            .filter(|name| !name.is_empty())
            .map(|name| locate(folder, name, reads));
        let tries = stated.chain(namesake.iter().map(|path| reads.existing(path)));
        match tries.reduce(|first, next| {
            if first.is_err() && next.is_ok() {
                next
            } else {
                first
            }
        }) {
            Some(found) => found
                .map_err(|error| Error::content(sheet, format!("its picture is missing: {error}"))),
            None => Err(Error::content(sheet, "one of its pages names no picture")),
        }
    };
    pages
        .into_iter()
        .map(|(written, entries)| {
            Ok(Page {
                image: find(written.as_deref())?,
                entries,
            })
        })
        .collect()
}

/// The nearest whole number of pixels, if `T` can hold it.
fn pixels<T: TryFrom<i64>>(number: f64) -> Option<T> {
    T::try_from(number.round() as i64)
        .ok()
        .filter(|_| number.is_finite())
}
