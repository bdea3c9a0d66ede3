//! A thumbnail of one sprite.

use super::scene::Preview;
use crate::colour::Tint;
use crate::compile::Swatch;
use crate::error::{Error, Result};
use crate::export::png;
use crate::export::raster::{Compression, Raster};
use crate::geometry::{Axes, Point, Pose, Repeat};
use crate::layout::{Canvas, Filter, Hold, Layer, Layout, Picture, Placement, Setup};
use crate::render::Renderer;

const SIDE: u32 = 96;

impl Preview {
    /// A square PNG that the sprite's art just fills.
    pub fn thumbnail(&self, swatch: &Swatch) -> Result<Vec<u8>> {
        let sprite = &swatch.sprite;
        let solid = sprite.solid_bounds();
        let scale = f64::from(SIDE) / solid.longer_side().max(1.0);
        let middle = Point::new(SIDE.into(), SIDE.into()) / 2.0;
        let placement = Placement {
            pose: Pose {
                scale,
                ..Pose::at(middle + (sprite.pivot - solid.center()) * scale)
            },
            layer: 0,
            sprite: 0,
            tint: Tint::NONE,
            hold: Hold::Loose,
        };
        let is_pixel_art = scale >= 2.0;
        let setup = Setup {
            canvas: Canvas {
                width: SIDE,
                height: SIDE,
                margin: 0.0,
                wrap: Axes::default(),
                repeat: Repeat::Straight,
            },
            picture: Picture {
                filter: if is_pixel_art {
                    Filter::Nearest
                } else {
                    Filter::Smooth
                },
                ..Picture::default()
            },
            sprites: vec![sprite.clone()],
            layers: vec![Layer::default()],
            seed: String::new(),
            obstacles: Vec::new(),
            zones: Vec::new(),
            areas: Vec::new(),
            routes: Vec::new(),
            confinements: Default::default(),
        };
        let layout = Layout::new(setup, vec![placement]);
        let renderer = Renderer::new(&layout, false, &[], &self.scene.reads)?;
        let raster = Raster::of_layout(&layout.setup, &renderer, Compression::Fast);
        let mut file = Vec::new();
        png::write(&raster, &mut file).map_err(|error| Error::write("a thumbnail", error))?;
        Ok(file)
    }
}
