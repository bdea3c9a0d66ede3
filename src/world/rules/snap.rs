//! A position is a multiple of its layer's `snap` or the centre of a map's cell, unless the sprite
//! was pinned by hand.

use crate::geometry::{Cells, Point};
use crate::layout::{Layer, Placement, Surface};

/// A multiple of a decimal step is not exact in binary.
const ROUNDING_ERROR: f64 = 1e-6;

#[derive(Debug)]
pub struct Snap {
    step: f64,
    cells: Option<Cells>,
    /// The ways in which it may be kept: 1 for each coordinate that is bound. On a ground, only
    /// the one along the surface is.
    bindings: Vec<Point>,
}

impl Snap {
    pub fn new(layer: &Layer) -> Self {
        let binding = |surface: &Surface| match surface {
            Surface::Floor | Surface::Ceiling => Point::new(1.0, 0.0),
            Surface::Wall => Point::new(0.0, 1.0),
        };
        Self {
            step: layer.snap,
            cells: layer.cells,
            bindings: match &layer.ground {
                Some(ground) => ground.surfaces.iter().map(binding).collect(),
                None => vec![Point::new(1.0, 1.0)],
            },
        }
    }

    /// The move to the nearest allowed position, if the placement is not at one.
    pub fn missed_by(&self, placement: &Placement) -> Option<Point> {
        let at = placement.pose.at;
        if let Some(cells) = &self.cells {
            let onto_map = cells.onto_map(at);
            let offset = cells.nearest(onto_map.unwrap_or(at)) - at;
            let is_off = onto_map.is_some() || offset.length() > ROUNDING_ERROR;
            return (is_off && !placement.is_pinned()).then_some(offset);
        }
        let to_multiple = at.map(|value| (value / self.step).round() * self.step) - at;
        let offsets = self.bindings.iter().map(|&bound| to_multiple.times(bound));
        let offset = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        let is_off = offset.x.abs() > ROUNDING_ERROR || offset.y.abs() > ROUNDING_ERROR;
        (is_off && !placement.is_pinned()).then_some(offset)
    }
}
