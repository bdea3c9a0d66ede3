//! Which format each output gets.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::fidelity;
use crate::compile::Outputs;
use crate::error::{Error, Result, unknown};
use crate::export::raster::{Compression, Raster};
use crate::export::raster_format::RasterFormat;
use crate::export::sprite_files::refuse_input;
use crate::export::{csv, godot, pdf, svg, unused_sprites};
use crate::field::Field;
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Colourway, Layout, Setup};
use crate::maps::{self, Request, Syntax, editor_of, scenery};
use crate::render::{Mark, Renderer};
use crate::spec;

const WHITE_FOR_TRANSPARENT: &str =
    "a JPEG has no transparency, so its background is white; choose one with --background";

/// What shapes the outputs without being part of the layout.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Draw colliders, pivots, hash cells and areas over the picture.
    pub debug: bool,
    /// Shade the picture by this.
    pub field: Option<&'a Field>,
    pub compression: Compression,
    pub sprite_nodes: godot::SpriteNodes,
    /// Outline each border for a cutter, in SVG and PDF.
    pub cut_lines: bool,
    /// Shapes to point out on the picture.
    pub marks: &'a [Mark],
    /// What goes into the outputs that are maps.
    pub maps: Request<'a>,
    /// The colourway of each output that shows one.
    pub colourways: Option<&'a BTreeMap<PathBuf, Colourway>>,
}

pub fn compression(outputs: &Outputs) -> Compression {
    match outputs.compression {
        spec::Compression::Fast => Compression::Fast,
        spec::Compression::Small => Compression::Small,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Raster(RasterFormat),
    Json,
    Csv,
    Svg,
    Pdf,
    Map(maps::Format),
    Godot,
}

impl Format {
    const NAMED: &[(&str, Self)] = &[
        ("png", Self::Raster(RasterFormat::Png)),
        ("jpg", Self::Raster(RasterFormat::Jpeg)),
        ("jpeg", Self::Raster(RasterFormat::Jpeg)),
        ("webp", Self::Raster(RasterFormat::WebP)),
        ("tif", Self::Raster(RasterFormat::Tiff)),
        ("tiff", Self::Raster(RasterFormat::Tiff)),
        ("json", Self::Json),
        ("csv", Self::Csv),
        ("svg", Self::Svg),
        ("pdf", Self::Pdf),
        ("tmx", Self::Map(maps::Format::Tiled(Syntax::Xml))),
        ("tmj", Self::Map(maps::Format::Tiled(Syntax::Json))),
        ("ldtk", Self::Map(maps::Format::Ldtk)),
        ("tscn", Self::Godot),
    ];

    fn is_picture(self) -> bool {
        matches!(self, Self::Raster(_) | Self::Svg | Self::Pdf)
    }

    pub fn of(output: &Path) -> Result<Self> {
        let extension = paths::extension(output);
        let names = || Self::NAMED.iter().map(|(name, _)| *name);
        match Self::NAMED.iter().find(|(name, _)| *name == extension) {
            Some(&(_, format)) => Ok(format),
            None if extension.is_empty() => {
                let names = names().collect::<Vec<_>>().join(", ");
                Err(Error::refused(
                    output,
                    format!("the name needs an extension to pick the format: {names}"),
                ))
            }
            None => Err(Error::refused(
                output,
                unknown("format", &extension, names()),
            )),
        }
    }
}

/// Refuses the outputs that [`save`] would, before any time is spent on placing.
pub fn check_outputs(setup: &Setup, outputs: &[PathBuf], reads: &Reads) -> Result<()> {
    // A layout depends on its art even when this run has no need to read it.
    let colourways = setup.picture.colourways.iter();
    let backgrounds = colourways.filter_map(|colourway| colourway.background.as_ref());
    let background =
        backgrounds
            .chain([&setup.picture.background])
            .filter_map(|behind| match behind {
                Background::Image(path) => Some(path),
                _ => None,
            });
    setup
        .sprites
        .iter()
        .filter_map(|sprite| sprite.image.as_ref())
        .chain(background)
        .for_each(|art| reads.record(art));
    for output in outputs {
        refuse_input(output, reads)?;
        let format = Format::of(output)?;
        if format == Format::Json
            && let Some(editor) = editor_of(output)
        {
            let reason = format!(
                "it is a file of {editor}'s, which a layout would destroy; choose another name"
            );
            return Err(Error::refused(output, reason));
        }
        let shows_map = matches!(setup.picture.background, Background::Map(_));
        if shows_map && matches!(format, Format::Svg | Format::Pdf) {
            let reason =
                "`--background map` is drawn only in pixels, as in a PNG; pass --background none";
            return Err(Error::refused(output, reason));
        }
        if format == Format::Pdf {
            pdf::check_size(setup)?;
        }
        if let Format::Raster(format) = format {
            let size = setup.page().pixels();
            format.check(size.x as u64, size.y as u64)?;
        }
    }
    Ok(())
}

/// Refuses cut lines that would have no border to follow.
pub fn check_cut_lines(setup: &Setup, cut_lines: bool) -> Result<()> {
    if cut_lines
        && setup
            .sprites
            .iter()
            .all(|sprite| sprite.cutout.border.is_none())
    {
        let reason = "they follow borders, and no sprite has one; place with --border, which may be 0 to cut at the art's edge";
        return Err(Error::option("cut-lines", reason));
    }
    Ok(())
}

/// The layout's picture, among the layers of its map if that is its background.
pub fn renderer<'a>(layout: &'a Layout, options: &Options, reads: &Reads) -> Result<Renderer<'a>> {
    let renderer = Renderer::new(layout, options.debug, options.marks, reads)?;
    let renderer = renderer.showing(options.field);
    match &layout.setup.picture.background {
        Background::Map(path) => Ok(renderer.among(scenery(layout, path, &options.maps, reads)?)),
        _ => Ok(renderer),
    }
}

