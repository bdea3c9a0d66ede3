//! Where a route is closed, and the few sprites without which it would be open.

use super::course::{Course, Stop, Unreached};
use super::parts::Hold;
use super::trail::{Step, Trail};
use crate::geometry::{BoxTree, Point, Rect, rounded};
use crate::layout::{Placement, Route, Setup, Waypoint};

/// Up to this many culprits are each tried once more, to see whether they could stay.
const RETRIED_CULPRITS: usize = 12;

/// Why a route is closed.
pub struct Closure {
    /// The stop that the disc starts from; none if there is no room for it at `to`, the first.
    pub from: Option<String>,
    /// One that it cannot get to, in words.
    pub to: String,
    /// Where the best way is barred.
    pub at: Point,
    pub cause: Cause,
    /// In order, the placements without which it is open.
    pub culprits: Vec<usize>,
    /// Those of them that are stops which the map shuts in, each with a point that it leaves open.
    pub stranded: Vec<(usize, Point)>,
    /// Points of the best way that the other culprits crowd.
    pub narrows: Vec<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It is closed with no sprite placed.
    Map,
    /// It is closed with only the pinned ones.
    Pins,
    Sprites,
}

impl Closure {
    /// Quicker than [`Closure::of`], where it does not matter why.
    pub fn is_open(setup: &Setup, route: &Route, placements: &[Placement]) -> bool {
        Course::new(setup, route).open(placements).is_ok()
    }

    /// None if the route is open.
    pub fn of(setup: &Setup, route: &Route, placements: &[Placement]) -> Option<Self> {
        let course = Course::new(setup, route);
        let unreached = course.open(placements).err()?;
        if let Err(unreached) = course.open(&[]) {
            let trail = Trail::on(&course, &[]);
            return Some(Self::new(&course, &[], &trail, unreached, Cause::Map));
        }
        let pins = those(placements, |id| placements[id].is_pinned());
        let cause = match course.open(&pins) {
            Ok(_) => Cause::Sprites,
            Err(_) => Cause::Pins,
        };
        let inquiry = Inquiry {
            course: &course,
            placements,
            trail: Trail::on(&course, placements),
            blames_pins: cause == Cause::Pins,
        };
        let stranded = inquiry.stranded();
        let blockers = inquiry.blockers(&stranded);
        let mut culprits = [&stranded[..], &blockers].concat();
        culprits.sort_unstable();
        let refuges = stranded.iter().map(|&id| (id, inquiry.refuge(id)));
        Some(Self {
            culprits,
            stranded: refuges.collect(),
            narrows: inquiry.narrows(&blockers),
            ..Self::new(&course, placements, &inquiry.trail, unreached, cause)
        })
    }

    fn new(
        course: &Course,
        placements: &[Placement],
        trail: &Trail,
        Unreached(index): Unreached,
        cause: Cause,
    ) -> Self {
        let stops = course.stops(placements);
        let own_leg = trail.legs.iter().filter(|leg| leg.stop == index);
        let mut legs = own_leg.chain(&trail.legs);
        let barred = legs.find_map(|leg| firmest_bar(&leg.steps));
        let at = barred.filter(|_| index > 0);
        Self {
            from: (index > 0).then(|| describe(course, &stops[0])),
            to: describe(course, &stops[index]),
            at: whole(at.unwrap_or_else(|| course.position(&stops[index]))),
            cause,
            culprits: Vec::new(),
            stranded: Vec::new(),
            narrows: Vec::new(),
        }
    }
}

fn describe(course: &Course, stop: &Stop) -> String {
    match stop.waypoint {
        Waypoint::Point(Point { x, y }) => format!("({x}, {y})"),
        Waypoint::Named(name) => {
            let Point { x, y } = whole(course.position(stop));
            format!("`{name}` at ({x}, {y})")
        }
    }
}

fn whole(point: Point) -> Point {
    point.map(|value| rounded(value, 1.0))
}

/// The middle of the first stretch that is barred by the firmest thing.
fn firmest_bar(steps: &[Step]) -> Option<Point> {
    let firmest = steps.iter().filter_map(|step| step.barred_by).max()?;
    let mut stretches = steps.chunk_by(|a, b| a.barred_by == b.barred_by);
    let stretch = stretches.find(|stretch| stretch[0].barred_by == Some(firmest))?;
    Some(stretch[stretch.len() / 2].at)
}

fn those(placements: &[Placement], is_chosen: impl Fn(usize) -> bool) -> Vec<Placement> {
    let ids = (0..placements.len()).filter(|&id| is_chosen(id));
    ids.map(|id| placements[id]).collect()
}

