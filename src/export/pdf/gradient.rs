//! SVG's gradients as PDF's shadings, which neither repeat nor have opacity of their own.

use std::ops::Range;

use pdf_writer::types::{FunctionShadingType, MaskType};
use pdf_writer::{Rect, Ref};
use tiny_skia::Point;
use usvg::{BaseGradient, LinearGradient, RadialGradient, SpreadMethod, Stop};

use super::file::File;
use super::stream::{Stream, levels};
use crate::colour::Tint;

/// The most times that a gradient is repeated each way. Past this, its last colour goes on.
const MOST_REPEATS: i32 = 500;

pub enum Gradient<'a> {
    Linear(&'a LinearGradient),
    Radial(&'a RadialGradient),
}

/// What a shading shows of each stop.
#[derive(Clone, Copy)]
enum Channel {
    Colour,
    Opacity,
}

impl Channel {
    fn of(self, stop: &Stop) -> [f32; 3] {
        let colour = stop.color();
        match self {
            Self::Colour => levels(Tint([colour.red, colour.green, colour.blue])),
            Self::Opacity => [stop.opacity().get(); 3],
        }
    }
}

impl Gradient<'_> {
    /// Fills the stream's clip, which lies within `bounds`.
    pub fn paint(&self, file: &mut File, stream: &mut Stream, bounds: Rect) {
        let base = self.base();
        let cycles = self.cycles(bounds);
        if base.stops().iter().any(|stop| stop.opacity().get() < 1.0) {
            let mut mask = Stream::new();
            mask.transform(base.transform());
            mask.shade(self.shading(file, Channel::Opacity, cycles.clone()));
            file.set_mask(stream, mask, bounds, MaskType::Luminosity);
        }
        stream.transform(base.transform());
        stream.shade(self.shading(file, Channel::Colour, cycles));
    }

    fn base(&self) -> &BaseGradient {
        match self {
            Self::Linear(gradient) => gradient,
            Self::Radial(gradient) => gradient,
        }
    }

    /// The point of a linear gradient at this offset, or the centre and radius of a radial one.
    fn geometry_at(&self, offset: i32) -> Vec<f32> {
        let between = |from: f32, to: f32| from + (to - from) * offset as f32;
        match self {
            Self::Linear(line) => {
                vec![between(line.x1(), line.x2()), between(line.y1(), line.y2())]
            }
            Self::Radial(cone) => vec![
                between(cone.fx(), cone.cx()),
                between(cone.fy(), cone.cy()),
                between(cone.fr().get(), cone.r().get()).max(0.0),
            ],
        }
    }

    /// The offsets that it must span to cover `bounds`.
    fn cycles(&self, Rect { x1, y1, x2, y2 }: Rect) -> Range<i32> {
        let base = self.base();
        let Some(inverse) = base
            .transform()
            .invert()
            .filter(|_| base.spread_method() != SpreadMethod::Pad)
        else {
            return 0..1;
        };
        let mut corners =
            [(x1, y1), (x1, y2), (x2, y1), (x2, y2)].map(|(x, y)| Point::from_xy(x, y));
        inverse.map_points(&mut corners);
        let is_before = |offset: i32, corner: &Point| self.comes_before(*corner, offset);
        let end =
            (1..MOST_REPEATS).find(|&end| corners.iter().all(|corner| is_before(end, corner)));
        let start = match self {
            Self::Radial(_) => Some(0),
            Self::Linear(_) => (-MOST_REPEATS..=0)
                .rfind(|&start| !corners.iter().any(|corner| is_before(start, corner))),
        };
        start.unwrap_or(-MOST_REPEATS)..end.unwrap_or(MOST_REPEATS)
    }

    /// Whether a point has less than this offset.
    fn comes_before(&self, point: Point, offset: i32) -> bool {
        let geometry = self.geometry_at(offset);
        let from_there = point - Point::from_xy(geometry[0], geometry[1]);
        match self {
            Self::Linear(line) => {
                from_there.dot(Point::from_xy(line.x2() - line.x1(), line.y2() - line.y1())) < 0.0
            }
            Self::Radial(_) => from_there.length() < geometry[2],
        }
    }

    fn shading(&self, file: &mut File, channel: Channel, cycles: Range<i32>) -> Ref {
        let mut function = ramp(file, self.base().stops(), channel);
        if cycles != (0..1) {
            let reflects = self.base().spread_method() == SpreadMethod::Reflect;
            function = repeated(file, function, cycles.clone(), reflects);
        }
        let id = file.new_id();
        let mut shading = file.pdf.function_shading(id);
        shading.shading_type(match self {
            Self::Linear(_) => FunctionShadingType::Axial,
            Self::Radial(_) => FunctionShadingType::Radial,
        });
        shading.color_space().device_rgb();
        shading.coords([self.geometry_at(cycles.start), self.geometry_at(cycles.end)].concat());
        shading.function(function).extend([true, true]);
        id
    }
}

/// The function from an offset of 0 to 1 to a colour.
fn ramp(file: &mut File, stops: &[Stop], channel: Channel) -> Ref {
    let mut knots: Vec<(f32, [f32; 3])> = stops
        .iter()
        .map(|stop| (stop.offset().get(), channel.of(stop)))
        .collect();
    if let (Some(&(_, first)), Some(&(_, last))) = (knots.first(), knots.last()) {
        knots.insert(0, (0.0, first));
        knots.push((1.0, last));
    }
    let mut pieces = Vec::new();
    let mut starts = Vec::new();
    for pair in knots.windows(2).filter(|pair| pair[0].0 < pair[1].0) {
        let id = file.new_id();
        file.pdf
            .exponential_function(id)
            .domain([0.0, 1.0])
            .c0(pair[0].1)
            .c1(pair[1].1)
            .n(1.0);
        pieces.push(id);
        starts.push(pair[0].0);
    }
    stitched(file, &pieces, &starts, [0.0, 1.0].repeat(pieces.len()))
}

/// The function from 0 to 1 that goes through `ramp` once for each cycle.
fn repeated(file: &mut File, ramp: Ref, cycles: Range<i32>, reflects: bool) -> Ref {
    let count = cycles.len();
    let starts: Vec<f32> = (0..count)
        .map(|index| index as f32 / count as f32)
        .collect();
    let ways = cycles.flat_map(|cycle| {
        if reflects && cycle % 2 != 0 {
            [1.0, 0.0]
        } else {
            [0.0, 1.0]
        }
    });
    stitched(file, &vec![ramp; count], &starts, ways.collect())
}

/// `ways` has two numbers for each piece: where it is entered, and where it is left.
fn stitched(file: &mut File, pieces: &[Ref], starts: &[f32], ways: Vec<f32>) -> Ref {
    let id = file.new_id();
    let mut function = file.pdf.stitching_function(id);
    function
        .domain([0.0, 1.0])
        .functions(pieces.iter().copied());
    function.bounds(starts.iter().copied().skip(1)).encode(ways);
    id
}