/// Gives `sink` each output, in the format that its extension names. Returns the warnings.
pub fn save(
    layout: &Layout,
    outputs: &[PathBuf],
    options: &Options,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<Vec<String>> {
    check_outputs(&layout.setup, outputs, reads)?;
    check_cut_lines(&layout.setup, options.cut_lines)?;
    let mut warnings = Vec::new();
    let mut looked_at = BTreeSet::new();
    let holds_cut_lines =
        |output: &PathBuf| matches!(Format::of(output), Ok(Format::Svg | Format::Pdf));
    if options.cut_lines && !outputs.iter().any(holds_cut_lines) {
        warnings.push("cut-lines does nothing without an SVG or a PDF among the outputs".into());
    }
    let is_godot_scene = |output: &PathBuf| matches!(Format::of(output), Ok(Format::Godot));
    if options.sprite_nodes == godot::SpriteNodes::MultiMeshes
        && !outputs.iter().any(is_godot_scene)
    {
        warnings.push("multimesh does nothing without a .tscn among the outputs".into());
    }
    for output in outputs {
        let colourway = options.colourways.and_then(|all| all.get(output));
        let layout = &*in_colourway(layout, colourway);
        let format = Format::of(output)?;
        match format {
            Format::Raster(format) => {
                let renderer = renderer(layout, options, reads)?;
                let raster = Raster::of_layout(&layout.setup, &renderer, options.compression);
                sink.file(output, |out| format.write(&raster, out))?;
                if format == RasterFormat::Jpeg && !raster.is_opaque {
                    warnings.push(WHITE_FOR_TRANSPARENT.into());
                }
            }
            Format::Json => {
                sink.file(output, |out| layout.write_json(paths::folder(output), out))?
            }
            Format::Csv => csv::save(layout, output, sink)?,
            Format::Svg => svg::save(layout, output, options.cut_lines, reads, sink)?,
            Format::Pdf => {
                warnings.extend(pdf::save(layout, output, options.cut_lines, reads, sink)?)
            }
            Format::Map(format) => maps::save(layout, output, format, &options.maps, reads, sink)?,
            Format::Godot => godot::save(layout, output, options.sprite_nodes, reads, sink)?,
        }
        if format.is_picture() && looked_at.insert(colourway.map(|colourway| &colourway.name)) {
            warnings.extend(fidelity::warnings(layout, reads)?);
        }
    }
    unused_sprites::remove(outputs, reads, sink);
    let mut given = BTreeSet::new();
    warnings.retain(|warning| given.insert(warning.clone()));
    Ok(warnings)
}

fn in_colourway<'l>(layout: &'l Layout, colourway: Option<&Colourway>) -> Cow<'l, Layout> {
    let mut layout = Cow::Borrowed(layout);
    if let Some(colourway) = colourway {
        let picture = layout.setup.picture.in_colourway(colourway);
        layout.to_mut().setup.picture = picture;
    }
    layout
}
