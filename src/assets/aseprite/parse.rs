//! From a file's bytes to its [`Document`].

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use image::Rgba;

use super::blend::Mode;
use super::bytes::Bytes;
use super::document::{Cel, Content, Document, Frame, Layer, Role, Tag, TileBits, Tileset};
use super::pixels::{CLEAR, Depth, Packed, Palette};
use super::roles;
use crate::assets::decode::{area, format_of};
use crate::assets::sheet::{Key, Slice};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::limits;

const HEADER_BYTES: usize = 128;
/// Each follows the length of its part.
const FILE_MAGIC: [u8; 2] = [0xe0, 0xa5];
const FRAME_MAGIC: [u8; 2] = [0xfa, 0xf1];

const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const PROFILE: u16 = 0x2007;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

/// Whether these are the first bytes of an Aseprite file.
pub fn is_announced(start: &[u8]) -> bool {
    let magic_of = |part: usize| start.get(part + 4..part + 6);
    // A file starts with its length, which may happen to spell another format's signature.
    magic_of(0) == Some(&FILE_MAGIC)
        && (magic_of(HEADER_BYTES) == Some(&FRAME_MAGIC) || format_of(start).is_none())
}

impl Document {
    pub fn parse(path: &Path, file: &[u8]) -> Result<Self> {
        let mut bytes = Bytes::new(path, file);
        let header = Bytes::new(path, bytes.take(HEADER_BYTES)?);
        let (mut parser, frames) = Parser::from_header(path, header)?;
        for _ in 0..frames {
            parser.frame(bytes.part()?)?;
        }
        let mut document = parser.document;
        roles::assign(&mut document.layers);
        document.check_work()?;
        Ok(document)
    }
}

struct Parser {
    document: Document,
    has_layer_opacity: bool,
    /// Of the frame that is being read. A palette lasts until a later frame changes it.
    cels: BTreeMap<usize, Cel>,
    palette: Arc<Palette>,
    /// Once there is one, old palettes only repeat it, without its alpha.
    has_new_palette: bool,
    /// The latest layer at each level of nesting, down to the last that was read.
    lineage: Vec<usize>,
}

impl Parser {
    /// Also gives the number of frames.
    fn from_header(path: &Path, mut bytes: Bytes) -> Result<(Self, u16)> {
        const HAS_LAYER_OPACITY: u32 = 1;
        const COMPOSES_GROUPS: u32 = 2;
        bytes.skip(6)?;
        let frames = bytes.u16()?;
        let size = bytes.size()?;
        let bits = bytes.u16()?;
        let flags = bytes.u32()?;
        bytes.skip(10)?;
        let transparent = bytes.u8()?;
        bytes.skip(5)?;
        let depth = match bits {
            32 => Depth::Rgba,
            16 => Depth::Grey,
            _ => Depth::Indexed { transparent },
        };
        let document = Document {
            path: path.into(),
            size,
            pixel_ratio: bytes.array()?,
            profile: None,
            frames: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            layers: Vec::new(),
            depth,
            composes_groups: flags & COMPOSES_GROUPS != 0,
            tilesets: BTreeMap::new(),
        };
        if ![8, 16, 32].contains(&bits) {
            return Err(document.damaged(format!("it says that a pixel has {bits} bits")));
        }
        if frames == 0 || area(size) == 0 {
            return Err(document.damaged("it has no frames, or no size"));
        }
        let parser = Self {
            document,
            has_layer_opacity: flags & HAS_LAYER_OPACITY != 0,
            cels: BTreeMap::new(),
            palette: Arc::new([CLEAR; _]),
            has_new_palette: false,
            lineage: Vec::new(),
        };
        parser.check_area("the canvas", size)?;
        Ok((parser, frames))
    }

    fn frame(&mut self, mut bytes: Bytes) -> Result<()> {
        if bytes.array()? != FRAME_MAGIC {
            let number = self.document.frames.len() + 1;
            let reason = format!("frame {number} is not where it should be");
            return Err(self.document.damaged(reason));
        }
        // Its duration, and the count of its chunks, which its length says too.
        bytes.skip(10)?;
        while !bytes.is_empty() {
            self.chunk(bytes.part()?)?;
        }
        self.document.frames.push(Frame {
            cels: std::mem::take(&mut self.cels),
            palette: self.palette.clone(),
        });
        Ok(())
    }

    fn chunk(&mut self, mut bytes: Bytes) -> Result<()> {
        match bytes.u16()? {
            OLD_PALETTE if !self.has_new_palette => self.old_palette(bytes, 255),
            SIX_BIT_PALETTE if !self.has_new_palette => self.old_palette(bytes, 63),
            PALETTE => self.palette(bytes),
            LAYER => self.layer(bytes),
            CEL => self.cel(bytes),
            PROFILE => self.profile(bytes),
            TAGS => self.tags(bytes),
            SLICE => self.slice(bytes),
            TILESET => self.tileset(bytes),
            _ => Ok(()),
        }
    }

