//! Where a map's cells lie on the screen, in each orientation.
//!
//! An isometric map's pixels count from the top corner of its first cell. Tiled's count from the
//! map's left corner, which moves when rows are added.

use super::Projection;
use crate::error::{Error, Result};
use crate::geometry::{Cells, Point, Rect, Ring};
use crate::maps::tiled::document::Node;

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// Of the box around one cell.
    pub cell_size: Point,
    orientation: Orientation,
}

#[derive(Clone, Copy, Debug)]
enum Orientation {
    Orthogonal,
    Isometric { rows: f64 },
    Staggered(Stagger),
}

/// Every second row of hexagons is shifted by half of one. A diamond is a hexagon with no sides.
#[derive(Clone, Copy, Debug)]
struct Stagger {
    /// Whether it is columns that are shifted, and not rows.
    is_transposed: bool,
    /// The parity of the shifted ones.
    parity: f64,
    side: f64,
    is_hexagonal: bool,
}

impl Grid {
    /// For what is read without a map.
    pub const PLAIN: Self = Self {
        cell_size: Point::new(1.0, 1.0),
        orientation: Orientation::Orthogonal,
    };

    pub fn read(root: &Node) -> Result<Self> {
        let named = root.attribute("orientation");
        if named.is_none() && root.get("tilewidth").is_none() {
            let reason = "this is not a Tiled map: it has no `tilewidth`";
            return Err(Error::content(&root.file.path, reason));
        }
        let orientation = match named.map_or("orthogonal", |named| &named.value) {
            "orthogonal" => Orientation::Orthogonal,
            "isometric" => Orientation::Isometric {
                rows: root.whole::<u32>("height")?.unwrap_or(0).into(),
            },
            "staggered" => Orientation::Staggered(Stagger::read(root, false)?),
            "hexagonal" => Orientation::Staggered(Stagger::read(root, true)?),
            other => {
                let reason = format!(
                    "this map is {other}; beans reads orthogonal, isometric, staggered and hexagonal maps"
                );
                let start = named.map_or(0, |named| named.span.start);
                return Err(root.file.mistake(start, reason));
            }
        };
        let mut cell_size = Point::new(root.side("tilewidth")?, root.side("tileheight")?);
        if let Orientation::Staggered(stagger) = orientation {
            cell_size = stagger.evened(cell_size);
            if cell_size.x.min(cell_size.y) < 1.0 || stagger.side > stagger.upright(cell_size).y {
                return Err(root.mistake("its cells are too small for their shape"));
            }
        }
        Ok(Self {
            cell_size,
            orientation,
        })
    }

