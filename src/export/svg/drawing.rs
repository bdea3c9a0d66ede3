//! A layout as the elements of a drawing.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use image::RgbaImage;

use super::embedded::{Embedded, ImageWriter, short};
use crate::assets::{Colours, read_picture};
use crate::colour::{Colour, Tint};
use crate::error::{Error, Result};
use crate::export::names::{UniqueNames, variant_name};
use crate::files::{Escaped, Reads};
use crate::geometry::{Point, Pose, rounded};
use crate::layout::{Background, Layout};
use crate::limits;
use crate::render::{Appearance, Art, Variant, appearances_in, depths};

const NAMESPACES: [(&str, &str); 3] = [
    ("xmlns", "http://www.w3.org/2000/svg"),
    ("xmlns:xlink", "http://www.w3.org/1999/xlink"),
    (
        "xmlns:inkscape",
        "http://www.inkscape.org/namespaces/inkscape",
    ),
];
/// The id of the path that clips a repeating canvas to its edge.
const TILE: &str = "tile";
/// Opacity is written in this many parts, which tells all 256 apart.
const OPACITY_PARTS: f64 = 1e4;

pub struct Drawing<'a> {
    layout: &'a Layout,
    art: Art<'a>,
    /// The id and the image of each variant.
    images: BTreeMap<Variant, (String, Embedded)>,
    /// The background, if that is an image.
    background: Option<Embedded>,
}

