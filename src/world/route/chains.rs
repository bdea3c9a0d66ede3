//! The links between parts, and the anchors that no loop of them may part.
//!
//! Each anchor is tied to an earlier one by a straight *cut* with a random key. A loop parts the
//! two if it crosses their cut an odd number of times. So each link is labelled with the keys of
//! the cuts that it crosses, and a loop is allowed only if its labels cancel.

use super::forest::{Forest, Label};
use super::parts::{Cutter, Hold, Part, Parts};
use crate::geometry::{Point, Segment, Topology};

const NO_LINK: u32 = u32::MAX;
/// A cut's ends are moved by these odd amounts, so that it runs through no corner of anything.
const NUDGES: [Point; 2] = [Point::new(3.1e-5, 7.3e-5), Point::new(-5.7e-5, 1.9e-5)];
/// A cut is searched for links in at most this many pieces.
const MOST_PIECES: f64 = 4096.0;

/// Two parts that leave no room between them.
#[derive(Clone, Copy)]
struct Link {
    /// The later part, and the earlier one.
    ends: [u32; 2],
    /// For each of them, its link before this one.
    next: [u32; 2],
    /// Where the earlier part's copy is.
    tile: u8,
}

/// A cut, or on a canvas that repeats, one of its copies.
struct Cut {
    line: Segment,
    key: Label,
}

/// A free point that can be reached from the anchors, ready to become one.
pub struct Tie {
    point: Point,
    /// The cut with its copies; none for the first anchor.
    lines: Vec<Segment>,
    /// The parts that are on another side of the cut than their parents in the forest.
    astride: Vec<u32>,
}

/// What has been added on trial.
#[derive(Default)]
struct Staged {
    parts: Vec<Part>,
    links: Vec<Link>,
    tie: Option<Tie>,
}

pub struct Chains {
    pub parts: Parts,
    width: f64,
    cutter: Cutter,
    forest: Forest,
    links: Vec<Link>,
    /// For each part.
    latest_links: Vec<u32>,
    anchors: Vec<Point>,
    cuts: Vec<Cut>,
    staged: Staged,
    /// Spares an allocation for each part.
    found: Vec<Found>,
}

/// A part that another links to.
#[derive(Clone, Copy)]
struct Found {
    id: u32,
    tile: u8,
    label: Label,
}

impl Chains {
    pub fn new(topology: Topology, width: f64) -> Self {
        Self {
            parts: Parts::new(topology, width),
            width,
            cutter: Cutter::new(topology, width),
            forest: Forest::default(),
            links: Vec::new(),
            latest_links: Vec::new(),
            anchors: Vec::new(),
            cuts: Vec::new(),
            staged: Staged::default(),
            found: Vec::new(),
        }
    }

    pub fn anchors(&self) -> &[Point] {
        &self.anchors
    }

    /// The shortest line from each anchor to an earlier one, which may cross a seam.
    pub fn spanning_tree(&self) -> Vec<Segment> {
        let mut legs = Vec::new();
        for (index, &anchor) in self.anchors.iter().enumerate() {
            let earlier = self.anchors[..index].iter();
            let offsets = earlier.map(|&other| self.parts.topology.shortest(other - anchor));
            let least = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            legs.extend(least.map(|offset| Segment::new(anchor, anchor + offset)));
        }
        legs
    }

    /// The way of each link, and how firm the looser of its parts is.
    pub fn ways(&self) -> impl Iterator<Item = ([Segment; 2], Hold)> {
        self.links.iter().map(|link| {
            let [later, earlier] = link.ends.map(|id| self.parts.list[id as usize].hold);
            (self.way_of(link), later.min(earlier))
        })
    }

    fn way_of(&self, link: &Link) -> [Segment; 2] {
        let earlier = self.parts.get(link.ends[1], link.tile);
        self.parts.list[link.ends[0] as usize].way_to(&earlier, self.width)
    }

    fn links_of(&self, part: u32) -> impl Iterator<Item = u32> {
        let mut next = self.latest_links[part as usize];
        std::iter::from_fn(move || {
            let link = self.links.get(next as usize)?;
            let earlier = link.next[usize::from(link.ends[0] != part)];
            Some(std::mem::replace(&mut next, earlier))
        })
    }
}

/// Adding parts.
impl Chains {
    /// Adds all within `radius` of the edges, before there are anchors to part.
    pub fn add(&mut self, edges: impl Iterator<Item = Segment>, radius: f64, hold: Hold, gap: f64) {
        debug_assert!(self.anchors.is_empty());
        self.cutter.cut(edges, radius, hold);
        for index in 0..self.cutter.parts.len() {
            self.stage_part(self.cutter.parts[index], gap);
            self.commit();
        }
    }

