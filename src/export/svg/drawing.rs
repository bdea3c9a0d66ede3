//! A layout as the elements of a drawing.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use image::RgbaImage;

use super::embedded::{Embedded, ImageWriter, short};
use super::path_data::PathData;
use crate::assets::{Artwork, Colours, Motif, read_picture};
use crate::colour::{Colour, Tint};
use crate::error::{Error, Result};
use crate::export::cut_lines::{self, CUT_CONTOUR};
use crate::export::names::{UniqueNames, variant_name};
use crate::files::{Escaped, Reads};
use crate::geometry::{Point, Pose, rounded};
use crate::layout::{Background, Layout};
use crate::limits;
use crate::render::{Appearance, Art, BorderKey, Borders, Variant, appearances_in, depths};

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

/// How cut lines show.
const CUT_LINE_COLOUR: &str = "#ff00ff";
const POINTS_IN_INCH: f64 = 72.0;

enum Definition {
    Image(Embedded),
    Vector(Motif),
}

pub struct Drawing<'a> {
    layout: &'a Layout,
    art: Art<'a>,
    /// The id and the art of each variant.
    definitions: BTreeMap<Variant, (String, Definition)>,
    borders: Borders,
    border_ids: BTreeMap<BorderKey, String>,
    /// The background, if that is an image.
    background: Option<Embedded>,
}

impl<'a> Drawing<'a> {
    /// Reads and encodes the art.
    pub fn new(layout: &'a Layout, output: &Path, reads: &Reads) -> Result<Self> {
        let art = Art::new(layout);
        let prepared = art.convert(art.variants(), reads, |_, artwork| match artwork {
            Artwork::Pixels(pixels) => embed(&pixels, output).map(Definition::Image),
            Artwork::Vector(motif) => Ok(Definition::Vector(motif)),
        })?;
        let mut names = UniqueNames::default();
        let mut definitions = BTreeMap::new();
        for (variant, definition) in prepared {
            let name = names.claim(&variant_name(&art, variant));
            definitions.insert(variant, (format!("art-{}", in_ascii(&name)), definition));
        }
        let borders = art.borders(reads)?;
        let border_ids = (borders.keys().zip(1..))
            .map(|(&key, number)| (key, format!("border-{number}")))
            .collect();
        let background = match &layout.setup.picture.background {
            Background::Image(path) => Some(embed_file(path, output, reads)?),
            Background::Transparent | Background::Colour(_) | Background::Map(_) => None,
        };
        Ok(Self {
            layout,
            art,
            definitions,
            borders,
            border_ids,
            background,
        })
    }

    pub fn write(&self, cut_lines: bool, out: &mut dyn Write) -> io::Result<()> {
        let mut images = ImageWriter::new(self.layout.setup.picture.filter);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        self.write_root(out)?;
        self.write_definitions(&mut images, out)?;
        self.write_background(&mut images, out)?;
        let appearances = appearances_in(self.layout, self.layout.setup.page().view());
        self.write_layers(&appearances, out)?;
        if cut_lines {
            self.write_cut_lines(&appearances, out)?;
        }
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
        for (&variant, (id, definition)) in &self.definitions {
            match definition {
                Definition::Image(image) => {
                    images.write(id, image, self.art.sprite(variant).rect().size(), out)?
                }
                Definition::Vector(motif) => {
                    let text = motif.to_element(id).map_err(io::Error::other)?.to_string();
                    images.write_text(&text, out)?;
                }
            }
        }
        for (outline, id) in self.borders.values().zip(self.border_ids.values()) {
            let data = PathData(&outline.path);
            writeln!(
                out,
                r#"<path id="{id}" fill="{}" d="{data}"/>"#,
                outline.colour
            )?;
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
    fn write_layers(&self, appearances: &[Appearance], out: &mut dyn Write) -> io::Result<()> {
        let layers = &self.layout.setup.layers;
        let depths = depths(self.layout);
        let depth_of =
            |sprite: &Appearance| depths[usize::from(sprite.placement(self.layout).layer)];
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
        let (id, _) = &self.definitions[&self.art.variant(placement)];
        let border = BorderKey::of(placement, sprite).and_then(|key| self.border_ids.get(&key));
        match border {
            Some(_) => write!(out, r#"<g transform=""#)?,
            None => write!(out, r##"<use xlink:href="#{id}" transform=""##)?,
        }
        write_transform(appearance.pose(self.layout), sprite.pivot, out)?;
        write!(out, r#"" data-layer="{}""#, Escaped(&layer.name))?;
        write!(out, r#" data-sprite="{}""#, Escaped(&sprite.name))?;
        if !layer.properties.is_empty() {
            let properties = serde_json::json!(layer.properties).to_string();
            write!(out, r#" data-properties="{}""#, Escaped(&properties))?;
        }
        match border {
            Some(border) => writeln!(
                out,
                r##"><use xlink:href="#{border}"/><use xlink:href="#{id}"/></g>"##
            ),
            None => writeln!(out, "/>"),
        }
    }

    /// As paths of their own, since cutters' programs follow neither references nor transforms well.
    fn write_cut_lines(&self, appearances: &[Appearance], out: &mut dyn Write) -> io::Result<()> {
        let page = self.layout.setup.page();
        let pixels_in_inch = page.inches().map(|inches| page.view().size().x / inches.x);
        let width = pixels_in_inch.map_or(1.0, |pixels| {
            cut_lines::POINTS_WIDE * pixels / POINTS_IN_INCH
        }) as f32;
        write!(
            out,
            r#"<g id="{CUT_CONTOUR}" inkscape:groupmode="layer" inkscape:label="{CUT_CONTOUR}""#
        )?;
        writeln!(
            out,
            r#" fill="none" stroke="{CUT_LINE_COLOUR}" stroke-width="{width}">"#
        )?;
        for path in cut_lines::paths(self.layout, appearances, &self.borders) {
            writeln!(out, r#"<path d="{}"/>"#, PathData(&path))?;
        }
        writeln!(out, "</g>")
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
