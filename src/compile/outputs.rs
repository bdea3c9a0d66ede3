//! What is written, and how. `render` and `fix` share this with `place`.

use std::path::PathBuf;

use crate::error::Result;
use crate::field::Field;
use crate::files::Reads;
use crate::maps::Request;
use crate::spec::{Compression, Destination, OutputSpec};

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub files: Vec<PathBuf>,
    /// Whether `-` was among the outputs.
    pub to_stdout: bool,
    pub debug: bool,
    /// What pictures are shaded by.
    pub field: Option<Field>,
    pub compression: Compression,
    pub bodies: bool,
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
                Destination::File(path) => files.push(output.origin.resolve(path, &disk)),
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
            to_stdout,
            debug: spec.debug.is_on(),
            field: None,
            compression: spec.compression.value().unwrap_or_default(),
            bodies: spec.bodies.is_on(),
            above: spec.above.value(),
            force: spec.force.is_on(),
            partial: spec.partial.is_on(),
            verify: spec.verify_outputs.is_on(),
        })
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
