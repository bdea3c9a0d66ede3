//! What lies at a point, in a rectangle or along a ray.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::error::{Error, Result, unknown};
use crate::files::composed;
use crate::geometry::{Point, Posed, Rect, Region, Shape, Span, Sweep, Transform, rounded};
use crate::layout::{Layout, MapObject};
use crate::limits;
use crate::world::{Discs, Group, World};

/// How many times a question may go round a canvas that wraps.
const MOST_TILES: f64 = 32.0;
/// A ray is searched piece by piece, in at most this many.
const MOST_PIECES: f64 = 4096.0;

/// A layout prepared for many questions; see [`Layout::query`].
///
/// Colliders answer, not art, and touching is not hitting. A canvas that wraps repeats without end.
pub struct Query<'a> {
    world: World<'a>,
    objects: &'a [MapObject],
    layers: Vec<u16>,
    areas: Vec<NamedRegion<'a>>,
    /// The regions that layers avoid or that block routes, and that were not asked about.
    avoided: BTreeSet<&'a str>,
}

/// An obstacle or a zone.
struct NamedRegion<'a> {
    kind: Target,
    name: &'a str,
    region: Region,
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
    /// A sprite's id in the editor, on a dressed map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<u32>,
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
        let mut areas = Vec::new();
        for (kind, list) in [
            (Target::Obstacle, &setup.obstacles),
            (Target::Zone, &setup.zones),
        ] {
            for area in list {
                let region = Region::new(&area.shapes, &[Point::ZERO]);
                areas.push(NamedRegion {
                    kind,
                    name: &area.name,
                    region,
                });
            }
        }
        let mut avoided = BTreeSet::new();
        for Layout { setup, .. } in self.scenes() {
            let of_layers = setup.layers.iter().flat_map(|layer| &layer.avoid);
            let of_routes = setup.routes.iter().flat_map(|route| &route.blocked_by);
            avoided.extend(of_layers.chain(of_routes).map(String::as_str));
        }
        for obstacle in &setup.obstacles {
            avoided.remove(obstacle.name.as_str());
        }
        Query {
            avoided,
            world: World::holding(setup, self.placements.clone()),
            objects: self.objects(),
            layers: (0..setup.layers.len() as u16).collect(),
            areas,
        }
    }
}

impl<'a> Query<'a> {
    /// Leaves a layer, an obstacle or a zone out of all answers from now on.
    ///
    /// # Errors
    /// If the layout has none of this name.
    pub fn ignore(&mut self, name: &str) -> Result<()> {
        let setup = self.world.setup;
        let name = composed(name);
        let areas = setup
            .obstacles
            .iter()
            .chain(&setup.zones)
            .chain(&setup.areas)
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
        self.areas.retain(|area| area.name != name);
        self.avoided.remove(name.as_str());
        Ok(())
    }

