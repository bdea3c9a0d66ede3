//! Parting the art from its paper.
//!
//! A pixel on the art's edge is a mix of paint and paper, which would show as a halo on any other
//! background. It gets the paint's colour and the mix as its alpha, as in Smith and Blinn, "Blue
//! screen matting" (1996), with the paint taken from the pixels nearby.

use std::collections::VecDeque;

use image::RgbaImage;
use rayon::prelude::*;

use super::paper::Paper;
use super::rgb::Rgb;
use crate::geometry::{Connectivity, Raster};

/// Pixels over which a lens and JPEG blur an edge, and the pixels of a side that add one more.
const EDGE_WIDTH: usize = 4;
const SIDE_PER_EDGE_PIXEL: usize = 1200;
/// Fractions of the scan's longer side. A mark that is smaller than this is dust.
const DUST: f64 = 0.002;
/// A mark that is smaller than this is grain, unless it has twice the contrast that paper may.
const GRAIN: f64 = 0.02;
/// Paper that reaches the scan's edge in less than this fraction of its area lies on a table.
const LEAST_OPEN_PAPER: f64 = 0.02;
/// How far a mix may be off the line from paper to paint, as a fraction of that line's length.
const OFF_THE_LINE: f32 = 0.3;
/// The edge of paint that has less than this many times the paper's own contrast is averaged, since
/// grain would make it ragged.
const PALE: f32 = 5.0;
/// Paint is a wash if it has less than this many times the paper's own contrast...
const THIN: f32 = 10.0;
/// ...and the pixels around it have this fraction of its contrast, as those around a line do not.
const EVEN: f32 = 0.7;
/// A mix with less paint than this is paper, and one with more than that is paint.
const LEAST_PAINT: f32 = 0.2;
const MOST_PAINT: f32 = 0.9;

pub fn lift(scan: &mut RgbaImage, paper: &Paper) {
    let raster = Raster::new(scan.dimensions());
    let pixels = scan.as_chunks_mut::<4>().0;
    let sheet = Sheet {
        raster,
        pixels,
        paper,
    };
    let contrasts: Vec<u8> = (0..raster.area())
        .into_par_iter()
        .map(|pixel| sheet.contrast(pixel))
        .collect();
    let mut is_paper = sheet.paper_around_art(&contrasts);
    sheet.remove_dust(&contrasts, &mut is_paper);
    for (pixel, unmixed) in sheet.unmixed_edge(&contrasts, &is_paper) {
        pixels[pixel] = unmixed;
    }
    pixels
        .par_iter_mut()
        .enumerate()
        .for_each(|(index, pixel)| {
            *pixel = if is_paper[index] || pixel[3] == 0 {
                [0; 4]
            } else {
                let gain = paper.gain(paper.at(raster.position(index)));
                (Rgb::of_pixel(*pixel) * gain).to_pixel(pixel[3])
            };
        });
}

struct Sheet<'a> {
    raster: Raster,
    pixels: &'a [[u8; 4]],
    paper: &'a Paper,
}

