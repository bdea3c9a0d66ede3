//! The canvas, and how it is pictured.

use std::collections::BTreeSet;
use std::path::Path;

use super::page;
use crate::assets::read_image;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::layout::{Background, Canvas, Colourway, Picture, Swap};
use crate::limits;
use crate::maps::Map;
use crate::spec::{self, Axes, CanvasSpec, Length, Origin, PictureSpec, Repeat, Spanned};

const DEFAULT_SIZE: (u32, u32) = (1024, 1024);

pub fn canvas(
    spec: &CanvasSpec,
    picture: &PictureSpec,
    map: Option<&Map>,
    reads: &Reads,
) -> Result<Canvas> {
    let behind = picture
        .background
        .get()
        .map(|given| background(given, map.map(Map::path), reads));
    let background_size = match behind.transpose()? {
        Some(Background::Image(path)) => Some(read_image(&path, reads)?.dimensions()),
        _ => None,
    };
    let default_size = map.map(Map::size).or(background_size);
    let (default_width, default_height) = default_size.unwrap_or(DEFAULT_SIZE);
    let repeat = spec.repeat.or(Repeat::Straight).resolve();
    let staggered = repeat.staggered_axes();
    let width = spec.width.value().map(|width| side(width, staggered.x));
    let height = spec.height.value().map(|height| side(height, staggered.y));
    let canvas = Canvas {
        width: width.unwrap_or(default_width),
        height: height.unwrap_or(default_height),
        margin: spec.margin.or(0.0),
        wrap: wrap(spec)?.resolve(),
        repeat,
    };
    let described = format!("a canvas of {} x {}", canvas.width, canvas.height);
    if f64::from(canvas.width.max(canvas.height)) > limits::CANVAS_SIDE {
        return Err(Error::limit(described, "1,000,000 a side"));
    }
    if let Some(margin) = spec.margin.get()
        && canvas.interior().area() <= 0.0
    {
        return Err(margin.error(format!("{} leaves nothing of {described}", margin.value)));
    }
    Ok(canvas)
}

/// A side in whole pixels. One on paper that tiles are shifted along has a whole half too.
fn side(length: Length, is_halved: bool) -> u32 {
    let multiple = if is_halved && length.is_physical {
        2.0
    } else {
        1.0
    };
    ((length.pixels / multiple).round() * multiple) as u32
}

fn wrap(spec: &CanvasSpec) -> Result<Axes> {
    let Some(repeat) = spec.repeat.get() else {
        return Ok(spec.wrap.or(Axes::None));
    };
    match spec.wrap.or(Axes::Both) {
        Axes::Both => Ok(Axes::Both),
        one @ (Axes::X | Axes::Y) if repeat.value == Repeat::Straight => Ok(one),
        _ => Err(repeat.error("this wraps both ways, but `wrap` says otherwise; leave one out")),
    }
}

/// The picture of a new canvas, before any picture option. One that was given on paper has that
/// size.
pub fn default_picture(spec: &CanvasSpec, canvas: &Canvas) -> Picture {
    let mut sides = spec.width.value().into_iter().chain(spec.height.value());
    if !sides.any(|side| side.is_physical) {
        return Picture::default();
    }
    Picture {
        dpi: Some(Length::PIXELS_IN_INCH),
        print_width: Some(Length::from(f64::from(canvas.width)).in_inches()),
        ..Picture::default()
    }
}

/// `base`, with what the spec gives in place of its own. `map` is the one that the sprites are on.
pub fn picture(
    spec: &PictureSpec,
    base: Picture,
    canvas: &Canvas,
    map: Option<&Path>,
    reads: &Reads,
) -> Result<Picture> {
    let mut picture = page::apply(spec, base, canvas)?;
    if let Some(given) = spec.background.get() {
        picture.background = background(given, map, reads)?;
    }
    if let Some(filter) = spec.filter.value() {
        picture.filter = filter.resolve();
    }
    if spec.recolour.is_given() {
        picture.recolour = swaps(spec.recolour.items())?;
    }
    if spec.colourway.is_given() {
        picture.colourways = colourways(spec.colourway.values(), map, reads)?;
    }
    Ok(picture)
}

fn swaps(given: &[Spanned<Swap>]) -> Result<Vec<Swap>> {
    let mut seen = BTreeSet::new();
    if let Some(second) = given.iter().find(|swap| !seen.insert(swap.value.old)) {
        return Err(second.error(format!("{} is recoloured twice", second.value.old)));
    }
    Ok(given.iter().map(|swap| swap.value).collect())
}

fn colourways<'s>(
    given: impl Iterator<Item = &'s spec::Colourway>,
    map: Option<&Path>,
    reads: &Reads,
) -> Result<Vec<Colourway>> {
    let mut names = BTreeSet::new();
    let mut colourways = Vec::new();
    for colourway in given {
        let name = &colourway.name;
        // Their files must differ on a disk that ignores letter case.
        if !names.insert(name.value.to_lowercase()) {
            return Err(name.error(format!("there is already a colourway `{}`", name.value)));
        }
        let behind = colourway
            .background
            .as_ref()
            .map(|given| background(given, map, reads));
        colourways.push(Colourway {
            name: name.value.clone(),
            background: behind.transpose()?,
            recolour: swaps(&colourway.recolour)?,
        });
    }
    Ok(colourways)
}

fn background(
    given: &Spanned<spec::Background>,
    map: Option<&Path>,
    reads: &Reads,
) -> Result<Background> {
    match &given.value {
        spec::Background::Transparent => Ok(Background::Transparent),
        spec::Background::Colour(rgba) => Ok(Background::Colour(Colour(*rgba))),
        spec::Background::Map => {
            match map {
                Some(path) => Ok(Background::Map(paths::absolute(path))),
                None => Err(given
                    .error("there is no map to draw; place with --map, or render a dressed map")),
            }
        }
        spec::Background::Image(written) => background_image(written, &given.origin, reads),
    }
}

fn background_image(written: &Path, origin: &Origin, reads: &Reads) -> Result<Background> {
    let path = origin.resolve(written, reads);
    // A bare word that names no file is most likely a misspelt colour.
    if !reads.is_file(&path)
        && path.extension().is_none()
        && let Err(reason) = written.to_string_lossy().trim().parse::<Colour>()
    {
        return Err(origin.error(reason));
    }
    let found = reads.existing(&path).map_err(|error| origin.blame(error))?;
    Ok(Background::Image(paths::absolute(&found)))
}
