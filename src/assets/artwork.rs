//! From a layout's sprites back to their art.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::{GrayImage, RgbaImage, imageops};

use super::art::{alpha_of, keyed};
use super::decode::check_size;
use super::islands::Islands;
use super::premultiplied::straighten;
use super::read::ImageFile;
use super::silhouette::Silhouette;
use super::vector::{Artboard, Document, Motif, Page};
use super::{Border, Frame, Sprite};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::Reads;

/// Pixels by which a motif may seem to have moved, as another system may draw its faintest ones
/// differently.
const UNMOVED: u64 = 1;

/// What a sprite shows.
#[derive(Clone)]
pub enum Artwork {
    Pixels(RgbaImage),
    Vector(Motif),
}

impl Artwork {
    /// With each flat colour changed, and likewise each image.
    pub fn recoloured(
        self,
        change_colour: impl Fn(Tint) -> Tint,
        change_image: impl Fn(RgbaImage) -> RgbaImage,
    ) -> Result<Self> {
        match self {
            Self::Pixels(pixels) => Ok(Self::Pixels(change_image(pixels))),
            Self::Vector(motif) => motif
                .recoloured(change_colour, change_image)
                .map(Self::Vector),
        }
    }

    /// Pixels that show which colours it has.
    pub fn into_sample(self) -> Result<RgbaImage> {
        /// Enough for a hairline to show its own colour.
        const SIDE: f64 = 800.0;
        match self {
            Self::Pixels(pixels) => Ok(pixels),
            Self::Vector(motif) => {
                motif.pixels(SIDE / f64::from(motif.size().0.max(motif.size().1)))
            }
        }
    }
}

/// A file that was read for some of its sprites.
pub struct ArtFile<'p> {
    path: &'p Path,
    content: Content,
}

enum Content {
    /// By the numbers of their frames.
    Images(BTreeMap<Option<u32>, (RgbaImage, Option<Islands>)>),
    /// With the artboard of each element that is split, or of the whole page.
    Drawing(Box<Document>, BTreeMap<Option<String>, Artboard>),
}

impl<'p> ArtFile<'p> {
    /// The sprites must all be from this file, and have this key.
    pub fn open(
        path: &'p Path,
        key: Option<Tint>,
        sprites: &[&Sprite],
        reads: &Reads,
    ) -> Result<Self> {
        let mut split = sprites
            .iter()
            .filter(|sprite| sprite.cutout.island.is_some());
        if !sprites.iter().any(|sprite| sprite.cutout.is_vector()) {
            let numbers = sprites.iter().map(|sprite| sprite.cutout.frame_number);
            let numbers: BTreeSet<_> = numbers.collect();
            let make = |reads: &Reads| keyed_pictures(path, &numbers, key, reads);
            let images = reads.once(format_args!("pictures {path:?} {numbers:?} {key:?}"), make)?;
            let is_split = split.next().is_some();
            let images = images.into_iter().map(|image| {
                let islands = is_split.then(|| Islands::find(&alpha_of(&image), key.is_some()));
                (image, islands)
            });
            let content = Content::Images(numbers.into_iter().zip(images).collect());
            return Ok(Self { path, content });
        }
        let mut document = Document::read(path, reads)?;
        if let Some(key) = key {
            document.remove_backdrop(key);
        }
        let mut artboards = BTreeMap::new();
        for element in split.map(|sprite| &sprite.cutout.element) {
            if !artboards.contains_key(element)
                && let Some(page) = page_of(&document, element.as_deref())
                && let Some(artboard) = Artboard::new(page)?
            {
                artboards.insert(element.clone(), artboard);
            }
        }
        let content = Content::Drawing(Box::new(document), artboards);
        Ok(Self { path, content })
    }

    /// A sprite's art in its whole rectangle, without its border.
    pub fn artwork(&self, sprite: &Sprite) -> Result<Artwork> {
        let artwork = self.unpadded(sprite)?;
        let padding = sprite.cutout.padding();
        if padding == 0 {
            return Ok(artwork);
        }
        match artwork {
            Artwork::Vector(motif) => motif.padded(padding).map(Artwork::Vector),
            Artwork::Pixels(pixels) => {
                check_size(
                    &format!("`{}`", sprite.name),
                    (sprite.width, sprite.height),
                    4,
                )?;
                let mut padded = RgbaImage::new(sprite.width, sprite.height);
                imageops::replace(&mut padded, &pixels, padding.into(), padding.into());
                Ok(Artwork::Pixels(padded))
            }
        }
    }

    /// The shape that a sprite's border follows, in the pixels of its art before it was padded.
    pub fn silhouette(&self, sprite: &Sprite, border: Border) -> Result<Silhouette> {
        let (alpha, magnification): (GrayImage, f64) = match self.unpadded(sprite)? {
            Artwork::Pixels(pixels) => (alpha_of(&pixels), 1.0),
            Artwork::Vector(motif) => motif.tracing(),
        };
        Ok(Silhouette::new(&alpha, magnification, border))
    }

