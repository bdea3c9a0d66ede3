//! A picture for each look of a sprite, with its turn and its flips baked in.

use std::collections::BTreeMap;
use std::path::Path;

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::export::names::plain_name;
use crate::export::sprite_files::{own_file, write_picture};
use crate::files::{Reads, Sink};
use crate::geometry::{Point, Rect};
use crate::layout::{Filter, Layout, Placement};
use crate::limits;
use crate::maps::checksum::checksum;
use crate::maps::ldtk::generated::Look;
use crate::maps::ldtk::generated::fields::{PINNED, STAMP, Type, ZONES};
use crate::maps::shown::ShownSprite;
use crate::render::Art;

/// What placements of one look have in common.
pub type LookKey = (u16, u16, Tint, [bool; 2], u64);

pub fn look_key(placement: &Placement) -> LookKey {
    let Placement {
        pose,
        layer,
        sprite,
        tint,
        ..
    } = *placement;
    (
        layer,
        sprite,
        tint,
        [pose.flip_x, pose.flip_y],
        (pose.rotation + 0.0).to_bits(),
    )
}

/// Each look in use, with the path of its picture as `output` refers to it.
pub fn looks(
    layout: &Layout,
    output: &Path,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<BTreeMap<LookKey, (Look, String)>> {
    let examples: BTreeMap<_, _> = layout
        .placements
        .iter()
        .map(|one| (look_key(one), one))
        .collect();
    if examples.len() > limits::LDTK_PICTURES {
        let reason = format!(
            "LDtk cannot turn, flip or tint an entity, so each such look is a picture of its own; \
             these are {}, and the limit is 1000\nuse --rotate-step, or fewer tints",
            examples.len()
        );
        return Err(Error::refused(output, reason));
    }
    let art = Art::new(layout);
    let images = art.flatten(art.variants(), reads, Ok)?;
    let mut written = BTreeMap::new();
    let mut looks = BTreeMap::new();
    for (key, placement) in examples {
        let variant = art.variant(placement);
        let image = &images[&variant];
        let look = look_of(layout, placement, image)?;
        let name = file_name(&look);
        if !written.contains_key(&name) {
            let own = match is_as_drawn(&look) {
                true => own_file(layout, &art, variant, output, reads)?,
                false => None,
            };
            let filter = layout.setup.picture.filter;
            let write = || write_picture(&baked(&look, image, filter), output, &name, reads, sink);
            let file = own.map_or_else(write, Ok)?;
            written.insert(name.clone(), file.path);
        }
        looks.insert(key, (look, written[&name].clone()));
    }
    Ok(looks)
}

/// `image` is the sprite's art.
fn look_of(layout: &Layout, placement: &Placement, image: &RgbaImage) -> Result<Look> {
    let setup = &layout.setup;
    let layer = setup.layer(placement);
    let mut fields = vec![(STAMP.into(), Type::String), (PINNED.into(), Type::Bool)];
    fields.push((ZONES.into(), Type::Strings));
    fields.extend(
        layer
            .properties
            .iter()
            .map(|(name, value)| (name.clone(), Type::of(value))),
    );
    let mut look = Look {
        dressing: layer.map_layer().into(),
        shown: ShownSprite::of(setup, placement),
        flips: [placement.pose.flip_x, placement.pose.flip_y],
        rotation: placement.pose.rotation + 0.0,
        collider: setup.sprite(placement).collider.clone(),
        pixels: [0, 0],
        fields,
    };
    let density = f64::from(image.width()) / look.shown.size().x;
    let size = (look.bounds().size() * density).map(f64::round);
    if size.x * size.y > limits::IMAGE_PIXELS as f64 {
        let what = format!("the picture of `{}` with its pivot", look.shown.sprite);
        return Err(Error::limit(what, "2^28 pixels"));
    }
    look.pixels = [size.x as u32, size.y as u32];
    Ok(look)
}

/// The levels of a project share a folder, so the name tells a picture from all of theirs.
fn file_name(look: &Look) -> String {
    let shown = ShownSprite {
        layer: String::new(),
        ..look.shown.clone()
    };
    let source = shown.source.as_deref().map(|path| {
        let ends = path.iter().rev().take(2);
        ends.map(|name| name.to_string_lossy()).collect::<Vec<_>>()
    });
    let identity = json!([shown, source, look.flips, look.rotation, look.pixels]);
    format!(
        "{}-{:08x}",
        plain_name(&look.name()),
        checksum(identity.to_string())
    )
}

/// Whether the picture is just the sprite's art.
fn is_as_drawn(look: &Look) -> bool {
    let art = Rect::new(Point::ZERO, look.shown.size());
    look.flips == [false; 2] && look.rotation == 0.0 && art.contains(look.shown.pivot)
}

fn baked(look: &Look, art: &RgbaImage, filter: Filter) -> RgbaImage {
    let transform = look.pose(Point::ZERO, 1.0).transform(look.shown.pivot);
    let corner = look.bounds().min;
    let density = f64::from(art.width()) / look.shown.size().x;
    let is_smooth = filter == Filter::Smooth && !look.is_square_on();
    let [width, height] = look.pixels;
    RgbaImage::from_fn(width, height, |x, y| {
        let center = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
        let at = transform.undo(corner + center / density) * density;
        if is_smooth {
            bilinear(art, at)
        } else {
            pixel(art, at)
        }
    })
}

fn pixel(image: &RgbaImage, at: Point) -> Rgba<u8> {
    let found = image.get_pixel_checked(at.x as u32, at.y as u32);
    found
        .filter(|_| at.x.min(at.y) >= 0.0)
        .copied()
        .unwrap_or(Rgba([0; 4]))
}

/// Colours count by their alpha, so that transparent pixels leave no fringe.
fn bilinear(image: &RgbaImage, at: Point) -> Rgba<u8> {
    let mut colour = [0.0; 3];
    let mut alpha = 0.0;
    for near in Rect::around(at, 0.5).corners() {
        let center = near.map(|value| value.floor() + 0.5);
        let share = (at - center).map(|distance| 1.0 - distance.abs());
        let Rgba(own) = pixel(image, center);
        let weight = share.x * share.y * f64::from(own[3]);
        alpha += weight;
        for (sum, channel) in colour.iter_mut().zip(own) {
            *sum += weight * f64::from(channel);
        }
    }
    let [red, green, blue] = colour.map(|sum| (sum / alpha).round() as u8);
    Rgba([red, green, blue, alpha.round() as u8])
}
