//! Cutting one image or sheet into sprites.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::RgbaImage;

use super::art::Art;
use super::cells::CellGrid;
use super::input::Pick;
use super::read::read_image;
use super::sheet::{Atlas, Entry};
use super::{Cutout, Frame, Source, names, resized, stand_in, wildcard};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::Point;

/// What one file gave.
#[derive(Default)]
pub(super) struct Cut {
    pub sources: Vec<Source>,
    /// Why pictures that were wanted are not among the sources. Each is only a warning if the
    /// input has other sprites.
    pub left_out: Vec<Error>,
    /// The names that the pick did not fit.
    pub passed_over: BTreeSet<String>,
    pub warnings: Vec<String>,
    /// Whether a key found paper or a backdrop to remove.
    pub is_keyed: bool,
}

impl Cut {
    pub fn warn(&mut self, path: &Path, reason: impl ToString) {
        let warning = Error::content(path, reason).to_string();
        // Each frame of a file may give the same.
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add(&mut self, art: Art, stand_in: Option<Art>, pivot: Option<Point>) -> Result<()> {
        if art.is_clipped() {
            let (width, height) = art.size;
            let reason = format!(
                "the offset of `{}` puts some of it outside its untrimmed size of \
                 {width} x {height} pixels, so it is cut off",
                art.name
            );
            self.warnings.push(art.fault(reason).to_string());
        }
        if art.is_blank() {
            let reason = format!("`{}` is fully transparent", art.name);
            self.left_out.push(art.fault(reason));
        } else {
            let stand_in = stand_in.filter(|shape| !(shape.is_layer && shape.is_blank()));
            self.sources.push(Source::new(art, stand_in, pivot)?);
        }
        Ok(())
    }

    /// Cuts the entry from both pictures alike.
    pub fn add_part(&mut self, entry: &Entry, art: &Art, stand_in: Option<&Art>) -> Result<()> {
        let part = art.part(entry.name.clone(), entry.frame, entry.size)?;
        let stand_in =
            stand_in.map(|whole| whole.part(stand_in_name(entry), entry.frame, entry.size));
        self.add(part, stand_in.transpose()?, entry.pivot)
    }
}

/// A layer's settings that say how its files are taken apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cutting {
    /// For plain images.
    pub grid: Option<CellGrid>,
    /// The colour of the paper.
    pub key: Option<Tint>,
    /// Whether each island is a sprite.
    pub splits: bool,
}

impl Cutting {
    /// Of a whole file.
    pub(super) fn cutout(self) -> Cutout {
        Cutout {
            key: self.key,
            ..Cutout::default()
        }
    }
}

/// Cuts the files of one input into sprites.
pub(super) struct Cutter<'a> {
    pub pick: Option<&'a Pick>,
    pub cutting: Cutting,
    pub reads: &'a Reads,
}

