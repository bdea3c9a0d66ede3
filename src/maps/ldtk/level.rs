//! One level of a project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;

use super::document::model::{Content, EntityDef, Heading, Layer, LayerDef, Tile, Tileset, Uid};
use super::document::{Address, Project};
use super::generated::{Additions, Sheet};
use crate::assets;
use crate::error::{Error, Result};
use crate::files::{Reads, paths};
use crate::geometry::{Cells, Point, Rect};
use crate::limits;
use crate::maps::checksum::checksum;
use crate::maps::shapes::Affine;

/// A level, with the project that it is in. Its clones share all that.
#[derive(Clone, Debug)]
pub struct Level {
    pub(super) project: Arc<Project>,
    pub(super) additions: Arc<Additions>,
    pub(super) heading: Heading,
    pub(super) content: Arc<Content>,
    /// Such as `world.ldtk#Cave`.
    address: PathBuf,
    /// The way to its images, which are read only if they are needed.
    files: Arc<Reads>,
}

impl Level {
    /// The name of the level may be left out if there is only one.
    pub fn read(path: &Path, reads: &Reads) -> Result<Self> {
        Self::read_one(path, reads, |_, _| true)
    }

    /// The name of the level may be left out if only one is dressed.
    pub fn read_dressed(path: &Path, reads: &Reads) -> Result<Self> {
        Self::read_one(path, reads, |additions, level| {
            additions.dressings.is_empty() || additions.sheets_of(&level.iid).next().is_some()
        })
    }

    /// The address of each level that fits the pattern in `path`.
    pub fn list(path: &Path, reads: &Reads) -> Result<Vec<PathBuf>> {
        let Address { file, level } = Address::of(path);
        let project = Project::read(file, &Reads::over(reads.assets().clone()))?;
        let found = project.find(level.unwrap_or("*"))?.into_iter();
        Ok(found
            .map(|index| project.address_of(&project.levels[index]))
            .collect())
    }

    fn read_one(
        path: &Path,
        reads: &Reads,
        may_be_meant: fn(&Additions, &Heading) -> bool,
    ) -> Result<Self> {
        let address = Address::of(path);
        // A project may be dressed in place, so it is no input that outputs must spare.
        let files = Reads::over(reads.assets().clone());
        let project = Project::read(address.file, &files)?;
        let additions = Additions::read(&project)?;
        let mut found = project.find(address.level.unwrap_or("*"))?;
        let is_meant = |&index: &usize| may_be_meant(&additions, &project.levels[index].heading);
        if address.level.is_none() && found.iter().any(is_meant) {
            found.retain(is_meant);
        }
        let [index] = found[..] else {
            return Err(ambiguity(&project, &found));
        };
        let entry = &project.levels[index];
        let content: Content = project.json_of(entry).parse()?;
        let level = Self {
            heading: entry.heading.clone(),
            address: project.address_of(entry),
            content: content.into(),
            additions: additions.into(),
            project: project.into(),
            files: files.into(),
        };
        level.check_limits()?;
        level.record_images(reads);
        Ok(level)
    }

    fn check_limits(&self) -> Result<()> {
        let Point { x, y } = self.heading.size();
        if x.max(y) > limits::CANVAS_SIDE {
            let what = format!("{}, at {x} x {y} pixels,", self.path().display());
            return Err(Error::limit(what, "1,000,000 pixels a side"));
        }
        let layers = self.content.layer_instances.iter();
        let cells = layers.map(|layer| layer.int_grid_csv.len() + layer.tiles().count());
        if cells.sum::<usize>() as u64 > limits::MAP_CELLS {
            let what = format!("the number of cells in {}", self.path().display());
            return Err(Error::limit(what, "2^26"));
        }
        Ok(())
    }

    /// Keeps outputs from overwriting an image that the project shows.
    fn record_images(&self, reads: &Reads) {
        let tilesets = self.project.settings.defs.tilesets.iter();
        let own = tilesets.filter(|tileset| !self.additions.uids.contains(&tileset.uid));
        let images = own
            .map(|tileset| &tileset.rel_path)
            .chain([&self.content.bg_rel_path]);
        images
            .flatten()
            .for_each(|written| reads.record(&self.resolve(written)));
    }

