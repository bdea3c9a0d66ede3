//! A map of either editor, as a scene reads it.

use std::path::Path;

use super::ldtk::{self, Address, Level};
use super::rules::Dressed;
use super::shapes::Regions;
use super::tiled::{self, Syntax};
use crate::error::Result;
use crate::files::Reads;
use crate::geometry::{Cells, Collider, Point};

/// The kinds of file that a dressed map is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tiled(Syntax),
    Ldtk,
}

impl Format {
    /// None if the name is not a map's.
    pub fn of_name(path: &Path) -> Option<Self> {
        if Address::of(path).has_extension_of_ldtk() {
            return Some(Self::Ldtk);
        }
        Syntax::of_map_named(path).map(Self::Tiled)
    }
}

#[derive(Clone, Debug)]
pub enum Map {
    Tiled(tiled::Map),
    Ldtk(Level),
}

impl Map {
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        if ldtk::is_project(path, reads) {
            return Level::read(path, reads).map(Self::Ldtk);
        }
        tiled::Map::read(path, reads).map(Self::Tiled)
    }

    /// As [`Map::read`], but a project stands for its one level that is dressed.
    pub fn read_dressed(path: &Path) -> Result<Self> {
        let disk = Reads::default();
        if ldtk::is_project(path, &disk) {
            return Level::read_dressed(path, &disk).map(Self::Ldtk);
        }
        Self::read(path, &disk)
    }

    /// What reads it again. That of a level has `#LEVEL` after its file.
    pub fn path(&self) -> &Path {
        match self {
            Self::Tiled(map) => map.path(),
            Self::Ldtk(level) => level.path(),
        }
    }

    /// The size of the canvas in pixels.
    pub fn size(&self) -> (u32, u32) {
        match self {
            Self::Tiled(map) => map.size(),
            Self::Ldtk(level) => level.size(),
        }
    }

    /// Where the canvas's top left corner lies in the editor.
    pub fn origin(&self) -> Point {
        match self {
            Self::Tiled(map) => map.origin() - map.grid.image_origin(),
            Self::Ldtk(_) => Point::ZERO,
        }
    }

    /// On the canvas.
    pub fn cells(&self) -> Cells {
        match self {
            Self::Tiled(map) => map.grid.cells(map.cell_range),
            Self::Ldtk(level) => level.cells(),
        }
    }

    /// Whether it can hold a sprite only at a whole pixel.
    pub fn needs_whole_pixels(&self) -> bool {
        matches!(self, Self::Ldtk(_))
    }

    pub fn obstacles(&self) -> Result<Regions> {
        match self {
            Self::Tiled(map) => map.obstacles(),
            Self::Ldtk(level) => level.obstacles(),
        }
    }

    pub fn zones(&self) -> Result<Regions> {
        match self {
            Self::Tiled(map) => map.zones(),
            Self::Ldtk(level) => level.zones(),
        }
    }

    /// The region that a selector names; none if the map has no such thing.
    pub fn select(&self, selector: &str) -> Result<Option<Vec<Collider>>> {
        match self {
            Self::Tiled(map) => map.select(selector),
            Self::Ldtk(level) => level.select(selector),
        }
    }

    /// The selectors that find something, to suggest for one that does not.
    pub fn selectors(&self) -> Vec<String> {
        match self {
            Self::Tiled(map) => map.selectors(),
            Self::Ldtk(level) => level.selectors(),
        }
    }

    /// What a scene probably takes in another way than is meant. Its rules use these `regions`, and
    /// its sprites go `into` a layer that is `above` another.
    pub fn warnings(&self, regions: &[&str], into: &str, above: Option<&str>) -> Vec<String> {
        match self {
            Self::Tiled(map) => map.focused(&[into]).warnings(regions, above),
            Self::Ldtk(level) => level.warnings(regions),
        }
    }

    /// The number of sprites on it, if it is dressed.
    pub fn earlier_sprites(&self) -> Option<usize> {
        match self {
            Self::Tiled(map) => map.is_dressed().then(|| map.sprites().len()),
            Self::Ldtk(level) => level.earlier_sprites(),
        }
    }

    /// What each scene has put on it, from the bottom. There is at least one.
    pub fn scenes(&self) -> Result<Vec<Dressed>> {
        match self {
            Self::Tiled(map) => tiled::read_scenes(map),
            Self::Ldtk(level) => level.scenes(),
        }
    }
}