impl<'a> Drawing<'a> {
    /// Reads and encodes the art.
    pub fn new(layout: &'a Layout, output: &Path, reads: &Reads) -> Result<Self> {
        let art = Art::new(layout);
        let embedded = art.convert(art.variants(), reads, |_, pixels| embed(&pixels, output))?;
        let mut names = UniqueNames::default();
        let mut images = BTreeMap::new();
        for (variant, image) in embedded {
            let name = names.claim(&variant_name(&art, variant));
            images.insert(variant, (format!("art-{}", in_ascii(&name)), image));
        }
        let background = match &layout.setup.picture.background {
            Background::Image(path) => Some(embed_file(path, output, reads)?),
            Background::Transparent | Background::Colour(_) => None,
        };
        Ok(Self {
            layout,
            art,
            images,
            background,
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut images = ImageWriter::new(self.layout.setup.picture.filter);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        self.write_root(out)?;
        self.write_definitions(&mut images, out)?;
        self.write_background(&mut images, out)?;
        self.write_layers(out)?;
        writeln!(out, "</svg>")
    }

    fn write_root(&self, out: &mut dyn Write) -> io::Result<()> {
        let setup = &self.layout.setup;
        write!(out, "<svg")?;
        for (attribute, name) in NAMESPACES {
            write!(out, r#" {attribute}="{name}""#)?;
        }
        let page = setup.page();
        let (size, unit) = match page.inches() {
            Some(inches) => (short(inches), "in"),
            None => (page.pixels(), ""),
        };
        write!(
            out,
            r#" width="{}{unit}" height="{}{unit}""#,
            size.x, size.y
        )?;
        let Point { x, y } = short(page.view().min);
        let Point {
            x: width,
            y: height,
        } = short(page.view().size());
        writeln!(
            out,
            r#" viewBox="{x} {y} {width} {height}" preserveAspectRatio="none">"#
        )
    }

    fn write_definitions(&self, images: &mut ImageWriter, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "<defs>")?;
        if self.is_tile() {
            let size = self.view_attributes();
            writeln!(out, r#"<clipPath id="{TILE}"><rect {size}/></clipPath>"#)?;
        }
        for (&variant, (id, image)) in &self.images {
            images.write(id, image, self.art.sprite(variant).rect().size(), out)?;
        }
        writeln!(out, "</defs>")
    }

    fn write_background(&self, images: &mut ImageWriter, out: &mut dyn Write) -> io::Result<()> {
        let setup = &self.layout.setup;
        if let Some(image) = &self.background {
            images.write("background", image, setup.canvas.size(), out)?;
            for &pose in setup.page().backdrops().iter().skip(1) {
                write!(out, r##"<use xlink:href="#background" transform=""##)?;
                write_transform(pose, Point::ZERO, out)?;
                writeln!(out, r#""/>"#)?;
            }
        } else if let Background::Colour(Colour([rgb @ .., alpha])) = setup.picture.background {
            let fill = Tint(rgb);
            let opacity = rounded(f64::from(alpha) / 255.0, OPACITY_PARTS);
            write!(out, r#"<rect id="background" {} "#, self.view_attributes())?;
            writeln!(out, r#"fill="{fill}" fill-opacity="{opacity}"/>"#)?;
        }
        Ok(())
    }

    /// A group for each `z`. The sprites of layers that have the same one are sorted together, so
    /// separate groups would change which is in front.
    fn write_layers(&self, out: &mut dyn Write) -> io::Result<()> {
        let layers = &self.layout.setup.layers;
        let depths = depths(self.layout);
        let depth_of =
            |sprite: &Appearance| depths[usize::from(sprite.placement(self.layout).layer)];
        let appearances = appearances_in(self.layout, self.layout.setup.page().view());
        for sprites in appearances.chunk_by(|a, b| depth_of(a) == depth_of(b)) {
            let depth = depth_of(&sprites[0]);
            let members = layers.iter().zip(&depths).filter(|(_, own)| **own == depth);
            let names: Vec<&str> = members.map(|(layer, _)| layer.name.as_str()).collect();
            self.write_group(depth, &names.join(", "), sprites, out)?;
        }
        Ok(())
    }

    fn write_group(
        &self,
        depth: u16,
        label: &str,
        sprites: &[Appearance],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        write!(out, r#"<g id="layer-{depth}" inkscape:groupmode="layer""#)?;
        write!(out, r#" inkscape:label="{}""#, Escaped(label))?;
        if self.is_tile() {
            write!(out, r#" clip-path="url(#{TILE})""#)?;
        }
        writeln!(out, ">")?;
        for &sprite in sprites {
            self.write_sprite(sprite, out)?;
        }
        writeln!(out, "</g>")
    }

    fn write_sprite(&self, appearance: Appearance, out: &mut dyn Write) -> io::Result<()> {
        let placement = appearance.placement(self.layout);
        let sprite = self.layout.setup.sprite(placement);
        let layer = self.layout.setup.layer(placement);
        let (id, _) = &self.images[&self.art.variant(placement)];
        write!(out, r##"<use xlink:href="#{id}" transform=""##)?;
        write_transform(appearance.pose(self.layout), sprite.pivot, out)?;
        write!(out, r#"" data-layer="{}""#, Escaped(&layer.name))?;
        writeln!(out, r#" data-sprite="{}"/>"#, Escaped(&sprite.name))
    }

    fn is_tile(&self) -> bool {
        self.layout.setup.canvas.topology().repeats()
    }

    /// What the page shows, as the attributes of a rectangle.
    fn view_attributes(&self) -> String {
        let view = self.layout.setup.page().view();
        let corner = short(view.min);
        let size = short(view.size());
        let sides = format!(r#"width="{}" height="{}""#, size.x, size.y);
        if corner == Point::ZERO {
            return sides;
        }
        format!(r#"x="{}" y="{}" {sides}"#, corner.x, corner.y)
    }
}

fn embed(pixels: &RgbaImage, output: &Path) -> Result<Embedded> {
    Embedded::new(pixels).map_err(|error| Error::write(output, error))
}

fn embed_file(path: &Path, output: &Path, reads: &Reads) -> Result<Embedded> {
    // Decoding refuses a damaged file, even if it is then embedded as it is.
    let pixels = read_picture(path, reads)?;
    let file = reads.bytes(path, limits::IMAGE_BYTES)?;
    // Not every viewer heeds a colour profile.
    let is_srgb = !Colours::of(&file).are_converted();
    match Embedded::of_jpeg(file).filter(|_| is_srgb) {
        Some(jpeg) => Ok(jpeg),
        None => embed(&pixels, output),
    }
}

/// A pose about a pivot.
fn write_transform(pose: Pose, pivot: Point, out: &mut dyn Write) -> io::Result<()> {
    let at = short(pose.at);
    write!(out, "translate({} {})", at.x, at.y)?;
    if pose.rotation != 0.0 {
        write!(out, " rotate({})", pose.rotation)?;
    }
    let scale = pose.signed_scale();
    if scale != Point::new(1.0, 1.0) {
        write!(out, " scale({} {})", scale.x, scale.y)?;
    }
    // Negating would print a zero as `-0`.
    let corner = Point::ZERO - pivot;
    write!(out, " translate({} {})", corner.x, corner.y)
}

/// A plain name in ASCII, since readers disagree on other letters in references.
fn in_ascii(name: &str) -> String {
    let mut ascii = String::new();
    for character in name.chars() {
        if character.is_ascii() {
            ascii.push(character);
        } else {
            ascii += &format!(".{:x}.", u32::from(character));
        }
    }
    ascii
}