/// The search for culprits. The trail suggests them, and the chains decide.
struct Inquiry<'i> {
    course: &'i Course<'i>,
    placements: &'i [Placement],
    trail: Trail,
    blames_pins: bool,
}

impl Inquiry<'_> {
    /// The sprites that are stops, and out of reach even if no other sprite is placed.
    fn stranded(&self) -> Vec<usize> {
        let Ok(chains) = self.course.open(&[]) else {
            return Vec::new();
        };
        let ids = 0..self.placements.len();
        ids.filter(|&id| {
            let stop = self.course.stop_at(&self.placements[id]);
            stop.is_some_and(|stop| !self.course.can_reach(&chains, &stop, &[]))
        })
        .collect()
    }

    /// The nearest point to a sprite that the trail gets to before the map bars it.
    fn refuge(&self, id: usize) -> Point {
        let at = self.placements[id].pose.at;
        let mut open: Vec<Point> = Vec::new();
        for leg in &self.trail.legs {
            let steps = leg.steps.iter();
            let before = open.len();
            let unbarred = steps.take_while(|step| step.barred_by != Some(Hold::Fixed));
            open.extend(unbarred.map(|step| step.at));
            if open.len() - before < leg.steps.len() {
                // Its last stretch is right at the wall, and later legs may start behind that.
                let stretch = (self.course.route.width / self.trail.precision) as usize;
                open.truncate(open.len().saturating_sub(stretch).max(1));
                break;
            }
        }
        let nearest = open
            .into_iter()
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        nearest.unwrap_or(at)
    }

    /// Few sprites without which, and without those that are `gone`, the route is open.
    fn blockers(&self, gone: &[usize]) -> Vec<usize> {
        let barred = self.trail.steps().filter(|step| step.barred_by.is_some());
        let everyone = (0..self.placements.len()).collect();
        let ever_more_suspects = [self.near(barred), self.near(self.trail.steps()), everyone];
        let mut blockers = ever_more_suspects
            .into_iter()
            .find_map(|suspects| self.refused_among(suspects, gone))
            .unwrap_or_default();
        if blockers.len() <= RETRIED_CULPRITS {
            for id in blockers.clone() {
                let stays = |other| other == id || !blockers.contains(&other);
                let rest = those(self.placements, |id| stays(id) && !gone.contains(&id));
                if self.course.open(&rest).is_ok() {
                    blockers.retain(|&other| other != id);
                }
            }
        }
        blockers
    }

    /// Puts the suspects back one by one, and gives those that would close the route. None if it is
    /// closed without them too.
    fn refused_among(&self, mut suspects: Vec<usize>, gone: &[usize]) -> Option<Vec<usize>> {
        let is_pinned = |id: usize| self.placements[id].is_pinned();
        suspects.retain(|&id| (self.blames_pins || !is_pinned(id)) && !gone.contains(&id));
        suspects.sort_by_key(|&id| !is_pinned(id));
        let mut is_absent = vec![false; self.placements.len()];
        for &id in suspects.iter().chain(gone) {
            is_absent[id] = true;
        }
        let mut present = those(self.placements, |id| !is_absent[id]);
        let mut chains = self.course.open(&present).ok()?;
        let gap = self.course.least_gap();
        suspects.retain(|&id| {
            let placement = &self.placements[id];
            let stays = self.course.stage(&mut chains, placement, &present, gap);
            if stays {
                chains.commit();
                present.push(*placement);
            } else {
                chains.discard();
            }
            !stays
        });
        Some(suspects)
    }

    /// The sprites that a disc at one of these steps may touch, the farthest first.
    fn near<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<usize> {
        let reach = self.course.radius() + self.trail.precision;
        let shifts = self.course.topology.shifts();
        let copies = steps.flat_map(|step| shifts.iter().map(|&shift| step.at + shift));
        let points = BoxTree::new(copies.collect(), |&point| Rect::new(point, point));
        let mut near = Vec::new();
        for (id, placement) in self.placements.iter().enumerate() {
            let figure = self.course.figure(placement);
            let mut least = reach;
            points.each(figure.shape().rough_bounds().grown(reach), |&point| {
                least = least.min(figure.distance_within(point, 2.0 * reach));
            });
            if least < reach {
                near.push((least, id));
            }
        }
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().map(|(_, id)| id).collect()
    }

    fn narrows(&self, blockers: &[usize]) -> Vec<Point> {
        let reach = self.course.radius() + self.trail.precision / 2.0;
        let figures: Vec<_> = blockers
            .iter()
            .map(|&id| self.course.figure(&self.placements[id]))
            .collect();
        let points = self.trail.steps().map(|step| step.at);
        points
            .filter(|&point| {
                let mut figures = figures.iter();
                figures.any(|&figure| self.course.reaches(figure, point, reach))
            })
            .collect()
    }
}
