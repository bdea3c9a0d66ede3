//! Aseprite files made chunk by chunk.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub type Chunk = Vec<u8>;

pub struct File {
    pub size: [u16; 2],
    pub bits: u16,
    pub flags: u32,
    pub pixel_ratio: [u8; 2],
    pub frames: Vec<Vec<Chunk>>,
}

impl File {
    /// One RGBA frame.
    pub fn new(size: [u16; 2], chunks: impl Into<Vec<Chunk>>) -> Self {
        Self {
            size,
            bits: 32,
            flags: 1,
            pixel_ratio: [1, 1],
            frames: vec![chunks.into()],
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let count = self.frames.len() as u16;
        let mut body = words(&[0xa5e0, count, self.size[0], self.size[1], self.bits]);
        body.extend(self.flags.to_le_bytes());
        body.resize(30, 0);
        body.extend(self.pixel_ratio);
        body.resize(124, 0);
        for chunks in &self.frames {
            let header = words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]);
            body.extend(with_length([header, chunks.concat()].concat()));
        }
        with_length(body)
    }
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub name: &'static str,
    pub flags: u16,
    pub kind: u16,
    pub level: u16,
    pub mode: u16,
    pub opacity: u8,
}

pub const SHOWN: Layer = Layer {
    name: "art",
    flags: 1,
    kind: 0,
    level: 0,
    mode: 0,
    opacity: 255,
};
pub const HIDDEN: Layer = Layer { flags: 0, ..SHOWN };
pub const GROUP: Layer = Layer { kind: 1, ..SHOWN };
pub const MEMBER: Layer = Layer { level: 1, ..SHOWN };

impl Layer {
    /// A tilemap's tileset is number 0.
    pub fn chunk(self) -> Chunk {
        let numbers = [self.flags, self.kind, self.level, 0, 0, self.mode];
        let opacity = vec![self.opacity, 0, 0, 0];
        chunk(
            0x2004,
            &[words(&numbers), opacity, string(self.name), vec![0; 4]],
        )
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cel {
    pub layer: u16,
    pub corner: [i16; 2],
    pub z_index: i16,
}

pub fn on(layer: u16) -> Cel {
    Cel {
        layer,
        ..Cel::default()
    }
}

impl Cel {
    pub fn at(self, x: i16, y: i16) -> Self {
        let corner = [x, y];
        Self { corner, ..self }
    }

    pub fn pixel(self, colour: [u8; 4]) -> Chunk {
        self.image([1, 1], &colour)
    }

    pub fn image(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.chunk(2, [words(&size), deflated(pixels)].concat())
    }

    pub fn raw(self, size: [u16; 2], pixels: &[u8]) -> Chunk {
        self.chunk(0, [&words(&size), pixels].concat())
    }

    pub fn link(self, frame: u16) -> Chunk {
        self.chunk(1, words(&[frame]))
    }

    /// One row of tiles. The three highest bits of each flip it in x and y, and transpose it.
    pub fn tiles(self, entries: &[u32]) -> Chunk {
        let size = words(&[entries.len() as u16, 1, 32]);
        let masks = longs(&[u32::MAX >> 3, 1 << 31, 1 << 30, 1 << 29]);
        self.chunk(
            3,
            [size, masks, vec![0; 10], deflated(&longs(entries))].concat(),
        )
    }

    fn chunk(self, kind: u16, content: Vec<u8>) -> Chunk {
        let [x, y] = self.corner.map(i16::cast_unsigned);
        let rest = words(&[kind, self.z_index.cast_unsigned()]);
        chunk(
            0x2005,
            &[
                words(&[self.layer, x, y]),
                vec![255],
                rest,
                vec![0; 5],
                content,
            ],
        )
    }
}

pub fn tileset(side: u16, count: u32, pixels: &[u8]) -> Chunk {
    let data = deflated(pixels);
    let length = longs(&[data.len() as u32]);
    let size = words(&[side, side]);
    chunk(
        0x2023,
        &[
            longs(&[0, 6, count]),
            size,
            vec![0; 16],
            string(""),
            length,
            data,
        ],
    )
}

pub fn palette(colours: &[[u8; 4]]) -> Chunk {
    let count = colours.len() as u32;
    let entries = colours
        .iter()
        .flat_map(|colour| [&[0, 0], &colour[..]].concat());
    chunk(
        0x2019,
        &[longs(&[count, 0, count - 1, 0, 0]), entries.collect()],
    )
}

pub fn profile(icc: &[u8]) -> Chunk {
    let length = longs(&[icc.len() as u32]);
    chunk(0x2007, &[words(&[2]), vec![0; 14], length, icc.into()])
}

/// Each key is a frame, a rectangle and a pivot.
pub fn slice(name: &str, keys: &[[u32; 7]]) -> Chunk {
    let header = longs(&[keys.len() as u32, 2, 0]);
    chunk(0x2022, &[header, string(name), longs(keys.as_flattened())])
}

fn chunk(kind: u16, parts: &[Vec<u8>]) -> Chunk {
    with_length([words(&[kind]), parts.concat()].concat())
}

fn with_length(body: Vec<u8>) -> Vec<u8> {
    [longs(&[body.len() as u32 + 4]), body].concat()
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn longs(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|long| long.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