    /// Has a zone, or another region that the layout stores, answer as an obstacle from now on.
    ///
    /// # Errors
    /// If the layout has none of this name.
    pub fn blocked_by(&mut self, name: &str) -> Result<()> {
        let setup = self.world.setup;
        let name = composed(name);
        let Some(area) = setup.area_named(&name) else {
            let known = setup.zones.iter().chain(&setup.areas);
            let unknown = unknown("region", &name, known.map(|area| area.name.as_str()));
            let reason = format!("{unknown}\na layout stores only the regions that its scene uses");
            return Err(Error::option("blocked-by", reason));
        };
        self.areas.retain(|other| other.name != name);
        self.avoided.remove(name.as_str());
        let first_zone = self
            .areas
            .partition_point(|other| other.kind == Target::Obstacle);
        let blocking = NamedRegion {
            kind: Target::Obstacle,
            name: &area.name,
            region: Region::new(&area.shapes, &[Point::ZERO]),
        };
        self.areas.insert(first_zone, blocking);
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
        let canvas = Rect::new(Point::ZERO, self.world.setup.canvas.size());
        // Sprites and areas may stick out of their own tile.
        let contents = canvas.grown(canvas.size().length());
        let mut tiles = self.tiles_around(sweep.bounds())?;
        tiles.retain(|&tile| tile == Point::ZERO || sweep.passes(contents.shifted(tile)));

        let mut hits = Vec::new();
        for &tile in &tiles {
            let local = sweep.shifted(-tile);
            for (id, shape) in self.sprites_near(&|cell| discs_along(&local, radius, cell)) {
                if let Some(span) = local.through(&shape).first() {
                    hits.push(self.sprite_hit(id).along(&sweep, Crossing::Hit, span.enter));
                }
            }
        }
        for area in &self.areas {
            let hit = Hit::of(area.kind, area.name);
            let spans = tiles
                .iter()
                .flat_map(|&tile| sweep.shifted(-tile).through_region(&area.region));
            for Span { enter, leave } in Span::joined(spans.collect()) {
                if area.kind == Target::Obstacle {
                    hits.push(hit.along(&sweep, Crossing::Hit, enter));
                    continue;
                }
                hits.push(hit.along(&sweep, Crossing::Enter, enter));
                if leave < sweep.length() {
                    hits.push(hit.along(&sweep, Crossing::Leave, leave));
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

    /// The regions on the way of a [`ray`](Self::ray) that layers avoid, such as a lake. They are
    /// no hits unless the query is [`blocked_by`](Self::blocked_by) them.
    ///
    /// # Errors
    /// As for a ray.
    pub fn avoided_along(&self, from: Point, to: Point, radius: f64) -> Result<Vec<&'a str>> {
        check_numbers("ray", [from, to], radius)?;
        let sweep = Sweep::new(from, to, radius);
        let tiles = self.tiles_around(sweep.bounds())?;
        let is_crossed = |name: &&str| {
            let shapes = self
                .world
                .setup
                .area_named(name)
                .map_or(&[][..], |area| &area.shapes);
            let region = Region::new(shapes, &[Point::ZERO]);
            tiles
                .iter()
                .any(|&tile| !sweep.shifted(-tile).through_region(&region).is_empty())
        };
        Ok(self.avoided.iter().copied().filter(is_crossed).collect())
    }

    fn overlapping(&self, shape: &Shape, reach: f64) -> Result<Vec<Hit<'a>>> {
        let bounds = shape.bounds();
        let mut ids = BTreeSet::new();
        let mut probes = Vec::new();
        for tile in self.tiles_around(bounds.grown(reach))? {
            let probe = shape.posed(Transform::IDENTITY.shifted(-tile));
            let disc =
                Discs::outer_only(bounds.center() - tile, bounds.size().length() / 2.0 + reach);
            for (id, sprite) in self.sprites_near(&|_| vec![disc]) {
                if sprite.closer_than(&probe, reach) {
                    ids.insert(id);
                }
            }
            probes.push(probe);
        }
        let mut hits: Vec<Hit> = ids.into_iter().map(|id| self.sprite_hit(id)).collect();
        for area in &self.areas {
            if probes
                .iter()
                .any(|probe| area.region.closer_than(probe, reach))
            {
                hits.push(Hit::of(area.kind, area.name));
            }
        }
        Ok(hits)
    }

    /// The offsets of the repeats of the canvas whose contents may reach into `bounds`.
    fn tiles_around(&self, bounds: Rect) -> Result<Vec<Point>> {
        let shifts = self.world.index.topology.shifts_around(bounds, MOST_TILES);
        shifts.ok_or_else(|| {
            Error::limit(
                "the reach of this query",
                "32 times round a canvas that wraps",
            )
        })
    }

    /// In order, the sprites that may meet the discs which `discs_for` gives for a hash's cell size.
    /// Seams are not crossed.
    fn sprites_near(&self, discs_for: &dyn Fn(f64) -> Vec<Discs>) -> Vec<(u32, Posed<'_>)> {
        let index = &self.world.index;
        let mut ids = BTreeSet::new();
        for hash in self
            .layers
            .iter()
            .flat_map(|&layer| index.hashes(Group::Layer(layer)))
        {
            for disc in discs_for(hash.cell_size()) {
                hash.any(disc, &mut 0, |id| {
                    ids.insert(id);
                    false
                });
            }
        }
        ids.into_iter()
            .map(|id| (id, index.collider_of(id).shape()))
            .collect()
    }

    fn sprite_hit(&self, id: u32) -> Hit<'a> {
        let setup = self.world.setup;
        let placement = &self.world.placements()[id as usize];
        Hit {
            placement: Some(id as usize),
            object: self.objects.get(id as usize).map(|object| object.id),
            layer: Some(&setup.layer(placement).name),
            ..Hit::of(Target::Sprite, &setup.sprite(placement).name)
        }
    }
}

/// Discs of about a cell's size that together cover a sweep of this radius.
fn discs_along(sweep: &Sweep, radius: f64, cell: f64) -> Vec<Discs> {
    let pieces = (sweep.length() / cell.max(radius))
        .ceil()
        .clamp(1.0, MOST_PIECES);
    let half = sweep.length() / pieces / 2.0;
    let centers = (0..pieces as u32).map(|piece| sweep.at(half * f64::from(2 * piece + 1)));
    centers
        .map(|center| Discs::outer_only(center, half + radius))
        .collect()
}

impl<'a> Hit<'a> {
    /// The same thing, as a sweep meets it after `distance`.
    fn along(&self, sweep: &Sweep, event: Crossing, distance: f64) -> Self {
        Self {
            event: Some(event),
            distance: Some(rounded(distance, 1e4)),
            point: Some(sweep.at(distance).map(|value| rounded(value, 1e4))),
            ..*self
        }
    }

    fn of(kind: Target, name: &'a str) -> Self {
        Self {
            kind,
            name,
            placement: None,
            object: None,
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
