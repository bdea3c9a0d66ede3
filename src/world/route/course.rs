//! One route in one setup: what blocks it, what it must reach, and whether it does.

use super::chains::{Chains, Tie};
use super::figure::{Figure, PosedFigure};
use super::parts::{Hold, Part};
use crate::geometry::{Body, Collider, Point, Topology, Transform, islands, ring_edges};
use crate::layout::{Placement, Route, Setup, Waypoint};

/// A gap may be this much narrower than the disc, since regions are rounded when they are merged.
const TOLERANCE: f64 = 0.004;
/// New sprites leave this fraction more than the width, so that nothing has to scrape through. The
/// spots around a stop are as far apart, so that a way which placing has left is found again.
const LEEWAY: f64 = 1.0 / 32.0;

pub struct Course<'a> {
    pub setup: &'a Setup,
    pub route: &'a Route,
    pub topology: Topology,
    shifts: Vec<Point>,
    /// The collider of each sprite.
    sprites: Vec<Figure>,
    /// The shapes of obstacles and regions that block it.
    fixed: Vec<Figure>,
    /// The stops that are no sprites, the smallest first.
    places: Vec<Place>,
    /// For each layer, whether it blocks the route, and the waypoint that names it.
    layers: Vec<(bool, Option<&'a Waypoint>)>,
}

/// A point, or one connected piece of a region.
struct Place {
    waypoint: usize,
    figure: Figure,
    middle: Point,
}

/// Something that the disc must be able to touch.
#[derive(Clone, Copy)]
pub struct Stop<'c> {
    pub waypoint: &'c Waypoint,
    pub figure: PosedFigure<'c>,
    /// Where the disc stands if there is room. None for a sprite that blocks it.
    middle: Option<Point>,
}

/// The index among [`Course::stops`] of one that cannot be reached from the first.
pub struct Unreached(pub usize);

impl<'a> Course<'a> {
    pub fn new(setup: &'a Setup, route: &'a Route) -> Self {
        let topology = setup.canvas.topology();
        let obstacles = setup.obstacles.iter();
        let obstacles = obstacles.filter(|area| !route.ignore.contains(&area.name));
        let regions = route.blocked_by.iter();
        let regions = regions.filter_map(|name| setup.area_named(name));
        let fixed = obstacles.chain(regions).flat_map(|area| &area.shapes);
        let sprites = setup.sprites.iter().map(|sprite| &sprite.collider);
        let layers = setup.layers.iter().map(|layer| {
            let blocks = !route.ignore.contains(&layer.name);
            (blocks, route.waypoint_named(&layer.name))
        });
        Self {
            setup,
            route,
            topology,
            shifts: topology.shifts(),
            sprites: sprites.map(Figure::new).collect(),
            fixed: fixed.map(Figure::new).collect(),
            places: places(setup, route),
            layers: layers.collect(),
        }
    }

    /// Things that are less than this apart close the way between them.
    pub fn least_gap(&self) -> f64 {
        self.route.width - TOLERANCE
    }

    /// The same for a sprite that is being placed.
    pub fn ample_gap(&self) -> f64 {
        self.route.width * (1.0 + LEEWAY)
    }

    pub fn radius(&self) -> f64 {
        self.route.width / 2.0
    }

    pub fn is_blocked_by(&self, layer: u16) -> bool {
        self.layers[usize::from(layer)].0
    }

    /// Whether the layer blocks it, or is one that it goes through.
    pub fn concerns(&self, layer: u16) -> bool {
        let (blocks, waypoint) = self.layers[usize::from(layer)];
        blocks || waypoint.is_some()
    }

