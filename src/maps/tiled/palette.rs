//! A tileset as a source of sprites.

use std::path::{Path, PathBuf};

use super::model::{Tile, Tileset};
use crate::assets::{CellGrid, fits_pattern};
use crate::error::{Error, Result, unknown};
use crate::files::{Reads, composed, paths};
use crate::geometry::{Collider, Point, Rect};
use crate::limits;
use crate::maps::shapes::{Affine, as_one};

/// A tileset says what it is within this many bytes, unless it is JSON.
const HEADER_BYTES: u64 = 256;

/// The tiles that were picked from a tileset.
pub struct Palette {
    /// How its one image is cut; none for a collection of images.
    pub grid: Option<CellGrid>,
    pub tiles: Vec<PaletteTile>,
}

pub struct PaletteTile {
    pub id: u32,
    /// The stem of its own image, or else that of its tileset with its id.
    pub name: String,
    pub image: PathBuf,
    pub part: Rect,
    /// Whether that is less than the whole image.
    pub is_cropped: bool,
    /// Whether its image has a colour that stands for transparency.
    pub is_keyed: bool,
    pub probability: f64,
    /// Its collision shapes.
    pub collider: Option<Collider>,
}

pub fn is_tileset(path: &Path, reads: &Reads) -> bool {
    match paths::extension(path).as_str() {
        "tsx" | "tsj" => true,
        "xml" => String::from_utf8_lossy(&reads.peek(path, HEADER_BYTES)).contains("<tileset"),
        _ => false,
    }
}

impl Palette {
    /// `pick` is an id, a range of ids such as `3..7`, or a pattern of names or classes.
    pub fn read(path: &Path, pick: Option<&str>, reads: &Reads) -> Result<Self> {
        let tileset = Tileset::read_file(path, reads)?;
        let grid = tileset.cell_grid();
        if grid.is_some() && tileset.span as usize > limits::KINDS {
            return Err(Error::limit(
                format!("the number of tiles in {}", path.display()),
                "65,535",
            ));
        }
        let ids: Vec<u32> = match grid {
            Some(_) => (0..tileset.span).collect(),
            None => tileset.tiles.keys().copied().collect(),
        };
        let plain = Tile::default();
        let mut tiles = Vec::new();
        for id in ids {
            let details = tileset.tiles.get(&id).unwrap_or(&plain);
            let tile = PaletteTile::of(&tileset, id, details, path)?;
            tiles.extend(tile.map(|tile| (tile, details.class.as_deref())));
        }
        if let Some(pick) = pick {
            if !tiles.iter().any(|(tile, class)| tile.fits(pick, *class)) {
                let classes = tiles.iter().filter_map(|&(_, class)| class);
                let known = classes.chain(tiles.iter().map(|(tile, _)| tile.name.as_str()));
                return Err(Error::content(path, unknown("tile", pick, known)));
            }
            tiles.retain(|(tile, class)| tile.fits(pick, *class));
        }
        let tiles = tiles.into_iter().map(|(tile, _)| tile).collect();
        Ok(Self { grid, tiles })
    }
}

impl PaletteTile {
    /// None if it has no picture. `path` is that of the tileset.
    fn of(tileset: &Tileset, id: u32, details: &Tile, path: &Path) -> Result<Option<Self>> {
        let Some((image, part)) = tileset.picture(id) else {
            return Ok(None);
        };
        let Some(file) = &image.path else {
            return Err(Error::content(
                path,
                "an image is embedded in it; save that as a file of its own",
            ));
        };
        let stem = |path: &Path| composed(&path.file_stem().unwrap_or_default().to_string_lossy());
        let is_cropped = tileset.cell_grid().is_some() || details.is_cropped;
        let shapes = details
            .collision
            .iter()
            .flat_map(|shape| Affine::shift(Point::ZERO).shape(shape));
        Ok(Some(Self {
            id,
            name: if is_cropped {
                format!("{}_{id}", stem(path))
            } else {
                stem(file)
            },
            image: file.clone(),
            part,
            is_cropped,
            is_keyed: image.key.is_some(),
            probability: details.probability.unwrap_or(1.0),
            collider: as_one(shapes.collect()),
        }))
    }

    fn fits(&self, pick: &str, class: Option<&str>) -> bool {
        let (first, last) = pick.split_once("..").unwrap_or((pick, pick));
        if let (Ok(first), Ok(last)) = (first.parse::<u32>(), last.parse()) {
            return (first..=last).contains(&self.id);
        }
        class
            .into_iter()
            .chain([&*self.name])
            .any(|name| fits_pattern(pick, name))
    }
}
