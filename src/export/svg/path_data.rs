//! A path as the value of its `d`.

use std::fmt;

use tiny_skia::{Path, PathSegment};

pub struct PathData<'a>(pub &'a Path);

impl fmt::Display for PathData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for segment in self.0.segments() {
            let (command, points) = match segment {
                PathSegment::MoveTo(to) => ("M", vec![to]),
                PathSegment::LineTo(to) => (" L", vec![to]),
                PathSegment::QuadTo(control, to) => (" Q", vec![control, to]),
                PathSegment::CubicTo(leaving, arriving, to) => (" C", vec![leaving, arriving, to]),
                PathSegment::Close => (" Z", Vec::new()),
            };
            f.write_str(command)?;
            for point in points {
                write!(f, " {} {}", point.x, point.y)?;
            }
        }
        Ok(())
    }
}
