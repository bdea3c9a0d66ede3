//! Sprites from a Tiled tileset, with its probabilities and its collision shapes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::assets::{ColliderKind, Cutting, Fitted, Fitting, Input, Pivot, Source, gather};
use crate::error::{Error, Result};
use crate::files::Reads;
use crate::geometry::{Collider, Point};
use crate::maps::{Palette, PaletteTile, UserTile, is_tileset};

const WEIGHTS: RangeInclusive<f64> = 1e-6..=1e9;

/// An input of the form `TILESET[#PICK][:WEIGHT]`.
pub struct TilesetInput {
    path: PathBuf,
    pick: Option<String>,
    weight: f64,
}

/// A sprite that is a tile.
#[derive(Clone)]
pub struct TileSource {
    /// Its weight is the input's alone.
    pub source: Source,
    pub probability: f64,
    pub collider: Option<Collider>,
    pub tile: UserTile,
}

impl TilesetInput {
    /// None unless the input names a tileset, from `folder`.
    pub fn parse(input: &str, folder: &Path, reads: &Reads) -> Option<Self> {
        let Input { path, pick, weight } = Input::parse(input, folder, reads).ok()?;
        let path = reads.resolve(folder, &path);
        let pick = pick.map(|pick| pick.to_string());
        is_tileset(&path, reads).then_some(Self { path, pick, weight })
    }

    pub fn sources(&self, cutting: Cutting, reads: &Reads) -> Result<Vec<TileSource>> {
        let path = reads.existing(&self.path)?;
        if cutting.grid.is_some() || cutting.splits {
            return Err(Error::content(
                path,
                "a tileset is cut already; leave out `cell` and `split`",
            ));
        }
        let Palette { grid, mut tiles } = Palette::read(&path, self.pick.as_deref(), reads)?;
        tiles.retain(|tile| tile.probability > 0.0);
        if tiles.iter().any(|tile| tile.is_keyed) && cutting.key.is_none() {
            return Err(Error::content(
                path,
                "its image has a transparent colour; give that colour to --key",
            ));
        }
        // A sheet is decoded once, and its blank cells are left out.
        let mut cells = BTreeMap::new();
        if let Some(first) = tiles.first().filter(|_| grid.is_some()) {
            for cell in pictures(&first.image, "", Cutting { grid, ..cutting }, reads)? {
                cells.insert(cell.frame.map_or([0, 0], |frame| [frame.x, frame.y]), cell);
            }
        }
        let mut sources = Vec::new();
        for tile in tiles {
            if !WEIGHTS.contains(&(self.weight * tile.probability)) {
                let reason =
                    "a weight times a tile's probability must be from 0.000001 to 1000000000";
                return Err(Error::content(path, reason));
            }
            let source = match grid {
                Some(_) => cells.remove(&[tile.part.min.x as u32, tile.part.min.y as u32]),
                None => own_picture(&tile, cutting, reads)?,
            };
            sources.extend(source.map(|source| self.tile_source(source, tile, &path)));
        }
        if sources.is_empty() {
            return Err(Error::content(
                path,
                "found no tile that has visible pixels and a probability above 0",
            ));
        }
        Ok(sources)
    }

    fn tile_source(&self, mut source: Source, tile: PaletteTile, tileset: &Path) -> TileSource {
        source.name = tile.name;
        source.weight = self.weight;
        TileSource {
            tile: UserTile {
                tileset: tileset.into(),
                id: tile.id,
                image: source.image.clone(),
                frame: source.frame,
            },
            source,
            probability: tile.probability,
            collider: tile.collider,
        }
    }
}

fn pictures(image: &Path, pick: &str, cutting: Cutting, reads: &Reads) -> Result<Vec<Source>> {
    let input = format!("{}{pick}", image.display());
    Ok(gather(&input, Path::new(""), cutting, &|_| false, reads)?.sources)
}

/// That of a tile in a collection, which may be a part of its image.
fn own_picture(tile: &PaletteTile, cutting: Cutting, reads: &Reads) -> Result<Option<Source>> {
    let (corner, size) = (tile.part.min, tile.part.size());
    let pick = match tile.is_cropped {
        true => format!("#{},{},{},{}", corner.x, corner.y, size.x, size.y),
        false => String::new(),
    };
    Ok(pictures(&tile.image, &pick, cutting, reads)?.pop())
}

/// The sprite with a collider that was drawn for it.
pub fn fit_with(collider: &Collider, source: &Source, fitting: Fitting) -> Result<Fitted> {
    let mut fitted = source.fit(&Fitting {
        collider: ColliderKind::Hull,
        ..fitting
    })?;
    let sprite = &mut fitted.sprite;
    let hull = std::mem::replace(&mut sprite.collider, collider.clone())
        .rings()
        .pop();
    sprite.art_hull = sprite.art_hull.take().or(hull);
    let bounds = collider.bounds();
    if fitting.pivot == Some(Pivot::Collider) {
        sprite.pivot = bounds.center().map(f64::round);
    }
    sprite.base = sprite
        .base
        .map(|[left, _]| [bounds.min.x, bounds.max.x].map(|x| Point::new(x, left.y)));
    Ok(fitted)
}