    /// Adds the same on trial, linked to all within `gap` of it. False if that parts two anchors.
    #[inline]
    pub fn stage(
        &mut self,
        edges: impl Iterator<Item = Segment>,
        radius: f64,
        hold: Hold,
        gap: f64,
    ) -> bool {
        self.cutter.cut(edges, radius, hold);
        (0..self.cutter.parts.len()).all(|index| self.stage_part(self.cutter.parts[index], gap))
    }

    fn stage_part(&mut self, part: Part, gap: f64) -> bool {
        let id = (self.parts.list.len() + self.staged.parts.len()) as u32;
        let mut found = std::mem::take(&mut self.found);
        self.forest.push();
        self.staged.parts.push(part);
        self.find_links(&part, gap, &mut found);
        let stays_open = found.iter().all(|other| {
            self.staged.links.push(Link {
                ends: [id, other.id],
                next: [NO_LINK; 2],
                tile: other.tile,
            });
            self.forest.join(id, other.id, other.label)
        });
        self.found = found;
        stays_open
    }

    /// Whether [`Chains::stage`] would refuse this part.
    pub fn would_close(&self, part: &Part, gap: f64) -> bool {
        let mut found = Vec::new();
        self.find_links(part, gap, &mut found);
        let mut roots = Vec::with_capacity(found.len());
        for other in found {
            let (root, label) = self.forest.root(other.id);
            roots.push((root, label ^ other.label));
        }
        roots.sort_unstable();
        let mut pairs = roots.array_windows();
        pairs.any(|[a, b]| a.0 == b.0 && a.1 != b.1)
    }

    pub fn commit(&mut self) {
        self.forest.commit();
        self.staged.tie = None;
        for part in self.staged.parts.drain(..) {
            self.parts.push(part);
            self.latest_links.push(NO_LINK);
        }
        for mut link in self.staged.links.drain(..) {
            let id = self.links.len() as u32;
            link.next = link
                .ends
                .map(|end| std::mem::replace(&mut self.latest_links[end as usize], id));
            self.links.push(link);
        }
    }

    pub fn discard(&mut self) {
        self.forest.discard();
        self.staged.parts.clear();
        self.staged.links.clear();
        if let Some(tie) = self.staged.tie.take() {
            self.anchors.pop();
            self.cuts.truncate(self.cuts.len() - tie.lines.len());
            self.forest.relabel(&tie.astride, key(self.anchors.len()));
        }
    }

    /// Puts in `found` the parts that a new one links to, staged ones too.
    #[inline]
    fn find_links(&self, part: &Part, gap: f64, found: &mut Vec<Found>) {
        found.clear();
        let center = part.center();
        let reach = part.outer() + gap;
        let mut farthest_squared = reach * reach;
        let mut consider = |id, tile| {
            let other = self.staged_or_not(id, tile);
            if part.links_to(&other, gap) {
                farthest_squared = farthest_squared.max((other.center() - center).length_squared());
                found.push(Found { id, tile, label: 0 });
            }
        };
        self.parts.each_near(center, reach, &mut consider);
        let first_staged = self.parts.list.len();
        let end = first_staged + self.staged.parts.len();
        for id in first_staged..end {
            // The last is the part itself, which can meet only its repeats.
            for tile in usize::from(id + 1 == end)..self.parts.shifts.len() {
                consider(id as u32, tile as u8);
            }
        }
        for cut in &self.cuts {
            if cut.line.distance_squared(center) <= farthest_squared {
                for other in found.iter_mut() {
                    let way = part.way_to(&self.staged_or_not(other.id, other.tile), self.width);
                    other.label ^= if crosses(way, cut.line) { cut.key } else { 0 };
                }
            }
        }
    }

    #[inline]
    fn staged_or_not(&self, id: u32, tile: u8) -> Part {
        match (id as usize).checked_sub(self.parts.list.len()) {
            Some(index) => self.staged.parts[index].shifted(self.parts.shifts[usize::from(tile)]),
            None => self.parts.get(id, tile),
        }
    }
}

/// Adding anchors.
impl Chains {
    /// None if a disc cannot get from the anchors to this free point.
    pub fn tie(&self, point: Point) -> Option<Tie> {
        let topology = self.parts.topology;
        let distance = |anchor: Point| topology.shortest(anchor - point).length_squared();
        let anchors = self.anchors.iter().copied();
        let Some(nearest) = anchors.min_by(|&a, &b| distance(a).total_cmp(&distance(b))) else {
            return Some(Tie {
                point,
                lines: Vec::new(),
                astride: Vec::new(),
            });
        };
        // The way there may lead over any seam, and the cut must lead over the same.
        let shifts = self.parts.shifts.iter();
        let mut ends: Vec<Point> = shifts.map(|&shift| nearest + shift).collect();
        ends.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        ends.into_iter().find_map(|end| {
            let line = nudged(point, end);
            let astride = self.split(&self.links_across(line), point)?;
            Some(Tie {
                point,
                lines: self.copies(line),
                astride,
            })
        })
    }