    /// `brightest` is the highest level of a channel.
    fn old_palette(&mut self, mut bytes: Bytes, brightest: u32) -> Result<()> {
        let mut index = 0;
        for _ in 0..bytes.u16()? {
            index += usize::from(bytes.u8()?);
            // A count of 0 means 256.
            for _ in 0..=bytes.u8()?.wrapping_sub(1) {
                let [red, green, blue] = bytes
                    .array()?
                    .map(|level| (u32::from(level) * 255 / brightest) as u8);
                self.set_colour(index, [red, green, blue, u8::MAX]);
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut bytes: Bytes) -> Result<()> {
        const HAS_NAME: u16 = 1;
        self.has_new_palette = true;
        bytes.skip(4)?;
        let changed = bytes.u32()?..=bytes.u32()?;
        bytes.skip(8)?;
        for index in changed {
            let flags = bytes.u16()?;
            self.set_colour(index as usize, bytes.array()?);
            if flags & HAS_NAME != 0 {
                bytes.string()?;
            }
        }
        Ok(())
    }

    /// A palette may have more colours than a pixel can name.
    fn set_colour(&mut self, index: usize, colour: [u8; 4]) {
        if let Some(entry) = Arc::make_mut(&mut self.palette).get_mut(index) {
            *entry = Rgba(colour);
        }
    }

    fn layer(&mut self, mut bytes: Bytes) -> Result<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const TILEMAP: u16 = 2;
        let flags = bytes.u16()?;
        let kind = bytes.u16()?;
        let level = usize::from(bytes.u16()?);
        bytes.skip(4)?;
        let mode = bytes.u16()?;
        let opacity = bytes.u8()?;
        bytes.skip(3)?;
        let name = bytes.string()?;
        let tileset = (kind == TILEMAP).then(|| bytes.u32()).transpose()?;
        let mode = self.blend_mode(mode, &name)?;
        let (parent, rank) = self.nest(level)?;
        let is_background = flags & BACKGROUND != 0;
        let has_opacity = self.has_layer_opacity && !is_background;
        self.document.layers.push(Layer {
            name,
            is_visible: flags & VISIBLE != 0,
            is_background,
            is_reference: flags & REFERENCE != 0,
            parent,
            rank,
            mode,
            opacity: if has_opacity { opacity } else { u8::MAX },
            tileset,
            role: Role::Unused,
        });
        Ok(())
    }

    /// Aseprite exports indexed colours without blending, and greys have no hue to blend.
    fn blend_mode(&self, number: u16, layer: &str) -> Result<Mode> {
        match (Mode::ALL.get(usize::from(number)), self.document.depth) {
            (None, _) => Err(self.unknown(format!("the layer `{layer}` has a blend mode"))),
            (_, Depth::Indexed { .. }) | (Some(Mode::Whole(_)), Depth::Grey) => Ok(Mode::Normal),
            (Some(&mode), _) => Ok(mode),
        }
    }

    /// The group and the rank of the next layer, which is at this level.
    fn nest(&mut self, level: usize) -> Result<(Option<usize>, i32)> {
        let layers = &self.document.layers;
        if level >= limits::ASEPRITE_DEPTH || layers.len() >= limits::KINDS {
            let what = format!("the stack of layers in {}", self.document.path.display());
            return Err(Error::limit(what, "65,535 layers, in groups 100 deep"));
        }
        let rank = match self.lineage.get(level) {
            _ if !self.document.composes_groups => layers.len() as i32,
            Some(&below) => layers[below].rank + 1,
            None => 0,
        };
        self.lineage.truncate(level);
        let parent = self.lineage.last().copied();
        self.lineage.push(layers.len());
        Ok((parent, rank))
    }

    fn cel(&mut self, mut bytes: Bytes) -> Result<()> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILEMAP: u16 = 3;
        let layer = usize::from(bytes.u16()?);
        let corner = [bytes.i16()?, bytes.i16()?].map(i64::from);
        let opacity = bytes.u8()?;
        let kind = bytes.u16()?;
        let z_index = bytes.i16()?;
        bytes.skip(5)?;
        if layer >= self.document.layers.len() {
            return Err(self.document.damaged("a cel has no layer"));
        }
        let content = match kind {
            RAW | COMPRESSED => Arc::new(Content::Image(Packed {
                size: self.check_area("a cel", bytes.size()?)?,
                bytes: bytes.rest().into(),
                is_compressed: kind == COMPRESSED,
            })),
            LINKED => {
                let frame = self.document.frames.get(usize::from(bytes.u16()?));
                let original = frame.and_then(|frame| frame.cels.get(&layer));
                let original =
                    original.ok_or_else(|| self.document.damaged("a cel is linked to nothing"))?;
                original.content.clone()
            }
            TILEMAP => Arc::new(self.tilemap(bytes)?),
            _ => return Err(self.unknown("a cel is of a kind")),
        };
        let cel = Cel {
            corner,
            opacity,
            z_index,
            content,
        };
        self.cels.insert(layer, cel);
        Ok(())
    }

