//! From solid pixels to a sprite: its collider, pivot and base.

use super::art::Art;
use super::shadow::Shadow;
use super::solid::{solid, solid_of};
use super::{Source, Sprite, bean};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::geometry::{Collider, ColliderKind, Mask, Point, Rect, Ring, rounded};

/// How many times its own size the bean is drawn to trace it: a finer shape, for a slower start.
const BEAN_MAGNIFICATION: u32 = 10;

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

impl Source {
    pub fn fit(&self, fitting: &Fitting) -> Result<Fitted> {
        let solid = self.solid(&self.art, fitting)?;
        let shape = match &self.stand_in {
            Some(stand_in) => self.solid(stand_in, fitting)?,
            None => solid.clone(),
        };
        let body = fitting.colliding(shape);
        let solid_bounds = solid.bounds();
        let body_bounds = body.bounds();
        let base =
            [body_bounds.min.x, body_bounds.max.x].map(|x| Point::new(x, solid_bounds.max.y));
        let (width, height) = self.art.size;
        let sprite = Sprite {
            name: self.name.clone(),
            image: Some(self.image.clone()),
            frame: self.frame,
            width,
            height,
            pivot: fitting.pivot(self.art.size, self.pivot, body_bounds),
            collider: fitting.collider.fit(&body),
            art_hull: (!body.covers(&solid)).then(|| solid.hull()),
            base: fitting.stands.then_some(base),
        };
        Ok(Fitted {
            sprite,
            solid_size: solid_bounds.size().x.max(solid_bounds.size().y),
            shadow: Shadow::of(&self.art.alpha(), &solid),
        })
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
    let drawing = bean::draw(Tint::NONE, bean::SIZE * BEAN_MAGNIFICATION);
    let solid = solid_of(&drawing, fitting.alpha_threshold);
    let body = fitting.colliding(solid.clone());
    let is_whole = body.covers(&solid);
    let collider = match fitting.collider.fit(&body) {
        Collider::Circle { .. } if is_whole => Collider::Circle {
            center: Point::new(size, size) / 2.0,
            radius: size / 2.0,
        },
        magnified => shrink_collider(magnified),
    };
    let body_bounds = Rect::enclosing(body.bounds().corners().map(shrink_point));
    let sprite = Sprite {
        name: "bean".into(),
        image: None,
        frame: None,
        width: bean::SIZE,
        height: bean::SIZE,
        pivot: fitting.pivot((bean::SIZE, bean::SIZE), None, body_bounds),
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

fn shrink_collider(collider: Collider) -> Collider {
    match collider {
        Collider::Circle { center, radius } => Collider::Circle {
            center: shrink_point(center),
            radius: shrink(radius),
        },
        Collider::Box { min, max } => Collider::Box {
            min: shrink_point(min),
            max: shrink_point(max),
        },
        Collider::Capsule { a, b, radius } => Collider::Capsule {
            a: shrink_point(a),
            b: shrink_point(b),
            radius: shrink(radius),
        },
        Collider::Hull { points } => Collider::Hull {
            points: shrink_ring(points),
        },
        Collider::Outline { rings } => Collider::Outline {
            rings: rings.into_iter().map(shrink_ring).collect(),
        },
    }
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
        let pivot = match (self.pivot, of_sheet) {
            (Some(Pivot::Bottom), _) => at(0.5, 1.0),
            (Some(Pivot::Shares(shares)), _) => at(shares.x, shares.y),
            (Some(Pivot::Collider), _) => body.center(),
            (None, Some(of_sheet)) => of_sheet,
            (None, None) if self.footprint.is_some() => body.center(),
            (Some(Pivot::Center), _) | (None, None) => at(0.5, 0.5),
        };
        pivot.map(|at| rounded(at, 1.0))
    }
}
