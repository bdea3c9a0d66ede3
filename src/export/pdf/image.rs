//! Raster art, whose colours and alpha PDF keeps as two images.

use std::collections::VecDeque;

use image::RgbaImage;
use pdf_writer::writers::ImageXObject;
use pdf_writer::{Name, Ref};
use tiny_skia::Transform;

use super::file::File;
use super::stream::{Stream, compressed};
use crate::geometry::Raster;
use crate::layout::Filter;

/// The number of the predictor that stores each level as its difference from the one to its left.
const HORIZONTAL_DIFFERENCING: i32 = 2;

/// A compressed image.
pub struct Image {
    size: (u32, u32),
    colours: Vec<u8>,
    /// None if it is opaque.
    alpha: Option<Vec<u8>>,
}

impl Image {
    pub fn new(mut pixels: RgbaImage) -> Self {
        let is_opaque = pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
        if !is_opaque {
            spread_colours(&mut pixels);
        }
        Self {
            size: pixels.dimensions(),
            colours: packed(&pixels, 0..3),
            alpha: (!is_opaque).then(|| packed(&pixels, 3..4)),
        }
    }

    pub fn add_to(&self, file: &mut File, filter: Filter) -> Ref {
        let mask = self.alpha.as_ref().map(|alpha| {
            let id = file.new_id();
            let mut mask = file.pdf.image_xobject(id, alpha);
            self.describe(&mut mask, 1, filter);
            mask.color_space().device_gray();
            id
        });
        let id = file.new_id();
        let mut image = file.pdf.image_xobject(id, &self.colours);
        self.describe(&mut image, 3, filter);
        image.color_space().device_rgb();
        if let Some(mask) = mask {
            image.s_mask(mask);
        }
        id
    }

    fn describe(&self, image: &mut ImageXObject, channels: i32, filter: Filter) {
        let (width, height) = self.size;
        image.filter(pdf_writer::Filter::FlateDecode);
        image
            .width(width as i32)
            .height(height as i32)
            .bits_per_component(8);
        image.interpolate(filter == Filter::Smooth);
        let mut parameters = image.insert(Name(b"DecodeParms")).dict();
        parameters.pair(Name(b"Predictor"), HORIZONTAL_DIFFERENCING);
        parameters.pair(Name(b"Colors"), channels);
        parameters.pair(Name(b"Columns"), width as i32);
    }
}

/// Draws an image from the origin to this width and height. An image is a unit square with y up.
pub fn draw(stream: &mut Stream, image: Ref, width: f32, height: f32) {
    stream.apart(|stream| {
        stream.transform(Transform::from_row(width, 0.0, 0.0, -height, 0.0, height));
        stream.draw(image);
    });
}

/// Gives each transparent pixel the colour of the nearest visible one. Readers scale colours and
/// alpha apart, so any other would show as a fringe.
fn spread_colours(image: &mut RgbaImage) {
    let raster = Raster::new(image.dimensions());
    let pixels = image.as_chunks_mut::<4>().0;
    let mut has_colour: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut queue: VecDeque<usize> = (0..raster.area())
        .filter(|&pixel| has_colour[pixel])
        .collect();
    while let Some(pixel) = queue.pop_front() {
        let [red, green, blue, _] = pixels[pixel];
        raster.visit_beside(pixel, |next| {
            if !has_colour[next] {
                has_colour[next] = true;
                pixels[next] = [red, green, blue, 0];
                queue.push_back(next);
            }
        });
    }
}

/// These channels of every pixel, differenced and compressed.
fn packed(image: &RgbaImage, channels: std::ops::Range<usize>) -> Vec<u8> {
    let mut differences = Vec::with_capacity(image.pixels().len() * channels.len());
    for row in image.rows() {
        let mut before = [0_u8; 4];
        for pixel in row {
            differences.extend(
                channels
                    .clone()
                    .map(|channel| pixel[channel].wrapping_sub(before[channel])),
            );
            before = pixel.0;
        }
    }
    compressed(&differences)
}
