//! Taking a sheet of motifs apart by what it shows.
//!
//! Each connected patch of visible pixels is an island, with all that it encloses. Small ones join
//! a neighbour that is near, and specks that have none go.

use image::{GrayImage, ImageBuffer, Pixel};

use super::Frame;
use crate::geometry::{Component, Components, Connectivity, Point, Raster, Rect};

/// A pixel connects its neighbours from this fraction of the highest alpha.
const FAINTEST: f64 = 0.125;
/// Fractions of a typical island's longer side. One that is smaller than this joins a neighbour.
const SMALL: f64 = 0.2;
/// One that is smaller than this goes, unless it can join a neighbour.
const SPECK: f64 = 0.08;
/// In a photograph, one that is smaller than this is dirt, and goes in any case.
const DIRT: f64 = 0.025;
/// How far off that neighbour may be.
const REACH: f64 = 0.1;
/// A patch that spans this fraction of the sheet, around or beside several others, is no motif of
/// theirs but a frame, or the table that the paper lies on.
const SPANNING: f64 = 0.8;
const SEVERAL: usize = 3;
/// The lengths of a step along a side and across a corner, in the chamfer metric.
const SIDE_STEP: u16 = 3;
const CORNER_STEP: u16 = 4;

/// The islands of a sheet, in reading order.
pub(super) struct Islands {
    territories: Territories,
    /// For each patch, the island that it is part of.
    island_of_patch: Vec<Option<usize>>,
    /// Around the visible pixels of each island.
    pub bounds: Vec<Rect>,
}

impl Islands {
    /// In a photograph, what lies around the paper is left out.
    pub fn find(alpha: &GrayImage, is_photograph: bool) -> Self {
        let raster = Raster::new(alpha.dimensions());
        let alpha = alpha.as_raw();
        let highest = alpha.iter().copied().max().unwrap_or(0);
        let threshold = ((f64::from(highest) * FAINTEST) as u8).max(1);
        let patches = raster.components(Connectivity::SidesAndCorners, |at| alpha[at] >= threshold);
        let typical = typical_side(raster, &patches.list);
        let mut grouping = Grouping::new(raster, &patches, typical);
        grouping.join_enclosed(is_photograph);
        if is_photograph {
            grouping.leaders = grouping.leaders_of_at_least(DIRT * typical);
        }
        grouping.join_neighbours(SMALL * typical, SMALL);
        let territories = grouping.join_neighbours(SPECK * typical, 1.0);
        let mut islands = Self {
            territories,
            island_of_patch: grouping.leaders_of_at_least(SPECK * typical),
            bounds: vec![Rect::EMPTY; patches.list.len()],
        };
        for pixel in (0..raster.area()).filter(|&pixel| alpha[pixel] > 0) {
            if let Some(island) = islands.owner(pixel) {
                islands.bounds[island] = islands.bounds[island].union(raster.square(pixel));
            }
        }
        islands.sort();
        islands
    }

    pub fn raster(&self) -> Raster {
        self.territories.raster
    }

    /// The island that a pixel is on or near.
    pub fn owner(&self, pixel: usize) -> Option<usize> {
        self.island_of_patch[self.territories.patch(pixel)?]
    }

    /// Whether a point is on an island or a speck, to within a pixel or two.
    pub fn is_on_land(&self, point: Point) -> bool {
        let raster = self.raster();
        raster.rect().grown(1.0).contains(point)
            && self.territories.distances[raster.pixel_at(point)] <= 2 * SIDE_STEP
    }

    pub fn frame(&self, island: usize) -> Frame {
        let bounds = self.bounds[island];
        let size = bounds.size();
        Frame::plain([bounds.min.x, bounds.min.y, size.x, size.y].map(|number| number as u32))
    }

    /// An island's frame of the sheet, without the others that reach into it.
    pub fn cut<P: Pixel<Subpixel = u8>>(
        &self,
        island: usize,
        sheet: &ImageBuffer<P, Vec<u8>>,
    ) -> ImageBuffer<P, Vec<u8>> {
        let frame = self.frame(island);
        let mut own = ImageBuffer::new(frame.width, frame.height);
        for (x, y, pixel) in own.enumerate_pixels_mut() {
            let (x, y) = (frame.x + x, frame.y + y);
            if self.owner(y as usize * self.raster().width + x as usize) == Some(island) {
                *pixel = sheet[(x, y)];
            }
        }
        own
    }