impl Cutter<'_> {
    /// A plain image: whole, or as a rectangle, cells or islands.
    pub fn image(&self, path: &Path) -> Result<Cut> {
        let mut cut = Cut::default();
        let art = self.read(path, names::stem(path), &mut cut)?;
        let stand_in = self.stand_in_of(path, &mut cut)?;
        self.add_parts(art, stand_in, &mut cut)?;
        Ok(cut)
    }

    /// What the pick and the layer's settings take of one picture.
    pub fn add_parts(&self, art: Art, stand_in: Option<Art>, cut: &mut Cut) -> Result<()> {
        if self.cutting.splits {
            if let Some(stand_in) = stand_in {
                let subject = if stand_in.is_layer {
                    "its `col` layer"
                } else {
                    "it"
                };
                let reason = format!("{subject} is not used for the islands of an image");
                cut.warn(&stand_in.path, reason);
            }
            return self.add_islands(&art, cut);
        }
        let entries = match (self.pick, self.cutting.grid) {
            (Some(&Pick::Rectangle(rectangle)), _) => vec![rectangle_of(&art, rectangle)],
            (_, Some(grid)) => grid.cut(&art, &mut cut.warnings)?,
            (Some(Pick::Names(pattern)), None) if !wildcard::matches(pattern, &art.name) => {
                cut.passed_over.insert(art.name);
                return Ok(());
            }
            (_, None) => return cut.add(art, stand_in, None),
        };
        for entry in &entries {
            if self.takes(entry, cut) {
                cut.add_part(entry, &art, stand_in.as_ref())?;
            }
        }
        // A grid is expected to have empty cells.
        if entries.len() > 1 && !cut.sources.is_empty() {
            cut.left_out.clear();
        }
        Ok(())
    }

    fn read(&self, path: &Path, name: String, cut: &mut Cut) -> Result<Art> {
        self.keyed(path, name, read_image(path, self.reads)?, cut)
    }

    /// The art of an image, without its paper if there is a key.
    pub fn keyed(&self, path: &Path, name: String, image: RgbaImage, cut: &mut Cut) -> Result<Art> {
        let (art, has_paper) = Art::keyed(path, name, image, self.cutting.key)?;
        cut.is_keyed |= has_paper;
        if let Some(key) = self.cutting.key.filter(|_| !has_paper && art.is_opaque()) {
            cut.warn(
                path,
                format!("it has no paper like {key}, so it stays opaque"),
            );
        }
        Ok(art)
    }

    fn add_islands(&self, art: &Art, cut: &mut Cut) -> Result<()> {
        if self.cutting.key.is_none() && art.is_opaque() {
            let reason =
                "it is opaque, so it is one island; name its paper's colour, as in --key white";
            cut.warn(&art.path, reason);
        }
        for island in art.islands()? {
            match self.pick {
                Some(Pick::Rectangle(_)) => {
                    let reason = "with --split, islands are picked by name, and not by a rectangle";
                    return Err(art.fault(reason.into()));
                }
                Some(Pick::Names(pattern)) if !wildcard::matches(pattern, &island.name) => {
                    cut.passed_over.insert(island.name);
                }
                _ => cut.add(island, None, None)?,
            }
        }
        Ok(())
    }

    pub fn stand_in_of(&self, image: &Path, cut: &mut Cut) -> Result<Option<Art>> {
        if let Some(path) = stand_in::of(image, self.reads) {
            let image = read_image(&path, self.reads)?;
            let read = Art::keyed(&path, names::stem(&path), image, self.cutting.key);
            return read.map(|(art, _)| Some(art));
        }
        if let Some(warning) = stand_in::near_miss(image, self.reads) {
            cut.warnings.push(warning);
        }
        Ok(None)
    }

    /// The frames of a sheet.
    pub fn sheet(&self, atlas: &Atlas) -> Result<Cut> {
        let mut cut = Cut::default();
        for warning in &atlas.warnings {
            cut.warnings.push(atlas.fault(warning).to_string());
        }
        if self.cutting.splits {
            cut.warnings.push(
                atlas
                    .fault("a sheet has its frames, so --split does nothing to it")
                    .to_string(),
            );
        }
        self.check_pick(atlas, &mut cut)?;
        let frames = self.frames(atlas, &mut cut)?;
        let by_name: BTreeMap<&str, &Art> = frames
            .iter()
            .map(|(entry, art)| (entry.name.as_str(), art))
            .collect();
        for (entry, art) in &frames {
            let stands_in_for = entry.name.strip_suffix(stand_in::SUFFIX);
            let is_stand_in = stands_in_for.is_some_and(|name| by_name.contains_key(name));
            if !is_stand_in && self.takes(entry, &mut cut) {
                let stand_in = by_name.get(stand_in_name(entry).as_str());
                cut.add(art.clone(), stand_in.copied().cloned(), entry.pivot)?;
            }
        }
        Ok(cut)
    }

    /// Refuses a rectangle, and reports the picked tags whose frames are in doubt.
    fn check_pick(&self, atlas: &Atlas, cut: &mut Cut) -> Result<()> {
        let pattern = match self.pick {
            Some(Pick::Names(pattern)) if pattern != "*" => pattern,
            Some(Pick::Rectangle(_)) => {
                let reason =
                    "a sheet's frames are picked by name; pick a rectangle from its picture";
                return Err(atlas.fault(reason));
            }
            _ => return Ok(()),
        };
        for doubt in &atlas.doubts {
            if !wildcard::matches(pattern, &doubt.tag) {
                continue;
            }
            if doubt.is_guessed {
                cut.warnings.push(atlas.fault(doubt).to_string());
            } else {
                cut.left_out.push(atlas.fault(doubt));
            }
        }
        Ok(())
    }

    /// Every entry of a sheet, with its pixels.
    fn frames(&self, atlas: &Atlas, cut: &mut Cut) -> Result<Vec<(Entry, Art)>> {
        let mut frames = Vec::new();
        for (path, page) in &atlas.pages {
            let mut picture = self.read(path, String::new(), cut)?;
            picture.cutout.premultiplied = page.is_premultiplied;
            let (entries, warning) = resized::entries_for(page, &picture);
            if let Some(warning) = warning {
                cut.warnings.push(atlas.fault(warning).to_string());
            }
            for entry in entries {
                let art = picture.part(entry.name.clone(), entry.frame, entry.size);
                frames.push((entry, art.map_err(|error| atlas.fault(error))?));
            }
        }
        Ok(frames)
    }

    pub fn takes(&self, entry: &Entry, cut: &mut Cut) -> bool {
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

fn rectangle_of(art: &Art, rectangle: [u32; 4]) -> Entry {
    let [x, y, width, height] = rectangle;
    let name = format!("{}_{x}_{y}_{width}_{height}", art.name);
    Entry::new(&name, Frame::plain(rectangle), (width, height))
}

fn stand_in_name(entry: &Entry) -> String {
    format!("{}{}", entry.name, stand_in::SUFFIX)
}
