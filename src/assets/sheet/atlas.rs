//! A sheet with its pictures, and the files that hold its other pages.

use std::path::{Path, PathBuf};

use super::entry::{Entry, Page, TagDoubt};
use super::parse::{SHEET_BYTES, is_embedded, parse};
use crate::assets::decode::area;
use crate::assets::listing::locate;
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::geometry::Point;
use crate::limits;

/// All the pages of a sheet.
#[derive(Default)]
pub struct Atlas {
    path: PathBuf,
    /// Each after the file that holds its picture.
    pub pages: Vec<(PathBuf, Page)>,
    normal_maps: Vec<PathBuf>,
    pub doubts: Vec<TagDoubt>,
    pub warnings: Vec<String>,
}

impl Atlas {
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        let mut atlas = Self {
            path: path.into(),
            ..Self::default()
        };
        let related = atlas.add_file(path, reads)?;
        let mut seen = vec![reads.real(path)];
        for written in related {
            let other = locate(paths::folder(path), &written, reads)
                .map_err(|error| atlas.fault(format!("one of its pages is missing: {error}")))?;
            let real = reads.real(&other);
            if !seen.contains(&real) {
                seen.push(real);
                atlas.add_file(&other, reads)?;
            }
        }
        let pages = atlas.pages.iter();
        check_limits(path, pages.flat_map(|(_, page)| &page.entries))?;
        Ok(atlas)
    }

    /// The image files that belong to the sheet.
    pub fn images(&self) -> impl Iterator<Item = &PathBuf> {
        let pictures = self.pages.iter().map(|(picture, _)| picture);
        pictures.chain(&self.normal_maps)
    }

    pub fn fault(&self, reason: impl ToString) -> Error {
        Error::content(&self.path, reason)
    }

    /// Adds the pages of one file, and gives the files that it names as its other pages.
    fn add_file(&mut self, path: &Path, reads: &Reads) -> Result<Vec<String>> {
        let sheet = parse(&reads.text(path, SHEET_BYTES)?)?;
        let is_only_page = sheet.pages.len() == 1;
        for page in sheet.pages {
            if let Some(written) = &page.normal_map
                && let Ok(normal_map) = find_image(path, written, reads)
            {
                reads.record(&normal_map);
                self.normal_maps.push(normal_map);
            }
            let written = page.picture.as_deref().unwrap_or_default();
            let picture = find_picture(path, written, is_only_page, reads)?;
            self.pages.push((picture, page));
        }
        self.doubts.extend(sheet.doubts);
        self.warnings.extend(sheet.warnings);
        Ok(sheet.related)
    }
}

/// Refuses the entries of a file if they are too many, too large or pivot too far away.
pub fn check_limits<'e>(path: &Path, entries: impl Iterator<Item = &'e Entry>) -> Result<()> {
    let mut count = 0;
    let mut pixels: u64 = 0;
    for entry in entries {
        count += 1;
        pixels = pixels.saturating_add(area(entry.size).max(area(entry.frame.stored_size())));
        if !entry.pivot.is_none_or(is_within_limits) {
            let what = format!("the pivot of `{}` in {}", entry.name, path.display());
            return Err(Error::limit(what, "10,000,000 pixels"));
        }
    }
    check_count(path, count)?;
    if pixels > limits::PICTURE_PIXELS {
        let what = format!("the area of the frames in {}", path.display());
        return Err(Error::limit(what, "2^30 pixels"));
    }
    Ok(())
}

fn is_within_limits(pivot: Point) -> bool {
    pivot.x.abs() <= limits::LENGTH && pivot.y.abs() <= limits::LENGTH
}

/// Refuses more frames than a layout has room for.
pub fn check_count(sheet: &Path, frames: u64) -> Result<()> {
    if frames > limits::KINDS as u64 {
        let what = format!("{}, with {frames} frames,", sheet.display());
        return Err(Error::limit(what, "65,535 sprites"));
    }
    Ok(())
}

/// The file that holds a page's picture, which for an embedded one is the sheet.
fn find_picture(sheet: &Path, written: &str, is_only_page: bool, reads: &Reads) -> Result<PathBuf> {
    // Exporters leave the name out, or keep the one from before a renaming.
    let namesake = is_only_page.then(|| reads.existing(&sheet.with_extension("png")));
    let found = match namesake {
        Some(Ok(namesake)) if is_embedded(written) => Ok(namesake),
        Some(Err(_)) if is_embedded(written) => Ok(sheet.into()),
        None if is_embedded(written) => {
            let reason = "it has several embedded pictures; export it with its pictures as files";
            return Err(Error::content(sheet, reason));
        }
        None if written.is_empty() => {
            return Err(Error::content(sheet, "one of its pages names no picture"));
        }
        Some(namesake) if written.is_empty() => namesake,
        Some(Ok(namesake)) => Ok(find_image(sheet, written, reads).unwrap_or(namesake)),
        _ => find_image(sheet, written, reads),
    };
    found.map_err(|error| Error::content(sheet, format!("its picture is missing: {error}")))
}

/// The image where the sheet says, or else beside the sheet: the path may be another computer's.
fn find_image(sheet: &Path, written: &str, reads: &Reads) -> Result<PathBuf> {
    let folder = paths::folder(sheet);
    let bare = written.rsplit(['/', '\\']).next().unwrap_or_default();
    match locate(folder, written, reads) {
        Err(error) if !bare.is_empty() => locate(folder, bare, reads).or(Err(error)),
        found => found,
    }
}
