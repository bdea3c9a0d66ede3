//! The cells of a tile layer, in each of the encodings that Tiled saves.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::Gid;
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::limits;
use crate::maps::tiled::document::Node;

/// A rectangle of cells: a whole layer, or one piece of an infinite map's.
#[derive(Debug)]
pub struct Chunk {
    /// In cells.
    pub bounds: Rect,
    gids: Vec<Gid>,
}

impl Chunk {
    /// The chunks of a layer. `total` counts the cells of the whole map, which are limited.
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

    /// `frame` gives the place and size, `content` the cells, and `data` their encoding.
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
    match data.get("encoding").unwrap_or_default() {
        "" if content.child("tile").is_some() => content
            .all("tile")
            .map(|tile| parse_gid(tile.get("gid").unwrap_or("0")))
            .collect(),
        "" | "csv" => {
            let words = content.text.trim_end().split_terminator(',');
            words.take(count + 1).map(parse_gid).collect()
        }
        "base64" => {
            let compression = data.get("compression").unwrap_or_default();
            let limit = size_of::<Gid>() * (count + 1);
            let bytes = unpack(&from_base64(&content.text)?, compression, limit)?;
            let (words, _) = bytes.as_chunks();
            Ok(words
                .iter()
                .map(|&word| Gid(u32::from_le_bytes(word)))
                .collect())
        }
        other => Err(format!(
            "unknown encoding `{other}`; expected csv or base64"
        )),
    }
}

fn parse_gid(text: &str) -> Result<Gid, String> {
    Gid::parse(text).ok_or_else(|| format!("`{:.20}` is not a tile's id", text.trim()))
}

fn from_base64(text: &str) -> Result<Vec<u8>, &'static str> {
    let digits: Vec<u8> = text
        .bytes()
        .filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=')
        .collect();
    STANDARD_NO_PAD
        .decode(digits)
        .map_err(|_| "the tile data is not valid base64")
}

/// At most the first `limit` bytes of what `packed` holds.
fn unpack(packed: &[u8], compression: &str, limit: usize) -> Result<Vec<u8>, String> {
    let decoder: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(damaged)?),
        other => {
            return Err(format!(
                "unknown compression `{other}`; expected zlib, gzip or zstd"
            ));
        }
    };
    let mut bytes = Vec::with_capacity(limit);
    decoder
        .take(limit as u64)
        .read_to_end(&mut bytes)
        .map_err(damaged)?;
    Ok(bytes)
}

fn damaged(error: impl std::error::Error) -> String {
    format!("the tile data cannot be unpacked: {error}")
}