    pub fn path(&self) -> &Path {
        &self.address
    }

    pub fn size(&self) -> (u32, u32) {
        (self.heading.px_wid.get(), self.heading.px_hei.get())
    }

    /// Those of the project's default grid. The centre of an odd one is rounded down.
    pub fn cells(&self) -> Cells {
        let side = f64::from(self.project.settings.default_grid_size.get());
        let size = Point::new(side, side);
        let whole = Rect::new(Point::ZERO, self.heading.size() - Point::new(0.25, 0.25));
        Cells::in_rows((size * 0.5).map(f64::floor), size, whole)
    }

    /// Of the text of all its project's files.
    pub(super) fn checksum(&self) -> u32 {
        let sums = self.project.files().map(|file| checksum(&file.content));
        sums.fold(0, u32::wrapping_add)
    }

    /// The name and the sheet of each of its dressings, from the bottom.
    pub(super) fn sheets(&self) -> impl Iterator<Item = (&str, &Sheet)> {
        self.additions.sheets_of(&self.heading.iid)
    }

    /// The layers that beans did not add, from the top.
    pub(super) fn user_layers(&self) -> impl Iterator<Item = &Layer> {
        let layers = self.content.layer_instances.iter();
        layers.filter(|layer| !self.additions.uids.contains(&layer.layer_def_uid))
    }

    pub(super) fn definition_of(&self, layer: &Layer) -> Option<&LayerDef> {
        let mut layers = self.project.settings.defs.layers.iter();
        layers.find(|definition| definition.uid == layer.layer_def_uid)
    }

    pub(super) fn entity_definition(&self, uid: Uid) -> Option<&EntityDef> {
        let mut entities = self.project.settings.defs.entities.iter();
        entities.find(|definition| definition.uid == uid)
    }

    pub(super) fn tileset(&self, uid: Option<Uid>) -> Option<&Tileset> {
        let mut tilesets = self.project.settings.defs.tilesets.iter();
        tilesets.find(|tileset| Some(tileset.uid) == uid)
    }

    /// The side of a layer's tiles, and each with what takes its pixels to the canvas, from the back.
    pub(super) fn tiles<'l>(
        &self,
        layer: &'l Layer,
    ) -> (f64, impl Iterator<Item = (&'l Tile, Affine)> + use<'l>) {
        let cell = layer.grid_size.get();
        let side = f64::from(
            self.tileset(layer.tileset)
                .map_or(cell, |own| own.tile_grid_size),
        );
        let pivot = self
            .definition_of(layer)
            .map(|own| Point::new(own.tile_pivot_x, own.tile_pivot_y));
        let offset = layer.offset() + pivot.unwrap_or_default() * (f64::from(cell) - side);
        let placed = layer.tiles().map(move |tile| {
            let [x, y] = [1, 2].map(|bit| f64::from(tile.flips & bit != 0));
            let to_canvas = Affine {
                origin: offset + tile.px + Point::new(x, y) * side,
                x_axis: Point::new(1.0 - 2.0 * x, 0.0),
                y_axis: Point::new(0.0, 1.0 - 2.0 * y),
            };
            (tile, to_canvas)
        });
        (side, placed)
    }

    /// The pixels of an image that the project names.
    pub(super) fn image(&self, written: &str) -> Result<RgbaImage> {
        assets::read_image(&self.resolve(written), &self.files)
    }

    fn resolve(&self, written: &str) -> PathBuf {
        self.files
            .resolve(paths::folder(self.project.path()), written)
    }
}

fn ambiguity(project: &Project, found: &[usize]) -> Error {
    const LISTED: usize = 8;
    let names = found
        .iter()
        .take(LISTED)
        .map(|&index| project.name_of(&project.levels[index]));
    let names: Vec<_> = names.collect();
    let reason = format!(
        "{} levels could be meant ({}{}); name one, as in {}#{}",
        found.len(),
        names.join(", "),
        if found.len() > LISTED { ", ..." } else { "" },
        project.path().display(),
        names[0]
    );
    Error::content(project.path(), reason)
}
