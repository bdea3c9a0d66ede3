//! What a picture shows, and how large it is in pixels and on paper. Every format follows this.

use super::canvas::{Canvas, Picture};
use crate::geometry::{Point, Pose, Rect, Topology};

/// Some tiles of the canvas, and a bleed around them. Rectangles are in canvas pixels.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    topology: Topology,
    tiles: Point,
    bleed: f64,
    zoom: f64,
    dpi: Option<f64>,
    print_width: Option<f64>,
}

impl Page {
    pub fn new(canvas: &Canvas, picture: &Picture) -> Self {
        let (columns, rows) = picture.tiles;
        Self {
            topology: canvas.topology(),
            tiles: Point::new(columns.into(), rows.into()),
            bleed: picture.bleed,
            zoom: picture.zoom,
            dpi: picture.dpi,
            print_width: picture.print_width,
        }
    }

    /// What is left when the bleed is cut off.
    pub fn trim(&self) -> Rect {
        Rect::new(Point::ZERO, self.topology.size().times(self.tiles))
    }

    /// All that is shown: the trim and the bleed.
    pub fn view(&self) -> Rect {
        self.trim().grown(self.bleed)
    }

    /// The size of the view on paper, if it has one.
    pub fn inches(&self) -> Option<Point> {
        match self.print_width {
            Some(width) => Some(self.view().size() * width / self.topology.size().x),
            None => self.dpi.map(|dpi| self.pixels() / dpi),
        }
    }

    /// The size of the view as a raster.
    pub fn pixels(&self) -> Point {
        // Both sides are rounded together, so that 1/8 in at 300 dpi adds just 75 pixels.
        let bleeds = (2.0 * self.bleed * self.zoom).round();
        self.tile_pixels().times(self.tiles) + Point::new(bleeds, bleeds)
    }

    /// The size of one tile in that raster.
    pub fn tile_pixels(&self) -> Point {
        self.topology.size_in_pixels(self.zoom)
    }

    /// The columns of that raster to the left of the trim, and the rows above it.
    pub fn bleed_pixels(&self) -> f64 {
        ((2.0 * self.bleed * self.zoom).round() / 2.0).ceil()
    }

    /// The poses, about its top left corner, in which an image of the canvas's size fills the view.
    /// It repeats across a seam, and is mirrored at an edge. The first is the canvas itself.
    pub fn backdrops(&self) -> Vec<Pose> {
        let size = self.topology.size();
        let periodic = self.topology.periodic_axes();
        let mut poses = Vec::new();
        for tile in self.topology.tiles_around(self.view()) {
            for (x, flip_x) in mirrors(size.x, periodic.x) {
                for (y, flip_y) in mirrors(size.y, periodic.y) {
                    let at = self.topology.shift_to(tile) + Point::new(x, y);
                    poses.push(Pose {
                        flip_x,
                        flip_y,
                        ..Pose::at(at)
                    });
                }
            }
        }
        let canvas = Rect::new(Point::ZERO, size);
        poses.retain(|pose| {
            let covered = pose.transform(Point::ZERO).apply_to_rect(canvas);
            covered.intersection(self.view()).area() > 0.0
        });
        poses.sort_by_key(|pose| *pose != Pose::at(Point::ZERO));
        poses
    }
}

/// Along one axis: where the canvas and its mirror images start, and whether each is mirrored.
fn mirrors(side: f64, is_periodic: bool) -> impl Iterator<Item = (f64, bool)> {
    let all = [(0.0, false), (0.0, true), (2.0 * side, true)];
    all.into_iter()
        .take(if is_periodic { 1 } else { all.len() })
}
