//! Where a disc can go, by eroding the free space on a raster. It shares no code with beans.

use serde_json::Value;

use crate::support::{distance, placements, position};

/// Cells to a pixel.
const FINENESS: f64 = 2.0;

/// The cells that the centre of a disc can get to, among circles and boxes.
pub struct Reach {
    columns: i64,
    rows: i64,
    wraps: bool,
    is_free: Vec<bool>,
    is_reached: Vec<bool>,
}

impl Reach {
    pub fn from(start: (f64, f64), layout: &Value, width: f64) -> Self {
        let canvas = &layout["canvas"];
        let size = (number(&canvas["width"]), number(&canvas["height"]));
        let columns = (size.0 * FINENESS) as i64;
        let rows = (size.1 * FINENESS) as i64;
        let mut reach = Self {
            columns,
            rows,
            wraps: canvas["wrap"] == "both",
            is_free: vec![true; (columns * rows) as usize],
            is_reached: vec![false; (columns * rows) as usize],
        };
        if !reach.wraps {
            let corners = [(0.0, 0.0), (size.0, 0.0), (0.0, size.1), size];
            for [from, to] in [[0, 1], [0, 2], [1, 3], [2, 3]] {
                reach.block(corners[from], corners[to], width / 2.0);
            }
        }
        for obstacle in layout["obstacles"].as_array().unwrap() {
            for shape in obstacle["shapes"].as_array().unwrap() {
                reach.block(pair(&shape["min"]), pair(&shape["max"]), width / 2.0);
            }
        }
        for placement in placements(layout) {
            let at = position(placement);
            reach.block(at, at, radius(layout, placement) + width / 2.0);
        }
        reach.flood(start);
        reach
    }

    /// Whether it gets within `slack` of a point.
    pub fn gets_to(&self, point: (f64, f64), slack: f64) -> bool {
        let cells = self.cells_near(point, point, slack);
        cells.into_iter().any(|cell| self.is_reached[cell])
    }

    /// The points that it gets to.
    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> {
        let cells = (0..self.columns * self.rows).filter(|&cell| self.is_reached[cell as usize]);
        cells.map(|cell| centre(cell % self.columns, cell / self.columns))
    }

    fn block(&mut self, min: (f64, f64), max: (f64, f64), reach: f64) {
        for cell in self.cells_near(min, max, reach) {
            self.is_free[cell] = false;
        }
    }

    /// Those that are less than `reach` from a box.
    fn cells_near(&self, min: (f64, f64), max: (f64, f64), reach: f64) -> Vec<usize> {
        let span = |low: f64, high: f64| {
            ((low - reach) * FINENESS) as i64 - 1..=((high + reach) * FINENESS) as i64
        };
        let mut cells = Vec::new();
        for row in span(min.1, max.1) {
            for column in span(min.0, max.0) {
                let (x, y) = centre(column, row);
                if distance((x, y), (x.clamp(min.0, max.0), y.clamp(min.1, max.1))) < reach {
                    cells.extend(self.cell(column, row));
                }
            }
        }
        cells
    }

    fn cell(&self, column: i64, row: i64) -> Option<usize> {
        let is_inside = (0..self.columns).contains(&column) && (0..self.rows).contains(&row);
        let index = row.rem_euclid(self.rows) * self.columns + column.rem_euclid(self.columns);
        (is_inside || self.wraps).then_some(index as usize)
    }

    fn flood(&mut self, (x, y): (f64, f64)) {
        let mut open = vec![((x * FINENESS) as i64, (y * FINENESS) as i64)];
        while let Some((column, row)) = open.pop() {
            for index in 0..9 {
                let next = (column + index % 3 - 1, row + index / 3 - 1);
                if let Some(cell) = self.cell(next.0, next.1)
                    && self.is_free[cell]
                    && !std::mem::replace(&mut self.is_reached[cell], true)
                {
                    open.push(next);
                }
            }
        }
    }
}

/// Of a placed bean.
pub fn radius(layout: &Value, placement: &Value) -> f64 {
    let mut sprites = layout["sprites"].as_array().unwrap().iter();
    let sprite = sprites.find(|sprite| sprite["name"] == placement["sprite"]);
    number(&sprite.unwrap()["collider"]["radius"]) * number(&placement["scale"])
}

fn centre(column: i64, row: i64) -> (f64, f64) {
    (
        (column as f64 + 0.5) / FINENESS,
        (row as f64 + 0.5) / FINENESS,
    )
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn pair(value: &Value) -> (f64, f64) {
    (number(&value[0]), number(&value[1]))
}
