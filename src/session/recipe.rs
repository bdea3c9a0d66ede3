//! A scene that may be for many maps.

use std::path::{Path, PathBuf};

use crate::compile::{self, Scene, compile};
use crate::error::Result;
use crate::files::Reads;
use crate::limits;
use crate::spec::{Options, Origin, SceneSpec, Spanned};

/// What [`Scene::open`] and [`Scene::new`] take, where `map` may be a pattern or a list.
///
/// The scenes that it gives share their art, which is read and fitted once.
#[derive(Debug)]
pub struct Recipe {
    spec: SceneSpec,
    reads: Reads,
    maps: Vec<PathBuf>,
}

impl Recipe {
    /// As [`Scene::new`], but it only finds the maps.
    pub fn new(options: &Options) -> Result<Self> {
        Self::of(SceneSpec::from_options(options)?, Reads::default())
    }

    /// As [`Scene::open`], but it only finds the maps.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let reads = Reads::default();
        let text = reads.text(path.as_ref(), limits::SCENE_BYTES)?;
        Self::of(SceneSpec::from_toml(text, options, &reads)?, reads)
    }

    pub(super) fn of(spec: SceneSpec, reads: Reads) -> Result<Self> {
        let maps = compile::maps(&spec, &reads)?.unwrap_or_default();
        let reads = if maps.is_empty() {
            reads
        } else {
            reads.remembering()
        };
        Ok(Self { spec, reads, maps })
    }

    /// The maps that each get a run, in order. It is empty unless every output has `{map}` in its
    /// name or is an LDtk project, and `map` is a pattern or a list.
    pub fn maps(&self) -> &[PathBuf] {
        &self.maps
    }

    /// Whether its maps are levels that go into one project, so that each must be saved before the
    /// next one's scene is made.
    pub fn takes_turns(&self) -> bool {
        compile::shares_a_project(&self.spec)
    }

    /// The scene for one map.
    pub fn scene_for(&self, map: &Path) -> Result<Scene> {
        let mut spec = self.spec.clone();
        spec.canvas.map = Spanned::new(map.into(), Origin::flag("map")).into();
        compile(&spec, self.reads.clone())
    }

    pub(super) fn spec(&self) -> &SceneSpec {
        &self.spec
    }

    /// Its only scene, or that for its first map.
    #[doc(hidden)]
    pub fn first_scene(&self) -> Result<Scene> {
        match self.maps.first() {
            Some(map) => self.scene_for(map),
            None => compile(&self.spec, self.reads.clone()),
        }
    }

    /// The scene of a recipe that has no [`maps`](Self::maps).
    pub fn into_scene(self) -> Result<Scene> {
        compile(&self.spec, self.reads)
    }
}
