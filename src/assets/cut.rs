//! Cutting one image or sheet into sprites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::decode::area;
use super::input::Pick;
use super::listing::{self, STAND_IN};
use super::sheet::{Entry, Page};
use super::source::Art;
use super::{Frame, Source};
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::limits;

/// What one file gave.
#[derive(Default)]
pub(super) struct Cut {
    pub sources: Vec<Source>,
    /// Each is only a warning if the input has other sprites.
    pub blanks: Vec<Error>,
    /// The names that the pick did not fit.
    pub passed_over: BTreeSet<String>,
    pub warnings: Vec<String>,
}

impl Cut {
    fn add(&mut self, art: Art, stand_in: Option<Art>, entry: Option<&Entry>) -> Result<()> {
        if art.is_blank() {
            self.blanks
                .push(art.fault(format!("`{}` is fully transparent", art.name)));
        } else {
            self.sources.push(Source::new(
                art,
                stand_in,
                entry.and_then(|entry| entry.pivot),
            )?);
        }
        Ok(())
    }
}

/// Cuts files into sprites.
pub(super) struct Cutter<'a> {
    pub pick: Option<&'a Pick>,
    pub cell: Option<(u32, u32)>,
    pub reads: &'a Reads,
}

impl Cutter<'_> {
    pub fn image(&self, path: &Path) -> Result<Cut> {
        let read = |path: &Path| Art::read(path, listing::stem(path), self.reads);
        let (art, stand_in) = (
            read(path)?,
            listing::stand_in_for(path, self.reads)
                .as_deref()
                .map(read)
                .transpose()?,
        );
        let mut cut = Cut::default();
        let entries = match (self.pick, self.cell) {
            (Some(&Pick::Rectangle(rectangle @ [x, y, width, height])), _) => {
                vec![Entry::new(
                    &format!("{}_{x}_{y}_{width}_{height}", art.name),
                    Frame::plain(rectangle),
                    (width, height),
                )]
            }
            (_, Some(cell)) => cells(&art, cell, &mut cut.warnings)?,
            (Some(Pick::Names(pattern)), None) if !listing::matches(pattern, &art.name) => {
                return Ok(Cut {
                    passed_over: [art.name].into(),
                    ..cut
                });
            }
            _ => return cut.add(art, stand_in, None).map(|()| cut),
        };
        for entry in &entries {
            if self.takes(entry, &mut cut) {
                let part = |art: &Art, suffix| {
                    art.part(format!("{}{suffix}", entry.name), entry.frame, entry.size)
                };
                cut.add(
                    part(&art, "")?,
                    stand_in
                        .as_ref()
                        .map(|art| part(art, STAND_IN))
                        .transpose()?,
                    None,
                )?;
            }
        }
        // A grid is expected to have empty cells.
        if entries.len() > 1 && !cut.sources.is_empty() {
            cut.blanks.clear();
        }
        Ok(cut)
    }

    pub fn sheet(&self, path: &Path, pages: &[Page]) -> Result<Cut> {
        if let Some(Pick::Rectangle(_)) = self.pick {
            return Err(Error::content(
                path,
                "a sheet's frames are picked by name; pick a rectangle from its picture",
            ));
        }
        let entries = || pages.iter().flat_map(|page| &page.entries);
        check_count(path, entries().count() as u64)?;
        if entries()
            .map(|entry| area(entry.size).max(area((entry.frame.width, entry.frame.height))))
            .fold(0, u64::saturating_add)
            > limits::PICTURE_PIXELS
        {
            return Err(Error::limit(
                format!("the area of the frames in {}", path.display()),
                "2^30 pixels",
            ));
        }
        let mut frames = Vec::new();
        for Page { image, entries } in pages {
            let picture = Art::read(image, String::new(), self.reads)?;
            for entry in entries {
                let art = picture.part(entry.name.clone(), entry.frame, entry.size);
                frames.push((entry, art.map_err(|error| Error::content(path, error))?));
            }
        }
        let by_name: BTreeMap<&str, &Art> = frames
            .iter()
            .map(|(entry, art)| (entry.name.as_str(), art))
            .collect();
        let mut cut = Cut::default();
        for (entry, art) in &frames {
            let is_stand_in = entry
                .name
                .strip_suffix(STAND_IN)
                .is_some_and(|name| by_name.contains_key(name));
            if !is_stand_in && self.takes(entry, &mut cut) {
                let stand_in = by_name.get(format!("{}{STAND_IN}", entry.name).as_str());
                cut.add(art.clone(), stand_in.copied().cloned(), Some(entry))?;
            }
        }
        Ok(cut)
    }

    fn takes(&self, entry: &Entry, cut: &mut Cut) -> bool {
        match self.pick {
            Some(Pick::Names(pattern)) if !entry.answers_to(pattern) => {
                cut.passed_over.extend(entry.names().map(String::from));
                false
            }
            Some(Pick::Names(pattern)) => !entry.is_spare || pattern != "*",
            _ => !entry.is_spare,
        }
    }
}

/// The whole cells of an image in reading order, each named for its column and row.
fn cells(art: &Art, (width, height): (u32, u32), warnings: &mut Vec<String>) -> Result<Vec<Entry>> {
    let (across, down) = art.size;
    let (columns, rows) = (
        across.checked_div(width).unwrap_or(0),
        down.checked_div(height).unwrap_or(0),
    );
    let misfit = |how| {
        art.fault(format!(
            "at {across} x {down} pixels, it {how} cells of {width} x {height}"
        ))
    };
    if columns == 0 || rows == 0 {
        return Err(misfit("is too small for"));
    }
    if (columns * width, rows * height) != art.size {
        warnings.push(format!(
            "{}; the rest is left out",
            misfit("does not divide into")
        ));
    }
    check_count(&art.path, area((columns, rows)))?;
    let cell = |(column, row): (u32, u32)| {
        let frame = Frame::plain([column * width, row * height, width, height]);
        Entry::new(
            &format!("{}_{column}_{row}", art.name),
            frame,
            (width, height),
        )
    };
    Ok((0..rows)
        .flat_map(|row| (0..columns).map(move |column| (column, row)))
        .map(cell)
        .collect())
}

fn check_count(sheet: &Path, frames: u64) -> Result<()> {
    if frames > limits::KINDS as u64 {
        return Err(Error::limit(
            format!("{}, with {frames} frames,", sheet.display()),
            "65,535 sprites",
        ));
    }
    Ok(())
}