    fn unpadded(&self, sprite: &Sprite) -> Result<Artwork> {
        let name = &sprite.name;
        let reason = match &self.content {
            Content::Images(images) => {
                let (image, islands) = &images[&sprite.cutout.frame_number];
                match pixels_of(sprite, image, islands.as_ref()) {
                    Some(mut pixels) => {
                        if sprite.cutout.premultiplied {
                            straighten(&mut pixels);
                        }
                        return Ok(Artwork::Pixels(pixels));
                    }
                    None => format!(
                        "at {} x {} pixels, this is no longer the image that `{name}` ({} x {})",
                        image.width(),
                        image.height(),
                        sprite.width,
                        sprite.height
                    ),
                }
            }
            Content::Drawing(document, artboards) => match motif_of(sprite, document, artboards)? {
                Some(motif) => return Ok(Artwork::Vector(motif)),
                None => format!("this is no longer the drawing that `{name}`"),
            },
        };
        let reason = format!("{reason} was fitted to; run `beans place` again");
        Err(Error::content(self.path, reason))
    }
}

fn keyed_pictures(
    path: &Path,
    frame_numbers: &BTreeSet<Option<u32>>,
    key: Option<Tint>,
    reads: &Reads,
) -> Result<Vec<RgbaImage>> {
    let file = ImageFile::read(path, reads)?;
    let numbers = frame_numbers.iter();
    numbers
        .map(|&number| keyed_picture(&file, number, key))
        .collect()
}

/// An image in sRGB. Its alpha is keyed from the file's own numbers, as that of its colliders was.
fn keyed_picture(
    file: &ImageFile,
    frame_number: Option<u32>,
    key: Option<Tint>,
) -> Result<RgbaImage> {
    let path = file.path;
    let mut picture = file.picture(frame_number)?;
    if key.is_none() {
        return Ok(picture);
    }
    let unconverted = file.pixels(frame_number)?;
    if unconverted == picture {
        drop(picture);
        return Ok(keyed(unconverted, key, path)?.0);
    }
    let (matte, _) = keyed(unconverted, key, path)?;
    let (lifted, _) = keyed(picture.clone(), key, path)?;
    for ((pixel, lifted), matte) in picture
        .pixels_mut()
        .zip(lifted.pixels())
        .zip(matte.pixels())
    {
        if lifted[3] > 0 {
            *pixel = *lifted;
        }
        pixel[3] = matte[3];
    }
    Ok(picture)
}

/// None if the image no longer has the sprite.
fn pixels_of(sprite: &Sprite, image: &RgbaImage, islands: Option<&Islands>) -> Option<RgbaImage> {
    let (width, height) = sprite.unpadded_size();
    let padding = -i64::from(sprite.cutout.padding());
    let frame = sprite.frame.map(|frame| frame.moved_in(padding));
    if let Some((number, islands)) = sprite.cutout.island.zip(islands) {
        let island = index_of(number, islands.bounds.len())?;
        let is_same = frame == Some(islands.frame(island));
        let pixels = is_same.then(|| islands.cut(island, image));
        return pixels.filter(|pixels| pixels.dimensions() == (width, height));
    }
    frame.map_or_else(
        || (image.dimensions() == (width, height)).then(|| image.clone()),
        |frame: Frame| frame.cut(image, width, height),
    )
}

/// None if the drawing no longer has the sprite.
fn motif_of(
    sprite: &Sprite,
    document: &Document,
    artboards: &BTreeMap<Option<String>, Artboard>,
) -> Result<Option<Motif>> {
    let cutout = &sprite.cutout;
    let page = match cutout.island {
        None => page_of(document, cutout.element.as_deref()),
        Some(number) => artboards
            .get(&cutout.element)
            .and_then(|artboard| Some(artboard.island(index_of(number, artboard.count())?))),
    };
    let Some((page, origin)) = page.zip(cutout.origin) else {
        return Ok(None);
    };
    let Some(trimmed) = page.trim()? else {
        return Ok(None);
    };
    let origin = origin.map(|at| at.saturating_add_unsigned(cutout.padding()));
    let size = sprite.unpadded_size();
    let then = edges(origin, size);
    let now = edges(trimmed.origin, trimmed.motif.size());
    if now == then {
        return Ok(Some(trimmed.motif));
    }
    let is_unmoved = now
        .into_iter()
        .zip(then)
        .all(|(now, then)| now.abs_diff(then) <= UNMOVED);
    is_unmoved.then(|| page.motif(origin, size)).transpose()
}

fn page_of(document: &Document, element: Option<&str>) -> Option<Page> {
    element.map_or_else(|| Some(document.page.clone()), |id| document.element(id))
}

/// Of the island with this number, among so many.
fn index_of(number: u32, count: usize) -> Option<usize> {
    (number as usize)
        .checked_sub(1)
        .filter(|&index| index < count)
}

fn edges(origin: [i32; 2], (width, height): (u32, u32)) -> [i64; 4] {
    let [left, top] = origin.map(i64::from);
    [left, top, left + i64::from(width), top + i64::from(height)]
}
