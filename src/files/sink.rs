//! Where outputs go: staged beside their targets, then renamed into place together.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::paths;
use crate::error::{Error, Result};

/// Collects the files of one run. Dropping it without [`Sink::commit`] leaves the disk as it was.
#[derive(Default)]
pub struct Sink {
    staged: Vec<(TempPath, PathBuf)>,
}

impl Sink {
    /// Adds the file that `write` produces.
    pub fn file(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let stage = || {
            let target = paths::real(path);
            fs::create_dir_all(paths::folder(&target))?;
            let mut file = BufWriter::new(NamedTempFile::new_in(paths::folder(&target))?);
            write(&mut file)?;
            Ok((file.into_inner()?.into_temp_path(), target))
        };
        self.staged.push(stage().map_err(|source| Error::Write { path: path.into(), source })?);
        Ok(())
    }

    /// Puts every file in place.
    pub fn commit(self) -> Result<()> {
        let mut staged = self.staged.into_iter();
        staged.try_for_each(|(file, path)| file.persist(&path).map_err(|e| Error::Write { path, source: e.error }))
    }
}
