//! The outline of where a field reaches a level, by marching squares (after Lorensen and Cline,
//! 1987). Blocks that the field's bounds put wholly on one side are passed over.

use std::collections::BTreeMap;
use std::ops::Range;

use super::formula::Field;
use super::nodes::Node;
use crate::geometry::{Point, Rect, Ring, Segment, rounded, signed_area};

/// The grid has about this many cells along the canvas, each within these sides in pixels.
const CELLS_ACROSS: f64 = 2048.0;
const FINEST_CELL: f64 = 1.0;
const COARSEST_CELL: f64 = 16.0;
/// A block of up to this many cells a side is sampled, and a larger one is halved.
const BLOCK: i64 = 8;
/// Tracing is given up after this many blocks, or crossings.
const MOST_BLOCKS: usize = 1 << 19;
const MOST_CROSSINGS: usize = 2_000_000;
/// How often a side of a cell is halved to find where the outline crosses it.
const BISECTIONS: u32 = 6;
/// How far the outline may stray from the crossings, in cells.
const TOLERANCE: f64 = 0.1;
/// Corners are rounded to hundredths, which keeps them short in a layout.
const PRECISION: f64 = 100.0;
/// An outline that holds this fraction of the canvas leaves out only an edge.
const ALL: f64 = 0.9999;

/// A side of a cell that the outline crosses: its node that is inside, and the other.
type Crossing = [Node; 2];

/// The rings, filled even-odd, around the part of the canvas where `field` is `level` or more.
/// None if they are too intricate to trace.
pub fn contour(field: &Field, level: f64) -> Option<Vec<Ring>> {
    let longer_side = field.canvas.x.max(field.canvas.y);
    let side = (longer_side / CELLS_ACROSS).clamp(FINEST_CELL, COARSEST_CELL);
    let [columns, rows] = [field.canvas.x, field.canvas.y].map(|length| (length / side).ceil());
    let mut tracer = Tracer {
        field,
        level,
        last_node: [columns as i64, rows as i64],
        blocks: 0,
        next: BTreeMap::new(),
    };
    // One more cell all round, beyond which all is outside, closes the rings.
    tracer.scan(-1..columns as i64 + 1, -1..rows as i64 + 1)?;
    let mut rings = Vec::new();
    while let Some(path) = tracer.take_path() {
        let mut ring = Vec::new();
        simplify(&path, TOLERANCE * side, &mut ring);
        if ring.len() >= 3 {
            rings.push(ring);
        }
    }
    Some(rings)
}

/// The outline of where `field` is not zero; none if that is everywhere, or too intricate to trace.
pub fn outline_unless_all(field: &Field) -> Option<Vec<Ring>> {
    if let Some(mask) = field.as_mask() {
        return mask.outline_unless_all();
    }
    let rings = contour(field, f64::MIN_POSITIVE)?;
    let is_all = matches!(&rings[..], [only] if signed_area(only).abs() >= ALL * field.canvas.x * field.canvas.y);
    (!is_all).then_some(rings)
}

struct Tracer<'f> {
    field: &'f Field,
    level: f64,
    /// The node at the canvas's bottom right corner.
    last_node: Node,
    blocks: usize,
    /// The crossing that the outline comes to after each.
    next: BTreeMap<Crossing, Crossing>,
}

