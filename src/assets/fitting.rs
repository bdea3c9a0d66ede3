//! From solid pixels to a sprite: its collider, pivot and base.

use super::art::Art;
use super::decode::check_size;
use super::shadow::Shadow;
use super::silhouette::Silhouette;
use super::solid::{solid, solid_of};
use super::{Border, Cutout, Frame, Source, Sprite, bean};
use crate::error::{Error, Result};
use crate::geometry::{Collider, ColliderKind, Mask, Point, Rect, Ring, rounded, trace_outline};

/// How many times its own size the bean is drawn to trace it: a finer shape, for a slower start.
const BEAN_MAGNIFICATION: u32 = 10;
/// What is traced in other pixels than a sprite's own is rounded to this many parts of one.
const TRACED_PARTS: f64 = 1e5;
/// Pixels of a silhouette by which its collider may stray. Stickers lie close, so it fits closely.
const BORDER_TOLERANCE: f64 = 1.5;
/// In vector art with a side shorter than this, a whole pixel is too coarse for a pivot.
const TINY_SIDE: u32 = 16;

/// The point of a sprite that its position refers to, and that it turns around. It is rounded to
/// whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pivot {
    /// The centre of the image.
    Center,
    /// The middle of the image's bottom edge.
    Bottom,
    /// Shares of the image's width and height, from its top left.
    Shares(Point),
    /// The centre of what collides, such as a footprint or a `_col` image.
    Collider,
}

/// A layer's settings that shape its sprites.
#[derive(Clone, Copy, Debug)]
pub struct Fitting {
    pub collider: ColliderKind,
    pub alpha_threshold: Option<u8>,
    /// The share of the solid pixels' height, from the bottom, that collides.
    pub footprint: Option<f64>,
    pub pivot: Option<Pivot>,
    /// Whether sprites need a base to stand on.
    pub stands: bool,
}

/// A sprite, with what only setting up a layer needs to know of it.
#[derive(Clone, Debug)]
pub struct Fitted {
    pub sprite: Sprite,
    /// The longer side of the solid pixels.
    pub solid_size: f64,
    pub shadow: Option<Shadow>,
}

/// The pixels that a collider is fitted to, which need not be the sprite's own.
struct Tracing {
    solid: Mask,
    /// What collides, before a footprint is taken.
    shape: Mask,
    grid: Grid,
}

/// Where some pixels lie in a sprite.
#[derive(Clone, Copy, PartialEq)]
struct Grid {
    /// The side of one.
    pitch: f64,
    origin: Point,
}

impl Grid {
    fn magnified(magnification: f64) -> Self {
        Self {
            pitch: 1.0 / magnification,
            origin: Point::ZERO,
        }
    }

    fn length(self, length: f64) -> f64 {
        let from_zero = Self {
            origin: Point::ZERO,
            ..self
        };
        from_zero.point(Point::new(length, 0.0)).x
    }

    fn point(self, point: Point) -> Point {
        if self.pitch == 1.0 && self.origin == Point::ZERO {
            return point;
        }
        (self.origin + point * self.pitch).map(|at| rounded(at, TRACED_PARTS))
    }

    fn ring(self, ring: Ring) -> Ring {
        ring.into_iter().map(|point| self.point(point)).collect()
    }

    fn bounds(self, mask: &Mask) -> Rect {
        Rect::enclosing(mask.bounds().corners().map(|corner| self.point(corner)))
    }
}

impl Source {
    /// The longer side of the solid pixels.
    pub fn solid_size(&self, fitting: &Fitting) -> Result<f64> {
        let size = self.solid(&self.art, fitting)?.bounds().size();
        Ok(size.x.max(size.y) / self.art.magnification)
    }

