//! Warnings of art that a picture will not show as its maker meant it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::assets::{Colours, read_image};
use crate::colour::Tint;
use crate::error::Result;
use crate::files::{Reads, paths};
use crate::layout::{Background, Filter, Layout};
use crate::limits;
use crate::render::{Art, Variant, has_colour};

/// Art that is enlarged by no more than this loses nothing that shows.
const HARMLESS_ENLARGEMENT: f64 = 1.05;

/// All that is amiss with the picture of a layout.
pub fn warnings(layout: &Layout, reads: &Reads) -> Result<Vec<String>> {
    let mut warnings = unknown_colours(layout, reads)?;
    warnings.extend(enlarged(layout, reads)?);
    warnings.extend(idle_swaps(layout, reads)?);
    Ok(warnings)
}

fn background_image(layout: &Layout) -> Option<&Path> {
    match &layout.setup.picture.background {
        Background::Image(path) => Some(path),
        _ => None,
    }
}

fn unknown_colours(layout: &Layout, reads: &Reads) -> Result<Vec<String>> {
    let art = Art::new(layout);
    let sprites = art
        .variants()
        .into_iter()
        .map(|variant| art.sprite(variant));
    let images = sprites.filter_map(|sprite| sprite.image.as_deref());
    let files: BTreeSet<&Path> = images.chain(background_image(layout)).collect();
    let mut warnings = Vec::new();
    for file in files {
        if let Colours::Unknown(reason) = Colours::of(&reads.bytes(file, limits::IMAGE_BYTES)?) {
            warnings.push(format!(
                "the colours of {} may be wrong, since {reason}; export it as sRGB",
                paths::relative(Path::new(""), file)
            ));
        }
    }
    Ok(warnings)
}

/// Only on paper is there a resolution to fall short of, and pixel art is meant to be enlarged.
fn enlarged(layout: &Layout, reads: &Reads) -> Result<Option<String>> {
    let setup = &layout.setup;
    let picture = &setup.picture;
    let Some(dpi) = picture.dpi.filter(|_| picture.filter == Filter::Smooth) else {
        return Ok(None);
    };
    let mut scales = BTreeMap::<u16, f64>::new();
    for placement in &layout.placements {
        let scale = scales.entry(placement.sprite).or_default();
        *scale = scale.max(placement.pose.scale);
    }
    let mut factors = Vec::new();
    for (index, scale) in scales {
        let sprite = &setup.sprites[usize::from(index)];
        if sprite.image.is_some() && !sprite.cutout.is_vector() {
            factors.push((scale * picture.zoom, format!("`{}`", sprite.name)));
        }
    }
    if let Some(path) = background_image(layout) {
        let (width, height) = read_image(path, reads)?.dimensions();
        let tile = setup.page().tile_pixels();
        let factor = (tile.x / f64::from(width)).max(tile.y / f64::from(height));
        factors.push((factor, "the background".into()));
    }
    factors.retain(|(factor, _)| *factor > HARMLESS_ENLARGEMENT);
    factors.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(((factor, name), others)) = factors.split_first() else {
        return Ok(None);
    };
    let others = match others {
        [] => String::new(),
        [(factor, name)] => format!(", and {name} has {:.0}", dpi / factor),
        [.., (least, _)] => format!(
            ", and {} others have up to {:.0}",
            others.len(),
            dpi / least
        ),
    };
    Ok(Some(format!(
        "{name} is drawn {factor:.1} times as large as its file, so it really has {:.0} dpi \
         in place of {dpi:.0}{others}; use larger art, or draw it smaller",
        dpi / factor
    )))
}

/// Names the colours that are to be replaced, but that no sprite has.
fn idle_swaps(layout: &Layout, reads: &Reads) -> Result<Vec<String>> {
    let swaps = &layout.setup.picture.recolour;
    if swaps.is_empty() || layout.placements.is_empty() {
        return Ok(Vec::new());
    }
    let art = Art::in_own_colours(layout);
    let variants = art.variants();
    let tints = variants
        .iter()
        .map(|variant| variant.tint)
        .filter(|&tint| tint != Tint::NONE);
    let tints: Vec<u8> = tints
        .flat_map(|Tint([red, green, blue])| [red, green, blue, 255])
        .collect();
    let tints = image::RgbaImage::from_raw(tints.len() as u32 / 4, 1, tints).unwrap_or_default();
    let of_images = variants
        .iter()
        .filter(|&&variant| art.sprite(variant).image.is_some());
    let untinted: BTreeSet<Variant> = of_images
        .map(|&variant| Variant {
            tint: Tint::NONE,
            ..variant
        })
        .collect();
    let found = art.convert(untinted, reads, |_, artwork| {
        let pixels = artwork.into_sample()?;
        Ok(Vec::from_iter(
            swaps.iter().map(|swap| has_colour(&pixels, swap.old)),
        ))
    })?;
    let mut warnings = Vec::new();
    for (index, swap) in swaps.iter().enumerate() {
        if !has_colour(&tints, swap.old) && !found.values().any(|has| has[index]) {
            warnings.push(format!(
                "no sprite has a colour like {}, so there is none to recolour",
                swap.old
            ));
        }
    }
    Ok(warnings)
}
