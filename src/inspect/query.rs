//! What lies at a point, in a rectangle or along a ray.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::error::{Error, Result, unknown};
use crate::files::composed;
use crate::geometry::{Point, Posed, Rect, Region, Shape, Span, Sweep, Transform, rounded};
use crate::layout::{Area, Layout};
use crate::limits;
use crate::world::World;
use crate::world::{Discs, Group};

/// How many times a question may go round a canvas that wraps.
const MOST_LAPS: f64 = 32.0;
/// A ray is searched piece by piece, in at most this many.
const MOST_PIECES: f64 = 4096.0;

/// A layout prepared for many questions; see [`Layout::query`].
///
/// Colliders answer, not art, and touching is not hitting. A canvas that wraps repeats without end.
pub struct Query<'a> {
    world: World<'a>,
    layers: Vec<u16>,
    areas: Vec<(Target, &'a str, Region)>,
}

/// One thing that a question met. It serializes as in `beans query --report json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// What sort of thing it is.
    pub kind: Target,
    /// The name of the sprite, obstacle or zone.
    pub name: &'a str,
    /// A sprite's index in [`Layout::placements`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placement: Option<usize>,
    /// A sprite's layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<&'a str>,
    /// What a ray did here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Crossing>,
    /// Pixels from the start of a ray, to four decimals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// Where a ray, or the centre of a swept circle, has got to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<Point>,
}

/// The sorts of things in a layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// A placement.
    Sprite,
    /// An obstacle.
    Obstacle,
    /// A zone, which blocks nothing.
    Zone,
}

/// What happens along a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Crossing {
    /// It meets a sprite or an obstacle, or starts in one.
    Hit,
    /// It enters a zone, or starts in one.
    Enter,
    /// It leaves a zone.
    Leave,
}

impl Layout {
    /// Indexes the layout for questions about points, rectangles and rays.
    pub fn query(&self) -> Query<'_> {
        let setup = &self.setup;
        let kinds = [
            (Target::Obstacle, &setup.obstacles),
            (Target::Zone, &setup.zones),
        ];
        let areas = kinds.into_iter().flat_map(|(kind, areas)| {
            areas.iter().map(move |Area { name, shapes, .. }| {
                (kind, &**name, Region::new(shapes, &[Point::ZERO]))
            })
        });
        Query {
            world: World::holding(setup, self.placements.clone()),
            layers: (0..setup.layers.len() as u16).collect(),
            areas: areas.collect(),
        }
    }
}

impl<'a> Query<'a> {
    /// Leaves a layer, an obstacle or a zone out of all answers from now on.
    ///
    /// # Errors
    /// If the layout has none of this name.
    pub fn ignore(&mut self, name: &str) -> Result<()> {
        let (setup, name) = (self.world.setup, composed(name));
        let areas = setup
            .obstacles
            .iter()
            .chain(&setup.zones)
            .map(|area| area.name.as_str());
        let known = setup
            .layers
            .iter()
            .map(|layer| layer.name.as_str())
            .chain(areas);
        if !known.clone().any(|known| known == name) {
            return Err(Error::option(
                "ignore",
                unknown("layer, obstacle or zone", &name, known),
            ));
        }
        self.layers
            .retain(|&layer| setup.layers[usize::from(layer)].name != name);
        self.areas.retain(|area| area.1 != name);
        Ok(())
    }

