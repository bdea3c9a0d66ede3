//! The values of options that are more than a number, a word or a name.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use super::origin::{Origin, Spanned};
use crate::colour::Tint;
use crate::geometry::Point;

/// The edge of a sticker.
#[derive(Clone, Copy, Debug)]
pub struct Border {
    /// In pixels of the canvas.
    pub width: f64,
    pub colour: Tint,
}

/// One number, as in `2.0`, or a range with both its ends, as in `0.8..=1.2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl From<f64> for Interval {
    fn from(number: f64) -> Self {
        Self::from(number..=number)
    }
}

impl From<i32> for Interval {
    fn from(number: i32) -> Self {
        Self::from(number..=number)
    }
}

impl<T: Into<f64>> From<RangeInclusive<T>> for Interval {
    fn from(range: RangeInclusive<T>) -> Self {
        let (low, high) = range.into_inner();
        Self::from(low..high)
    }
}

/// As in a scene, `A..B` has both its ends.
impl<T: Into<f64>> From<Range<T>> for Interval {
    fn from(range: Range<T>) -> Self {
        Self {
            low: range.start.into(),
            high: range.end.into(),
        }
    }
}

/// An image, a folder, a pattern or a sprite sheet. A name alone converts to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprites {
    /// Where a pick or a weight starts in this depends on which files exist, so it stays whole.
    pub(crate) input: String,
    pub(crate) weight: Option<f64>,
}

impl Sprites {
    /// The sprites that `input` names, as an input of `beans place` would.
    pub fn new(input: impl AsRef<Path>) -> Self {
        Self {
            input: input.as_ref().to_string_lossy().into_owned(),
            weight: None,
        }
    }

    /// How many of each are placed for one sprite of weight 1.
    #[must_use]
    pub fn weight(mut self, weight: impl Into<f64>) -> Self {
        self.weight = Some(weight.into());
        self
    }
}

impl<T: AsRef<Path>> From<T> for Sprites {
    fn from(input: T) -> Self {
        Self::new(input)
    }
}

/// The positions that a layer's sprites may take. A number converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Snap {
    /// The multiples of this many pixels; any, if it is zero.
    Step(f64),
    /// The centres of the map's cells.
    Cell,
}

impl<T: Into<f64>> From<T> for Snap {
    fn from(step: T) -> Self {
        Self::Step(step.into())
    }
}

impl Snap {
    pub(crate) fn step(self) -> f64 {
        match self {
            Self::Step(step) => step,
            Self::Cell => 0.0,
        }
    }
}

/// What lies behind the sprites.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Background {
    /// Nothing.
    Transparent,
    /// Red, green, blue and straight alpha.
    Colour([u8; 4]),
    /// An image, stretched over the canvas.
    Image(PathBuf),
    /// The layers of the map, under and over the sprites as its editor shows them.
    Map,
}

/// An image that shows the shape of an obstacle or a zone. A name alone converts to one.
#[derive(Clone, Debug)]
pub struct AreaImage {
    pub(crate) file: Spanned<PathBuf>,
    /// Its top-left corner; none if it is stretched over the canvas.
    pub(crate) corner: Option<Point>,
    pub(crate) width: Option<f64>,
    pub(crate) height: Option<f64>,
}

impl AreaImage {
    /// The image, stretched over the canvas.
    pub fn new(file: impl AsRef<Path>) -> Self {
        Self {
            file: Spanned::new(file.as_ref().into(), Origin::flag("image")),
            corner: None,
            width: None,
            height: None,
        }
    }

    /// Puts its top-left corner here, in place of stretching it.
    #[must_use]
    pub fn at(mut self, x: impl Into<f64>, y: impl Into<f64>) -> Self {
        self.corner = Some(Point::new(x.into(), y.into()));
        self
    }

    /// Gives it this size in place of its own. Without [`AreaImage::at`], it lies at the origin.
    #[must_use]
    pub fn size(mut self, width: impl Into<f64>, height: impl Into<f64>) -> Self {
        self.corner.get_or_insert(Point::ZERO);
        self.width = Some(width.into());
        self.height = Some(height.into());
        self
    }
}

impl<T: AsRef<Path>> From<T> for AreaImage {
    fn from(file: T) -> Self {
        Self::new(file)
    }
}

/// How many sprites should touch a zone. It needs a `min`, a `max` or both.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    pub(crate) layer: Option<Spanned<String>>,
    pub(crate) min: Option<u64>,
    pub(crate) max: Option<u64>,
}

impl Expectation {
    /// Counts the sprites of all layers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only the sprites of this layer.
    #[must_use]
    pub fn layer(mut self, name: impl Into<String>) -> Self {
        self.layer = Some(Spanned::new(name.into(), Origin::flag("expect")));
        self
    }

    /// At least this many.
    #[must_use]
    pub fn min(mut self, count: u64) -> Self {
        self.min = Some(count);
        self
    }

    /// At most this many.
    #[must_use]
    pub fn max(mut self, count: u64) -> Self {
        self.max = Some(count);
        self
    }
}

#[derive(Clone, Debug)]
pub enum Seed {
    /// One is to be picked.
    Random,
    Text(String),
}

impl Seed {
    pub(super) fn new(text: &str) -> Self {
        match text {
            "random" => Self::Random,
            _ => Self::Text(text.into()),
        }
    }
}

/// Where an output goes.
#[derive(Clone, Debug)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    pub(super) fn new(path: &Path) -> Self {
        if path.as_os_str() == "-" {
            Self::Stdout
        } else {
            Self::File(path.into())
        }
    }
}

#[derive(Clone, Debug)]
pub struct Near {
    /// An earlier layer or a region.
    pub to: Spanned<String>,
    pub within: f64,
    /// How many each sprite of that layer gets.
    pub each: Option<Spanned<Interval>>,
}

#[derive(Clone, Debug)]
pub struct Tuck {
    /// An earlier layer.
    pub under: Spanned<String>,
    pub share: f64,
}

#[derive(Clone, Debug)]
pub struct GapTo {
    /// A layer or a region.
    pub name: String,
    pub gap: f64,
}

#[derive(Clone, Debug)]
pub struct Circle {
    pub center: Point,
    pub radius: f64,
}

#[derive(Clone, Debug)]
pub struct Rectangle {
    pub corner: Point,
    pub size: Point,
}

/// A line with a width and round ends.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub points: Vec<Point>,
    pub width: f64,
}

/// Something that a [`Route`](crate::Route) joins: a name, or a [`Point`] or `[x, y]`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Waypoint {
    /// Each sprite of a layer, or each separate piece of a region.
    Named(String),
    /// A point of the canvas.
    Point(Point),
}

impl From<&str> for Waypoint {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<String> for Waypoint {
    fn from(name: String) -> Self {
        Self::Named(name)
    }
}

impl From<Point> for Waypoint {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl<T: Into<f64>> From<[T; 2]> for Waypoint {
    fn from([x, y]: [T; 2]) -> Self {
        Self::Point(Point::new(x.into(), y.into()))
    }
}