    /// Numbers the islands row by row, and each row from the left.
    fn sort(&mut self) {
        let bounds = &self.bounds;
        let mut unsorted: Vec<usize> = (0..bounds.len()).collect();
        unsorted.retain(|&island| !bounds[island].is_empty());
        unsorted.sort_by(|&a, &b| bounds[a].center().y.total_cmp(&bounds[b].center().y));
        let mut order = Vec::new();
        while let Some(&highest) = unsorted.first() {
            let in_row = |island: &mut usize| share_a_row(bounds[highest], bounds[*island]);
            let mut row: Vec<usize> = unsorted.extract_if(.., in_row).collect();
            row.sort_by(|&a, &b| bounds[a].center().x.total_cmp(&bounds[b].center().x));
            order.extend(row);
        }
        let mut places = vec![None; bounds.len()];
        for (place, &island) in order.iter().enumerate() {
            places[island] = Some(place);
        }
        for island in &mut self.island_of_patch {
            *island = island.and_then(|island| places[island]);
        }
        self.bounds = order.iter().map(|&island| bounds[island]).collect();
    }
}

/// Whether two lie side by side for a third of the lower one's height.
fn share_a_row(a: Rect, b: Rect) -> bool {
    let shared = a.max.y.min(b.max.y) - a.min.y.max(b.min.y);
    3.0 * shared >= a.size().y.min(b.size().y)
}

fn longer_side(patch: &Component) -> f64 {
    patch.bounds.size().x.max(patch.bounds.size().y)
}

/// The fractions of the sheet's width and height that a patch spans.
fn spans(raster: Raster, patch: &Component) -> Point {
    let size = patch.bounds.size();
    Point::new(size.x / raster.width as f64, size.y / raster.height as f64)
}

/// Whether a patch runs along the sheet's edge, as the table does around a photographed page.
fn is_surround(raster: Raster, patch: &Component) -> bool {
    let spans = spans(raster, patch);
    let along_longer_side = if raster.width > raster.height {
        spans.x
    } else {
        spans.y
    };
    let is_strip = spans.x.max(spans.y) == 1.0 && spans.x.min(spans.y) < SPECK;
    raster.touches_edge(patch) && (along_longer_side >= SPANNING || is_strip)
}

/// The longer side of the patch that the median pixel is in. Dust has too few pixels to count.
fn typical_side(raster: Raster, patches: &[Component]) -> f64 {
    let mut motifs: Vec<&Component> = patches.iter().collect();
    let spans_sheet =
        |patch: &Component| longer_side(patch) >= SPANNING * raster.longer_side() as f64;
    let is_sizeable =
        |patch: &Component| longer_side(patch) >= SPECK * SPANNING * raster.longer_side() as f64;
    if patches
        .iter()
        .filter(|patch| is_sizeable(patch) && !spans_sheet(patch))
        .count()
        >= SEVERAL
    {
        motifs.retain(|patch| !spans_sheet(patch));
    }
    motifs.sort_by(|a, b| longer_side(a).total_cmp(&longer_side(b)));
    let mut remaining = motifs.iter().map(|patch| patch.area).sum::<usize>() / 2;
    for patch in motifs {
        match remaining.checked_sub(patch.area) {
            Some(rest) => remaining = rest,
            None => return longer_side(patch),
        }
    }
    0.0
}

/// Patches on their way to being islands.
struct Grouping<'a> {
    raster: Raster,
    patches: &'a Components,
    typical_side: f64,
    /// For each patch, the one whose island it is part of; none if it is left out.
    leaders: Vec<Option<usize>>,
}

impl<'a> Grouping<'a> {
    fn new(raster: Raster, patches: &'a Components, typical_side: f64) -> Self {
        Self {
            raster,
            patches,
            typical_side,
            leaders: (0..patches.list.len()).map(Some).collect(),
        }
    }

    fn leaders_of_at_least(&self, side: f64) -> Vec<Option<usize>> {
        let is_large = |leader: &usize| longer_side(&self.patches.list[*leader]) >= side;
        self.leaders
            .iter()
            .map(|leader| leader.filter(is_large))
            .collect()
    }