    pub fn is_orthogonal(&self) -> bool {
        matches!(self.orientation, Orientation::Orthogonal)
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered(stagger) if stagger.is_hexagonal)
    }

    /// That of the objects on the map.
    pub fn projection(&self) -> Projection {
        match self.orientation {
            Orientation::Isometric { .. } => Projection::isometric(Point::ZERO, self.cell_size),
            _ => Projection::Flat,
        }
    }

    /// The point of a tile object that its position gives, unless its tileset says otherwise.
    pub fn usual_anchor(&self) -> Point {
        match self.orientation {
            Orientation::Isometric { .. } => Point::new(0.5, 1.0),
            _ => Point::new(0.0, 1.0),
        }
    }

    /// Where an image layer with no offset starts.
    pub fn image_origin(&self) -> Point {
        match self.orientation {
            Orientation::Isometric { rows } => {
                Point::new(-(rows * self.cell_size.x / 2.0).floor(), 0.0)
            }
            _ => Point::ZERO,
        }
    }

    /// The box around the cell in this column and row.
    pub fn cell(&self, at: Point) -> Rect {
        let size = self.cell_size;
        let corner = match self.orientation {
            Orientation::Orthogonal => at.times(size),
            Orientation::Isometric { .. } => {
                Point::new(at.x - at.y - 1.0, at.x + at.y).times(size) * 0.5
            }
            Orientation::Staggered(stagger) => stagger.corner(at, size),
        };
        Rect::new(corner, corner + size)
    }

    /// The whole pixels that a block of cells covers.
    pub fn bounds(&self, cells: Rect) -> Rect {
        let Rect { min, max } = cells;
        // Either of the first two rows may be the one that is shifted.
        let telling = |first: f64, end: f64| [first, (first + 1.0).min(end - 1.0), end - 1.0];
        let mut bounds = Rect::EMPTY;
        for row in telling(min.y, max.y) {
            for column in telling(min.x, max.x) {
                bounds = bounds.union(self.cell(Point::new(column, row)));
            }
        }
        let corner = bounds.min.map(f64::trunc) + Point::ZERO;
        Rect::new(corner, corner + bounds.size().map(f64::floor))
    }

    /// The centres of a block of cells, on the canvas that is its [`Grid::bounds`].
    pub fn cells(&self, block: Rect) -> Cells {
        let bounds = self.bounds(block);
        let first = self.cell(block.min).shifted(-bounds.min);
        let canvas = Rect::new(Point::ZERO, bounds.size());
        // The gaps at the ends of shifted rows have their centres on the canvas's very edge.
        let mut cells = Cells::in_rows(first.center(), self.cell_size, canvas.grown(-0.25));
        let slant = match self.orientation {
            Orientation::Orthogonal => return cells,
            Orientation::Isometric { .. } => self.cell_size * 0.5,
            Orientation::Staggered(stagger) => {
                (self.cell_size + stagger.upright(Point::new(0.0, stagger.side))) * 0.5
            }
        };
        let [across, down] = [slant, Point::new(-slant.x, slant.y)];
        cells.axes = [across, down];
        if let Orientation::Isometric { .. } = self.orientation {
            let top = Point::new(first.center().x, first.min.y);
            cells.within = [
                top,
                top + across * block.size().x,
                top + down * block.size().y,
            ];
        }
        cells
    }

    /// A cell's corners, clockwise about its centre.
    pub fn outline(&self) -> Ring {
        let half = self.cell_size * 0.5;
        let mut ring = match self.orientation {
            Orientation::Orthogonal => Rect::new(-half, half).corners().into(),
            Orientation::Isometric { .. } => hexagon(half, 0.0),
            Orientation::Staggered(stagger) => {
                let ring = hexagon(stagger.upright(half), stagger.side / 2.0);
                let mut ring: Ring = ring.into_iter().map(|at| stagger.upright(at)).collect();
                if stagger.is_transposed {
                    ring.reverse();
                }
                ring
            }
        };
        ring.dedup();
        ring
    }
}

impl Stagger {
    fn read(root: &Node, is_hexagonal: bool) -> Result<Self> {
        let side: Option<u32> = root.whole("hexsidelength")?;
        Ok(Self {
            is_transposed: root.get("staggeraxis") == Some("x"),
            parity: f64::from(root.get("staggerindex") != Some("even")),
            side: side.filter(|_| is_hexagonal).unwrap_or(0).into(),
            is_hexagonal,
        })
    }

    /// `point` as if it were rows that are shifted, and back again.
    fn upright(self, point: Point) -> Point {
        if self.is_transposed {
            Point::new(point.y, point.x)
        } else {
            point
        }
    }

    /// Tiled rounds a cell down until all its corners are on whole pixels.
    fn evened(self, size: Point) -> Point {
        let sides = Point::new(0.0, self.side);
        let slants = (self.upright(size) - sides).map(|length| (length / 2.0).floor() * 2.0);
        self.upright(slants + sides)
    }

    fn corner(self, at: Point, size: Point) -> Point {
        let Point { x: column, y: row } = self.upright(at);
        let size = self.upright(size);
        let shift = f64::from(row.rem_euclid(2.0) == self.parity) / 2.0;
        let row_height = (size.y + self.side) / 2.0;
        self.upright(Point::new((column + shift) * size.x, row * row_height))
    }
}

/// With a corner at the top, and upright sides that reach this far from the middle.
fn hexagon(half: Point, reach: f64) -> Ring {
    let right = [[0.0, -half.y], [half.x, -reach], [half.x, reach]].map(Point::from);
    right.into_iter().chain(right.map(|at| -at)).collect()
}
