//! Layouts to files: one module for each format.

mod csv;
mod deflate;
pub mod files;
mod godot;
mod holes;
mod png;
mod svg;
mod tiled;

use std::path::{Path, PathBuf};

pub use self::tiled::{Dress, read_dressed};
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, Sink, paths};
use crate::layout::{Background, Layout, Stage};
use crate::limits;
use crate::render::{Mark, Renderer};
use crate::tiled::Syntax;

/// What shapes the outputs without being part of the layout.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Draw colliders, pivots, hash cells and areas over the picture.
    pub debug: bool,
    pub compression: Compression,
    /// Give each sprite of a Godot scene a static body.
    pub bodies: bool,
    /// Shapes to point out on the picture.
    pub marks: &'a [Mark],
    /// Makes a map output this map with our layers added.
    pub dress: Option<Dress<'a>>,
}

/// How hard to work at making a picture's file small. The pixels are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compression {
    /// Quick to write.
    #[default]
    Fast,
    /// Smaller, and several times slower to write.
    Small,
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
pub fn check_outputs(stage: &Stage, outputs: &[PathBuf], reads: &Reads) -> Result<()> {
    // A layout depends on its art even when this run has no need to read it.
    let background = if let Background::Image(path) = &stage.picture.background {
        Some(path)
    } else {
        None
    };
    stage
        .sprites
        .iter()
        .filter_map(|sprite| sprite.image.as_ref())
        .chain(background)
        .for_each(|art| reads.record(art));
    for output in outputs {
        refuse_input(output, reads)?;
        if Format::of(output)? == Format::Png {
            let size = (stage.canvas.size() * stage.picture.zoom).map(f64::round);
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
    check_outputs(&layout.stage, outputs, reads)?;
    for output in outputs {
        match Format::of(output)? {
            Format::Png => {
                let renderer = Renderer::new(layout, options.debug, options.marks, reads)?;
                sink.file(output, |out| {
                    png::write(&layout.stage, &renderer, options.compression, out)
                })?;
            }
            Format::Json => {
                sink.file(output, |out| layout.write_json(paths::folder(output), out))?
            }
            Format::Csv => sink.file(output, |out| csv::write(layout, out))?,
            Format::Svg => svg::save(layout, output, reads, sink)?,
            Format::Tiled(syntax) => {
                tiled::save(layout, output, syntax, options.dress, reads, sink)?
            }
            Format::Godot => godot::save(layout, output, options.bodies, reads, sink)?,
        }
    }
    Ok(())
}

fn refuse_input(output: &Path, reads: &Reads) -> Result<()> {
    if reads.contains(output) {
        return Err(Error::refused(
            output,
            "it is also an input; choose another name with -o",
        ));
    }
    Ok(())
}
