//! Images as data inside the drawing.
//!
//! Inkscape and librsvg read with libxml2, which refuses a value of ten million bytes. Version 2.9
//! also refuses that many in a row, unless long white space lets it empty its buffer.

use std::io::{self, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use image::RgbaImage;

use crate::assets::pieces::{MOST_BYTES, PIECE_SIDE, piece};
use crate::export::png;
use crate::geometry::{Point, Rect, rounded};
use crate::layout::Filter;

/// Spaces in a gap: twice what libxml2 reads at a time.
const GAP: usize = 8000;

/// An image as one file, or as several if it is large.
pub struct Embedded(Vec<Piece>);

struct Piece {
    file: Vec<u8>,
    media_type: &'static str,
    /// Where it lies, in fractions of the image's width and height.
    place: Rect,
}

const WHOLE: Rect = Rect::new(Point::ZERO, Point::new(1.0, 1.0));

impl Embedded {
    pub fn new(pixels: &RgbaImage) -> io::Result<Self> {
        let whole = Piece::png(pixels, WHOLE)?;
        if whole.file.len() <= MOST_BYTES {
            return Ok(Self(vec![whole]));
        }
        let mut pieces = Vec::new();
        for top in (0..pixels.height()).step_by(PIECE_SIDE as usize) {
            for left in (0..pixels.width()).step_by(PIECE_SIDE as usize) {
                pieces.push(Piece::cut(pixels, left, top)?);
            }
        }
        Ok(Self(pieces))
    }

    /// The file as it is, if it is a JPEG that fits and that no EXIF may turn. As a PNG, a
    /// photograph is ten times as large.
    pub fn of_jpeg(file: Vec<u8>) -> Option<Self> {
        const EXIF: &[u8] = b"Exif\0\0";
        let is_jpeg = file.starts_with(b"\xff\xd8");
        if !is_jpeg || file.len() > MOST_BYTES || file.windows(EXIF.len()).any(|at| at == EXIF) {
            return None;
        }
        Some(Self(vec![Piece {
            file,
            media_type: "image/jpeg",
            place: WHOLE,
        }]))
    }
}

impl Piece {
    fn png(pixels: &RgbaImage, place: Rect) -> io::Result<Self> {
        Ok(Self {
            file: png::of_image(pixels)?,
            media_type: "image/png",
            place,
        })
    }

    fn cut(image: &RgbaImage, left: u32, top: u32) -> io::Result<Self> {
        let pixels = piece(image, left, top);
        let min = fraction_of(image, left, top);
        let max = fraction_of(image, left + pixels.width(), top + pixels.height());
        Self::png(&pixels, Rect::new(min, max))
    }
}

fn fraction_of(image: &RgbaImage, x: u32, y: u32) -> Point {
    Point::new(
        f64::from(x) / f64::from(image.width()),
        f64::from(y) / f64::from(image.height()),
    )
}

/// Writes the images of one drawing, with gaps where they are needed.
pub struct ImageWriter {
    filter: Filter,
    bytes_since_gap: usize,
}

impl ImageWriter {
    pub fn new(filter: Filter) -> Self {
        Self {
            filter,
            bytes_since_gap: 0,
        }
    }

    /// Writes one element with this id, which shows the image at this size.
    pub fn write(
        &mut self,
        id: &str,
        image: &Embedded,
        size: Point,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if let [whole] = &image.0[..] {
            return self.write_piece(&format!(r#"id="{id}""#), whole, size, out);
        }
        writeln!(out, r#"<g id="{id}">"#)?;
        for piece in &image.0 {
            let Point { x, y } = short(piece.place.min.times(size));
            self.write_piece(&format!(r#"x="{x}" y="{y}""#), piece, size, out)?;
        }
        writeln!(out, "</g>")
    }

    /// Writes elements of one line each, which may hold images too.
    pub fn write_text(&mut self, text: &str, out: &mut dyn Write) -> io::Result<()> {
        for line in text.split_inclusive('\n') {
            self.make_way_for(line.len().min(MOST_BYTES), out)?;
            out.write_all(line.as_bytes())?;
        }
        Ok(())
    }

    /// Writes a gap, if `bytes` more would be too many without one.
    fn make_way_for(&mut self, bytes: usize, out: &mut dyn Write) -> io::Result<()> {
        debug_assert!(bytes <= MOST_BYTES);
        self.bytes_since_gap += bytes;
        if self.bytes_since_gap > MOST_BYTES {
            writeln!(out, "{:GAP$}", "")?;
            self.bytes_since_gap = bytes;
        }
        Ok(())
    }

    fn write_piece(
        &mut self,
        attributes: &str,
        piece: &Piece,
        image_size: Point,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.make_way_for(piece.file.len(), out)?;
        let size = short(piece.place.size().times(image_size));
        write!(
            out,
            r#"<image {attributes} width="{}" height="{}" "#,
            size.x, size.y
        )?;
        write!(out, r#"preserveAspectRatio="none" "#)?;
        if self.filter == Filter::Nearest {
            // Editors know the first, and browsers the second.
            write!(out, r#"image-rendering="optimizeSpeed" "#)?;
            write!(out, r#"style="image-rendering:pixelated" "#)?;
        }
        let data = Base64Display::new(&piece.file, &STANDARD);
        writeln!(
            out,
            r#"xlink:href="data:{};base64,{data}"/>"#,
            piece.media_type
        )
    }
}

/// To six decimals, which hides the noise of arithmetic.
pub fn short(point: Point) -> Point {
    const MILLIONTHS: f64 = 1e6;
    point.map(|coordinate| rounded(coordinate, MILLIONTHS))
}