    /// Gives each patch to the one that encloses it, as a face drawn in lines has its eyes.
    fn join_enclosed(&mut self, is_photograph: bool) {
        let Self {
            raster, patches, ..
        } = *self;
        let is_sheet = self
            .leaders_of_at_least(SMALL * self.typical_side)
            .iter()
            .flatten()
            .count()
            > SEVERAL;
        let gaps = raster.components(Connectivity::Sides, |pixel| patches.of(pixel).is_none());
        // Above the first pixel of anything lies what surrounds it.
        let above = |inner: &Component| inner.first_pixel.checked_sub(raster.width);
        let encloser = |patch: &Component| {
            let gap = &gaps.list[gaps.of(above(patch)?)?];
            patches
                .of(above(gap)?)
                .filter(|_| !raster.touches_edge(gap))
        };
        for (index, patch) in patches.list.iter().enumerate() {
            if is_photograph && is_sheet && is_surround(raster, patch) {
                self.leaders[index] = None;
            } else if let Some(outer) = encloser(patch) {
                let spans = spans(raster, &patches.list[outer]);
                let is_frame = is_sheet && spans.x.min(spans.y) >= SPANNING;
                if !is_frame && self.leaders[outer].is_some() {
                    self.leaders[index] = self.leaders[outer];
                }
            }
        }
    }

    /// Gives each island that is smaller than `side` to the nearest one that is not, within reach,
    /// if it has at most `fraction` of that one's side.
    fn join_neighbours(&mut self, side: f64, fraction: f64) -> Territories {
        let large = self.leaders_of_at_least(side);
        let seed = |pixel: usize| {
            self.patches
                .of(pixel)
                .filter(|&patch| large[patch].is_some())
        };
        let mut territories = Territories::new(self.raster, seed, REACH * self.typical_side);
        let mut nearest = vec![(u16::MAX, None); large.len()];
        for pixel in 0..self.raster.area() {
            let Some(patch) = self.patches.of(pixel) else {
                continue;
            };
            if let Some(leader) = self.leaders[patch]
                && let Some(neighbour) = territories.patch(pixel)
            {
                nearest[leader] =
                    nearest[leader].min((territories.distances[pixel], large[neighbour]));
            }
            territories.claim(pixel, patch);
        }
        let side_of = |patch: usize| longer_side(&self.patches.list[patch]);
        for leader in self.leaders.iter_mut().flatten() {
            if let (_, Some(neighbour)) = nearest[*leader]
                && side_of(*leader) <= fraction * side_of(neighbour)
            {
                *leader = neighbour;
            }
        }
        territories
    }
}

/// For each pixel, the nearest patch and the distance to it, by two passes of a chamfer mask.
struct Territories {
    raster: Raster,
    patches: Vec<u32>,
    distances: Vec<u16>,
    /// Pixels that are this far from every patch belong to none.
    limit: u16,
}

impl Territories {
    fn new(raster: Raster, seed: impl Fn(usize) -> Option<usize>, reach: f64) -> Self {
        let steps = (reach * f64::from(SIDE_STEP)) as u16;
        let limit = steps.clamp(2 * SIDE_STEP + 1, u16::MAX - CORNER_STEP);
        let mut territories = Self {
            raster,
            patches: vec![0; raster.area()],
            distances: vec![limit; raster.area()],
            limit,
        };
        for pixel in 0..raster.area() {
            match seed(pixel) {
                Some(patch) => territories.claim(pixel, patch),
                None => territories.learn(pixel, -1),
            }
        }
        for pixel in (0..raster.area()).rev() {
            territories.learn(pixel, 1);
        }
        territories
    }

    fn patch(&self, pixel: usize) -> Option<usize> {
        (self.distances[pixel] < self.limit).then_some(self.patches[pixel] as usize)
    }

    fn claim(&mut self, pixel: usize, patch: usize) {
        self.patches[pixel] = patch as u32;
        self.distances[pixel] = 0;
    }

    /// Takes the patch of a neighbour that comes before (-1) or after (1), if that is nearer.
    #[inline]
    fn learn(&mut self, pixel: usize, way: isize) {
        let Raster { width, height } = self.raster;
        let (x, y) = self.raster.position(pixel);
        let steps = [
            (way, 0, SIDE_STEP),
            (0, way, SIDE_STEP),
            (-1, way, CORNER_STEP),
            (1, way, CORNER_STEP),
        ];
        for (across, down, length) in steps {
            let column = x.wrapping_add_signed(across);
            let row = y.wrapping_add_signed(down);
            if column < width && row < height {
                let neighbour = row * width + column;
                if self.distances[neighbour] + length < self.distances[pixel] {
                    self.distances[pixel] = self.distances[neighbour] + length;
                    self.patches[pixel] = self.patches[neighbour];
                }
            }
        }
    }
}
