//! From one input to the sprites that it stands for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::cut::{Cut, Cutter, Cutting};
use super::input::{Input, Pick};
use super::sheet::Atlas;
use super::wildcard::WILDCARDS;
use super::{Source, listing, sniff, stand_in};
use crate::error::{Error, Result, unknown};
use crate::files::Reads;

/// The sprites of an input, in an order that is the same everywhere.
#[derive(Clone, Debug, Default)]
pub struct Gathered {
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
}

/// Reads an image, a sheet, a folder or a pattern, with its pick and weight, from `folder`.
///
/// Folders and patterns leave out the files that `skip` names.
/// There is at least one sprite, unless the input is another image's `_col`.
pub fn gather(
    input: &str,
    folder: &Path,
    cutting: Cutting,
    skip: &dyn Fn(&Path) -> bool,
    reads: &Reads,
) -> Result<Gathered> {
    let Input { path, pick, weight } = Input::parse(input, folder, reads)?;
    let Found {
        target,
        mut files,
        unread_atlases,
    } = find_files(&path, folder, skip, reads)?;
    files.retain(|file| !stand_in::is_one(file, reads));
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
    let pick = pick.as_ref();
    let cuts = cut_all(
        files,
        &Cutter {
            pick,
            cutting,
            reads,
        },
    )?;
    let is_keyed = cuts.iter().any(|cut| cut.is_keyed);
    let mut gathered = combine(cuts, &target, pick)?;
    if let Some(key) = cutting.key.filter(|_| !is_keyed) {
        let reason = format!("--key found no paper and no backdrop of {key} to remove");
        gathered
            .warnings
            .push(Error::content(&target, reason).to_string());
    }
    for atlas in unread_atlases {
        let reason = "a folder gives this sheet's picture whole; for its frames, name the sheet";
        gathered
            .warnings
            .push(Error::content(atlas, reason).to_string());
    }
    for source in &mut gathered.sources {
        source.weight = weight;
    }
    Ok(gathered)
}

/// What a file, a folder or a pattern stands for.
struct Found {
    /// What to call it in messages.
    target: PathBuf,
    /// Its images and sheets.
    files: Vec<PathBuf>,
    unread_atlases: Vec<PathBuf>,
}

fn find_files(
    written: &str,
    folder: &Path,
    skip: &dyn Fn(&Path) -> bool,
    reads: &Reads,
) -> Result<Found> {
    let (target, mut files) = match listing::locate(folder, written, reads) {
        Ok(file) if !reads.is_folder(&file) => {
            return Ok(Found {
                target: file.clone(),
                files: vec![file],
                unread_atlases: Vec::new(),
            });
        }
        Ok(folder) => (folder.clone(), listing::entries(&folder, reads)?),
        Err(_) if written.contains(WILDCARDS) => (
            folder.join(written),
            listing::expand(folder, written, reads)?,
        ),
        Err(error) => return Err(error),
    };
    let hint = if files.iter().any(|path| reads.is_folder(path)) {
        "; to look into folders too, use a pattern with `**`"
    } else {
        ""
    };
    files.retain(|file| !skip(file));
    // A TIFF, a drawing or an Aseprite file beside other art is usually its source.
    let has_plain_art = files.iter().any(|file| sniff::is_art(file, reads));
    let takes_tiffs = sniff::names_tiff(Path::new(written)) || !has_plain_art;
    let has_tiffs = takes_tiffs && files.iter().any(|file| sniff::is_tiff(file, reads));
    let takes_sources = !(has_plain_art || has_tiffs);
    let takes_drawings = sniff::names_svg(written) || takes_sources;
    // Release 1.0 took the picture of an atlas for a sprite, and its seeds must keep their layouts.
    let unread = |file: &mut PathBuf| has_plain_art && sniff::is_atlas(file, reads);
    let unread_atlases = files.extract_if(.., unread).collect();
    files.retain(|file| {
        sniff::is_art(file, reads)
            || (takes_tiffs && sniff::is_tiff(file, reads))
            || (takes_drawings && sniff::is_drawing(file, reads))
            || (takes_sources && sniff::is_named_as_aseprite(file, reads))
            || (takes_sources && sniff::is_atlas(file, reads))
    });
    if files.is_empty() {
        let reason = format!(
            "found no PNG, JPEG, WebP, GIF, BMP, TIFF or SVG image, no Aseprite file and no sheet{hint}"
        );
        return Err(Error::content(target, reason));
    }
    Ok(Found {
        target,
        files,
        unread_atlases,
    })
}

/// Cuts the images and then the sheets. An image that belongs to one of the sheets is no sprite.
fn cut_all(files: Vec<PathBuf>, cutter: &Cutter) -> Result<Vec<Cut>> {
    let reads = cutter.reads;
    let (sheets, mut images): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| sniff::is_sheet(file, reads));
    let atlases = sheets
        .iter()
        .map(|sheet| Atlas::read(sheet, reads))
        .collect::<Result<Vec<_>>>()?;
    let of_atlases: BTreeSet<PathBuf> = atlases
        .iter()
        .flat_map(Atlas::images)
        .map(|image| reads.real(image))
        .collect();
    images.retain(|image| !of_atlases.contains(&reads.real(image)));

    let of_images = images.par_iter().map(|image| {
        if sniff::is_aseprite(image, reads) {
            cutter.aseprite(image)
        } else if sniff::is_svg(image, reads) {
            cutter.drawing(image)
        } else {
            cutter.image(image)
        }
    });
    let of_sheets = atlases.par_iter().map(|atlas| cutter.sheet(atlas));
    // Collected in order first, so that the same fault is reported on every run.
    let cuts: Vec<Result<Cut>> = of_images.chain(of_sheets).collect();
    cuts.into_iter().collect()
}

fn combine(cuts: Vec<Cut>, target: &Path, pick: Option<&Pick>) -> Result<Gathered> {
    let mut all = Cut::default();
    for cut in cuts {
        all.sources.extend(cut.sources);
        all.left_out.extend(cut.left_out);
        all.passed_over.extend(cut.passed_over);
        all.warnings.extend(cut.warnings);
    }
    if all.sources.is_empty() {
        return Err(why_empty(all, target, pick));
    }
    // Pages that name each other are each found twice.
    let mut seen = BTreeSet::new();
    all.sources.retain(|source| {
        let part = (source.frame, source.cutout().clone());
        seen.insert((source.name.clone(), source.image.clone(), part))
    });
    for reason in all.left_out {
        all.warnings.push(format!("{reason}; it is left out"));
    }
    Ok(Gathered {
        sources: all.sources,
        warnings: all.warnings,
    })
}

fn why_empty(cut: Cut, target: &Path, pick: Option<&Pick>) -> Error {
    match (cut.left_out.into_iter().next(), pick) {
        (Some(reason), _) => reason,
        (None, Some(Pick::Names(name))) => {
            let known = cut.passed_over.iter().map(String::as_str);
            let kind = if sniff::names_svg(&target.to_string_lossy()) {
                "element"
            } else {
                "frame"
            };
            Error::content(target, unknown(kind, name, known))
        }
        (None, _) => Error::content(target, "found only fully transparent pixels"),
    }
}
