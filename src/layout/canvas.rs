//! The surface that sprites are placed on, and how it is pictured.

use std::path::PathBuf;

use crate::colour::Colour;
use crate::geometry::{Point, Rect};

/// The origin is its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// The empty border, along the edges that do not wrap.
    pub margin: f64,
    pub wrap: Axes,
}

/// A choice of axes. As `wrap` it is written `none`, `x`, `y` or `both`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes {
    pub x: bool,
    pub y: bool,
}

impl Axes {
    pub const NAMED: [(&str, Self); 4] = [
        ("none", Self { x: false, y: false }),
        ("x", Self { x: true, y: false }),
        ("y", Self { x: false, y: true }),
        ("both", Self { x: true, y: true }),
    ];

    pub fn any(self) -> bool {
        self.x || self.y
    }
}

impl Canvas {
    pub fn size(&self) -> Point {
        Point::new(self.width.into(), self.height.into())
    }

    /// The canvas less its margin.
    pub fn interior(&self) -> Rect {
        self.inset(0.0)
    }

    /// What sprites must stay within: the interior, and endless along an axis that wraps.
    pub fn walls(&self) -> Rect {
        self.inset(-1e12)
    }

    fn inset(&self, where_wrapped: f64) -> Rect {
        let inset = |wraps| if wraps { where_wrapped } else { self.margin };
        let corner = Point::new(inset(self.wrap.x), inset(self.wrap.y));
        Rect::new(corner, self.size() - corner)
    }

    /// Zero, and then the offsets of the neighbouring copies of a canvas that wraps.
    pub fn shifts(&self) -> Vec<Point> {
        let along = |wraps: bool, side: f64| {
            [0.0, -side, side]
                .into_iter()
                .take(if wraps { 3 } else { 1 })
        };
        let (xs, ys) = (
            along(self.wrap.x, self.size().x),
            along(self.wrap.y, self.size().y),
        );
        ys.flat_map(|y| xs.clone().map(move |x| Point::new(x, y)))
            .collect()
    }

    /// The copy of `point` that lies on the canvas, along the axes that wrap.
    pub fn wrapped(&self, point: Point) -> Point {
        let fold = |wraps: bool, value: f64, side: f64| {
            if wraps && !(0.0..side).contains(&value) {
                value - (value / side).floor() * side
            } else {
                value
            }
        };
        Point::new(
            fold(self.wrap.x, point.x, self.size().x),
            fold(self.wrap.y, point.y, self.size().y),
        )
    }
}

/// How a layout is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub background: Background,
    /// Picture pixels to a canvas pixel.
    pub zoom: f64,
    pub filter: Filter,
    /// Picture pixels to an inch.
    pub dpi: Option<f64>,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            background: Background::Transparent,
            zoom: 1.0,
            filter: Filter::Smooth,
            dpi: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    Transparent,
    Colour(Colour),
    /// An absolute path. The image is stretched over the canvas.
    Image(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Smooth,
    Nearest,
}

impl Filter {
    pub const NAMED: [(&str, Self); 2] = [("smooth", Self::Smooth), ("nearest", Self::Nearest)];
}