    /// What lies less than `radius` from a point, or at it: sprites in the layout's order, obstacles, then zones.
    ///
    /// # Errors
    /// If a number is not finite or is past the limits, or the radius is negative.
    pub fn point(&self, at: Point, radius: f64) -> Result<Vec<Hit<'a>>> {
        check_numbers("point", [at, at], radius)?;
        self.overlapping(&Shape::capsule(at, at, 0.0), radius)
    }

    /// What overlaps the rectangle with these opposite corners, in the same order as for [`Query::point`].
    ///
    /// # Errors
    /// If a number is not finite or is past the limits.
    pub fn rect(&self, corner: Point, opposite: Point) -> Result<Vec<Hit<'a>>> {
        check_numbers("rect", [corner, opposite], 0.0)?;
        let rect = Rect::enclosing([corner, opposite]);
        let is_flat = rect.area() == 0.0;
        let shape = if is_flat {
            Shape::capsule(corner, opposite, 0.0)
        } else {
            Shape::polygon(vec![rect.corners().into()])
        };
        self.overlapping(&shape, 0.0)
    }

    /// What a circle of `radius` meets as it moves in a straight line, nearest first; a ray if the radius is zero.
    ///
    /// A sprite is listed where it is first hit, an obstacle each time it is, and a zone at each way in and out.
    ///
    /// # Errors
    /// If a number is not finite or is past the limits, or the radius is negative.
    pub fn ray(&self, from: Point, to: Point, radius: f64) -> Result<Vec<Hit<'a>>> {
        check_numbers("ray", [from, to], radius)?;
        let sweep = Sweep::new(from, to, radius);
        let mut laps = self.laps(sweep.bounds())?;
        let canvas = Rect::new(Point::ZERO, self.world.setup.canvas.size());
        laps.retain(|&lap| {
            lap == Point::ZERO || sweep.passes(canvas.grown(canvas.size().length()).shifted(lap))
        });
        let mut hits = Vec::new();
        let mut note = |hit: Hit<'a>, event, distance| {
            let short = |value| rounded(value, 1e4);
            let (distance, point) = (Some(short(distance)), Some(sweep.at(distance).map(short)));
            hits.push(Hit {
                event: Some(event),
                distance,
                point,
                ..hit
            });
        };
        for &lap in &laps {
            let sweep = sweep.shifted(-lap);
            let discs = |cell: f64| {
                let pieces = (sweep.length() / cell.max(radius))
                    .ceil()
                    .clamp(1.0, MOST_PIECES);
                let half = sweep.length() / pieces / 2.0;
                let center = move |piece| sweep.at(half * f64::from(2 * piece + 1));
                (0..pieces as u32).map(move |piece| Discs::unsure(center(piece), half + radius))
            };
            for (id, posed) in self.sprites_near(discs) {
                sweep
                    .through(&posed)
                    .first()
                    .inspect(|span| note(self.sprite_hit(id), Crossing::Hit, span.enter));
            }
        }
        for &(kind, name, ref region) in &self.areas {
            let spans = laps
                .iter()
                .flat_map(|&lap| sweep.shifted(-lap).through_region(region));
            for Span { enter, leave } in Span::joined(spans.collect()) {
                note(
                    Hit::of(kind, name),
                    if kind == Target::Zone {
                        Crossing::Enter
                    } else {
                        Crossing::Hit
                    },
                    enter,
                );
                if kind == Target::Zone && leave < sweep.length() {
                    note(Hit::of(kind, name), Crossing::Leave, leave);
                }
            }
        }
        hits.sort_by(|a, b| {
            a.distance
                .unwrap_or(0.0)
                .total_cmp(&b.distance.unwrap_or(0.0))
        });
        Ok(hits)
    }

    fn overlapping(&self, shape: &Shape, reach: f64) -> Result<Vec<Hit<'a>>> {
        let (bounds, laps) = (shape.bounds(), self.laps(shape.bounds().grown(reach))?);
        let probe = |lap: Point| shape.posed(Transform::IDENTITY.shifted(-lap));
        let mut ids = BTreeSet::new();
        for &lap in &laps {
            let disc = Discs::unsure(bounds.center() - lap, bounds.size().length() / 2.0 + reach);
            let near = self.sprites_near(|_| std::iter::once(disc));
            ids.extend(
                near.filter(|(_, posed)| posed.closer_than(&probe(lap), reach))
                    .map(|(id, _)| id),
            );
        }
        let is_met = |region: &Region| {
            laps.iter()
                .any(|&lap| region.closer_than(&probe(lap), reach))
        };
        let areas = self
            .areas
            .iter()
            .filter(|area| is_met(&area.2))
            .map(|&(kind, name, _)| Hit::of(kind, name));
        Ok(ids
            .into_iter()
            .map(|id| self.sprite_hit(id))
            .chain(areas)
            .collect())
    }

    /// The offsets of the repeats of the canvas whose contents may reach into `bounds`.
    fn laps(&self, bounds: Rect) -> Result<Vec<Point>> {
        let canvas = &self.world.setup.canvas;
        let along = |wraps: bool, min: f64, max: f64, side: f64| {
            if wraps && max - min > MOST_LAPS * side {
                return Err(Error::limit(
                    "the reach of this query",
                    "32 times round a canvas that wraps",
                ));
            }
            let laps = if wraps {
                (min / side).floor() as i32 - 1..=(max / side).floor() as i32 + 1
            } else {
                0..=0
            };
            Ok(laps.map(move |lap| f64::from(lap) * side))
        };
        let xs = along(canvas.wrap.x, bounds.min.x, bounds.max.x, canvas.size().x)?;
        let ys = along(canvas.wrap.y, bounds.min.y, bounds.max.y, canvas.size().y)?;
        Ok(ys
            .flat_map(|y| xs.clone().map(move |x| Point::new(x, y)))
            .collect())
    }

    /// In order, the sprites that may meet the discs which `discs` gives for a hash's cell size. Seams are not crossed.
    fn sprites_near<D>(&self, discs: impl Fn(f64) -> D) -> impl Iterator<Item = (u32, Posed<'_>)>
    where
        D: Iterator<Item = Discs>,
    {
        let (crowd, mut ids) = (&self.world.crowd, BTreeSet::new());
        for hash in self
            .layers
            .iter()
            .flat_map(|&layer| crowd.hashes(Group::Layer(layer)))
        {
            for disc in discs(hash.cell_size()) {
                hash.any(disc, &mut 0, |id| {
                    ids.insert(id);
                    false
                });
            }
        }
        ids.into_iter().map(|id| (id, crowd.figure_of(id).posed()))
    }

    fn sprite_hit(&self, id: u32) -> Hit<'a> {
        let (setup, placement) = (
            self.world.setup,
            &self.world.crowd.placements()[id as usize],
        );
        let sprite = Hit::of(Target::Sprite, &setup.sprite(placement).name);
        Hit {
            placement: Some(id as usize),
            layer: Some(&setup.layer(placement).name),
            ..sprite
        }
    }
}

impl<'a> Hit<'a> {
    fn of(kind: Target, name: &'a str) -> Self {
        Self {
            kind,
            name,
            placement: None,
            layer: None,
            event: None,
            distance: None,
            point: None,
        }
    }
}

fn check_numbers(option: &str, points: [Point; 2], radius: f64) -> Result<()> {
    let limit = limits::LENGTH;
    if !points
        .iter()
        .all(|point| point.x.abs() <= limit && point.y.abs() <= limit)
    {
        return Err(Error::option(
            option,
            format!("coordinates must be from -{limit} to {limit}"),
        ));
    }
    if !(0.0..=limit).contains(&radius) {
        return Err(Error::option(
            "radius",
            format!("must be from 0 to {limit}"),
        ));
    }
    Ok(())
}
