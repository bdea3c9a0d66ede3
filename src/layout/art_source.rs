//! Where a layout's art is.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::files::{Assets, Reads};

/// The assets that a layout was placed from; by default the disk. No file stores this.
#[derive(Clone, Default)]
pub struct ArtSource(Option<Arc<dyn Assets>>);

impl ArtSource {
    pub fn of(reads: &Reads) -> Self {
        Self(Some(Arc::clone(reads.assets())))
    }

    pub fn reads(&self) -> Reads {
        self.0.clone().map(Reads::over).unwrap_or_default()
    }
}

/// Layouts are equal if their files would be.
impl PartialEq for ArtSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for ArtSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ArtSource").finish_non_exhaustive()
    }
}

// Assets are only read, so a panic leaves them whole.
impl UnwindSafe for ArtSource {}
impl RefUnwindSafe for ArtSource {}