    /// Adds an anchor on trial. It comes before any staged part.
    pub fn stage_anchor(&mut self, tie: Tie) {
        debug_assert!(self.staged.parts.is_empty() && self.staged.tie.is_none());
        let key = key(self.anchors.len());
        self.anchors.push(tie.point);
        self.forest.relabel(&tie.astride, key);
        let cuts = tie.lines.iter().map(|&line| Cut { line, key });
        self.cuts.extend(cuts);
        self.staged.tie = Some(tie);
    }

    pub fn clear_anchors(&mut self) {
        self.anchors.clear();
        self.cuts.clear();
        self.forest.clear_labels();
    }

    /// Whether no link runs between two free points, so that what reaches one reaches the other.
    pub fn are_side_by_side(&self, a: Point, b: Point) -> bool {
        let b = a + self.parts.topology.shortest(b - a);
        self.links_across(nudged(a, b)).is_empty()
    }

    /// A line and its repeats, as far as they may meet a link.
    fn copies(&self, line: Segment) -> Vec<Segment> {
        let topology = self.parts.topology;
        let shifts = topology.shifts_around(line.bounds(), f64::INFINITY);
        let shifts = shifts.into_iter().flatten();
        shifts
            .map(|shift| Segment::new(line.a - shift, line.b - shift))
            .collect()
    }

    /// In order, the links that cross a line an odd number of times.
    fn links_across(&self, line: Segment) -> Vec<u32> {
        let length = line.vector().length();
        let pieces = (length / self.width).ceil().clamp(1.0, MOST_PIECES);
        // A link keeps within half a width of its parts, and a little more if it was given leeway.
        let reach = length / pieces / 2.0 + self.width;
        let mut links = Vec::new();
        for piece in 0..pieces as u32 {
            let middle = line.a + line.vector() * ((f64::from(piece) + 0.5) / pieces);
            let home = self.parts.topology.home(middle);
            self.parts
                .each_near(home, reach, |id, _| links.extend(self.links_of(id)));
        }
        links.sort_unstable();
        links.dedup();
        let copies = self.copies(line);
        links.retain(|&link| {
            let way = self.way_of(&self.links[link as usize]);
            copies.iter().filter(|&&copy| crosses(way, copy)).count() % 2 == 1
        });
        links
    }

    /// Gives each part that is chained to the `crossed` links a side, such that only those join
    /// the two sides, and returns [`Tie::astride`]. None if a loop makes that impossible.
    fn split(&self, crossed: &[u32], from: Point) -> Option<Vec<u32>> {
        if crossed.is_empty() {
            return Some(Vec::new());
        }
        // A breadth-first search from nearby soon finds a small loop around the point.
        let distance = |id: u32| self.parts.list[id as usize].center().distance(from);
        let ends = crossed.iter().map(|&id| self.links[id as usize].ends[0]);
        let mut starts: Vec<u32> = ends.collect();
        starts.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));

        let mut sides: Vec<Option<bool>> = vec![None; self.parts.list.len()];
        let mut seen = Vec::new();
        let mut done = 0;
        for start in starts {
            if sides[start as usize].is_none() {
                sides[start as usize] = Some(false);
                seen.push(start);
            }
            while let Some(&part) = seen.get(done) {
                done += 1;
                for link in self.links_of(part) {
                    let [later, earlier] = self.links[link as usize].ends;
                    let other = if later == part { earlier } else { later };
                    let is_crossed = crossed.binary_search(&link).is_ok();
                    let side = sides[part as usize].map(|own| own ^ is_crossed);
                    match std::mem::replace(&mut sides[other as usize], side) {
                        None => seen.push(other),
                        known if known != side => return None,
                        Some(_) => {}
                    }
                }
            }
        }
        seen.retain(|&part| sides[part as usize] != sides[self.forest.parent(part) as usize]);
        Some(seen)
    }
}

fn nudged(from: Point, to: Point) -> Segment {
    Segment::new(from + NUDGES[0], to + NUDGES[1])
}

/// Whether a link's way crosses a line an odd number of times.
fn crosses(way: [Segment; 2], line: Segment) -> bool {
    way[0].crosses(line) != way[1].crosses(line)
}

/// The key of an anchor's cut, by SplitMix64 (Steele, Lea and Flood, 2014). Several keys cancel by
/// chance once in 2^64 times.
fn key(anchor: usize) -> Label {
    let mut bits = (anchor as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
