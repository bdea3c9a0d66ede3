//! From one input to the sprites that it stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::decode::area;
use super::input::{Input, Pick, locate};
use super::listing::{self, STAND_IN};
use super::sheet::{self, Entry, Page};
use super::source::Art;
use super::{Frame, Source};
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, paths};
use crate::limits;

/// The sprites of an input, in an order that is the same everywhere.
#[derive(Debug, Default)]
pub struct Gathered {
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
}

/// Reads an image, a sheet, a folder or a pattern, with its pick and weight, from `folder`.
///
/// Plain images are cut into cells of the size `cell`. Folders and patterns leave out the files that `skip` names.
/// There is at least one sprite, unless the input is another image's `_col`.
pub fn gather(
    input: &str,
    folder: &Path,
    cell: Option<(u32, u32)>,
    skip: &dyn Fn(&Path) -> bool,
    reads: &Reads,
) -> Result<Gathered> {
    let Input { path, pick, weight } = Input::parse(input, folder)?;
    let (target, found) = match locate(folder, &path) {
        Ok(file) if !file.is_dir() => (file, None),
        Ok(folder) => (folder.clone(), Some(listing::entries(&folder)?)),
        Err(_) if listing::is_pattern(&path) => (folder.join(&path), Some(listing::expand(folder, &path)?)),
        Err(error) => return Err(error),
    };
    let mut files = match found {
        Some(found) => art_among(found, &target, skip)?,
        None => vec![target.clone()],
    };
    files.retain(|file| !listing::is_stand_in(file));
    if files.is_empty() {
        let warning = format!("{} holds the collision shape of another image, and is not a sprite", target.display());
        return Ok(Gathered { sources: Vec::new(), warnings: vec![warning] });
    }
    let (sheets, mut images): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| listing::is_sheet(file));
    let pages = sheets.iter().map(|sheet| sheet::read(sheet, reads)).collect::<Result<Vec<_>>>()?;
    let pictures: BTreeSet<PathBuf> = pages.iter().flatten().map(|page| paths::real(&page.image)).collect();
    images.retain(|image| !pictures.contains(&paths::real(image)));

    let cutter = Cutter { pick: pick.as_ref(), cell, reads };
    let of_images = images.par_iter().map(|image| cutter.image(image));
    let of_sheets = sheets.par_iter().zip(&pages).map(|(sheet, pages)| cutter.sheet(sheet, pages));
    // Collected in order first, so that the same fault is reported on every run.
    let cuts = of_images.chain(of_sheets).collect::<Vec<_>>().into_iter().collect::<Result<Vec<Cut>>>()?;
    let mut gathered = combine(cuts, &target, pick.as_ref())?;
    gathered.sources.iter_mut().for_each(|source| source.weight = weight);
    Ok(gathered)
}

fn art_among(found: Vec<PathBuf>, target: &Path, skip: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let has_folders = found.iter().any(|path| path.is_dir());
    let art: Vec<_> = found.into_iter().filter(|file| !skip(file) && listing::is_art(file)).collect();
    if art.is_empty() {
        let hint = if has_folders { "; to look into folders too, use a pattern with `**`" } else { "" };
        return Err(Error::content(target, format!("found no PNG, JPEG, WebP, GIF or BMP image, and no sheet{hint}")));
    }
    Ok(art)
}

fn combine(cuts: Vec<Cut>, target: &Path, pick: Option<&Pick>) -> Result<Gathered> {
    let mut all = Cut::default();
    for cut in cuts {
        all.sources.extend(cut.sources);
        all.blanks.extend(cut.blanks);
        all.passed_over.extend(cut.passed_over);
        all.warnings.extend(cut.warnings);
    }
    // Pages that name each other are each found twice.
    let mut seen = BTreeSet::new();
    all.sources.retain(|source| seen.insert((source.name.clone(), source.image.clone(), source.frame)));
    if all.sources.is_empty() {
        return Err(match (all.blanks.into_iter().next(), pick) {
            (Some(blank), _) => blank,
            (None, Some(Pick::Names(name))) => {
                Error::content(target, unknown("frame", name, all.passed_over.iter().map(String::as_str)))
            }
            (None, _) => Error::content(target, "found only fully transparent pixels"),
        });
    }
    all.warnings.extend(all.blanks.iter().map(|blank| format!("{blank}; it is left out")));
    Ok(Gathered { sources: all.sources, warnings: all.warnings })
}

