//! Which format each output gets.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, unknown};
use crate::export::png::Compression;
use crate::export::sprite_files::refuse_input;
use crate::export::{csv, godot, png, svg, unused_sprites};
use crate::field::Field;
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Layout, Setup};
use crate::limits;
use crate::maps::{Request, Syntax, dress, is_tiled_file};
use crate::render::{Mark, Renderer};

/// What shapes the outputs without being part of the layout.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Draw colliders, pivots, hash cells and areas over the picture.
    pub debug: bool,
    /// Shade the picture by this.
    pub field: Option<&'a Field>,
    pub compression: Compression,
    /// Give each sprite of a Godot scene a static body.
    pub bodies: bool,
    /// Shapes to point out on the picture.
    pub marks: &'a [Mark],
    /// What goes into the outputs that are maps.
    pub maps: Request<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Png,
    Json,
    Csv,
    Svg,
    Tiled(Syntax),
    Godot,
}

impl Format {
    const NAMED: &[(&str, Self)] = &[
        ("png", Self::Png),
        ("json", Self::Json),
        ("csv", Self::Csv),
        ("svg", Self::Svg),
        ("tmx", Self::Tiled(Syntax::Xml)),
        ("tmj", Self::Tiled(Syntax::Json)),
        ("tscn", Self::Godot),
    ];

    fn of(output: &Path) -> Result<Self> {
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
    let background = if let Background::Image(path) = &setup.picture.background {
        Some(path)
    } else {
        None
    };
    setup
        .sprites
        .iter()
        .filter_map(|sprite| sprite.image.as_ref())
        .chain(background)
        .for_each(|art| reads.record(art));
    for output in outputs {
        refuse_input(output, reads)?;
        let format = Format::of(output)?;
        if format == Format::Json && is_tiled_file(output) {
            let reason =
                "it is a file of Tiled's, which a layout would destroy; choose another name";
            return Err(Error::refused(output, reason));
        }
        if format == Format::Png {
            let size = setup.page().pixels();
            limits::check_picture(size.x as u64, size.y as u64)?;
        }
    }
    Ok(())
}

/// Gives `sink` each output, in the format that its extension names.
pub fn save(
    layout: &Layout,
    outputs: &[PathBuf],
    options: &Options,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    check_outputs(&layout.setup, outputs, reads)?;
    for output in outputs {
        match Format::of(output)? {
            Format::Png => {
                let renderer = Renderer::new(layout, options.debug, options.marks, reads)?;
                let renderer = renderer.showing(options.field);
                sink.file(output, |out| {
                    png::write(&layout.setup, &renderer, options.compression, out)
                })?;
            }
            Format::Json => {
                sink.file(output, |out| layout.write_json(paths::folder(output), out))?
            }
            Format::Csv => csv::save(layout, output, sink)?,
            Format::Svg => svg::save(layout, output, reads, sink)?,
            Format::Tiled(syntax) => match &layout.on_map {
                Some(on_map) => dress::mend(layout, on_map, output, syntax, &options.maps, sink)?,
                None => dress::save(layout, output, syntax, &options.maps, reads, sink)?,
            },
            Format::Godot => godot::save(layout, output, options.bodies, reads, sink)?,
        }
    }
    unused_sprites::remove(outputs, reads, sink);
    Ok(())
}
