//! The canvas, and how it is pictured.

use std::path::Path;

use crate::assets::read_image;
use crate::colour::Colour;
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::layout::{Background, Canvas, Picture};
use crate::limits;
use crate::maps::tiled::Map;
use crate::spec::{self, Axes, CanvasSpec, Filter, Origin, PictureSpec, Spanned};

const DEFAULT_SIZE: (u32, u32) = (1024, 1024);

pub fn canvas(
    spec: &CanvasSpec,
    picture: &Picture,
    map: Option<&Map>,
    reads: &Reads,
) -> Result<Canvas> {
    let background_size = match &picture.background {
        Background::Image(path) => Some(read_image(path, reads)?.dimensions()),
        _ => None,
    };
    let default_size = map.map(Map::size).or(background_size);
    let (default_width, default_height) = default_size.unwrap_or(DEFAULT_SIZE);
    let canvas = Canvas {
        width: spec.width.or(default_width),
        height: spec.height.or(default_height),
        margin: spec.margin.or(0.0),
        wrap: spec.wrap.or(Axes::None).resolve(),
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

/// `base`, with what the spec gives in place of its own.
pub fn picture(spec: &PictureSpec, base: Picture, reads: &Reads) -> Result<Picture> {
    Ok(Picture {
        background: match spec.background.get() {
            Some(given) => background(given, reads)?,
            None => base.background,
        },
        zoom: spec.zoom.or(base.zoom),
        filter: spec.filter.value().map_or(base.filter, Filter::resolve),
        dpi: spec.dpi.value().or(base.dpi),
    })
}

fn background(given: &Spanned<spec::Background>, reads: &Reads) -> Result<Background> {
    match &given.value {
        spec::Background::Transparent => Ok(Background::Transparent),
        spec::Background::Colour(rgba) => Ok(Background::Colour(Colour(*rgba))),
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
