//! Draws a layout of one sprite with tiny-skia, and compresses it with `png` at Fast.

use std::fs::File;
use std::io::BufWriter;

use serde_json::Value;
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use crate::{Result, number, placements};

pub fn draw(layout: &Value, sprite: &str, output: &str) -> Result<()> {
    let sprite = Pixmap::load_png(sprite)?;
    let [pivot_x, pivot_y] = [0, 1].map(|axis| number(&layout["sprites"][0]["pivot"][axis]));
    let [width, height] = ["width", "height"].map(|side| number(&layout["canvas"][side]) as u32);
    let mut poses: Vec<_> = placements(layout)
        .iter()
        .map(|pose| ["x", "y", "rotation", "scale"].map(|key| number(&pose[key])))
        .collect();
    poses.sort_by(|a, b| a[1].total_cmp(&b[1]));

    let mut canvas = Pixmap::new(width, height).ok_or("the canvas is empty")?;
    let paint = PixmapPaint {
        quality: FilterQuality::Bilinear,
        ..PixmapPaint::default()
    };
    for [x, y, rotation, scale] in poses {
        let about_pivot = Transform::from_translate(-pivot_x, -pivot_y)
            .post_scale(scale, scale)
            .post_rotate(rotation);
        canvas.draw_pixmap(
            0,
            0,
            sprite.as_ref(),
            &paint,
            about_pivot.post_translate(x, y),
            None,
        );
    }

    let mut encoder = png::Encoder::new(BufWriter::new(File::create(output)?), width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.take_demultiplied())?;
    Ok(writer.finish()?)
}