impl Sheet<'_> {
    /// What paint has done to the paper's colour at a pixel.
    fn stain(&self, pixel: usize) -> Rgb {
        if self.pixels[pixel][3] == 0 {
            return Rgb::default();
        }
        Rgb::of_pixel(self.pixels[pixel]) - self.paper.at(self.raster.position(pixel))
    }

    fn average_stain(&self, pixel: usize) -> Rgb {
        let mut sum = Rgb::default();
        let mut count = 0.0;
        self.raster.visit_around(pixel, 1, |other| {
            sum = sum + self.stain(other);
            count += 1.0;
        });
        sum * (1.0 / count)
    }

    /// Half the length of its stain, which fits a byte.
    fn contrast(&self, pixel: usize) -> u8 {
        (self.stain(pixel).length() / 2.0) as u8
    }

    /// The most contrast that bare paper has.
    fn tolerance(&self) -> u8 {
        (self.paper.tolerance / 2.0) as u8
    }

    /// Which pixels are paper that no art encloses.
    fn paper_around_art(&self, contrasts: &[u8]) -> Vec<bool> {
        let raster = self.raster;
        let tolerance = self.tolerance();
        let blanks = raster.components(Connectivity::Sides, |pixel| contrasts[pixel] <= tolerance);
        let mut is_open: Vec<bool> = blanks
            .list
            .iter()
            .map(|blank| raster.touches_edge(blank))
            .collect();
        let open = blanks
            .list
            .iter()
            .filter(|blank| raster.touches_edge(blank));
        let open_area: usize = open.map(|blank| blank.area).sum();
        if (open_area as f64) < LEAST_OPEN_PAPER * raster.area() as f64
            && let Some(largest) = (0..is_open.len()).max_by_key(|&blank| blanks.list[blank].area)
        {
            is_open[largest] = true;
        }
        (0..raster.area())
            .map(|pixel| blanks.of(pixel).is_some_and(|blank| is_open[blank]))
            .collect()
    }

    fn remove_dust(&self, contrasts: &[u8], is_paper: &mut [bool]) {
        let marks = self
            .raster
            .components(Connectivity::SidesAndCorners, |pixel| !is_paper[pixel]);
        let mut strongest = vec![0; marks.list.len()];
        for (pixel, &contrast) in contrasts.iter().enumerate() {
            if let Some(mark) = marks.of(pixel) {
                strongest[mark] = contrast.max(strongest[mark]);
            }
        }
        for (pixel, is_paper) in is_paper.iter_mut().enumerate() {
            if let Some(mark) = marks.of(pixel) {
                let is_faint = strongest[mark] / 2 <= self.tolerance();
                let least_side =
                    self.raster.longer_side() as f64 * if is_faint { GRAIN } else { DUST };
                *is_paper = (marks.list[mark].area as f64) < least_side * least_side;
            }
        }
    }

    /// The pixels of the art's edge, without their paper. The edge goes inwards for as long as the
    /// paint gets stronger, so that it never crosses a thin line into the white behind it.
    fn unmixed_edge(&self, contrasts: &[u8], is_paper: &[bool]) -> Vec<(usize, [u8; 4])> {
        let width = EDGE_WIDTH + self.raster.longer_side() / SIDE_PER_EDGE_PIXEL;
        let mut is_seen = is_paper.to_vec();
        let mut queue = VecDeque::new();
        for pixel in (0..self.raster.area()).filter(|&pixel| !is_paper[pixel]) {
            self.raster
                .visit_beside(pixel, |next| is_seen[pixel] |= is_paper[next]);
            if is_seen[pixel] {
                queue.push_back((pixel, 1));
            }
        }
        let mut edge = Vec::new();
        while let Some((pixel, depth)) = queue.pop_front() {
            let Some(unmixed) = self.unmixed(pixel, width, contrasts) else {
                continue;
            };
            edge.push((pixel, unmixed));
            self.raster.visit_beside(pixel, |next| {
                let is_inwards = unmixed[3] < u8::MAX / 2
                    || contrasts[next].saturating_add(self.tolerance() / 2) > contrasts[pixel];
                if depth < width && is_inwards && !is_seen[next] {
                    is_seen[next] = true;
                    queue.push_back((next, depth + 1));
                }
            });
        }
        edge
    }

    /// A pixel as the strongest paint within `reach` that it can be a mix of; none if it is paint.
    fn unmixed(&self, pixel: usize, reach: usize, contrasts: &[u8]) -> Option<[u8; 4]> {
        let stain = self.stain(pixel);
        let mut strongest = pixel;
        self.raster.visit_around(pixel, reach, |other| {
            if contrasts[other] > contrasts[strongest] {
                let paint = self.stain(other);
                let off_the_line = stain - paint * stain.along(paint).max(0.0);
                if off_the_line.length()
                    <= OFF_THE_LINE * paint.length() + self.paper.tolerance / 2.0
                {
                    strongest = other;
                }
            }
        });
        // The strongest pixel of a wash is its darkest grain, beside which all others would be mixes.
        let (grain, wash) = (self.stain(strongest), self.average_stain(strongest));
        let is_even = wash.length() >= EVEN * grain.length();
        let is_wash = is_even && wash.length() < THIN * self.paper.tolerance;
        let paint = if is_wash { wash } else { grain };
        let is_pale = is_wash || grain.length() < PALE * self.paper.tolerance;
        let mix = if is_pale {
            self.average_stain(pixel)
        } else {
            stain
        }
        .along(paint);
        if (strongest == pixel && !is_pale) || mix >= MOST_PAINT {
            return None;
        }
        let opacity = (mix - LEAST_PAINT) / (MOST_PAINT - LEAST_PAINT);
        let alpha = (opacity * f32::from(self.pixels[pixel][3])) as u8;
        Some(Rgb::of_pixel(self.pixels[strongest]).to_pixel(alpha))
    }
}
