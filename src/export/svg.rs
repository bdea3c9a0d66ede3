//! SVG: each image embedded once and placed by reference, so that a vector editor can move every sprite.

use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::path::Path;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;

use super::names::{UniqueNames, variant_name};
use super::sprite_files::Encoded;
use crate::assets::read_image;
use crate::colour::{Colour, Tint};
use crate::error::Result;
use crate::files::{Escaped, Reads, Sink};
use crate::geometry::{Point, Pose, rounded};
use crate::layout::{Background, Filter, Layout};
use crate::render::{Art, Variant, appearances, picture_size};

pub fn save(layout: &Layout, output: &Path, reads: &Reads, sink: &mut Sink) -> Result<()> {
    let art = Art::new(layout);
    let mut names = UniqueNames::default();
    let encoded = art.convert(art.variants(), reads, |_, pixels| {
        Encoded::new(&pixels, output)
    })?;
    let images = encoded.into_iter().map(|(variant, png)| {
        (
            variant,
            (names.claim(&variant_name(&art, variant)), png.bytes),
        )
    });
    let images = images.collect();
    let background = match &layout.setup.picture.background {
        Background::Image(path) => embeddable(path, output, reads)?,
        _ => Vec::new(),
    };
    sink.file(output, |out| {
        Drawing {
            layout,
            art,
            images,
            background,
        }
        .write(out)
    })
}

/// The background as a PNG. A photograph stays a JPEG, at a tenth of the size, unless EXIF may turn it.
fn embeddable(path: &Path, output: &Path, reads: &Reads) -> Result<Vec<u8>> {
    let pixels = read_image(path, reads)?;
    let file = reads.bytes(path, u32::MAX.into())?;
    if is_jpeg(&file) && !file.windows(6).any(|marker| marker == b"Exif\0\0") {
        return Ok(file);
    }
    Ok(Encoded::new(&pixels, output)?.bytes)
}

fn is_jpeg(file: &[u8]) -> bool {
    file.starts_with(b"\xff\xd8")
}

struct Drawing<'a> {
    layout: &'a Layout,
    art: Art<'a>,
    /// The name and the file of each variant.
    images: BTreeMap<Variant, (String, Vec<u8>)>,
    /// The file of the background, if that is an image.
    background: Vec<u8>,
}

impl Drawing<'_> {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let setup = &self.layout.setup;
        let (width, height) = (setup.canvas.width, setup.canvas.height);
        let (across, down) = picture_size(setup);
        let [across, down] = [across, down].map(|pixels| match setup.picture.dpi {
            Some(dpi) => format!("{}in", rounded(f64::from(pixels) / dpi, 1e6)),
            None => pixels.to_string(),
        });
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        write!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#
        )?;
        writeln!(
            out,
            r#"width="{across}" height="{down}" viewBox="0 0 {width} {height}" preserveAspectRatio="none">"#
        )?;

        writeln!(out, "<defs>")?;
        for (&variant, (name, file)) in &self.images {
            let sprite = self.art.sprite(variant);
            self.write_image(
                &format!("art-{}", Id(name)),
                (sprite.width, sprite.height),
                file,
                out,
            )?;
        }
        writeln!(out, "</defs>")?;

        match setup.picture.background {
            Background::Transparent => {}
            Background::Colour(Colour([red, green, blue, alpha])) => {
                let (fill, opacity) = (
                    Tint([red, green, blue]),
                    rounded(f64::from(alpha) / 255.0, 1e4),
                );
                write!(
                    out,
                    r#"<rect id="background" width="{width}" height="{height}" "#
                )?;
                writeln!(out, r#"fill="{fill}" fill-opacity="{opacity}"/>"#)?;
            }
            Background::Image(_) => {
                self.write_image("background", (width, height), &self.background, out)?
            }
        }

        for appearance in appearances(self.layout) {
            let placement = appearance.placement(self.layout);
            let (sprite, layer) = (setup.sprite(placement), setup.layer(placement));
            let id = Id(&self.images[&self.art.variant(placement)].0);
            let transform = Placing(appearance.pose(self.layout), sprite.pivot);
            write!(
                out,
                r##"<use xlink:href="#art-{id}" transform="{transform}" "##
            )?;
            writeln!(
                out,
                r#"data-layer="{}" data-sprite="{}"/>"#,
                Escaped(&layer.name),
                Escaped(&sprite.name)
            )?;
        }
        writeln!(out, "</svg>")
    }

    fn write_image(
        &self,
        id: &str,
        (width, height): (u32, u32),
        file: &[u8],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        write!(
            out,
            r#"<image id="{id}" width="{width}" height="{height}" preserveAspectRatio="none" "#
        )?;
        if self.layout.setup.picture.filter == Filter::Nearest {
            // Editors know the first, and browsers the second.
            write!(
                out,
                r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated" "#
            )?;
        }
        let kind = if is_jpeg(file) { "jpeg" } else { "png" };
        writeln!(
            out,
            r#"xlink:href="data:image/{kind};base64,{}"/>"#,
            Base64Display::new(file, &STANDARD)
        )
    }
}

/// A pose about a pivot, as an SVG transform.
struct Placing(Pose, Point);

impl fmt::Display for Placing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(pose, pivot) = self;
        let (at, corner) = (
            pose.at.map(|value| rounded(value, 1e6)),
            Point::ZERO - *pivot,
        );
        write!(f, "translate({} {})", at.x, at.y)?;
        if pose.rotation != 0.0 {
            write!(f, " rotate({})", pose.rotation)?;
        }
        let [across, down] =
            [pose.flip_x, pose.flip_y].map(|flip| if flip { -pose.scale } else { pose.scale });
        if [across, down] != [1.0, 1.0] {
            write!(f, " scale({across} {down})")?;
        }
        write!(f, " translate({} {})", corner.x, corner.y)
    }
}

/// A plain name in ASCII, since readers disagree on other letters in references.
struct Id<'a>(&'a str);

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if c.is_ascii() {
                f.write_char(c)
            } else {
                write!(f, ".{:x}.", u32::from(c))
            }
        })
    }
}
