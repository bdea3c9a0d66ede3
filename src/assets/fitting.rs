//! From solid pixels to a sprite: its collider, pivot and base.

use super::solid::{solid, solid_of};
use super::source::Art;
use super::{Source, Sprite, bean};
use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::geometry::{Collider, ColliderKind, Mask, Point, Rect, Ring, rounded};

/// The point of a sprite that its position refers to, and that it turns around. It is rounded to whole pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pivot {
    /// The centre of the image.
    Center,
    /// The middle of the image's bottom edge.
    Bottom,
    /// Shares of the image's width and height, from its top left.
    Shares(Point),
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

#[derive(Clone, Debug)]
pub struct Fitted {
    pub sprite: Sprite,
    /// The longer side of the solid pixels.
    pub solid_size: f64,
}

impl Source {
    pub fn fit(&self, fitting: &Fitting) -> Result<Fitted> {
        let art = self.solid(&self.art, fitting)?;
        let stand_in = self
            .stand_in
            .as_ref()
            .map(|stand_in| self.solid(stand_in, fitting))
            .transpose()?;
        let body = fitting.colliding(stand_in.unwrap_or_else(|| art.clone()));
        let (width, height) = self.art.size;
        let (drawn, colliding) = (art.bounds(), body.bounds());
        let sprite = Sprite {
            name: self.name.clone(),
            image: Some(self.image.clone()),
            frame: self.frame,
            width,
            height,
            pivot: fitting.pivot(self.art.size, self.pivot, colliding),
            collider: fitting.collider.fit(&body),
            art_hull: (!body.covers(&art)).then(|| art.hull()),
            base: fitting
                .stands
                .then(|| [colliding.min.x, colliding.max.x].map(|x| Point::new(x, drawn.max.y))),
        };
        Ok(Fitted {
            sprite,
            solid_size: drawn.size().x.max(drawn.size().y),
        })
    }

    fn solid(&self, art: &Art, fitting: &Fitting) -> Result<Mask> {
        let alpha = art.alpha();
        let highest = alpha.iter().copied().max().unwrap_or(0);
        if let Some(threshold) = fitting
            .alpha_threshold
            .filter(|&threshold| threshold > highest)
        {
            let reason = format!(
                "no pixel of `{}` reaches the alpha threshold of {threshold}",
                art.name
            );
            return Err(Error::content(
                &self.image,
                format!("{reason}; its highest alpha is {highest}"),
            ));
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
    const DETAIL: u32 = 10;
    let size = f64::from(bean::SIZE);
    let shrink = |point: Point| point.map(|at| rounded(at / f64::from(DETAIL), 1000.0));
    let shrink_ring = |ring: Ring| ring.into_iter().map(shrink).collect::<Ring>();
    let shrink_radius = |radius: f64| rounded(radius / f64::from(DETAIL), 1000.0);
    let art = solid_of(
        &bean::draw(Tint::NONE, bean::SIZE * DETAIL),
        fitting.alpha_threshold,
    );
    let body = fitting.colliding(art.clone());
    let is_whole = body.covers(&art);
    let collider = match fitting.collider.fit(&body) {
        Collider::Circle { .. } if is_whole => Collider::Circle {
            center: Point::new(size, size) / 2.0,
            radius: size / 2.0,
        },
        Collider::Circle { center, radius } => Collider::Circle {
            center: shrink(center),
            radius: shrink_radius(radius),
        },
        Collider::Box { min, max } => Collider::Box {
            min: shrink(min),
            max: shrink(max),
        },
        Collider::Capsule { a, b, radius } => Collider::Capsule {
            a: shrink(a),
            b: shrink(b),
            radius: shrink_radius(radius),
        },
        Collider::Hull { points } => Collider::Hull {
            points: shrink_ring(points),
        },
        Collider::Outline { rings } => Collider::Outline {
            rings: rings.into_iter().map(shrink_ring).collect(),
        },
    };
    let sprite = Sprite {
        name: "bean".into(),
        image: None,
        frame: None,
        width: bean::SIZE,
        height: bean::SIZE,
        pivot: fitting.pivot(
            (bean::SIZE, bean::SIZE),
            None,
            Rect::enclosing(body.bounds().corners().map(shrink)),
        ),
        collider,
        art_hull: (!is_whole).then(|| shrink_ring(art.hull())),
        base: None,
    };
    Fitted {
        sprite,
        solid_size: size,
    }
}

impl Fitting {
    /// The part of `mask` that collides: at least its lowest row.
    fn colliding(&self, mut mask: Mask) -> Mask {
        if let Some(share) = self.footprint {
            let bounds = mask.bounds();
            mask.clear_above((bounds.max.y - (bounds.size().y * share).round().max(1.0)) as usize);
        }
        mask
    }

    fn pivot(&self, (width, height): (u32, u32), own: Option<Point>, colliding: Rect) -> Point {
        let at = |x: f64, y: f64| Point::new(x * f64::from(width), y * f64::from(height));
        let pivot = match self.pivot {
            Some(Pivot::Center) => at(0.5, 0.5),
            Some(Pivot::Bottom) => at(0.5, 1.0),
            Some(Pivot::Shares(shares)) => at(shares.x, shares.y),
            None => own
                .or(self.footprint.map(|_| colliding.center()))
                .unwrap_or(at(0.5, 0.5)),
        };
        pivot.map(|at| rounded(at, 1.0))
    }
}
