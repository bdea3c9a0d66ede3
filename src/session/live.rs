//! Runs that follow one another, as while a scene is being edited.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::recipe::Recipe;
use super::run::Outcome;
use crate::compile::{Scene, compile};
use crate::error::Result;
use crate::files::{Reads, Text};
use crate::limits;
use crate::placement::{Cancel, Event, Reusable};
use crate::spec::{self, Options, SceneSpec};

/// Opens and places one scene again and again, and does no work twice.
///
/// It reuses decoded art and colliders until a file changes, and the layers before the first one
/// that changed. The layout is always that of a fresh run. A newer run cancels an older one, so
/// share the session between threads to have the latest edit win.
#[derive(Default)]
pub struct Session {
    files: Mutex<Files>,
    layers: Mutex<Reusable>,
    latest: Mutex<Cancel>,
}

/// What was made from the files as they were at one time.
struct Files {
    reads: Reads,
    /// Rises each time that they are found to have changed.
    version: u64,
}

impl Default for Files {
    fn default() -> Self {
        Self {
            reads: Reads::witnessed(),
            version: 0,
        }
    }
}

impl Session {
    /// A session that has nothing to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Scene::open`].
    pub fn open(&self, path: impl AsRef<Path>, options: &Options) -> Result<Scene> {
        let text = Reads::default().text(path.as_ref(), limits::SCENE_BYTES)?;
        let reads = self.reads_for(&text);
        compile(&SceneSpec::from_toml(text, options, &reads)?, reads)
    }

    /// As [`Scene::place`]. It ends with [`Error::Cancelled`](crate::Error::Cancelled) if a newer
    /// run starts meanwhile.
    pub fn place(&self, scene: &Scene) -> Result<Outcome> {
        self.place_until(scene, &Cancel::new(), |_| ())
    }

    /// As [`Scene::place_until`]. A newer run cancels `cancel`.
    pub fn place_until(
        &self,
        scene: &Scene,
        cancel: &Cancel,
        on_event: impl FnMut(Event),
    ) -> Result<Outcome> {
        let older = std::mem::replace(&mut *locked(&self.latest), cancel.clone());
        if !older.is(cancel) {
            older.cancel();
        }
        let outcome = scene.place_reusing(Some(&mut locked(&self.layers)), cancel, on_event);
        // A run that has ended is not there to be cancelled, and its token may serve again.
        let mut latest = locked(&self.latest);
        if latest.is(cancel) {
            *latest = Cancel::new();
        }
        outcome
    }

    /// The recipe in this text, which need not be what its file holds.
    #[doc(hidden)]
    pub fn recipe(&self, text: Text, options: &Options) -> Result<Recipe> {
        let reads = self.reads_for(&text);
        Recipe::of(SceneSpec::from_toml(text, options, &reads)?, reads)
    }

    /// The keys and values of this text, on top of those that it includes.
    #[doc(hidden)]
    pub fn outline(&self, text: Text) -> Result<Value> {
        let reads = self.reads_for(&text);
        spec::outline(text, &reads)
    }

    /// A number that rises whenever a file that a run has used changes, other than the scene's own.
    #[doc(hidden)]
    pub fn files_version(&self) -> u64 {
        self.current_files().version
    }

    /// Where those files are.
    #[doc(hidden)]
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        locked(&self.files).reads.witnessed_folders()
    }

    fn reads_for(&self, scene: &Text) -> Reads {
        let reads = self.current_files().reads.clone();
        reads.record(&scene.path);
        reads
    }

    fn current_files(&self) -> MutexGuard<'_, Files> {
        let mut files = locked(&self.files);
        if files.reads.is_outdated() {
            files.reads = Reads::witnessed();
            files.version += 1;
        }
        files
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
