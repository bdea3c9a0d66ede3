//! What a run is asked to do with maps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{Reads, paths};
use crate::geometry::Pose;
use crate::maps::ldtk::Address;
use crate::maps::map::Map;
use crate::maps::rules::Sources;
use crate::maps::tiled;

/// The outputs of a run, and the options that decide what goes into those that are maps.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub files: &'a [PathBuf],
    /// The map that is dressed. Without one, a map output is a new map.
    pub map: Option<&'a Map>,
    /// What the scene took from it.
    pub sources: Option<&'a Sources>,
    /// The layout or dressed map whose sprites are kept.
    pub keep: Option<&'a Path>,
    /// By its index, the pose that a placement had there, if a revision has changed it.
    pub former_poses: Option<&'a BTreeMap<u32, Pose>>,
    /// The layer of the map that the sprites go above.
    pub above: Option<&'a str>,
    pub force: bool,
    /// Whether the files are only compared with what would be written.
    pub verify: bool,
    /// Whether a scene is placed, so that advice can name `--map`, `--keep` and `--force`.
    pub is_placing: bool,
}

impl<'a> Request<'a> {
    /// The map that is dressed, if it is Tiled's.
    pub fn tiled(&self) -> Option<&'a tiled::Map> {
        match self.map {
            Some(Map::Tiled(map)) => Some(map),
            _ => None,
        }
    }

    /// Whether this file is the map that is dressed.
    pub fn dresses(&self, path: &Path) -> bool {
        self.map.is_some_and(|map| is_same_file(map.path(), path))
    }

    /// Whether this file is the one that is kept.
    pub fn keeps(&self, path: &Path) -> bool {
        self.keep.is_some_and(|keep| is_same_file(keep, path))
    }

    /// The Tiled map at `output`, unless there is none or it is the one that is dressed.
    pub fn overwritten(&self, output: &Path) -> Result<Option<tiled::Map>> {
        let has_content = output
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        if !has_content || self.dresses(output) {
            return Ok(None);
        }
        tiled::Map::read(output, &Reads::default()).map(Some)
    }

    /// Whether nothing is refused for the sake of what it would replace.
    pub fn is_unguarded(&self) -> bool {
        self.force || self.verify
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    paths::real(Address::of(a).file) == paths::real(Address::of(b).file)
}
