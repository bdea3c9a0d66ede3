//! Flattening the layers of a frame.

use std::collections::{BTreeMap, BTreeSet};

use image::RgbaImage;

use super::blend::{Mode, multiply};
use super::document::{Cel, Content, Document, Frame, Layer, Role, TileBits, Tileset};
use super::pixels::Packed;
use crate::assets::decode::area;
use crate::error::{Error, Result};
use crate::limits;

const RGBA_BYTES: u64 = 4;

/// The layers that have something to draw, by the group that they are drawn into.
type Stacks = BTreeMap<Option<usize>, BTreeSet<usize>>;

impl Document {
    /// The frame at this index, as Aseprite exports it but without its `col` layer.
    pub fn picture(&self, index: usize) -> Result<RgbaImage> {
        self.draw(index, Role::Art)
    }

    /// The `col` layer in the frame at this index, if the file has one.
    pub fn collider(&self, index: usize) -> Result<Option<RgbaImage>> {
        let has_one = self.layers.iter().any(|layer| layer.role == Role::Collider);
        has_one
            .then(|| self.draw(index, Role::Collider))
            .transpose()
    }

    fn draw(&self, index: usize, role: Role) -> Result<RgbaImage> {
        let Some(frame) = self.frames.get(index) else {
            let reason = format!(
                "it no longer has a frame {}; run `beans place` again",
                index + 1
            );
            return Err(Error::content(&self.path, reason));
        };
        let stacks = self.stacks(frame, role);
        let painter = Painter {
            document: self,
            frame,
            stacks,
        };
        painter.group(None)
    }

    fn stacks(&self, frame: &Frame, role: Role) -> Stacks {
        let mut stacks = Stacks::new();
        let in_use = |index: &usize| self.layers[*index].role == role;
        for mut index in frame.cels.keys().copied().filter(in_use) {
            while self.composes_groups
                && role == Role::Art
                && let Some(group) = self.layers[index].parent
            {
                stacks.entry(Some(group)).or_default().insert(index);
                index = group;
            }
            stacks.entry(None).or_default().insert(index);
        }
        stacks
    }

    /// Refuses a file that takes too long to draw. By linking cels, a small one can.
    pub(super) fn check_work(&self) -> Result<()> {
        let mut pixels = 0;
        for frame in &self.frames {
            let canvases = self.stacks(frame, Role::Art).len().max(1);
            pixels += canvases as u64 * area(self.size);
            for (&index, cel) in &frame.cels {
                pixels += self.work_of(&self.layers[index], cel);
            }
            if pixels > limits::PICTURE_PIXELS {
                let what = format!("the area of the frames and cels in {}", self.path.display());
                return Err(Error::limit(what, "2^30 pixels"));
            }
        }
        Ok(())
    }

    /// The pixels that drawing a cel passes over.
    fn work_of(&self, layer: &Layer, cel: &Cel) -> u64 {
        match &*cel.content {
            _ if layer.role == Role::Unused => 0,
            Content::Image(pixels) => area(pixels.size),
            Content::Tilemap(entries, _) => {
                let tiles = self.tileset(layer).map_or(0, |set| area(set.tiles.size));
                area(entries.size) + tiles + area(self.size)
            }
        }
    }

    fn tileset(&self, layer: &Layer) -> Option<&Tileset> {
        self.tilesets.get(&layer.tileset?)
    }
}

struct Painter<'a> {
    document: &'a Document,
    frame: &'a Frame,
    stacks: Stacks,
}

