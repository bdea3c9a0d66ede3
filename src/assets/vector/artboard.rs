//! Taking a page of vector motifs apart.
//!
//! Its islands are found in a drawing of it. Each subpath then goes to the island that it lies on,
//! since one path often holds all that has one colour. What lies on no single island goes to all
//! that it may reach, and those are clipped to their own ground.

use std::fmt::Write;

use usvg::Transform;

use super::element::Element;
use super::page::{Page, Proof};
use crate::assets::islands::Islands;
use crate::error::Result;
use crate::geometry::{Mask, Point, Rect, trace_outline};

/// Pixels along the longer side of the drawing. Motifs that are two of them apart are told apart.
const RESOLUTION: f64 = 2400.0;

pub struct Artboard {
    page: Page,
    proof: Proof,
    islands: Islands,
    /// Every subpath and image, in the order of drawing.
    pieces: Vec<Piece>,
}

enum Piece {
    /// It lies on this island, or on a speck that is left out.
    On(Option<usize>),
    /// It may show anywhere in this part of the drawing.
    Within(Rect),
}

impl Artboard {
    /// None if the page shows nothing.
    pub fn new(page: Page) -> Result<Option<Self>> {
        let Some(proof) = page.proof(RESOLUTION)? else {
            return Ok(None);
        };
        let mut artboard = Self {
            islands: Islands::find(&proof.alpha, false),
            page,
            proof,
            pieces: Vec::new(),
        };
        artboard.pieces = artboard.pieces_of(&artboard.page.art, Transform::identity());
        Ok(Some(artboard))
    }

    pub fn count(&self) -> usize {
        self.islands.bounds.len()
    }

    /// The page with only this island on it.
    pub fn island(&self, island: usize) -> Page {
        let bounds = self.islands.bounds[island];
        let mut needs_clip = false;
        let mut verdicts = self.pieces.iter().map(|piece| match *piece {
            Piece::On(owner) => owner == Some(island),
            Piece::Within(area) => {
                needs_clip |= area.meets(bounds);
                area.meets(bounds)
            }
        });
        let art = with_pieces(&self.page.art, &mut verdicts);
        let mut art = art.unwrap_or_else(|| Element::new("g", Vec::new()));
        if needs_clip {
            art = art.clipped_to("beans-island", &self.ground_of(island));
        }
        Page {
            path: self.page.path.clone(),
            art,
            edges: self.page.edges,
        }
    }

    fn pieces_of(&self, element: &Element, outer: Transform) -> Vec<Piece> {
        let transform = outer.pre_concat(transform_of(element));
        let number = |name| element.get(name).and_then(|text| text.parse::<f32>().ok());
        match element.tag.as_str() {
            "g" => element
                .children
                .iter()
                .flat_map(|child| self.pieces_of(child, transform))
                .collect(),
            "path" => {
                let stroke = number("stroke-width").unwrap_or(1.0);
                subpaths(element)
                    .map(|data| self.piece(data, stroke, transform))
                    .collect()
            }
            "image" => {
                let width = number("width").unwrap_or(0.0);
                let height = number("height").unwrap_or(0.0);
                let outline = format!("M 0 0 L {width} 0 L {width} {height} L 0 {height}");
                vec![self.piece(&outline, 0.0, transform)]
            }
            _ => Vec::new(),
        }
    }

    /// `data` has only absolute commands, each with its end as its last point.
    fn piece(&self, data: &str, stroke: f32, transform: Transform) -> Piece {
        let in_proof = |x: f32, y: f32| {
            let mut point = tiny_skia::Point::from_xy(x, y);
            transform.map_point(&mut point);
            self.proof
                .of_page(Point::new(point.x.into(), point.y.into()))
        };
        let mut area = Rect::EMPTY;
        let mut ends = Vec::new();
        for command in data.split(['M', 'L', 'Q', 'C', 'Z']) {
            let numbers = numbers(command);
            let points = numbers.as_chunks().0;
            for &[x, y] in points {
                let around = [
                    (-stroke, -stroke),
                    (-stroke, stroke),
                    (stroke, -stroke),
                    (stroke, stroke),
                ];
                area = area.union(Rect::enclosing(
                    around.map(|(across, down)| in_proof(x + across, y + down)),
                ));
            }
            ends.extend(points.last().map(|&[x, y]| in_proof(x, y)));
        }
        let owner = |end: Point| self.islands.owner(self.islands.raster().pixel_at(end));
        let lies_with = |first: Point| {
            ends.iter()
                .all(|&end| self.islands.is_on_land(end) && owner(end) == owner(first))
        };
        match ends.first() {
            Some(&first) if lies_with(first) => Piece::On(owner(first)),
            _ => Piece::Within(area),
        }
    }

    /// Path data around all that is nearer to this island than to another.
    fn ground_of(&self, island: usize) -> String {
        /// Pixels around an island's bounds, so that the clip misses its soft edge.
        const MARGIN: f64 = 3.0;
        let raster = self.islands.raster();
        let area = self.islands.bounds[island].grown(MARGIN);
        let width = area.size().x as usize;
        let is_own: Vec<bool> = (0..area.area() as usize)
            .map(|index| area.min + Point::new((index % width) as f64, (index / width) as f64))
            .map(|point| self.islands.owner(raster.pixel_at(point)) == Some(island))
            .collect();
        let mut data = String::new();
        for ring in trace_outline(&Mask::new(&is_own, width, |&is_own| is_own), 1.0) {
            for (index, corner) in ring.into_iter().enumerate() {
                let Point { x, y } = self.proof.on_page(area.min + corner);
                let command = if index == 0 { 'M' } else { 'L' };
                let _ = write!(data, "{command} {x} {y} ");
            }
            data += "Z ";
        }
        data
    }
}

/// A copy with only the pieces that the next `verdicts` keep; none if that leaves nothing.
fn with_pieces(element: &Element, verdicts: &mut impl Iterator<Item = bool>) -> Option<Element> {
    match element.tag.as_str() {
        "g" => {
            let kept = element
                .children
                .iter()
                .filter_map(|child| with_pieces(child, verdicts));
            let mut group = Element::new("g", kept.collect());
            group.attributes = element.attributes.clone();
            (!group.children.is_empty()).then_some(group)
        }
        "path" => {
            let kept = subpaths(element).filter(|_| verdicts.next() == Some(true));
            let data: String = kept.flat_map(|subpath| ["M", subpath]).collect();
            (!data.is_empty()).then(|| element.clone().with("d", data))
        }
        "image" => (verdicts.next() == Some(true)).then(|| element.clone()),
        _ => Some(element.clone()),
    }
}

/// The data of each, after its `M`.
fn subpaths(path: &Element) -> impl Iterator<Item = &str> {
    path.get("d").unwrap_or_default().split('M').skip(1)
}

fn numbers(text: &str) -> Vec<f32> {
    text.split([' ', '(', ')'])
        .filter_map(|word| word.parse().ok())
        .collect()
}

fn transform_of(element: &Element) -> Transform {
    match numbers(element.get("transform").unwrap_or_default())[..] {
        [a, b, c, d, e, f] => Transform::from_row(a, b, c, d, e, f),
        _ => Transform::identity(),
    }
}
