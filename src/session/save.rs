//! Writing a layout's outputs.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::run::Outcome;
use super::{output, revised};
use crate::colour::Colour;
use crate::compile::{self, Outputs, Scene};
use crate::error::{Error, Result};
use crate::files::{Reads, Sink, paths};
use crate::inspect::{Fault, fault_shapes};
use crate::layout::{Background, Layout, Picture};
use crate::maps::{Request, guard};
use crate::render::{Mark, route_marks};
use crate::spec::{Options, OutputSpec, PictureSpec};

const FAULT_COLOUR: Colour = Colour([0xff, 0x10, 0x30, 0xff]);

/// What saving did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// The outputs that were written.
    pub written: Vec<PathBuf>,
    /// With `verify-outputs`, the files that are missing or differ from what would be written.
    pub stale: Option<Vec<PathBuf>>,
    /// Whether the output `-` was asked for. The library never prints: see [`Layout::write`].
    pub wants_stdout: bool,
    /// What the pictures do not show as it was meant, such as art that has too few pixels.
    pub warnings: Vec<String>,
}

impl Saved {
    /// Of outputs whose sink found these to be stale.
    pub(super) fn of(outputs: &Outputs, stale: Vec<PathBuf>) -> Self {
        if outputs.verify {
            return Self {
                stale: Some(stale),
                ..Self::default()
            };
        }
        Self {
            written: outputs.files.clone(),
            wants_stdout: outputs.to_stdout,
            ..Self::default()
        }
    }
}

impl Scene {
    /// Whether `-` is among the outputs.
    #[doc(hidden)]
    pub fn wants_stdout(&self) -> bool {
        self.outputs.to_stdout
    }

    /// Refuses outputs that could not be saved, which spares the time of placing.
    pub fn check_outputs(&self) -> Result<()> {
        output::check_outputs(&self.setup, &self.outputs.files, &self.reads)?;
        output::check_cut_lines(&self.setup, self.outputs.cut_lines)?;
        guard::check(&self.map_request(), &self.setup)
    }

    /// Writes the scene's outputs, all or none. An outcome that is not ok is written only with
    /// `partial`.
    pub fn save(&self, outcome: &Outcome) -> Result<Saved> {
        if !outcome.report.ok && !self.outputs.partial {
            return Ok(Saved::default());
        }
        let layout = &outcome.layout;
        let lineage = outcome.lineage.as_deref();
        let lineage = lineage.filter(|lineage| lineage.describes(layout));
        let marks = lineage
            .filter(|_| self.outputs.debug)
            .map(|lineage| revised::marks(layout, lineage));
        let former_poses = lineage.map(|lineage| revised::former_poses(layout, lineage));
        let maps = Request {
            former_poses: former_poses.as_ref(),
            ..self.map_request()
        };
        write_outputs(
            layout,
            &self.outputs,
            maps,
            &marks.unwrap_or_default(),
            &self.reads,
        )
    }
}

impl Layout {
    /// Takes these picture options, such as `zoom` and `background`, in place of the saved ones.
    pub fn set_picture(&mut self, options: &Options) -> Result<()> {
        self.setup.picture = self.picture_with(options)?;
        Ok(())
    }

    /// Writes one file, in the format that its extension names.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let outputs = Outputs {
            files: vec![path.as_ref().into()],
            ..Outputs::default()
        };
        let outputs = outputs.named_for(&self.setup)?;
        write_outputs(
            self,
            &outputs,
            outputs.map_request(),
            &[],
            &self.art.reads(),
        )?;
        Ok(())
    }

    /// Writes each `output` of the options, all or none, as `debug`, `compression` and `bodies`
    /// say. Picture options, such as `zoom`, hold for these files alone.
    pub fn save_with(&self, options: &Options) -> Result<Saved> {
        let spec = OutputSpec::from_options(options)?;
        let mut outputs = Outputs::new(&spec, &[])?.named_for(&self.setup)?;
        outputs.field = compile::shown_field(&spec, &self.setup, &self.art.reads())?;
        let picture = self.picture_with(options)?;
        let mut layout = Cow::Borrowed(self);
        if picture != self.setup.picture {
            layout.to_mut().setup.picture = picture;
        }
        write_outputs(
            &layout,
            &outputs,
            outputs.map_request(),
            &[],
            &self.art.reads(),
        )
    }

    fn picture_with(&self, options: &Options) -> Result<Picture> {
        let spec = PictureSpec::from_options(options)?;
        let saved = self.setup.picture.clone();
        compile::picture(
            &spec,
            saved,
            &self.setup.canvas,
            self.map_path(),
            &self.art.reads(),
        )
    }

    /// Draws the layout to a PNG file, with these faults from [`Layout::check`] marked in red.
    pub fn save_faults(&self, faults: &[Fault], path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        if paths::extension(path) != "png" {
            let reason = "faults are marked on a picture, so the name must end in .png";
            return Err(Error::refused(path, reason));
        }
        let mut marks = route_marks(self);
        marks.extend(fault_marks(self, faults));
        let options = output::Options {
            marks: &marks,
            ..output::Options::default()
        };
        // Faults on a map are best seen on it.
        let mut layout = Cow::Borrowed(self);
        if let Some(map) = self.map_path()
            && self.setup.picture.background == Background::Transparent
        {
            layout.to_mut().setup.picture.background = Background::Map(map.into());
        }
        let mut sink = Sink::default();
        output::save(
            &layout,
            &[path.into()],
            &options,
            &self.art.reads(),
            &mut sink,
        )?;
        sink.commit()?;
        Ok(())
    }

    /// Writes the layout's JSON, with paths relative to the current folder.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.write_json(Path::new(""), &mut out)
    }
}

pub(super) fn fault_marks(layout: &Layout, faults: &[Fault]) -> impl Iterator<Item = Mark> {
    let colour = FAULT_COLOUR;
    let shapes = fault_shapes(layout, faults).into_iter();
    shapes.map(move |shape| Mark { shape, colour })
}

fn write_outputs(
    layout: &Layout,
    outputs: &Outputs,
    maps: Request,
    marks: &[Mark],
    reads: &Reads,
) -> Result<Saved> {
    if !layout.is_map() {
        guard::check(&maps, &layout.setup)?;
    }
    refuse_joined_json(layout, outputs)?;
    let options = output::Options {
        debug: outputs.debug,
        field: outputs.field.as_ref(),
        compression: output::compression(outputs),
        colourways: Some(&outputs.colourways),
        sprite_nodes: outputs.sprite_nodes,
        cut_lines: outputs.cut_lines,
        maps,
        marks,
    };
    let mut sink = outputs.sink();
    let warnings = output::save(layout, &outputs.files, &options, reads, &mut sink)?;
    Ok(Saved {
        warnings,
        ..Saved::of(outputs, sink.commit()?)
    })
}

/// A layout file has the rules of one scene.
fn refuse_joined_json(layout: &Layout, outputs: &Outputs) -> Result<()> {
    let is_json = |file: &PathBuf| paths::extension(file) == "json";
    let wants_json = outputs.to_stdout || outputs.files.iter().any(is_json);
    if wants_json && layout.scenes().len() > 1 {
        let reason = "several scenes have dressed this map, and a layout holds only one";
        return Err(Error::option("output", reason));
    }
    Ok(())
}
