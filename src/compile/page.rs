//! The options that say what a picture shows, and how large it is in pixels and on paper.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::geometry::rounded;
use crate::layout::{Canvas, Picture, Setup};
use crate::spec::{Length, PictureSpec};

/// What `zoom` itself may be.
const ZOOMS: RangeInclusive<f64> = 0.0001..=1000.0;
/// Rounding what is worked out to this makes a zoom of 1 just that, so that art is copied.
const PRECISION: f64 = 1e12;

/// `base`, with the spec's size, resolution, bleed and tiles. Applying it twice changes nothing.
pub fn apply(spec: &PictureSpec, base: Picture, canvas: &Canvas) -> Result<Picture> {
    let mut picture = base.clone();
    if let Some(width) = spec.print_width.value() {
        picture.print_width = Some(Length::from(width).in_inches());
    }
    set_resolution(spec, &mut picture, canvas)?;
    picture.bleed = match spec.bleed.value() {
        Some(bleed) if bleed.is_physical => bleed.in_inches() * pixels_in_inch(&picture, canvas),
        Some(bleed) => bleed.pixels,
        // A printer asks for the same bleed on a smaller print.
        None if spec.print_width.is_given() => {
            base.bleed * pixels_in_inch(&picture, canvas) / pixels_in_inch(&base, canvas)
        }
        None => base.bleed,
    };
    picture.bleed = rounded(picture.bleed, PRECISION);
    if picture.bleed > f64::from(canvas.width.min(canvas.height)) {
        let reason = "it is wider than the canvas itself";
        return Err(match spec.bleed.origin() {
            Some(origin) => origin.error(reason),
            None => Error::option("bleed", reason),
        });
    }
    if let Some(tiles) = spec.tiles.get() {
        let (columns, rows) = tiles.value;
        if (columns > 1 && !canvas.wrap.x) || (rows > 1 && !canvas.wrap.y) {
            let axis = if columns > 1 && !canvas.wrap.x {
                "across"
            } else {
                "down"
            };
            return Err(tiles.error(format!(
                "the canvas does not repeat {axis}; place it with --wrap or --repeat"
            )));
        }
        picture.tiles = tiles.value;
    }
    Ok(picture)
}

/// With a width on paper, `zoom` and `dpi` follow from each other. If both are given, the zoom
/// multiplies the resolution, so that it makes a preview of any scene.
fn set_resolution(spec: &PictureSpec, picture: &mut Picture, canvas: &Canvas) -> Result<()> {
    let Some(inches) = picture.print_width else {
        picture.zoom = spec.zoom.or(picture.zoom);
        picture.dpi = spec.dpi.value().or(picture.dpi);
        return Ok(());
    };
    let Some(cause) = (spec.dpi.origin())
        .or(spec.zoom.origin())
        .or(spec.print_width.origin())
    else {
        return Ok(());
    };
    let dpi_unzoomed = f64::from(canvas.width) / inches;
    let dpi = match (spec.dpi.value(), spec.zoom.value()) {
        (Some(dpi), zoom) => dpi * zoom.unwrap_or(1.0),
        (None, Some(zoom)) => dpi_unzoomed * zoom,
        (None, None) => picture.dpi.unwrap_or(Length::PIXELS_IN_INCH),
    };
    picture.dpi = Some(rounded(dpi, PRECISION));
    picture.zoom = rounded(dpi / dpi_unzoomed, PRECISION);
    if !ZOOMS.contains(&picture.zoom) {
        return Err(cause.error(format!(
            "this takes a zoom of {}, which is past the limits of {} and {}",
            picture.zoom,
            ZOOMS.start(),
            ZOOMS.end()
        )));
    }
    Ok(())
}

/// Canvas pixels to an inch of the print.
fn pixels_in_inch(picture: &Picture, canvas: &Canvas) -> f64 {
    match (picture.print_width, picture.dpi) {
        (Some(inches), _) => f64::from(canvas.width) / inches,
        (None, Some(dpi)) => dpi / picture.zoom,
        (None, None) => Length::PIXELS_IN_INCH,
    }
}

/// Says so if a side of the canvas has no whole half to shift tiles by.
pub fn odd_side_warning(setup: &Setup) -> Option<String> {
    let canvas = &setup.canvas;
    let staggered = canvas.repeat.staggered_axes();
    let (name, side) = match (staggered.x, staggered.y) {
        (true, _) => ("width", canvas.width),
        (_, true) => ("height", canvas.height),
        _ => return None,
    };
    (side % 2 == 1).then(|| {
        format!(
            "tiles are shifted by half the {name}, so the picture of a tile has an even one, \
             where the canvas has {side}"
        )
    })
}
