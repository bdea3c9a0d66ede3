//! The cells of a tile layer, in each of the encodings that Tiled saves.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::node::{Node, whole};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::limits;

/// A global tile id: which tile of which tileset, and in its top bits how it is flipped. Zero is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gid(pub u32);

impl Gid {
    const FLIP_X: u32 = 1 << 31;
    const FLIP_Y: u32 = 1 << 30;
    const TRANSPOSED: u32 = 1 << 29;
    /// The highest id that leaves the flags clear.
    pub const LAST: u32 = (1 << 28) - 1;

    pub fn new(id: u32, flip_x: bool, flip_y: bool) -> Self {
        Self(id | (Self::FLIP_X * u32::from(flip_x)) | (Self::FLIP_Y * u32::from(flip_y)))
    }

    /// Libraries without unsigned numbers write a flipped tile as a negative one.
    pub(super) fn parse(text: &str) -> Option<Self> {
        whole(text)
            .or_else(|| {
                whole(text)
                    .filter(|&id: &i32| id < -(1 << 28))
                    .map(i32::cast_unsigned)
            })
            .map(Self)
    }

    pub(super) fn of(node: &Node) -> Result<Option<Self>> {
        node.parsed("gid", "a tile's id", Self::parse)
    }

    pub fn id(self) -> u32 {
        self.0 & Self::LAST
    }

    pub fn flip_x(self) -> bool {
        self.0 & Self::FLIP_X != 0
    }

    pub fn flip_y(self) -> bool {
        self.0 & Self::FLIP_Y != 0
    }

    pub fn is_transposed(self) -> bool {
        self.0 & Self::TRANSPOSED != 0
    }
}

/// A rectangle of cells: a whole layer, or one piece of an infinite map's.
#[derive(Debug)]
pub struct Chunk {
    /// In cells.
    pub bounds: Rect,
    gids: Vec<Gid>,
}

impl Chunk {
    /// The chunks of a layer. `total` counts the cells of the whole map, to keep it within the limit.
    pub fn read_all(layer: &Node, total: &mut u64) -> Result<Vec<Self>> {
        let Some(data) = layer.child("data") else {
            return Ok(Vec::new());
        };
        if data.child("chunk").is_some() {
            data.all("chunk")
                .map(|chunk| Self::read(chunk, chunk, data, total))
                .collect()
        } else if data.text.trim().is_empty() && data.children.is_empty() {
            Ok(Vec::new())
        } else {
            Ok(vec![Self::read(layer, data, data, total)?])
        }
    }

    fn read(frame: &Node, content: &Node, data: &Node, total: &mut u64) -> Result<Self> {
        let (width, height): (u32, u32) = (frame.required("width")?, frame.required("height")?);
        let count = u64::from(width) * u64::from(height);
        *total = total.saturating_add(count);
        if *total > limits::MAP_CELLS {
            return Err(Error::limit(
                format!("the number of cells in {}", frame.file.path.display()),
                "2^26",
            ));
        }
        let gids =
            decode(content, data, count as usize).map_err(|reason| content.mistake(reason))?;
        if gids.len() as u64 != count {
            let found = if gids.len() as u64 > count {
                "more".into()
            } else {
                gids.len().to_string()
            };
            return Err(content.mistake(format!(
                "{width} x {height} cells need {count} tiles, but there are {found}"
            )));
        }
        let corner = frame.point("x", "y", Point::ZERO)?;
        Ok(Self {
            bounds: Rect::new(corner, corner + Point::new(width.into(), height.into())),
            gids,
        })
    }

    /// The column and row of each cell that is not empty, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Point, Gid)> {
        let width = self.bounds.size().x as usize;
        let filled = self
            .gids
            .iter()
            .enumerate()
            .filter(|(_, gid)| gid.id() != 0);
        filled.map(move |(at, &gid)| {
            (
                self.bounds.min + Point::new((at % width) as f64, (at / width) as f64),
                gid,
            )
        })
    }
}

/// At most one tile more than `count`, however much the data would unpack to.
fn decode(content: &Node, data: &Node, count: usize) -> Result<Vec<Gid>, String> {
    let parse = |text: &str| {
        Gid::parse(text).ok_or_else(|| format!("`{:.20}` is not a tile's id", text.trim()))
    };
    match data.get("encoding").unwrap_or_default() {
        "" if content.child("tile").is_some() => content
            .all("tile")
            .map(|tile| parse(tile.get("gid").unwrap_or("0")))
            .collect(),
        "" | "csv" => content
            .text
            .trim_end()
            .split_terminator(',')
            .take(count + 1)
            .map(parse)
            .collect(),
        "base64" => {
            let packed: Vec<u8> = content
                .text
                .bytes()
                .filter(|&c| !c.is_ascii_whitespace() && c != b'=')
                .collect();
            let packed = STANDARD_NO_PAD
                .decode(packed)
                .map_err(|_| "the tile data is not valid base64")?;
            let damaged = |error: &dyn std::error::Error| {
                format!("the tile data cannot be unpacked: {error}")
            };
            let unpacked: Box<dyn Read> = match data.get("compression").unwrap_or_default() {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(GzDecoder::new(&packed[..])),
                "zstd" => {
                    Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?)
                }
                other => {
                    return Err(format!(
                        "unknown compression `{other}`; expected zlib, gzip or zstd"
                    ));
                }
            };
            let mut bytes = Vec::with_capacity(4 * (count + 1));
            unpacked
                .take(4 * (count as u64 + 1))
                .read_to_end(&mut bytes)
                .map_err(|error| damaged(&error))?;
            Ok(bytes
                .as_chunks()
                .0
                .iter()
                .map(|&bytes| Gid(u32::from_le_bytes(bytes)))
                .collect())
        }
        other => Err(format!(
            "unknown encoding `{other}`; expected csv or base64"
        )),
    }
}
