//! The ways in which LDtk fills an entity's box with its picture.

use super::document::model::EntityDef;
use crate::geometry::{Point, Rect};

#[derive(Clone, Copy)]
pub enum Stretch {
    Fill,
    /// Scaled evenly about a pivot, until it is within the box or covers it.
    Fit {
        pivot: Point,
        covers: bool,
    },
    /// In its own size, about a pivot.
    Whole {
        pivot: Point,
        is_cropped: bool,
    },
    Repeat,
    /// Its borders at the top, right, bottom and left keep their size.
    NineSlice([u32; 4]),
}

/// A stretch of a picture along one axis, and that of the canvas which it goes to.
type Span = ([f64; 2], [f64; 2]);

impl Stretch {
    pub fn of(definition: &EntityDef, pivot: Point) -> Self {
        match definition.tile_render_mode.as_str() {
            mode @ ("FitInside" | "Cover") => Self::Fit {
                pivot,
                covers: mode == "Cover",
            },
            mode @ ("FullSizeCropped" | "FullSizeUncropped") => Self::Whole {
                pivot,
                is_cropped: mode == "FullSizeCropped",
            },
            "Repeat" => Self::Repeat,
            "NineSlice" => definition.nine_slice_borders[..]
                .try_into()
                .map_or(Self::Fill, Self::NineSlice),
            _ => Self::Fill,
        }
    }

    /// Along x if `axis` is 0, and else along y.
    fn spans(self, part: Rect, to: Rect, axis: usize) -> Box<dyn Iterator<Item = Span>> {
        let along = |point: Point| <[f64; 2]>::from(point)[axis];
        let [from, onto] = [part, to].map(|rect| [along(rect.min), along(rect.max)]);
        let (have, room) = (part.size(), to.size());
        let spans = match self {
            Self::Fill => vec![(from, onto)],
            Self::Fit { pivot, covers } => {
                let pick = if covers { f64::max } else { f64::min };
                let scale = pick(room.x / have.x, room.y / have.y);
                vec![scaled(from, onto, scale, along(pivot), true)]
            }
            Self::Whole { pivot, is_cropped } => {
                vec![scaled(from, onto, 1.0, along(pivot), is_cropped)]
            }
            Self::Repeat => return Box::new(repeated(from, onto)),
            Self::NineSlice([top, right, bottom, left]) => {
                let [near, far] = [[left, right], [top, bottom]][axis].map(f64::from);
                let [source, target] =
                    [from, onto].map(|[start, end]| [start, start + near, end - far, end]);
                let third = move |index: usize| {
                    (
                        [source[index], source[index + 1]],
                        [target[index], target[index + 1]],
                    )
                };
                let (middle, between) = third(1);
                return Box::new(repeated(middle, between).chain([third(0), third(2)]));
            }
        };
        Box::new(spans.into_iter())
    }
}

/// The pieces of `part` of a picture, each with where in `to` it goes.
pub fn stretches(part: Rect, to: Rect, stretch: Stretch) -> impl Iterator<Item = (Rect, Rect)> {
    let rect = |[left, right]: [f64; 2], [top, bottom]: [f64; 2]| {
        Rect::new(Point::new(left, top), Point::new(right, bottom))
    };
    let rows = (part.area() > 0.0 && to.area() > 0.0).then(|| stretch.spans(part, to, 1));
    rows.into_iter().flatten().flat_map(move |row| {
        let columns = stretch.spans(part, to, 0);
        columns.map(move |column| (rect(column.0, row.0), rect(column.1, row.1)))
    })
}

fn scaled(from: [f64; 2], onto: [f64; 2], scale: f64, pivot: f64, is_cropped: bool) -> Span {
    let room = onto[1] - onto[0];
    let mut length = (from[1] - from[0]) * scale;
    if is_cropped {
        length = length.min(room);
    }
    let start = onto[0] + pivot * (room - length);
    ([from[0], from[0] + length / scale], [start, start + length])
}

fn repeated(from: [f64; 2], onto: [f64; 2]) -> impl Iterator<Item = Span> {
    let length = from[1] - from[0];
    let count = if length >= 1.0 {
        ((onto[1] - onto[0]) / length).ceil()
    } else {
        0.0
    };
    (0..count as u32).map(move |index| {
        let start = onto[0] + f64::from(index) * length;
        let shown = length.min(onto[1] - start);
        ([from[0], from[0] + shown], [start, start + shown])
    })
}
