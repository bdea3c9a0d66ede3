//! What is written, and how. `render` and `fix` share this with `place`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::engine::sprite_nodes;
use super::placeholders::{COLOURWAY, SEED, filled, holds};
use crate::error::{Error, Result};
use crate::export::godot::SpriteNodes;
use crate::field::Field;
use crate::files::{Reads, Sink};
use crate::layout::{Colourway, Picture, Setup};
use crate::maps::{Address, Request};
use crate::spec::{Compression, Destination, OutputSpec};

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub files: Vec<PathBuf>,
    /// The colourway of each file that shows one.
    pub colourways: BTreeMap<PathBuf, Colourway>,
    /// Whether `-` was among the outputs.
    pub to_stdout: bool,
    pub debug: bool,
    /// What pictures are shaded by.
    pub field: Option<Field>,
    pub compression: Compression,
    pub sprite_nodes: SpriteNodes,
    pub cut_lines: bool,
    pub above: Option<String>,
    pub force: bool,
    pub partial: bool,
    pub verify: bool,
}

impl Outputs {
    /// `default_files` are written if the spec names no output.
    pub fn new(spec: &OutputSpec, default_files: &[&str]) -> Result<Self> {
        // Outputs go to the disk, wherever the inputs come from.
        let disk = Reads::default();
        let mut files = Vec::new();
        let mut to_stdout = false;
        for output in spec.output.items() {
            match &output.value {
                Destination::File(path) => {
                    // A whole project is written, whichever level is named.
                    let path = output.origin.resolve(path, &disk);
                    files.push(Address::of(&path).file.into());
                }
                Destination::Stdout => to_stdout = true,
            }
        }
        if !spec.output.is_given() {
            files = default_files.iter().map(PathBuf::from).collect();
        }
        if let Some(verify) = spec.verify_outputs.get()
            && verify.value
            && files.is_empty()
        {
            return Err(verify.error("there is no file to compare; name one as an output"));
        }
        Ok(Self {
            files,
            colourways: BTreeMap::new(),
            to_stdout,
            debug: spec.debug.is_on(),
            field: None,
            compression: spec.compression.value().unwrap_or_default(),
            sprite_nodes: sprite_nodes(spec)?,
            cut_lines: spec.cut_lines.is_on(),
            above: spec.above.value(),
            force: spec.force.is_on(),
            partial: spec.partial.is_on(),
            verify: spec.verify_outputs.is_on(),
        })
    }

    /// With the seed filled in, and a file for each colourway.
    pub fn named_for(mut self, setup: &Setup) -> Result<Self> {
        for written in std::mem::take(&mut self.files) {
            let file = filled(&written, SEED, &setup.seed)?;
            if !holds(&written, COLOURWAY) {
                self.files.push(file);
                continue;
            }
            if setup.picture.colourways.is_empty() {
                let reason =
                    "there is no colourway to name it after; add a [[colourway]] to a scene";
                return Err(Error::refused(written, reason));
            }
            for colourway in &setup.picture.colourways {
                let file = filled(&file, COLOURWAY, &colourway.name)?;
                self.colourways.insert(file.clone(), colourway.clone());
                self.files.push(file);
            }
        }
        Ok(self)
    }

    /// Splits off the files that are not written for each seed.
    pub(super) fn split_off_sheets(&mut self) -> Self {
        let (each, files) = self.files.drain(..).partition(|file| holds(file, SEED));
        self.files = each;
        Self {
            files,
            ..self.clone()
        }
    }

    /// How one of the files draws a layout whose own picture is this.
    pub fn picture_for(&self, file: &Path, own: &Picture) -> Picture {
        match self.colourways.get(file) {
            Some(colourway) => own.in_colourway(colourway),
            None => own.clone(),
        }
    }

    /// Where the files go.
    pub fn sink(&self) -> Sink {
        if self.verify {
            Sink::comparing()
        } else {
            Sink::staging(self.force)
        }
    }

    /// What the outputs that are maps get when a layout is saved without its scene.
    pub fn map_request(&self) -> Request<'_> {
        Request {
            files: &self.files,
            above: self.above.as_deref(),
            force: self.force,
            verify: self.verify,
            ..Request::default()
        }
    }
}
