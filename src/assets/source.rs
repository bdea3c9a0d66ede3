//! A sprite as it was found, before a layer's settings shape it.

use std::path::PathBuf;

use super::art::Art;
use super::{Cutout, Frame};
use crate::error::Result;
use crate::files::paths;
use crate::geometry::Point;

/// One image or frame that has visible pixels. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's stem or the frame's name, composed.
    pub name: String,
    /// An absolute path.
    pub image: PathBuf,
    pub frame: Option<Frame>,
    pub weight: f64,
    /// The place among its layer's sprites at which it was first listed.
    pub rank: usize,
    /// The pivot that its sheet gives, in pixels.
    pub pivot: Option<Point>,
    pub(super) art: Art,
    /// The `_col` picture, which collides in place of the art.
    pub(super) stand_in: Option<Art>,
}

impl Source {
    pub fn cutout(&self) -> &Cutout {
        &self.art.cutout
    }

    /// Whether it is an SVG whose size is given in a unit of paper.
    pub fn is_physical(&self) -> bool {
        self.art.is_physical
    }

    pub(super) fn new(art: Art, stand_in: Option<Art>, pivot: Option<Point>) -> Result<Self> {
        if let Some(stand_in) = &stand_in {
            check_stand_in(stand_in, &art)?;
        }
        Ok(Self {
            name: art.name.clone(),
            image: paths::absolute(&art.path),
            frame: art.frame,
            weight: 1.0,
            rank: 0,
            pivot,
            art,
            stand_in,
        })
    }
}

fn check_stand_in(stand_in: &Art, art: &Art) -> Result<()> {
    if stand_in.size != art.size {
        return Err(stand_in.fault(format!(
            "`{}` is {} x {} pixels, but `{}` is {} x {}; they must match",
            stand_in.name, stand_in.size.0, stand_in.size.1, art.name, art.size.0, art.size.1
        )));
    }
    if stand_in.is_blank() {
        return Err(stand_in.fault(format!(
            "`{}` is fully transparent, so `{}` has no shape",
            stand_in.name, art.name
        )));
    }
    Ok(())
}
