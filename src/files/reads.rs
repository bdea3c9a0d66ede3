//! Reading inputs, and remembering them so that no output overwrites one.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Text, paths};
use crate::error::{Error, Result};

/// The files that a run has read.
#[derive(Debug, Default)]
pub struct Reads(Mutex<BTreeSet<PathBuf>>);

impl Reads {
    /// The whole of a file of at most `limit` bytes.
    pub fn bytes(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        let failed = |source| Error::Read {
            path: path.into(),
            source,
        };
        let too_large = || {
            Error::limit(
                format!("the size of {}", path.display()),
                format!("{} MiB", limit >> 20),
            )
        };
        let file = self.open(path)?;
        let size = file.metadata().map_err(failed)?.len();
        if size > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(size as usize)
            .map_err(|error| failed(error.into()))?;
        // A pipe has no size to ask for.
        file.take(limit.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(failed)?;
        if bytes.len() as u64 > limit {
            Err(too_large())
        } else {
            Ok(bytes)
        }
    }

    /// A text file of at most `limit` bytes, in any of the encodings that editors save.
    pub fn text(&self, path: &Path, limit: u64) -> Result<Text> {
        Ok(Text::decode(path, self.bytes(path, limit)?))
    }

    /// Opens a file to be read in pieces.
    pub fn open(&self, path: &Path) -> Result<File> {
        let found = paths::existing(path)?;
        if found.is_dir() {
            return Err(Error::content(
                path,
                "this is a folder, where a file is needed",
            ));
        }
        self.record(&found);
        File::open(found).map_err(|source| Error::Read {
            path: path.into(),
            source,
        })
    }

    /// Protects a file that the run depends on without reading it.
    pub fn record(&self, path: &Path) {
        self.set().insert(paths::real(path));
    }

    /// Whether this file was read, under any name.
    pub fn contains(&self, path: &Path) -> bool {
        self.set().contains(&paths::real(path))
    }

    fn set(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