    /// A placement's collider, with its centre on the canvas if that repeats.
    pub fn figure(&self, placement: &Placement) -> PosedFigure<'_> {
        let figure = &self.sprites[usize::from(placement.sprite)];
        let posed = figure.posed(self.setup.transform(placement));
        posed.shifted(self.topology.shift_home(posed.center()))
    }

    /// All that blocks the route but the canvas's edges.
    pub fn blockers(
        &self,
        placements: &[Placement],
    ) -> impl Iterator<Item = (PosedFigure<'_>, Hold)> {
        let fixed = self.fixed.iter();
        let fixed = fixed.map(|figure| (figure.posed(Transform::IDENTITY), Hold::Fixed));
        let blocking = placements
            .iter()
            .filter(|placement| self.is_blocked_by(placement.layer));
        fixed.chain(blocking.map(|placement| (self.figure(placement), hold(placement))))
    }

    /// The points and regions, and then the sprites.
    pub fn stops(&self, placements: &[Placement]) -> Vec<Stop<'_>> {
        let places = self.places.iter().map(|place| Stop {
            waypoint: &self.route.through[place.waypoint],
            figure: place.figure.posed(Transform::IDENTITY),
            middle: Some(place.middle),
        });
        let sprites = placements.iter().filter_map(|one| self.stop_at(one));
        places.chain(sprites).collect()
    }

    /// None unless the route goes through the placement's layer.
    pub fn stop_at(&self, placement: &Placement) -> Option<Stop<'_>> {
        let (blocks, waypoint) = self.layers[usize::from(placement.layer)];
        let waypoint = waypoint?;
        let figure = self.figure(placement);
        Some(Stop {
            waypoint,
            figure,
            middle: (!blocks).then(|| figure.center()),
        })
    }

    /// Where a stop is, to tell people.
    pub fn position(&self, stop: &Stop) -> Point {
        let middle = stop.middle.unwrap_or_else(|| stop.figure.center());
        self.topology.home(middle)
    }

    /// Whether a figure, or one of its repeats, is less than `distance` from a point.
    pub fn reaches(&self, figure: PosedFigure, point: Point, distance: f64) -> bool {
        let mut shifts = self.shifts.iter();
        shifts.any(|&shift| figure.reaches(point - shift, distance))
    }
}

/// Judging all placements at once.
impl Course<'_> {
    /// The links between all that blocks, with no anchors yet.
    pub fn chains(&self, placements: &[Placement]) -> Chains {
        let mut chains = Chains::new(self.topology, self.route.width);
        let gap = self.least_gap();
        let walls = self.topology.walls(0.0).corners();
        chains.add(ring_edges(&walls), 0.0, Hold::Fixed, gap);
        for (figure, hold) in self.blockers(placements) {
            chains.add(figure.edges(), figure.shape().radius(), hold, gap);
        }
        chains
    }

    /// The links, with an anchor at each stop, if the route is open.
    pub fn open(&self, placements: &[Placement]) -> Result<Chains, Unreached> {
        let mut chains = self.chains(placements);
        let stops = self.stops(placements);
        let Some((first, others)) = stops.split_first() else {
            return Ok(chains);
        };
        // Any side of the first stop may be the one that leads to the others.
        let sides = self.sides(&chains, first);
        let starts: Vec<Point> = sides
            .filter(|&spot| !self.is_buried(spot, placements))
            .collect();
        let mut farthest = 0;
        for start in starts {
            chains.clear_anchors();
            if let Some(tie) = chains.tie(start) {
                chains.stage_anchor(tie);
                chains.commit();
            }
            let unreached = others.iter().position(|stop| {
                let is_reached = self.stage_stop(&mut chains, stop, placements);
                chains.commit();
                !is_reached
            });
            match unreached {
                Some(index) => farthest = farthest.max(index + 1),
                None => return Ok(chains),
            }
        }
        Err(Unreached(farthest))
    }

    /// Whether a point is inside something, however far from its edges.
    fn is_buried(&self, point: Point, placements: &[Placement]) -> bool {
        let mut blockers = self.blockers(placements);
        blockers.any(|(figure, _)| self.reaches(figure, point, 0.0))
    }

    /// Free points from which the disc touches a stop. Of a row with no link between them, only the
    /// first is given.
    fn sides<'s>(&'s self, chains: &'s Chains, stop: &Stop<'s>) -> impl Iterator<Item = Point> {
        let radius = self.radius();
        let middle = stop.middle.filter(|&at| stop.figure.reaches(at, radius));
        let around = stop.figure.spots_around(radius, LEEWAY * self.route.width);
        // The last spot that was looked at, and how far around it all is free.
        let mut last: Option<(Point, f64)> = None;
        middle.into_iter().chain(around).filter_map(move |spot| {
            let spot = self.topology.home(spot);
            if last.is_some_and(|(last, room)| last.distance(spot) < room) {
                return None;
            }
            let (spot, room) = self.free_spot_at(chains, spot)?;
            let before = last.replace((spot, room));
            let is_known = before.is_some_and(|(last, _)| chains.are_side_by_side(last, spot));
            (!is_known).then_some(spot)
        })
    }

    /// The spot and the room that the disc has to spare there. One that is only just blocked is
    /// moved aside, which finds the middle of a corridor that is no wider than the disc.
    fn free_spot_at(&self, chains: &Chains, mut spot: Point) -> Option<(Point, f64)> {
        let (mut clearance, away) = chains.parts.clearance(spot);
        let lack = self.radius() - clearance;
        if lack > 0.0 && lack <= LEEWAY * self.radius() {
            spot = self.topology.home(spot + away * lack);
            clearance = chains.parts.clearance(spot).0;
        }
        let room = clearance - self.radius();
        let is_free = room >= -TOLERANCE / 4.0 && self.topology.walls(0.0).contains(spot);
        is_free.then_some((spot, room))
    }
}

