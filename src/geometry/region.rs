//! Many shapes that stay where they are: an obstacle, a zone, or the outside of either.

use super::{BoxTree, Collider, Point, Posed, Rect, Shape, Transform};

/// The union of some shapes, each repeated at some shifts.
#[derive(Clone, Debug)]
pub struct Region {
    shapes: Vec<Shape>,
    /// The index of a shape, and the shift of this copy of it.
    copies: BoxTree<(usize, Point)>,
}

impl Region {
    /// `shifts` includes zero; a canvas that wraps adds the others.
    pub fn new(colliders: &[Collider], shifts: &[Point]) -> Self {
        let shapes: Vec<Shape> = colliders.iter().map(Collider::shape).collect();
        let mut copies = Vec::with_capacity(shapes.len() * shifts.len());
        for index in 0..shapes.len() {
            for &shift in shifts {
                copies.push((index, shift));
            }
        }
        let copies = BoxTree::new(copies, |&(index, shift)| {
            shapes[index].bounds().shifted(shift)
        });
        Self { shapes, copies }
    }

    pub fn bounds(&self) -> Rect {
        self.copies.bounds()
    }

    /// Of each copy of each shape.
    pub fn bounds_of_parts(&self) -> impl Iterator<Item = Rect> {
        let copies = self.copies.items().iter();
        copies.map(|&(index, shift)| self.shapes[index].bounds().shifted(shift))
    }

    /// Whether `test` holds for one of the shapes whose bounds meet `area`.
    pub fn any<'a>(&'a self, area: Rect, mut test: impl FnMut(Posed<'a>) -> bool) -> bool {
        self.copies.any(area, |&(index, shift)| {
            let shape = &self.shapes[index];
            shape.bounds().shifted(shift).meets(area)
                && test(shape.posed(Transform::IDENTITY.shifted(shift)))
        })
    }

    /// [`Posed::closer_than`] for the whole region.
    pub fn closer_than(&self, other: &Posed, gap: f64) -> bool {
        let area = other.rough_bounds().grown(gap);
        self.any(area, |part| part.closer_than(other, gap))
    }

    /// [`Posed::within`] for the whole region.
    pub fn within(&self, other: &Posed, distance: f64) -> bool {
        /// Far more than the tolerance that `within` adds, at any likely scale.
        const SLACK: f64 = 1.0;
        let area = other.rough_bounds().grown(distance + SLACK);
        self.any(area, |part| part.within(other, distance))
    }

    /// [`Shape::reaches`] for any one of the shapes.
    pub fn reaches(&self, point: Point, reach: f64) -> bool {
        let area = Rect::around(point, reach.max(0.0));
        self.any(area, |part| part.reaches(point, reach))
    }
}