impl Painter<'_> {
    /// A group by itself, or with none the whole frame.
    fn group(&self, group: Option<usize>) -> Result<RgbaImage> {
        let mut canvas = self.blank()?;
        let mut stack = Vec::from_iter(self.stacks.get(&group).into_iter().flatten().copied());
        stack.sort_by_key(|&index| self.order_of(index));
        for index in stack {
            let layer = &self.document.layers[index];
            let (pixels, corner, opacity) = match self.frame.cels.get(&index) {
                Some(cel) => {
                    let (pixels, corner) = self.cel(cel, layer)?;
                    let opacity = multiply(cel.opacity.into(), layer.opacity.into());
                    (pixels, corner, opacity as u8)
                }
                None => (self.group(Some(index))?, [0, 0], layer.opacity),
            };
            // Artists fade a collider to see the art through it.
            match layer.role {
                Role::Collider => blend(&mut canvas, &pixels, corner, Mode::Normal, u8::MAX),
                _ => blend(&mut canvas, &pixels, corner, layer.mode, opacity),
            }
        }
        Ok(canvas)
    }

    fn order_of(&self, layer: usize) -> (i32, i16) {
        let z_index = self.frame.cels.get(&layer).map_or(0, |cel| cel.z_index);
        let rank = self.document.layers[layer].rank;
        (rank + i32::from(z_index), z_index)
    }

    /// Its pixels, and where their top left lies.
    fn cel(&self, cel: &Cel, layer: &Layer) -> Result<(RgbaImage, [i64; 2])> {
        match &*cel.content {
            Content::Image(pixels) => Ok((self.colours(pixels, layer)?, cel.corner)),
            Content::Tilemap(entries, bits) => {
                let pixels = self.tilemap(entries, *bits, cel.corner, layer)?;
                Ok((pixels, [0, 0]))
            }
        }
    }

    /// The part of a tilemap that lies on the canvas.
    fn tilemap(
        &self,
        entries: &Packed,
        bits: TileBits,
        corner: [i64; 2],
        layer: &Layer,
    ) -> Result<RgbaImage> {
        let Some(tileset) = self.document.tileset(layer) else {
            let name = &layer.name;
            let reason =
                format!("the tileset of the layer `{name}` is not in it; export it as PNG");
            return Err(Error::content(&self.document.path, reason));
        };
        let tiles = self.colours(&tileset.tiles, layer)?;
        self.check_memory(entries.size)?;
        let bytes = entries.unpacked(size_of::<u32>() as u64);
        let bytes = bytes.map_err(|fault| self.damaged(layer, fault))?;
        let map = Tilemap {
            entries: bytes.as_chunks().0,
            columns: entries.size.0,
            bits,
            tile_size: tileset.tile_size,
        };
        let mut canvas = self.blank()?;
        for (x, y, pixel) in canvas.enumerate_pixels_mut() {
            if let Some((x, y)) = map.source(i64::from(x) - corner[0], i64::from(y) - corner[1])
                && let Some(colour) = tiles.get_pixel_checked(x, y)
            {
                *pixel = *colour;
            }
        }
        Ok(canvas)
    }

    fn colours(&self, pixels: &Packed, layer: &Layer) -> Result<RgbaImage> {
        self.check_memory(pixels.size)?;
        pixels
            .colours(
                self.document.depth,
                &self.frame.palette,
                layer.is_background,
            )
            .map_err(|fault| self.damaged(layer, fault))
    }

    fn blank(&self) -> Result<RgbaImage> {
        let (width, height) = self.document.size;
        self.check_memory((width, height))?;
        Ok(RgbaImage::new(width, height))
    }

    /// For an image, and for what it is unpacked from.
    fn check_memory(&self, size: (u32, u32)) -> Result<()> {
        limits::check_memory(2 * RGBA_BYTES * area(size), self.document.path.display())
    }

    fn damaged(&self, layer: &Layer, fault: &str) -> Error {
        let reason = format!("the pixels of the layer `{}` {fault}", layer.name);
        self.document.damaged(reason)
    }
}

struct Tilemap<'a> {
    /// Row by row.
    entries: &'a [[u8; 4]],
    columns: u32,
    bits: TileBits,
    tile_size: (u32, u32),
}

impl Tilemap<'_> {
    /// The pixel of the tileset that shows at this one of the map.
    fn source(&self, x: i64, y: i64) -> Option<(u32, u32)> {
        let (width, height) = self.tile_size;
        let (x, y) = (u32::try_from(x).ok()?, u32::try_from(y).ok()?);
        let column = x.checked_div(width).filter(|&at| at < self.columns)?;
        let row = y.checked_div(height)?;
        let index = row as usize * self.columns as usize + column as usize;
        let entry = u32::from_le_bytes(*self.entries.get(index)?);

        let (mut x, mut y) = (x % width, y % height);
        if entry & self.bits.flip_x != 0 {
            x = width - 1 - x;
        }
        if entry & self.bits.flip_y != 0 {
            y = height - 1 - y;
        }
        if entry & self.bits.transpose != 0 {
            (x, y) = (y, x);
        }
        let top = (entry & self.bits.number).checked_mul(height)?;
        (y < height).then_some((x, top.checked_add(y)?))
    }
}

/// What overhangs the canvas is cut off.
fn blend(canvas: &mut RgbaImage, pixels: &RgbaImage, corner: [i64; 2], mode: Mode, opacity: u8) {
    for (x, y, &pixel) in pixels.enumerate_pixels() {
        if pixel[3] > 0
            && let Ok(x) = u32::try_from(corner[0] + i64::from(x))
            && let Ok(y) = u32::try_from(corner[1] + i64::from(y))
            && let Some(backdrop) = canvas.get_pixel_mut_checked(x, y)
        {
            *backdrop = mode.blend(*backdrop, pixel, opacity);
        }
    }
}
