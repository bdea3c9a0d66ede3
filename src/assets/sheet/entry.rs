//! What a sheet says, whatever its format.

use std::fmt;
use std::sync::Arc;

use crate::assets::Frame;
use crate::assets::names::IMAGE_EXTENSIONS;
use crate::assets::wildcard::matches;
use crate::files::composed;
use crate::geometry::Point;
use crate::limits;

pub const POLYGON_MODE: &str = "it is packed as polygons, whose rectangles overlap; export it with the trim mode `Trim`, \
    or in Spine as rectangles";

/// Of the files that sheets are packed from, besides the images that beans reads.
const SOURCE_EXTENSIONS: [&str; 5] = ["aseprite", "ase", "psd", "tga", "svg"];

/// A sheet's file as it is written, before its pictures are looked for.
#[derive(Default)]
pub struct Sheet {
    pub pages: Vec<Page>,
    /// The files that hold its other pages.
    pub related: Vec<String>,
    pub doubts: Vec<TagDoubt>,
    pub warnings: Vec<String>,
}

/// One picture and the frames in it.
pub struct Page {
    /// A path, or a `data:` address.
    pub picture: Option<String>,
    pub normal_map: Option<String>,
    /// Of the picture, when it was packed.
    pub size: Option<(u32, u32)>,
    /// Whether the picture's colours are multiplied by its alpha.
    pub is_premultiplied: bool,
    pub entries: Vec<Entry>,
}

/// One frame of a sheet.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As written, but composed and without an image's extension, which only some exporters keep.
    pub name: String,
    /// What else picks it: its name as written, and then its tags.
    pub aliases: Vec<Arc<str>>,
    pub frame: Frame,
    /// The untrimmed size.
    pub size: (u32, u32),
    pub pivot: Option<Point>,
    /// Whether it is a sprite only when picked, because other entries show the same pixels.
    pub is_spare: bool,
    /// For a frame that is a whole sprite, where it was cropped from a larger picture.
    pub cropped_at: Option<[i32; 2]>,
}

impl Entry {
    pub fn new(written: &str, frame: Frame, size: (u32, u32)) -> Self {
        // A frame that fills its untrimmed size has no room for an offset. TexturePacker's "Crop,
        // keep position" and Aseprite's split grid write where it came from instead.
        let is_cropped = frame.offset != [0, 0] && (frame.width, frame.height) == size;
        Self {
            name: composed(without_extension(written)),
            aliases: vec![composed(written).into()],
            frame: if is_cropped {
                frame.without_offset()
            } else {
                frame
            },
            size,
            pivot: None,
            is_spare: false,
            cropped_at: is_cropped.then_some(frame.offset),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.name.as_str()).chain(self.aliases.iter().map(Arc::as_ref))
    }

    pub fn answers_to(&self, pattern: &str) -> bool {
        self.names().any(|name| matches(pattern, name))
    }

    /// Whether its name was written with an extension.
    pub fn has_extension(&self) -> bool {
        *self.aliases[0] != self.name
    }

    /// The name before the digits that end it, and their number.
    pub fn numbered(&self) -> (&str, Option<usize>) {
        let start = self.name.trim_end_matches(|c: char| c.is_ascii_digit());
        (start, self.name[start.len()..].parse().ok())
    }

    /// The point at these shares of the untrimmed size.
    pub fn at(&self, shares: Point) -> Point {
        Point::new(
            shares.x * f64::from(self.size.0),
            shares.y * f64::from(self.size.1),
        )
    }
}

fn without_extension(name: &str) -> &str {
    let mut known = IMAGE_EXTENSIONS.iter().chain(&SOURCE_EXTENSIONS);
    match name.rsplit_once('.') {
        Some((stem, extension))
            if !stem.is_empty() && known.any(|known| known.eq_ignore_ascii_case(extension)) =>
        {
            stem
        }
        _ => name,
    }
}

/// Why a tag's frames are not certain. It matters only if the tag is picked.
pub struct TagDoubt {
    pub tag: Arc<str>,
    /// Follows the tag's name in a sentence.
    pub reason: &'static str,
    /// Whether the tag was given the likeliest frames, rather than none.
    pub is_guessed: bool,
}

impl fmt::Display for TagDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the tag `{}` {}", self.tag, self.reason)
    }
}

/// The nearest whole number of pixels, if `T` can hold it.
pub fn whole_pixels<T: TryFrom<i64>>(number: f64) -> Option<T> {
    T::try_from(number.round() as i64)
        .ok()
        .filter(|_| number.is_finite())
}

/// Where a trimmed frame lies in its sprite. With nothing left after trimming, some packers write
/// a number that has wrapped around, which says nothing.
pub fn trim_offset(number: f64) -> i32 {
    if number.abs() <= limits::LENGTH {
        number.round() as i32
    } else {
        0
    }
}