    pub fn fit(&self, fitting: &Fitting) -> Result<Fitted> {
        let solid = self.solid(&self.art, fitting)?;
        let shape = match &self.stand_in {
            Some(stand_in) => self.solid(stand_in, fitting)?,
            None => solid.clone(),
        };
        let grid = Grid::magnified(self.art.magnification);
        let shadow = Shadow::of(&self.art.alpha(), &solid).map(|shadow| Shadow {
            hull: grid.ring(shadow.hull),
            overhang: shadow.overhang * grid.pitch,
        });
        let size = solid.bounds().size() * grid.pitch;
        Ok(Fitted {
            sprite: self.sprite(Tracing { solid, shape, grid }, fitting, None),
            solid_size: size.x.max(size.y),
            shadow: shadow
                .filter(|shadow| shadow.overhang > Shadow::SOFT_EDGE * grid.pitch.max(1.0)),
        })
    }

    /// As a sticker: the border is solid, and it is what collides.
    pub fn fit_with_border(&self, fitting: &Fitting, border: Border) -> Result<Fitted> {
        if let Some(stand_in) = &self.stand_in {
            let shape = if stand_in.is_layer {
                "its `col` layer"
            } else {
                "this"
            };
            let reason = format!(
                "`{}` has a border, which collides in place of {shape}; leave out one of them",
                self.name
            );
            return Err(stand_in.fault(reason));
        }
        check_size(
            &format!("`{}` with its border", self.name),
            padded(self.art.size, border.padding()),
            0,
        )?;
        let silhouette = Silhouette::new(&self.art.alpha(), self.art.magnification, border);
        let (pitch, origin) = silhouette.grid();
        let padding = f64::from(border.padding());
        let solid = silhouette.mask(border.reach());
        let tracing = Tracing {
            shape: solid.clone(),
            solid,
            grid: Grid {
                pitch,
                origin: origin + Point::new(padding, padding),
            },
        };
        Ok(Fitted {
            sprite: self.sprite(tracing, fitting, Some(border)),
            solid_size: self.solid_size(fitting)?,
            shadow: None,
        })
    }

    fn sprite(&self, tracing: Tracing, fitting: &Fitting, border: Option<Border>) -> Sprite {
        let Tracing { solid, shape, grid } = tracing;
        let body = fitting.colliding(shape);
        let body_bounds = grid.bounds(&body);
        let bottom = grid.bounds(&solid).max.y;
        let base = [body_bounds.min.x, body_bounds.max.x].map(|x| Point::new(x, bottom));
        let collider = match (border, fitting.collider) {
            (Some(_), ColliderKind::Outline) => Collider::Outline {
                rings: trace_outline(&body, BORDER_TOLERANCE),
            },
            (_, kind) => kind.fit(&body),
        };
        let mut cutout = Cutout {
            border,
            ..self.art.cutout.clone()
        };
        let padding = cutout.padding();
        cutout.origin = cutout
            .origin
            .map(|origin| origin.map(|at| at.saturating_sub_unsigned(padding)));
        let (width, height) = padded(self.art.size, padding);
        let of_sheet = self
            .pivot
            .map(|pivot| pivot.map(|at| at + f64::from(padding)));
        let is_tiny = cutout.is_vector() && width.min(height) < TINY_SIDE;
        let pivot = fitting.pivot((width, height), of_sheet, body_bounds);
        Sprite {
            name: self.name.clone(),
            image: Some(self.image.clone()),
            frame: self.stored_frame(&cutout),
            cutout,
            width,
            height,
            pivot: pivot.map(|at| rounded(at, if is_tiny { TRACED_PARTS } else { 1.0 })),
            collider: collider.map(|point| grid.point(point), |radius| grid.length(radius)),
            art_hull: (!body.covers(&solid)).then(|| grid.ring(solid.hull())),
            base: fitting.stands.then_some(base),
        }
    }

    /// A raster sprite that is not its file as it is has a frame, so that no reader takes it for that.
    fn stored_frame(&self, cutout: &Cutout) -> Option<Frame> {
        let (width, height) = self.art.size;
        let whole = Frame::plain([0, 0, width, height]);
        let is_altered = cutout.key.is_some() || cutout.border.is_some();
        let frame = self
            .frame
            .or((is_altered && !cutout.is_vector()).then_some(whole));
        frame.map(|frame| frame.moved_in(cutout.padding().into()))
    }

