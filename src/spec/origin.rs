//! Where a value was written, so that an error can point there.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Error;
use crate::files::{Reads, Text, paths};

/// A value and where it came from.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Origin {
    /// The option or key, as it was written.
    pub key: Arc<str>,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    /// A flag, or a method of the scene's builder.
    Flag,
    /// A method of the builder of the layer or area that has this name.
    Builder(Arc<str>),
    /// A byte of a scene file.
    File { text: Arc<Text>, offset: usize },
}

impl Origin {
    pub fn flag(key: &str) -> Self {
        Self {
            key: key.into(),
            place: Place::Flag,
        }
    }

    /// The method `key` of the builder of the layer or area `owner`.
    pub fn builder(key: &str, owner: &str) -> Self {
        Self {
            key: key.into(),
            place: Place::Builder(owner.into()),
        }
    }

    pub fn file(key: &str, text: &Arc<Text>, offset: usize) -> Self {
        let text = Arc::clone(text);
        Self {
            key: key.into(),
            place: Place::File { text, offset },
        }
    }

    /// The same place, under another key.
    pub fn with_key(&self, key: &str) -> Self {
        Self {
            key: key.into(),
            place: self.place.clone(),
        }
    }

    pub fn error(&self, reason: impl Display) -> Error {
        let key = &self.key;
        match &self.place {
            Place::Flag => Error::option(key, reason),
            Place::Builder(owner) => Error::option(key, format!("in `{owner}`, {reason}")),
            Place::File { text, offset } => text.mistake(*offset, format!("{key}: {reason}")),
        }
    }

    /// Points an error about a file at the line of the scene that names the file.
    pub fn blame(&self, error: Error) -> Error {
        let has_place = matches!(error, Error::Mistake { .. });
        match self.place {
            Place::File { .. } if !has_place => self.error(error),
            _ => error,
        }
    }

    /// The folder that paths written here are relative to.
    pub fn folder(&self) -> &Path {
        match &self.place {
            Place::File { text, .. } => paths::folder(&text.path),
            Place::Flag | Place::Builder(_) => Path::new(""),
        }
    }

    /// Whether it was written in the file of this name.
    pub fn is_in(&self, file: &Path) -> bool {
        matches!(&self.place, Place::File { text, .. } if text.path == file)
    }

    /// Where a path that was written here points.
    pub fn resolve(&self, written: impl AsRef<Path>, reads: &Reads) -> PathBuf {
        match written.as_ref().to_str() {
            Some(text) => reads.resolve(self.folder(), text),
            None => self.folder().join(written),
        }
    }

    /// Sorts values as the user reads them: down the file, and then the flags.
    pub fn reading_order(&self) -> usize {
        match self.place {
            Place::File { offset, .. } => offset,
            Place::Flag | Place::Builder(_) => usize::MAX,
        }
    }
}

impl<T> Spanned<T> {
    pub fn new(value: T, origin: Origin) -> Self {
        Self { value, origin }
    }

    pub fn error(&self, reason: impl Display) -> Error {
        self.origin.error(reason)
    }

    /// See [`Origin::blame`].
    pub fn blame(&self, error: Error) -> Error {
        self.origin.blame(error)
    }
}

impl<T: AsRef<Path>> Spanned<T> {
    /// Where the value points, if it is taken as a path.
    pub fn path(&self, reads: &Reads) -> PathBuf {
        self.origin.resolve(&self.value, reads)
    }
}