/// What one file gave.
#[derive(Default)]
struct Cut {
    sources: Vec<Source>,
    /// Each is only a warning if the input has other sprites.
    blanks: Vec<Error>,
    /// The names that the pick did not fit.
    passed_over: BTreeSet<String>,
    warnings: Vec<String>,
}

impl Cut {
    fn add(&mut self, art: Art, stand_in: Option<Art>, entry: Option<&Entry>) -> Result<()> {
        if art.is_blank() {
            self.blanks.push(art.fault(format!("`{}` is fully transparent", art.name)));
        } else {
            self.sources.push(Source::new(art, stand_in, entry.and_then(|entry| entry.pivot))?);
        }
        Ok(())
    }
}

/// Cuts files into sprites.
struct Cutter<'a> {
    pick: Option<&'a Pick>,
    cell: Option<(u32, u32)>,
    reads: &'a Reads,
}

impl Cutter<'_> {
    fn image(&self, path: &Path) -> Result<Cut> {
        let read = |path: &Path| Art::read(path, listing::stem(path), self.reads);
        let (art, stand_in) = (read(path)?, listing::stand_in_for(path).as_deref().map(read).transpose()?);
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
                return Ok(Cut { passed_over: [art.name].into(), ..cut });
            }
            _ => return cut.add(art, stand_in, None).map(|()| cut),
        };
        for entry in &entries {
            if self.takes(entry, &mut cut) {
                let part = |art: &Art, suffix| art.part(format!("{}{suffix}", entry.name), entry.frame, entry.size);
                cut.add(part(&art, "")?, stand_in.as_ref().map(|art| part(art, STAND_IN)).transpose()?, None)?;
            }
        }
        // A grid is expected to have empty cells.
        if entries.len() > 1 && !cut.sources.is_empty() {
            cut.blanks.clear();
        }
        Ok(cut)
    }

    fn sheet(&self, path: &Path, pages: &[Page]) -> Result<Cut> {
        if let Some(Pick::Rectangle(_)) = self.pick {
            return Err(Error::content(path, "a sheet's frames are picked by name; pick a rectangle from its picture"));
        }
        let entries = || pages.iter().flat_map(|page| &page.entries);
        check_count(path, entries().count() as u64)?;
        if entries()
            .map(|entry| area(entry.size).max(area((entry.frame.width, entry.frame.height))))
            .fold(0, u64::saturating_add)
            > limits::PICTURE_PIXELS
        {
            return Err(Error::limit(format!("the area of the frames in {}", path.display()), "2^30 pixels"));
        }
        let mut frames = Vec::new();
        for Page { image, entries } in pages {
            let picture = Art::read(image, String::new(), self.reads)?;
            for entry in entries {
                let art = picture.part(entry.name.clone(), entry.frame, entry.size);
                frames.push((entry, art.map_err(|error| Error::content(path, error))?));
            }
        }
        let by_name: BTreeMap<&str, &Art> = frames.iter().map(|(entry, art)| (entry.name.as_str(), art)).collect();
        let mut cut = Cut::default();
        for (entry, art) in &frames {
            let is_stand_in = entry.name.strip_suffix(STAND_IN).is_some_and(|name| by_name.contains_key(name));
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
    let (columns, rows) = (across.checked_div(width).unwrap_or(0), down.checked_div(height).unwrap_or(0));
    let misfit = |how| art.fault(format!("at {across} x {down} pixels, it {how} cells of {width} x {height}"));
    if columns == 0 || rows == 0 {
        return Err(misfit("is too small for"));
    }
    if (columns * width, rows * height) != art.size {
        warnings.push(format!("{}; the rest is left out", misfit("does not divide into")));
    }
    check_count(Path::new(&art.name), area((columns, rows)))?;
    let cell = |(column, row): (u32, u32)| {
        let frame = Frame::plain([column * width, row * height, width, height]);
        Entry::new(&format!("{}_{column}_{row}", art.name), frame, (width, height))
    };
    Ok((0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))).map(cell).collect())
}

fn check_count(sheet: &Path, frames: u64) -> Result<()> {
    if frames > limits::KINDS as u64 {
        return Err(Error::limit(format!("{}, with {frames} frames,", sheet.display()), "65,535 sprites"));
    }
    Ok(())
}
