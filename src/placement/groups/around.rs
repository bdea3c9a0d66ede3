//! Dart throwing around one parent.

use std::ops::Range;

use crate::geometry::{BoxTree, Point, Rect};
use crate::layout::Layer;
use crate::placement::domain::Domain;
use crate::placement::generator::{Batch, Candidate, Generator, Throw};
use crate::placement::quota::Quota;
use crate::placement::stream::{BitField, Stream};
use crate::placement::variant::Variant;
use crate::world::World;

/// A child is given up after this many throws.
const THROWS: u64 = 500;
/// Lines are cut into cells of about a sprite's size, but into no more than this many.
const MOST_CELLS: f64 = 65_536.0;

const CELL_BITS: BitField = BitField::new(0, 20);
const ACROSS_BITS: BitField = BitField::new(20, 22);
const DOWN_BITS: BitField = BitField::new(42, 22);

/// Finds the parts of a layer's frame that lie near a parent.
pub struct Sites {
    /// How far a child's collider may reach from the spot that it is thrown at.
    reach: f64,
    /// For a frame that is made of lines, its cells, each with its spot on the canvas.
    cells: Option<BoxTree<(Rect, Point)>>,
}

impl Sites {
    /// `diameter` is that of the layer's largest collider.
    pub fn new(domain: &Domain, layer: &Layer, diameter: f64) -> Self {
        let support = &domain.support;
        if support.keeps_distances() {
            return Self {
                reach: diameter,
                cells: None,
            };
        }
        let length = support.frame().size().x;
        let count = (length / diameter).ceil().min(MOST_CELLS);
        let step = length / count.max(1.0);
        let cells = (0..count as u32).map(f64::from).map(|index| {
            let cell = Rect::new(
                Point::new(index * step, 0.0),
                Point::new((index + 1.0) * step, 0.0),
            );
            (
                cell,
                domain.canvas.home(support.spot_on_canvas(cell.center())),
            )
        });
        let offset = layer.along.as_ref().map_or(0.0, |along| along.offset[1]);
        Self {
            reach: diameter + offset + step,
            cells: Some(BoxTree::new(cells.collect(), |&(_, spot)| {
                Rect::new(spot, spot)
            })),
        }
    }

    /// Equal parts of the frame that hold every throw which could land `within` of the parent.
    pub fn around(&self, world: &World, parent: u32, within: f64) -> Vec<Rect> {
        let area = world
            .index
            .collider_of(parent)
            .bounds()
            .grown(within + self.reach);
        let Some(cells) = &self.cells else {
            let canvas = Rect::new(Point::ZERO, world.setup.canvas.size());
            let is_cut = !world.index.topology.repeats() && !area.intersection(canvas).is_empty();
            return vec![if is_cut {
                area.intersection(canvas.grown(self.reach))
            } else {
                area
            }];
        };
        let mut near = Vec::new();
        for area in world
            .index
            .topology
            .shifts()
            .into_iter()
            .map(|shift| area.shifted(shift))
        {
            cells.each(area, |&(cell, spot)| {
                near.extend(area.contains(spot).then_some(cell))
            });
        }
        near
    }
}

/// Throws for one child.
pub struct Around<'a> {
    domain: &'a Domain<'a>,
    quota: &'a Quota<'a>,
    /// At least one.
    cells: &'a [Rect],
    parent: u32,
    within: f64,
    stream: Stream,
    next_throw: u64,
}

impl<'a> Around<'a> {
    pub fn new(
        domain: &'a Domain,
        quota: &'a Quota,
        cells: &'a [Rect],
        parent: u32,
        within: f64,
        stream: Stream,
    ) -> Self {
        Self {
            domain,
            quota,
            cells,
            parent,
            within,
            stream,
            next_throw: 0,
        }
    }
}

impl Generator for Around<'_> {
    fn propose(&mut self, _: &World, _: usize, most: u32) -> Batch {
        Batch::adjacent(most.min((THROWS - self.next_throw) as u32), None)
    }

    fn throw(&self, _: usize, indices: Range<u32>, out: &mut Vec<Throw>) {
        let first = self.next_throw + u64::from(indices.start);
        for (index, bits) in indices.zip(self.stream.throws_from(first)) {
            let cell = self.cells[CELL_BITS.below(bits.place, self.cells.len() as u64) as usize];
            let fractions = Point::new(
                ACROSS_BITS.fraction(bits.place),
                DOWN_BITS.fraction(bits.place),
            );
            out.push(Throw {
                point: cell.min + cell.size().times(fractions),
                variant: Variant::new(bits.variant),
                index,
            });
        }
    }

    /// The world would take it near any parent, but it is for this one.
    fn candidate(&self, world: &World, _: usize, throw: Throw) -> Option<Candidate> {
        let anchor = self.quota.inscribed.center;
        let (placement, density) = self.domain.pose(world, self.quota, anchor, throw);
        let child = world.collider(&placement);
        let parent = world.index.collider_of(self.parent);
        let offset = parent.discs().center - child.discs().center;
        let parent = parent.shifted(world.index.topology.shortest(offset) - offset);
        let is_wanted = self.domain.survives_thinning(density, throw.variant)
            && child.shape().within(&parent.shape(), self.within);
        is_wanted.then_some(Candidate {
            placement,
            throw,
            spacing: 0.0,
            density: density as f32,
        })
    }

    fn learn(&mut self, _: &World, _: usize, used: u32, _: &[Candidate]) {
        self.next_throw += u64::from(used);
    }
}
