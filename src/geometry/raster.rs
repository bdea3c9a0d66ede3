//! Questions about the pixels of an image, which are numbered in reading order: connected
//! components, and distances.

use std::collections::VecDeque;

use super::{Point, Rect};

/// The size of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
}

/// Which pixels are neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connectivity {
    Sides,
    SidesAndCorners,
}

/// The connected components of some pixels.
pub struct Components {
    /// For each pixel, one more than the index of its component; 0 if it is in none.
    labels: Vec<u32>,
    /// In the order of their first pixels.
    pub list: Vec<Component>,
}

#[derive(Clone, Copy, Debug)]
pub struct Component {
    pub first_pixel: usize,
    pub area: usize,
    pub bounds: Rect,
}

impl Components {
    /// The index of the component that holds a pixel.
    pub fn of(&self, pixel: usize) -> Option<usize> {
        (self.labels[pixel] as usize).checked_sub(1)
    }
}

impl Raster {
    pub fn new((width, height): (u32, u32)) -> Self {
        Self {
            width: width as usize,
            height: height as usize,
        }
    }

    pub fn area(self) -> usize {
        self.width * self.height
    }

    pub fn longer_side(self) -> usize {
        self.width.max(self.height)
    }

    pub fn rect(self) -> Rect {
        Rect::new(
            Point::ZERO,
            Point::new(self.width as f64, self.height as f64),
        )
    }

    /// The column and the row of a pixel.
    pub fn position(self, pixel: usize) -> (usize, usize) {
        (pixel % self.width, pixel / self.width)
    }

    /// The square that a pixel covers.
    pub fn square(self, pixel: usize) -> Rect {
        let (x, y) = self.position(pixel);
        let corner = Point::new(x as f64, y as f64);
        Rect::new(corner, corner + Point::new(1.0, 1.0))
    }

    /// The pixel that is nearest to a point.
    pub fn pixel_at(self, point: Point) -> usize {
        let x = (point.x as usize).min(self.width - 1);
        let y = (point.y as usize).min(self.height - 1);
        y * self.width + x
    }

    pub fn touches_edge(self, component: &Component) -> bool {
        !self.rect().grown(-0.5).encloses(component.bounds)
    }

    /// Visits the pixels that are at most `reach` columns and rows from this one, and itself.
    #[inline]
    pub fn visit_around(self, pixel: usize, reach: usize, mut visit: impl FnMut(usize)) {
        let (x, y) = self.position(pixel);
        for row in y.saturating_sub(reach)..(y + reach + 1).min(self.height) {
            for column in x.saturating_sub(reach)..(x + reach + 1).min(self.width) {
                visit(row * self.width + column);
            }
        }
    }

    /// Visits the pixels that share a side with this one.
    #[inline]
    pub fn visit_beside(self, pixel: usize, mut visit: impl FnMut(usize)) {
        let (x, y) = self.position(pixel);
        if y > 0 {
            visit(pixel - self.width);
        }
        if x > 0 {
            visit(pixel - 1);
        }
        if x + 1 < self.width {
            visit(pixel + 1);
        }
        if y + 1 < self.height {
            visit(pixel + self.width);
        }
    }

    /// The components of the pixels that pass `test`, by flood fill.
    pub fn components(
        self,
        connectivity: Connectivity,
        test: impl Fn(usize) -> bool,
    ) -> Components {
        let mut labels = vec![0; self.area()];
        let mut list = Vec::new();
        let mut queue = VecDeque::new();
        for first_pixel in 0..self.area() {
            if labels[first_pixel] != 0 || !test(first_pixel) {
                continue;
            }
            let label = list.len() as u32 + 1;
            let mut component = Component {
                first_pixel,
                area: 0,
                bounds: Rect::EMPTY,
            };
            labels[first_pixel] = label;
            queue.push_back(first_pixel);
            while let Some(pixel) = queue.pop_front() {
                component.area += 1;
                component.bounds = component.bounds.union(self.square(pixel));
                let flood = |next: usize| {
                    if labels[next] == 0 && test(next) {
                        labels[next] = label;
                        queue.push_back(next);
                    }
                };
                match connectivity {
                    Connectivity::Sides => self.visit_beside(pixel, flood),
                    Connectivity::SidesAndCorners => self.visit_around(pixel, 1, flood),
                }
            }
            list.push(component);
        }
        Components { labels, list }
    }

    /// For each pixel, the Euclidean distance to the nearest that passes `test`. Felzenszwalb and
    /// Huttenlocher, "Distance transforms of sampled functions" (2012).
    pub fn distances(self, test: impl Fn(usize) -> bool) -> Vec<f64> {
        let far = (self.width + self.height) as f64;
        let mut distances: Vec<f64> = (0..self.area())
            .map(|pixel| if test(pixel) { 0.0 } else { far })
            .collect();
        // First within each column, from above and from below.
        for pixel in self.width..self.area() {
            distances[pixel] = distances[pixel].min(distances[pixel - self.width] + 1.0);
        }
        for pixel in (0..self.area() - self.width).rev() {
            distances[pixel] = distances[pixel].min(distances[pixel + self.width] + 1.0);
        }
        distances.chunks_mut(self.width).for_each(spread_along_row);
        distances
    }
}

/// The squared distance to one column's nearest pixel, along a row.
struct Parabola {
    column: f64,
    height: f64,
    /// From where on it is the lowest.
    start: f64,
}

/// Turns distances within columns into true ones, by the lower envelope of their parabolas.
fn spread_along_row(row: &mut [f64]) {
    let mut envelope: Vec<Parabola> = Vec::new();
    for (column, distance) in row.iter().enumerate() {
        let mut next = Parabola {
            column: column as f64,
            height: distance * distance,
            start: f64::MIN,
        };
        while let Some(last) = envelope.last() {
            let apart = next.column - last.column;
            next.start = ((next.height - last.height) / apart + next.column + last.column) / 2.0;
            if next.start > last.start {
                break;
            }
            envelope.pop();
        }
        envelope.push(next);
    }
    for (column, distance) in row.iter_mut().enumerate().rev() {
        let column = column as f64;
        while let Some(lowest) = envelope.last() {
            if lowest.start <= column {
                let across = column - lowest.column;
                *distance = (across * across + lowest.height).sqrt();
                break;
            }
            envelope.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_those_to_the_nearest_of_all_pixels() {
        let raster = Raster::new((23, 17));
        let is_set = |pixel: usize| pixel * pixel % 61 == 3;
        for (pixel, distance) in raster.distances(is_set).into_iter().enumerate() {
            let at = raster.square(pixel).min;
            let others = (0..raster.area()).filter(|&other| is_set(other));
            let all = others.map(|other| raster.square(other).min.distance(at));
            assert!((distance - all.fold(f64::MAX, f64::min)).abs() < 1e-9);
        }
    }

    #[test]
    fn pixels_that_share_a_corner_are_connected_only_if_corners_count() {
        let raster = Raster::new((3, 3));
        let count = |connectivity| {
            raster
                .components(connectivity, |pixel| pixel % 4 == 0)
                .list
                .len()
        };
        assert_eq!(count(Connectivity::Sides), 3);
        assert_eq!(count(Connectivity::SidesAndCorners), 1);
    }
}
