//! The coordinates of objects, which on an isometric grid run along its two slanted axes.

use crate::geometry::Point;

/// Takes the coordinates that a file gives an object to pixels on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub enum Projection {
    #[default]
    Flat,
    /// Along both axes, a cell is as long as it is high on the screen.
    Isometric {
        /// Where the top corner of the first cell is.
        origin: Point,
        /// A cell's width over its height.
        aspect: f64,
    },
}

impl Projection {
    pub fn isometric(origin: Point, cell_size: Point) -> Self {
        let aspect = cell_size.x / cell_size.y;
        Self::Isometric { origin, aspect }
    }

    pub fn is_flat(self) -> bool {
        matches!(self, Self::Flat)
    }

    pub fn apply(self, point: Point) -> Point {
        match self {
            Self::Flat => point,
            Self::Isometric { origin, .. } => origin + self.apply_to_offset(point),
        }
    }

    pub fn apply_to_offset(self, offset: Point) -> Point {
        match self {
            Self::Flat => offset,
            Self::Isometric { aspect, .. } => {
                Point::new((offset.x - offset.y) * aspect, offset.x + offset.y) * 0.5
            }
        }
    }

    pub fn undo(self, on_screen: Point) -> Point {
        match self {
            Self::Flat => on_screen,
            Self::Isometric { origin, aspect } => {
                let Point { x, y } = on_screen - origin;
                Point::new(y + x / aspect, y - x / aspect)
            }
        }
    }
}
