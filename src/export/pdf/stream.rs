//! The drawing commands of a page, a form or a pattern, and the objects that they name.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Content, Name, Rect, Ref, writers};
use tiny_skia::{Path, PathSegment, Point, Transform};

use crate::colour::Tint;

pub struct Stream {
    pub content: Content,
    resources: Resources,
}

/// The kind and the id of each object that a stream names.
#[derive(Default)]
pub struct Resources(BTreeSet<(&'static str, Ref)>);

impl Stream {
    pub fn new() -> Self {
        Self {
            content: Content::new(),
            resources: Resources::default(),
        }
    }

    /// Its compressed bytes.
    pub fn finish(self) -> (Vec<u8>, Resources) {
        (compressed(&self.content.finish()), self.resources)
    }

    /// Runs `draw`, and then restores the transform, the clip and all other state.
    pub fn apart(&mut self, draw: impl FnOnce(&mut Self)) {
        self.content.save_state();
        draw(self);
        self.content.restore_state();
    }

    /// Draws a form or an image.
    pub fn draw(&mut self, object: Ref) {
        let name = self.name("XObject", object);
        self.content.x_object(Name(name.as_bytes()));
    }

    pub fn set_state(&mut self, state: Ref) {
        let name = self.name("ExtGState", state);
        self.content.set_parameters(Name(name.as_bytes()));
    }

    /// Fills the clip.
    pub fn shade(&mut self, shading: Ref) {
        let name = self.name("Shading", shading);
        self.content.shading(Name(name.as_bytes()));
    }

    /// What commands call an object of this kind.
    pub fn name(&mut self, kind: &'static str, id: Ref) -> String {
        self.resources.0.insert((kind, id));
        name_of(id)
    }

    pub fn transform(&mut self, transform: Transform) {
        if !transform.is_identity() {
            self.content.transform(matrix(transform));
        }
    }

    pub fn set_fill(&mut self, colour: Tint) {
        let [red, green, blue] = levels(colour);
        self.content.set_fill_rgb(red, green, blue);
    }

    pub fn path(&mut self, path: &Path) {
        let mut start = Point::zero();
        let mut at = start;
        for segment in path.segments() {
            at = match segment {
                PathSegment::MoveTo(to) => {
                    self.content.move_to(to.x, to.y);
                    start = to;
                    to
                }
                PathSegment::LineTo(to) => {
                    self.content.line_to(to.x, to.y);
                    to
                }
                PathSegment::QuadTo(control, to) => {
                    self.curve(two_thirds(at, control), two_thirds(to, control), to)
                }
                PathSegment::CubicTo(leaving, arriving, to) => self.curve(leaving, arriving, to),
                PathSegment::Close => {
                    self.content.close_path();
                    start
                }
            };
        }
    }

    pub fn rectangle(&mut self, Rect { x1, y1, x2, y2 }: Rect) {
        self.content.rect(x1, y1, x2 - x1, y2 - y1);
    }

    fn curve(&mut self, leaving: Point, arriving: Point, to: Point) -> Point {
        self.content
            .cubic_to(leaving.x, leaving.y, arriving.x, arriving.y, to.x, to.y);
        to
    }
}

impl Resources {
    pub fn write(&self, mut resources: writers::Resources) {
        let all = Vec::from_iter(self.0.iter().copied());
        for of_kind in all.chunk_by(|a, b| a.0 == b.0) {
            let mut names = resources.insert(Name(of_kind[0].0.as_bytes())).dict();
            for &(_, id) in of_kind {
                names.pair(Name(name_of(id).as_bytes()), id);
            }
        }
    }
}

fn name_of(id: Ref) -> String {
    format!("R{}", id.get())
}

/// A cubic curve's control point, from a quadratic one's.
fn two_thirds(end: Point, control: Point) -> Point {
    Point::from_xy(
        (end.x + 2.0 * control.x) / 3.0,
        (end.y + 2.0 * control.y) / 3.0,
    )
}

pub fn matrix(
    Transform {
        sx,
        kx,
        ky,
        sy,
        tx,
        ty,
    }: Transform,
) -> [f32; 6] {
    [sx, ky, kx, sy, tx, ty]
}

pub fn levels(Tint(channels): Tint) -> [f32; 3] {
    channels.map(|channel| f32::from(channel) / 255.0)
}

pub fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let written = encoder.write_all(bytes).and_then(|()| encoder.finish());
    written.expect("writing to memory cannot fail")
}
