//! Cutting one SVG into sprites.

use std::path::Path;

use rayon::prelude::*;

use super::art::Art;
use super::cut::{Cut, Cutter};
use super::input::Pick;
use super::vector::{Artboard, Document, Page};
use super::{Cutout, names, stand_in, wildcard};
use crate::error::{Error, Result};

/// What is to be one sprite.
struct Part {
    name: String,
    page: Page,
    cutout: Cutout,
}

impl Cutter<'_> {
    /// A drawing: whole, or as elements or islands.
    pub fn drawing(&self, path: &Path) -> Result<Cut> {
        let pattern = match (self.pick, self.cutting.grid) {
            (Some(Pick::Rectangle(_)), _) | (_, Some(_)) => {
                let reason = "an SVG has no cells or rectangles; take it apart with --split, \
                              or pick an element as `FILE#ID`";
                return Err(Error::content(path, reason));
            }
            (Some(Pick::Names(pattern)), None) => Some(pattern.as_str()),
            (None, None) => None,
        };
        let mut cut = Cut::default();
        let document = self.document(path, &mut cut)?;
        let mut parts = pattern.map_or(Vec::new(), |pattern| self.elements(&document, pattern));
        let has_elements = !parts.is_empty();
        if !has_elements {
            parts.push(Part {
                name: names::stem(path),
                page: document.page.clone(),
                cutout: self.cutting.cutout(),
            });
        }
        if self.cutting.splits {
            let islands: Result<Vec<_>> = parts.into_iter().map(islands_of).collect();
            parts = islands?.into_iter().flatten().collect();
            if parts.is_empty() {
                cut.left_out
                    .push(Error::content(path, "this drawing shows nothing"));
            }
        }
        if let Some(pattern) = pattern.filter(|_| !has_elements) {
            let others = parts.extract_if(.., |part| !wildcard::matches(pattern, &part.name));
            cut.passed_over
                .extend(others.map(|part| part.name).chain(document.names()));
        }
        let stand_in = self.drawn_stand_in(path, &mut cut)?;
        let traced: Vec<_> = parts
            .par_iter()
            .map(|part| traced(part, path, stand_in.as_ref()))
            .collect();
        for (part, traced) in parts.iter().zip(traced) {
            match traced? {
                Some((mut art, stand_in)) => {
                    art.is_physical = document.is_physical;
                    cut.add(art, stand_in, None)?;
                }
                None => cut.left_out.push(shows_nothing(part, path, &document)),
            }
        }
        Ok(cut)
    }

    fn document(&self, path: &Path, cut: &mut Cut) -> Result<Document> {
        let mut document = Document::read(path, self.reads)?;
        for lack in &document.lacks {
            cut.warn(path, lack);
        }
        match self.cutting.key {
            Some(key) => cut.is_keyed = document.remove_backdrop(key),
            None if self.pick.is_none() && document.has_white_backdrop() => {
                cut.warn(
                    path,
                    "it has a white backdrop, which --key white would remove",
                );
            }
            None => {}
        }
        Ok(document)
    }

    fn elements(&self, document: &Document, pattern: &str) -> Vec<Part> {
        let parts = document.pick(pattern).into_iter().filter_map(|picked| {
            Some(Part {
                page: document.element(&picked.id)?,
                name: picked.name,
                cutout: Cutout {
                    element: Some(picked.id),
                    ..self.cutting.cutout()
                },
            })
        });
        parts.collect()
    }

    fn drawn_stand_in(&self, path: &Path, cut: &mut Cut) -> Result<Option<Page>> {
        match stand_in::of(path, self.reads) {
            Some(other) if self.pick.is_none() && !self.cutting.splits => {
                Ok(Some(Document::read(&other, self.reads)?.page))
            }
            Some(other) => {
                cut.warn(&other, "it is not used for the parts of a drawing");
                Ok(None)
            }
            None => Ok(None),
        }
    }
}

fn islands_of(whole: Part) -> Result<Vec<Part>> {
    let Some(artboard) = Artboard::new(whole.page)? else {
        return Ok(Vec::new());
    };
    let parts = (0..artboard.count()).map(|index| Part {
        name: format!("{}_{}", whole.name, index + 1),
        page: artboard.island(index),
        cutout: Cutout {
            island: Some(index as u32 + 1),
            ..whole.cutout.clone()
        },
    });
    Ok(parts.collect())
}

/// A part's art, and that of its stand-in in the same box.
fn traced(part: &Part, path: &Path, stand_in: Option<&Page>) -> Result<Option<(Art, Option<Art>)>> {
    let Some(trimmed) = part.page.trim()? else {
        return Ok(None);
    };
    let cutout = Cutout {
        origin: Some(trimmed.origin),
        ..part.cutout.clone()
    };
    let stand_in = stand_in
        .map(|page| page.motif(trimmed.origin, trimmed.motif.size()))
        .transpose()?;
    let stand_in_name = format!("{}{}", part.name, stand_in::SUFFIX);
    let stand_in =
        stand_in.map(|motif| Art::of_motif(motif.path(), stand_in_name, &motif, cutout.clone()));
    let art = Art::of_motif(path, part.name.clone(), &trimmed.motif, cutout);
    Ok(Some((art, stand_in)))
}

fn shows_nothing(part: &Part, path: &Path, document: &Document) -> Error {
    let mut reason = format!("`{}` shows nothing", part.name);
    if let Some(lack) = document.lacks.first() {
        reason += &format!(": {lack}");
    }
    Error::content(path, reason)
}