    fn tilemap(&self, mut bytes: Bytes) -> Result<Content> {
        let size = self.check_area("a tilemap", bytes.size()?)?;
        if u32::from(bytes.u16()?) != u32::BITS {
            return Err(self.unknown("a tilemap is of a kind"));
        }
        let bits = TileBits {
            number: bytes.u32()?,
            flip_x: bytes.u32()?,
            flip_y: bytes.u32()?,
            transpose: bytes.u32()?,
        };
        bytes.skip(10)?;
        let entries = Packed {
            size,
            bytes: bytes.rest().into(),
            is_compressed: true,
        };
        Ok(Content::Tilemap(entries, bits))
    }

    fn tileset(&mut self, mut bytes: Bytes) -> Result<()> {
        const LINKS_TO_FILE: u32 = 1;
        const HOLDS_TILES: u32 = 2;
        let id = bytes.u32()?;
        let flags = bytes.u32()?;
        let count = bytes.u32()?;
        let tile_size = bytes.size()?;
        bytes.skip(16)?;
        bytes.string()?;
        if flags & LINKS_TO_FILE != 0 {
            bytes.skip(8)?;
        }
        if flags & HOLDS_TILES == 0 {
            return Ok(());
        }
        let length = bytes.u32()?;
        let size = (tile_size.0, tile_size.1.saturating_mul(count));
        let tiles = Packed {
            size: self.check_area("a tileset", size)?,
            bytes: bytes.take(length as usize)?.into(),
            is_compressed: true,
        };
        let tileset = Tileset { tile_size, tiles };
        self.document.tilesets.insert(id, tileset);
        Ok(())
    }

    fn profile(&mut self, mut bytes: Bytes) -> Result<()> {
        const ICC: u16 = 2;
        if bytes.u16()? == ICC {
            bytes.skip(14)?;
            let length = bytes.u32()?;
            self.document.profile = Some(bytes.take(length as usize)?.into());
        }
        Ok(())
    }

    fn tags(&mut self, mut bytes: Bytes) -> Result<()> {
        let count = bytes.u16()?;
        bytes.skip(8)?;
        for _ in 0..count {
            let frames = bytes.u16()?.into()..=bytes.u16()?.into();
            bytes.skip(13)?;
            let name = bytes.string()?;
            self.document.tags.push(Tag { name, frames });
        }
        Ok(())
    }

    fn slice(&mut self, mut bytes: Bytes) -> Result<()> {
        const NINE_PATCH: u32 = 1;
        const HAS_PIVOT: u32 = 2;
        let count = bytes.u32()?;
        let flags = bytes.u32()?;
        bytes.skip(4)?;
        let name = bytes.string()?;
        let mut keys = Vec::new();
        for _ in 0..count {
            let frame = bytes.u32()? as usize;
            let corner = [bytes.i32()?, bytes.i32()?];
            let size = (bytes.u32()?, bytes.u32()?);
            if flags & NINE_PATCH != 0 {
                bytes.skip(16)?;
            }
            let mut pivot = None;
            if flags & HAS_PIVOT != 0 {
                pivot = Some(Point::new(bytes.i32()?.into(), bytes.i32()?.into()));
            }
            // A key with no size hides the slice from its frame on.
            if area(size) > 0 {
                keys.push(Key::new(frame, corner, size, pivot));
            } else if !keys.is_empty() {
                keys.push(Key::new(frame, corner, size, None));
            }
        }
        self.document.slices.push(Slice { name, keys });
        Ok(())
    }

    fn check_area(&self, part: &str, size: (u32, u32)) -> Result<(u32, u32)> {
        if area(size) <= limits::ASEPRITE_PIXELS {
            return Ok(size);
        }
        let path = self.document.path.display();
        let what = format!("{part} of {path}, at {} x {} pixels,", size.0, size.1);
        Err(Error::limit(what, "2^26 pixels"))
    }

    fn unknown(&self, what: impl std::fmt::Display) -> Error {
        let reason = format!("{what} that beans does not know; export the file as PNG");
        Error::content(&self.document.path, reason)
    }
}