impl Tracer<'_> {
    /// Links the crossings of these cells. None once there has been too much work.
    fn scan(&mut self, columns: Range<i64>, rows: Range<i64>) -> Option<()> {
        self.blocks += 1;
        if self.blocks > MOST_BLOCKS || self.next.len() > MOST_CROSSINGS {
            return None;
        }
        let first = [columns.start, rows.start];
        let last = [columns.end, rows.end];
        let area = Rect::new(self.point(first), self.point(last));
        let bounds = self.field.bounds_in(area);
        let is_on_canvas = self.is_on_canvas(first) && self.is_on_canvas(last);
        if bounds.high < self.level || (bounds.low >= self.level && is_on_canvas) {
            return Some(());
        }
        let width = columns.end - columns.start;
        let height = rows.end - rows.start;
        if width.max(height) <= BLOCK {
            self.link_block(columns, rows);
            Some(())
        } else if width > height {
            let middle = columns.start + width / 2;
            self.scan(columns.start..middle, rows.clone())?;
            self.scan(middle..columns.end, rows)
        } else {
            let middle = rows.start + height / 2;
            self.scan(columns.clone(), rows.start..middle)?;
            self.scan(columns, middle..rows.end)
        }
    }

    fn link_block(&mut self, columns: Range<i64>, rows: Range<i64>) {
        let mut upper = self.sample_row(&columns, rows.start);
        for row in rows {
            let lower = self.sample_row(&columns, row + 1);
            for (top, bottom) in upper.windows(2).zip(lower.windows(2)) {
                self.link_cell([top[0], top[1], bottom[1], bottom[0]]);
            }
            upper = lower;
        }
    }

    /// The nodes along the top of these cells, each with whether it is inside.
    fn sample_row(&self, columns: &Range<i64>, row: i64) -> Vec<(Node, bool)> {
        let nodes = (columns.start..=columns.end).map(|column| [column, row]);
        nodes
            .map(|node| (node, self.is_on_canvas(node) && self.has(self.point(node))))
            .collect()
    }

    /// Going round the corners, links each side that leaves the inside to the next that enters it.
    fn link_cell(&mut self, corners: [(Node, bool); 4]) {
        let mut ring = corners.iter().cycle();
        for _ in 0..corners.len() {
            let Some(&(inside, true)) = ring.next() else {
                continue;
            };
            let mut outside = ring.clone().take_while(|(_, is_inside)| !is_inside);
            let entered = ring.clone().find(|(_, is_inside)| *is_inside);
            if let (Some(first), Some(entered)) = (outside.next(), entered) {
                let last = outside.last().unwrap_or(first);
                self.next.insert([inside, first.0], [entered.0, last.0]);
            }
        }
    }

    /// Takes out one closed path, which ends with its first point.
    fn take_path(&mut self) -> Option<Vec<Point>> {
        let mut crossing = *self.next.keys().next()?;
        let mut path = vec![self.point_of(crossing)];
        while let Some(next) = self.next.remove(&crossing) {
            path.push(self.point_of(next));
            crossing = next;
        }
        Some(path)
    }

    fn point_of(&self, crossing: Crossing) -> Point {
        let [mut inside, mut outside] = crossing.map(|node| self.point(node));
        for _ in 0..BISECTIONS {
            let middle = (inside + outside) / 2.0;
            if self.has(middle) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        ((inside + outside) / 2.0).map(|value| rounded(value, PRECISION))
    }

    fn has(&self, point: Point) -> bool {
        self.field.at(point) >= self.level
    }

    fn is_on_canvas(&self, [column, row]: Node) -> bool {
        (0..=self.last_node[0]).contains(&column) && (0..=self.last_node[1]).contains(&row)
    }

    /// A node off the canvas is at the nearest point on it.
    fn point(&self, node: Node) -> Point {
        let fractions = [0, 1].map(|axis| node[axis] as f64 / self.last_node[axis] as f64);
        let fractions = Point::from(fractions).map(|fraction| fraction.clamp(0.0, 1.0));
        fractions.times(self.field.canvas)
    }
}

/// Adds the corners that matter of `path`, but for its last (Douglas and Peucker, 1973).
fn simplify(path: &[Point], tolerance: f64, corners: &mut Vec<Point>) {
    let mut parts = vec![path];
    while let Some(part) = parts.pop() {
        let chord = Segment::new(part[0], part[part.len() - 1]);
        let strays = part.iter().map(|&point| chord.distance_squared(point));
        match strays.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((farthest, squared)) if squared > tolerance * tolerance => {
                parts.extend([&part[farthest..], &part[..=farthest]]);
            }
            _ => corners.push(part[0]),
        }
    }
}
