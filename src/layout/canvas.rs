//! The surface that sprites are placed on, and how it is pictured.

use std::path::PathBuf;

use crate::colour::{Colour, Tint};
use crate::geometry::{Axes, Point, Rect, Repeat, Topology};

/// The origin is its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    /// The empty border, along the edges that do not wrap.
    pub margin: f64,
    pub wrap: Axes,
    /// Straight, unless both axes wrap.
    pub repeat: Repeat,
}

impl Canvas {
    pub fn size(&self) -> Point {
        Point::new(self.width.into(), self.height.into())
    }

    pub fn topology(&self) -> Topology {
        Topology::new(self.size(), self.wrap).laid(self.repeat)
    }

    /// The canvas less its margin.
    pub fn interior(&self) -> Rect {
        self.topology().interior(self.margin)
    }

    /// What sprites must stay within: the interior, without end across a seam.
    pub fn walls(&self) -> Rect {
        self.topology().walls(self.margin)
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
    /// The canvas's width on paper in inches, if that is to stay when the resolution changes.
    pub print_width: Option<f64>,
    /// How far the picture goes on past the trim, in canvas pixels.
    pub bleed: f64,
    /// How many tiles of the repeat it shows, across and down. A layout file does not store this.
    pub tiles: (u32, u32),
    /// No two have the same old colour.
    pub recolour: Vec<Swap>,
    pub colourways: Vec<Colourway>,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            background: Background::Transparent,
            zoom: 1.0,
            filter: Filter::Smooth,
            dpi: None,
            print_width: None,
            bleed: 0.0,
            tiles: (1, 1),
            recolour: Vec::new(),
            colourways: Vec::new(),
        }
    }
}

impl Picture {
    /// The picture in one of its colourways, and without the others.
    pub fn in_colourway(&self, colourway: &Colourway) -> Self {
        let mut recolour = self.recolour.clone();
        recolour.retain(|own| colourway.recolour.iter().all(|swap| swap.old != own.old));
        recolour.extend(&colourway.recolour);
        Self {
            background: colourway
                .background
                .as_ref()
                .unwrap_or(&self.background)
                .clone(),
            recolour,
            colourways: Vec::new(),
            ..self.clone()
        }
    }
}

/// One colour of the art, and what is drawn in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    pub old: Tint,
    pub new: Tint,
}

/// What one version of a picture has in place of the picture's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Colourway {
    pub name: String,
    pub background: Option<Background>,
    pub recolour: Vec<Swap>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Background {
    Transparent,
    Colour(Colour),
    /// An absolute path. The image is stretched over the canvas.
    Image(PathBuf),
    /// An absolute path. The sprites are drawn among the layers of this map.
    Map(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Smooth,
    Nearest,
}

impl Filter {
    pub const NAMED: [(&str, Self); 2] = [("smooth", Self::Smooth), ("nearest", Self::Nearest)];
}