/// Judging one more.
impl Course<'_> {
    /// Adds a placement to `chains` on trial. False if it would close the route or be out of reach.
    /// `placed` is what they hold, and `gap` what the placement must leave.
    #[inline]
    pub fn stage(
        &self,
        chains: &mut Chains,
        placement: &Placement,
        placed: &[Placement],
        gap: f64,
    ) -> bool {
        let blocks = self.is_blocked_by(placement.layer);
        let figure = self.figure(placement);
        let mut anchors = chains.anchors().iter();
        if blocks && anchors.any(|&anchor| self.reaches(figure, anchor, gap / 2.0)) {
            return false;
        }
        if let Some(stop) = self.stop_at(placement)
            && !self.stage_stop(chains, &stop, placed)
        {
            return false;
        }
        let radius = figure.shape().radius();
        !blocks || chains.stage(figure.edges(), radius, hold(placement), gap)
    }

    /// Whether any new sprite that covers this disc is refused.
    pub fn refuses_disc(&self, chains: &Chains, center: Point, radius: f64) -> bool {
        let gap = self.ample_gap();
        let center = self.topology.home(center);
        let mut anchors = chains.anchors().iter();
        anchors.any(|&anchor| self.topology.shortest(anchor - center).length() < radius + gap / 2.0)
            || chains.would_close(&Part::disc(center, radius), gap)
    }

    /// Whether the disc can get to a stop from the anchors.
    pub fn can_reach(&self, chains: &Chains, stop: &Stop, placed: &[Placement]) -> bool {
        self.is_at_an_anchor(chains, stop) || self.tie(chains, stop, placed).is_some()
    }

    /// [`Course::can_reach`], and if so, stages an anchor that keeps it so.
    fn stage_stop(&self, chains: &mut Chains, stop: &Stop, placed: &[Placement]) -> bool {
        if self.is_at_an_anchor(chains, stop) {
            return true;
        }
        let tie = self.tie(chains, stop, placed);
        tie.map(|tie| chains.stage_anchor(tie)).is_some()
    }

    fn is_at_an_anchor(&self, chains: &Chains, stop: &Stop) -> bool {
        let mut anchors = chains.anchors().iter();
        anchors.any(|&anchor| self.reaches(stop.figure, anchor, self.radius()))
    }

    fn tie(&self, chains: &Chains, stop: &Stop, placed: &[Placement]) -> Option<Tie> {
        // From an anchor, the edges of whatever buries a spot are in the way.
        let is_first = chains.anchors().is_empty();
        self.sides(chains, stop)
            .filter(|&spot| !is_first || !self.is_buried(spot, placed))
            .find_map(|spot| chains.tie(spot))
    }
}

fn hold(placement: &Placement) -> Hold {
    if placement.is_pinned() {
        Hold::Pinned
    } else {
        Hold::Loose
    }
}

fn places(setup: &Setup, route: &Route) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, waypoint) in route.through.iter().enumerate() {
        let colliders = match waypoint {
            &Waypoint::Point(point) => vec![Collider::Circle {
                center: setup.canvas.topology().home(point),
                radius: 0.0,
            }],
            Waypoint::Named(name) => {
                let area = setup.area_named(name);
                pieces(area.map_or(&[], |area| &area.shapes))
            }
        };
        places.extend(colliders.iter().map(|collider| Place {
            waypoint: index,
            figure: Figure::new(collider),
            middle: Body::new(collider).inner[0].center,
        }));
    }
    places.sort_by(|a, b| a.figure.shape.area().total_cmp(&b.figure.shape.area()));
    places
}

/// The connected pieces of a region.
fn pieces(shapes: &[Collider]) -> Vec<Collider> {
    if matches!(shapes, [only] if !matches!(only, Collider::Outline { .. })) {
        return shapes.to_vec();
    }
    let islands = islands(shapes).into_iter();
    islands.map(|rings| Collider::Outline { rings }).collect()
}
