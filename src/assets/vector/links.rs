//! The images in an SVG. Each is decoded as any other is and embedded as a fresh PNG, so that only
//! its pixels go on to an output.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, RgbaImage};
use usvg::{ImageHrefResolver, ImageKind, Options, Tree};

use crate::assets::decode::{decode, format_of};
use crate::assets::pieces::{MOST_BYTES, PIECE_SIDE, piece};
use crate::assets::read::picture_of;
use crate::files::{Reads, paths};
use crate::limits;

const PNG_DATA: &str = "data:image/png;base64,";
const SVG_DATA: &str = "data:image/svg+xml;base64,";

/// Finds the images of one file, and notes those that it cannot have.
pub struct Links<'a> {
    file: &'a Path,
    reads: &'a Reads,
    failures: Mutex<BTreeSet<String>>,
}

impl<'a> Links<'a> {
    pub fn new(file: &'a Path, reads: &'a Reads) -> Self {
        Self {
            file,
            reads,
            failures: Mutex::default(),
        }
    }

    pub fn resolver(&self) -> ImageHrefResolver<'_> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, data, options| {
                self.noting("an embedded image", self.image(&data, options))
            }),
            resolve_string: Box::new(|link, options| {
                let image = self.read(link).and_then(|data| self.image(&data, options));
                self.noting(&format!("the image `{link}`"), image)
            }),
        }
    }

    pub fn into_failures(self) -> BTreeSet<String> {
        self.failures.into_inner().unwrap_or_default()
    }

    fn noting(&self, what: &str, image: Result<ImageKind, &str>) -> Option<ImageKind> {
        if let Err(reason) = image
            && let Ok(mut failures) = self.failures.lock()
        {
            failures.insert(format!("{what} is left out, since {reason}"));
        }
        image.ok()
    }

    /// A linked file, if it is in the SVG's folder or below it.
    fn read(&self, link: &str) -> Result<Vec<u8>, &'static str> {
        const OUTSIDE: &str = "it is not in the SVG's own folder; embed it, or move it there";
        let link = percent_decoded(link.strip_prefix("file://").unwrap_or(link));
        // Windows would go to the network just to look at a path that starts with two slashes.
        if link.contains("://") || link.replace('\\', "/").starts_with("//") {
            return Err(OUTSIDE);
        }
        let folder = paths::folder(self.file);
        let path = self.reads.resolve(folder, &link);
        let is_inside = self
            .reads
            .real(&path)
            .strip_prefix(self.reads.real(folder))
            .is_ok_and(|rest| {
                rest.components()
                    .all(|part| matches!(part, std::path::Component::Normal(_)))
            });
        if !is_inside {
            return Err(OUTSIDE);
        }
        if !self.reads.is_file(&path) {
            return Err("there is no such file");
        }
        self.reads
            .bytes(&path, limits::SVG_BYTES)
            .map_err(|_| "it cannot be read")
    }

    fn image(&self, data: &[u8], options: &Options) -> Result<ImageKind, &'static str> {
        const UNREADABLE: &str = "it is damaged, or of a kind that cannot be read";
        if format_of(data).is_none() {
            let tree = Tree::from_data_nested(data, options);
            return tree.map(ImageKind::SVG).map_err(|_| UNREADABLE);
        }
        let pixels = picture_of(self.file, data).map_err(|_| UNREADABLE)?;
        match png_of(&pixels) {
            Some(file) if file.len() <= MOST_BYTES => Ok(ImageKind::PNG(Arc::new(file))),
            _ => in_pieces(&pixels).map(ImageKind::SVG).ok_or(UNREADABLE),
        }
    }
}

/// A large image as a drawing of small ones.
fn in_pieces(pixels: &RgbaImage) -> Option<Tree> {
    let (width, height) = pixels.dimensions();
    let mut text =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">"#);
    for top in (0..height).step_by(PIECE_SIDE as usize) {
        for left in (0..width).step_by(PIECE_SIDE as usize) {
            let data = STANDARD.encode(png_of(&piece(pixels, left, top))?);
            text += &format!(r#"<image x="{left}" y="{top}" href="{PNG_DATA}{data}"/>"#);
        }
    }
    Tree::from_str(&(text + "</svg>"), &Options::default()).ok()
}

/// A link with each `%20` and the like as its character.
fn percent_decoded(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .map(|(code, rest)| (u8::from_str_radix(code, 16), rest))
        {
            Some((Ok(byte), rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            _ => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

fn png_of(pixels: &RgbaImage) -> Option<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    pixels.write_to(&mut file, ImageFormat::Png).ok()?;
    Some(file.into_inner())
}

fn embedded(link: &str, start: &str) -> Option<Vec<u8>> {
    STANDARD.decode(link.strip_prefix(start)?.trim()).ok()
}

/// The text of the SVG that a link holds.
pub fn embedded_svg(link: &str) -> Option<String> {
    String::from_utf8(embedded(link, SVG_DATA)?).ok()
}

/// A link that holds an image, with its pixels changed.
pub fn with_pixels(link: &str, change: impl Fn(RgbaImage) -> RgbaImage) -> Option<String> {
    let pixels = change(decode(Path::new(""), &embedded(link, PNG_DATA)?).ok()?);
    Some(format!("{PNG_DATA}{}", STANDARD.encode(png_of(&pixels)?)))
}
