//! Whether a file on disk holds what would be written: pictures by their pixels, and text whatever
//! its line ends.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Write};
use std::path::Path;

use png::{DecodingError, Transformations};

use super::paths;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whether `path` is a file that has what `write` produces.
pub fn matches(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    if paths::extension(path) == "png" {
        let mut fresh = Vec::new();
        write(&mut fresh)?;
        let stored = fs::read(path)?;
        // A damaged picture is a stale one.
        return Ok(stored == fresh || same_pixels(&stored, &fresh).unwrap_or(false));
    }
    let mut stored = BufReader::new(File::open(path)?);
    if stored.fill_buf()?.starts_with(BYTE_ORDER_MARK) {
        stored.consume(BYTE_ORDER_MARK.len());
    }
    let mut fresh = BufWriter::new(TextMatch {
        stored: stored.bytes(),
        started: false,
        same: true,
    });
    write(&mut fresh)?;
    let mut text = fresh.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok(text.same && text.next_stored()?.is_none())
}

/// Compares what is written to it with a file, as it comes. Carriage returns and a byte-order mark
/// do not count.
struct TextMatch {
    stored: io::Bytes<BufReader<File>>,
    started: bool,
    same: bool,
}

impl TextMatch {
    fn next_stored(&mut self) -> io::Result<Option<u8>> {
        self.stored
            .find(|byte| !matches!(byte, Ok(b'\r')))
            .transpose()
    }
}

impl Write for TextMatch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = bytes
            .strip_prefix(BYTE_ORDER_MARK)
            .filter(|_| !self.started)
            .unwrap_or(bytes);
        self.started = true;
        for &byte in text.iter().filter(|&&byte| byte != b'\r') {
            self.same = self.same && self.next_stored()? == Some(byte);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn same_pixels(stored: &[u8], fresh: &[u8]) -> Result<bool, DecodingError> {
    let (mut stored, mut fresh) = (Rows::new(stored)?, Rows::new(fresh)?);
    if stored.reader.info().size() != fresh.reader.info().size() {
        return Ok(false);
    }
    for y in 0..fresh.reader.info().height as usize {
        if stored.read(y)? != fresh.read(y)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads a PNG of any colour type a row at a time, since an optimiser may have rewritten it.
struct Rows<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    /// An interlaced picture can only be read whole.
    whole: Vec<u8>,
}

impl<'a> Rows<'a> {
    fn new(file: &'a [u8]) -> Result<Self, DecodingError> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder
            .set_transformations(Transformations::ALPHA | Transformations::normalize_to_color8());
        Ok(Self {
            reader: decoder.read_info()?,
            whole: Vec::new(),
        })
    }

    /// The next row, which is row `y`.
    fn read(&mut self, y: usize) -> Result<Vec<[u8; 4]>, DecodingError> {
        let channels = self.reader.output_color_type().0.samples();
        let (width, height) = self.reader.info().size();
        let length = width as usize * channels;
        let row = if self.reader.info().interlaced {
            if y == 0 {
                self.whole.resize(length * height as usize, 0);
                self.reader.next_frame(&mut self.whole)?;
            }
            &self.whole[y * length..][..length]
        } else {
            self.reader.next_row()?.map_or(&[][..], |row| row.data())
        };
        Ok(row.chunks_exact(channels).map(rgba).collect())
    }
}

/// A pixel of grey or colour with alpha. All fully transparent ones are alike.
fn rgba(pixel: &[u8]) -> [u8; 4] {
    match *pixel {
        [grey, alpha @ 1..=255] => [grey, grey, grey, alpha],
        [red, green, blue, alpha @ 1..=255] => [red, green, blue, alpha],
        _ => [0; 4],
    }
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, GrayImage, ImageFormat, Luma};

    use super::*;

    fn same(name: &str, stored: &[u8], fresh: &[u8]) -> bool {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join(name), stored).unwrap();
        matches(&dir.path().join(name), |out| out.write_all(fresh)).unwrap()
    }

    #[test]
    fn text_matches_whatever_its_line_ends_but_not_if_longer_or_shorter() {
        assert!(same("a.json", b"\xef\xbb\xbfa\r\nb\r\n", b"a\nb\n"));
        assert!(same("a.tmx", b"a\nb\n", b"\xef\xbb\xbfa\r\nb\r\n"));
        assert!(!same("a.json", b"a\nb\nc", b"a\nb\n"));
        assert!(!same("a.json", b"a\n", b"a\nb\n"));
    }

    #[test]
    fn pictures_match_by_pixels_whatever_their_encoding() {
        let encoded = |image: DynamicImage| {
            let mut file = Cursor::new(Vec::new());
            image.write_to(&mut file, ImageFormat::Png).unwrap();
            file.into_inner()
        };
        let mut grey = GrayImage::from_fn(9, 7, |x, y| Luma([(x * y) as u8]));
        let fresh = encoded(DynamicImage::from(grey.clone()).into_rgba8().into());
        assert!(same("a.png", &encoded(grey.clone().into()), &fresh));
        assert!(same(
            "a.png",
            &encoded(DynamicImage::from(grey.clone()).into_rgb16().into()),
            &fresh
        ));
        grey.put_pixel(8, 6, Luma([49]));
        assert!(!same("a.png", &encoded(grey.into()), &fresh));
        assert!(!same("a.png", &fresh[..fresh.len() / 2], &fresh));
    }
}