    fn solid(&self, art: &Art, fitting: &Fitting) -> Result<Mask> {
        let alpha = art.alpha();
        let highest = alpha.iter().copied().max().unwrap_or(0);
        if let Some(threshold) = fitting.alpha_threshold
            && threshold > highest
        {
            let reason = format!(
                "no pixel of `{}` reaches the alpha threshold of {threshold}; \
                 its highest alpha is {highest}",
                art.name
            );
            return Err(Error::content(&self.image, reason));
        }
        Ok(solid(
            &alpha,
            alpha.width(),
            |&alpha| alpha,
            fitting.alpha_threshold,
        ))
    }
}

/// The built-in bean. It is drawn at any size, so its shape is taken from a large drawing.
pub fn fit_bean(fitting: &Fitting) -> Fitted {
    let size = f64::from(bean::SIZE);
    let drawing = bean::silhouette(bean::SIZE * BEAN_MAGNIFICATION);
    let solid = solid_of(&drawing, fitting.alpha_threshold);
    let body = fitting.colliding(solid.clone());
    let is_whole = body.covers(&solid);
    let collider = match fitting.collider.fit(&body) {
        Collider::Circle { .. } if is_whole => Collider::Circle {
            center: Point::new(size, size) / 2.0,
            radius: size / 2.0,
        },
        magnified => magnified.map(shrink_point, shrink),
    };
    let body_bounds = Rect::enclosing(body.bounds().corners().map(shrink_point));
    let sprite = Sprite {
        name: "bean".into(),
        image: None,
        frame: None,
        cutout: Cutout::default(),
        width: bean::SIZE,
        height: bean::SIZE,
        pivot: fitting
            .pivot((bean::SIZE, bean::SIZE), None, body_bounds)
            .map(|at| rounded(at, 1.0)),
        collider,
        art_hull: (!is_whole).then(|| shrink_ring(solid.hull())),
        base: None,
    };
    Fitted {
        sprite,
        solid_size: size,
        shadow: None,
    }
}

/// A length in the large drawing of the bean, at the bean's own size and to a thousandth.
fn shrink(length: f64) -> f64 {
    rounded(length / f64::from(BEAN_MAGNIFICATION), 1000.0)
}

fn shrink_point(point: Point) -> Point {
    point.map(shrink)
}

fn shrink_ring(ring: Ring) -> Ring {
    ring.into_iter().map(shrink_point).collect()
}

fn padded((width, height): (u32, u32), padding: u32) -> (u32, u32) {
    let both_sides = padding.saturating_mul(2);
    (
        width.saturating_add(both_sides),
        height.saturating_add(both_sides),
    )
}

impl Fitting {
    /// The part of `mask` that collides: at least its lowest row.
    fn colliding(&self, mut mask: Mask) -> Mask {
        if let Some(share) = self.footprint {
            let bounds = mask.bounds();
            let rows = (bounds.size().y * share).round().max(1.0);
            mask.clear_above((bounds.max.y - rows) as usize);
        }
        mask
    }

    /// The layer's pivot, or else the sheet's, the footprint's centre or the image's.
    fn pivot(&self, (width, height): (u32, u32), of_sheet: Option<Point>, body: Rect) -> Point {
        let at = |x: f64, y: f64| Point::new(x * f64::from(width), y * f64::from(height));
        match (self.pivot, of_sheet) {
            (Some(Pivot::Bottom), _) => at(0.5, 1.0),
            (Some(Pivot::Shares(shares)), _) => at(shares.x, shares.y),
            (Some(Pivot::Collider), _) => body.center(),
            (None, Some(of_sheet)) => of_sheet,
            (None, None) if self.footprint.is_some() => body.center(),
            (Some(Pivot::Center), _) | (None, None) => at(0.5, 0.5),
        }
    }
}
