//! PngSuite, read by beans and by a plain decoder that shares only inflation with it.

use std::fs;
use std::io::Read;

use image::{Rgba, RgbaImage};

use crate::sprites::{assert_drawn, sample};
use crate::support::Folder;

/// The first pixel and the steps of each pass.
const ADAM7: [[usize; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

#[test]
#[ignore = "needs the samples"]
fn every_kind_of_png_is_drawn_with_its_own_pixels() {
    let folder = Folder::new();
    folder.copy(&sample("pngsuite"), "suite");
    let expected =
        |name: &str| decode(&fs::read(folder.path(&format!("suite/{name}.png"))).unwrap());
    assert_eq!(assert_drawn(&folder, "suite", 161, expected), 161);
}

fn number(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .fold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The contents of all chunks of one kind.
fn chunks(file: &[u8], kind: &[u8; 4]) -> Vec<u8> {
    let (mut rest, mut found) = (&file[8..], Vec::new());
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(number(&rest[..4]) + 12);
        found.extend(
            chunk[8..chunk.len() - 4]
                .iter()
                .filter(|_| &chunk[4..8] == kind),
        );
        rest = after;
    }
    found
}

fn decode(file: &[u8]) -> RgbaImage {
    let [header, palette, clear, packed] =
        [b"IHDR", b"PLTE", b"tRNS", b"IDAT"].map(|kind| chunks(file, kind));
    let (width, height, depth, kind) = (
        number(&header[..4]),
        number(&header[4..8]),
        usize::from(header[8]),
        header[9],
    );
    let channels = [1, 0, 3, 1, 2, 0, 4][usize::from(kind)];
    let colour = |samples: &[usize]| {
        let most = (1 << depth) - 1;
        let levels: Vec<u8> = samples
            .iter()
            .map(|sample| ((sample * 255 + most / 2) / most) as u8)
            .collect();
        let alpha = if clear.chunks(2).map(number).eq(samples.iter().copied()) {
            0
        } else {
            255
        };
        match (kind, &levels[..], samples[0]) {
            (3, _, at) => [
                palette[at * 3],
                palette[at * 3 + 1],
                palette[at * 3 + 2],
                *clear.get(at).unwrap_or(&255),
            ],
            (_, &[grey], _) => [grey, grey, grey, alpha],
            (_, &[grey, alpha], _) => [grey, grey, grey, alpha],
            (_, &[r, g, b], _) => [r, g, b, alpha],
            _ => levels.try_into().unwrap(),
        }
    };
    let mut stream = flate2::read::ZlibDecoder::new(&packed[..]);
    let mut image = RgbaImage::new(width as u32, height as u32);
    let passes = if header[12] == 1 {
        &ADAM7[..]
    } else {
        &[[0, 0, 1, 1]]
    };
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        let columns = (left..width).step_by(across);
        let mut above = vec![0; (columns.len() * channels * depth).div_ceil(8)];
        for y in (top..height).step_by(down) {
            let mut line = vec![0; above.len() + 1];
            stream.read_exact(&mut line).unwrap();
            let row = unfilter(line[0], &line[1..], &above, (channels * depth).div_ceil(8));
            let bit = |at: usize| usize::from(row[at / 8] >> (7 - at % 8) & 1);
            let sample = |index: usize| {
                (index * depth..(index + 1) * depth).fold(0, |value, at| value << 1 | bit(at))
            };
            for (index, x) in columns.clone().enumerate() {
                let samples: Vec<usize> = (index * channels..(index + 1) * channels)
                    .map(sample)
                    .collect();
                image.put_pixel(x as u32, y as u32, Rgba(colour(&samples)));
            }
            above = row;
        }
    }
    image
}

fn unfilter(filter: u8, line: &[u8], above: &[u8], step: usize) -> Vec<u8> {
    let mut row = line.to_vec();
    for at in 0..row.len() {
        let before = |row: &[u8]| at.checked_sub(step).map_or(0, |at| i32::from(row[at]));
        let (a, b, c) = (before(&row), i32::from(above[at]), before(above));
        let paeth = [a, b, c]
            .into_iter()
            .min_by_key(|near| (a + b - c - near).abs())
            .unwrap();
        row[at] = row[at].wrapping_add([0, a, b, (a + b) / 2, paeth][usize::from(filter)] as u8);
    }
    row
}
