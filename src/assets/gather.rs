//! From one input to the sprites that it stands for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::cut::{Cut, Cutter};
use super::input::{Input, Pick, locate};
use super::{Source, listing, sheet};
use crate::error::{Error, Result, unknown};
use crate::files::Reads;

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
    let Input { path, pick, weight } = Input::parse(input, folder, reads)?;
    let (target, found) = match locate(folder, &path, reads) {
        Ok(file) if !reads.is_folder(&file) => (file, None),
        Ok(folder) => (folder.clone(), Some(listing::entries(&folder, reads)?)),
        Err(_) if listing::is_pattern(&path) => (
            folder.join(&path),
            Some(listing::expand(folder, &path, reads)?),
        ),
        Err(error) => return Err(error),
    };
    let mut files = match found {
        Some(found) => art_among(found, &target, skip, reads)?,
        None => vec![target.clone()],
    };
    files.retain(|file| !listing::is_stand_in(file, reads));
    if files.is_empty() {
        let warning = format!(
            "{} holds the collision shape of another image, and is not a sprite",
            target.display()
        );
        return Ok(Gathered {
            sources: Vec::new(),
            warnings: vec![warning],
        });
    }
    let (sheets, mut images): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| listing::is_sheet(file, reads));
    let pages = sheets
        .iter()
        .map(|sheet| sheet::read(sheet, reads))
        .collect::<Result<Vec<_>>>()?;
    let pictures: BTreeSet<PathBuf> = pages
        .iter()
        .flatten()
        .map(|page| reads.real(&page.image))
        .collect();
    images.retain(|image| !pictures.contains(&reads.real(image)));

    let cutter = Cutter {
        pick: pick.as_ref(),
        cell,
        reads,
    };
    let of_images = images.par_iter().map(|image| cutter.image(image));
    let of_sheets = sheets
        .par_iter()
        .zip(&pages)
        .map(|(sheet, pages)| cutter.sheet(sheet, pages));
    // Collected in order first, so that the same fault is reported on every run.
    let cuts = of_images
        .chain(of_sheets)
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<Vec<Cut>>>()?;
    let mut gathered = combine(cuts, &target, pick.as_ref())?;
    gathered
        .sources
        .iter_mut()
        .for_each(|source| source.weight = weight);
    Ok(gathered)
}

fn art_among(
    found: Vec<PathBuf>,
    target: &Path,
    skip: &dyn Fn(&Path) -> bool,
    reads: &Reads,
) -> Result<Vec<PathBuf>> {
    let has_folders = found.iter().any(|path| reads.is_folder(path));
    let art: Vec<_> = found
        .into_iter()
        .filter(|file| !skip(file) && listing::is_art(file, reads))
        .collect();
    if art.is_empty() {
        let hint = if has_folders {
            "; to look into folders too, use a pattern with `**`"
        } else {
            ""
        };
        return Err(Error::content(
            target,
            format!("found no PNG, JPEG, WebP, GIF or BMP image, and no sheet{hint}"),
        ));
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
    all.sources
        .retain(|source| seen.insert((source.name.clone(), source.image.clone(), source.frame)));
    if all.sources.is_empty() {
        return Err(match (all.blanks.into_iter().next(), pick) {
            (Some(blank), _) => blank,
            (None, Some(Pick::Names(name))) => Error::content(
                target,
                unknown("frame", name, all.passed_over.iter().map(String::as_str)),
            ),
            (None, _) => Error::content(target, "found only fully transparent pixels"),
        });
    }
    all.warnings.extend(
        all.blanks
            .iter()
            .map(|blank| format!("{blank}; it is left out")),
    );
    Ok(Gathered {
        sources: all.sources,
        warnings: all.warnings,
    })
}
