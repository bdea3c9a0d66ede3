//! How one layer is to be placed: all that a layout does not need to remember.

use flate2::Crc;

use super::alignment::Alignment;
use super::stream::Stream;
use crate::colour::Tint;
use crate::field::{Field, Tinting};
use crate::geometry::{Axes, Point, Steps};
use crate::layout::{Layer, Placement, Setup};

/// The significant digits of a scale that is worked out anew.
const SCALE_DIGITS: u32 = 6;

/// Such a scale, short enough to write.
pub fn rounded_scale(scale: f64) -> f64 {
    Steps::significant(scale, SCALE_DIGITS).round(scale)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// Mixed with the scene's.
    pub seed: Option<String>,
    pub amount: Amount,
    pub min_ratio: f64,
    /// At least one.
    pub members: Vec<Member>,
    /// Whether the members were given a size, so that the resolution of their art does not matter.
    pub is_sized: bool,
    pub scale: Span,
    pub rotate: Span,
    /// Zero is off.
    pub rotate_step: f64,
    pub alignment: Option<Alignment>,
    /// The most degrees that are added either way, last of all.
    pub wobble: f64,
    pub flip: Axes,
    /// At least one.
    pub tints: Vec<Tint>,
    pub lattice: Lattice,
    pub arrangement: Arrangement,
    pub jitter: f64,
    pub clusters: Option<u64>,
    pub cluster_radius: Option<f64>,
    /// The density: the product of the painted mask and the field.
    pub mask: Option<Field>,
    pub variation: Variation,
    /// Whether every scale is multiplied by the largest factor at which the count fits.
    pub grows: bool,
    /// Multiplies the work of a packing.
    pub effort: f64,
}

impl Plan {
    /// What all of a layer's random choices branch from.
    pub(super) fn stream(&self, setup: &Setup, layer: &Layer, is_rerolled: bool) -> Stream {
        let mut stream = Stream::new(&[&setup.seed, &layer.name]);
        if let Some(seed) = &self.seed {
            stream = stream.branch("seed").branch(seed);
        }
        if is_rerolled {
            stream = stream.branch("redone");
        }
        stream
    }

    /// Whether a sprite may take any turn in its range, with nothing added that it would lose.
    pub fn turns_freely(&self) -> bool {
        let is_whole_circle = self.rotate.high - self.rotate.low >= 360.0;
        self.rotate_step == 0.0
            && !self.rotate.is_fixed()
            && self.alignment.is_none()
            && (self.wobble == 0.0 || is_whole_circle)
    }

    /// The least of its turns, if a sprite may take any at all.
    pub fn turns_from(&self) -> Option<f64> {
        let is_whole_circle = self.rotate.high - self.rotate.low >= 360.0;
        (is_whole_circle && self.turns_freely()).then_some(self.rotate.low)
    }

    /// A checksum of all but the count and the threshold. Layouts store it, so how it is summed must not change.
    pub fn recipe(&self) -> String {
        let mut numbers = Vec::new();
        for member in &self.members {
            numbers.extend([member.weight, member.scale]);
        }
        numbers.extend([self.amount == Amount::Fill, self.flip.x, self.flip.y].map(f64::from));
        numbers.extend([self.scale.low, self.scale.high]);
        numbers.extend([self.rotate.low, self.rotate.high, self.rotate_step]);
        numbers.extend([self.jitter, f64::from(self.lattice as u8)]);
        numbers.push(self.clusters.unwrap_or(0) as f64);
        numbers.push(self.cluster_radius.unwrap_or(0.0));
        if self.grows {
            numbers.push(1.0);
        }
        if self.alignment.is_some() || self.wobble > 0.0 {
            numbers.extend([f64::from(self.alignment.is_some()), self.wobble]);
        }
        if let Amount::Spacing(spacing) = self.amount {
            numbers.push(spacing);
        }

        let Arrangement {
            columns,
            rows,
            round,
        } = &self.arrangement;
        if columns.is_some() || rows.is_some() {
            numbers.extend([columns, rows].map(|count| count.unwrap_or(0) as f64));
        }
        numbers.extend(round.iter().flatten().map(|&member| member as f64));

        let mut checksum = Crc::new();
        for number in numbers {
            checksum.update(&number.to_le_bytes());
        }
        if let Some(Alignment::Slope(field)) = &self.alignment {
            field.sum_into(&mut checksum);
        }
        for tint in &self.tints {
            checksum.update(&tint.0);
        }
        if let Some(mask) = &self.mask {
            mask.sum_into(&mut checksum);
        }
        self.variation.sum_into(&mut checksum);
        if let Some(seed) = &self.seed {
            checksum.update(seed.as_bytes());
        }
        format!("{:08x}", checksum.sum())
    }

    /// The plan with its distances to layers measured to these placements.
    pub fn measured(&self, setup: &Setup, placements: &[Placement]) -> Self {
        let mut plan = self.clone();
        for field in plan.fields_mut() {
            *field = setup.measured(field, placements);
        }
        plan
    }

    /// The tint that it has at a point, or else its first.
    pub fn tint_at(&self, point: Point) -> Tint {
        let tinting = self.variation.tinting.as_ref();
        tinting.map_or(self.tints[0], |tinting| tinting.at(point))
    }

    /// Every field that it reads.
    pub fn fields_mut(&mut self) -> Vec<&mut Field> {
        let mut fields = Vec::new();
        fields.extend(&mut self.mask);
        fields.extend(&mut self.variation.scale_by);
        if let Some(Tinting::Gradient { field, .. }) = &mut self.variation.tinting {
            fields.push(field);
        }
        if let Some(Alignment::Slope(field)) = &mut self.alignment {
            fields.push(field);
        }
        fields
    }

    /// Whether its density is more than a painted mask, which is followed only by chance.
    pub fn has_computed_density(&self) -> bool {
        self.mask.as_ref().is_some_and(|mask| !mask.is_image())
    }

    /// Whether sprites have tints to choose from, wherever they stand.
    pub fn deals_tints(&self) -> bool {
        self.tints.len() > 1 && self.variation.tinting.is_none()
    }

    /// The same for turns. A sprite that is aligned or tucked has its turn from its place.
    pub fn deals_turns(&self, layer: &Layer) -> bool {
        !self.rotate.is_fixed() && self.alignment.is_none() && layer.tuck.is_none()
    }
}

/// How a layer's sprites vary across the canvas, and from their neighbours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    /// Its value at a pivot picks the scale from the plan's range.
    pub scale_by: Option<Field>,
    pub scale_step: Option<f64>,
    pub tinting: Option<Tinting>,
    /// How far across a stand of one kind is.
    pub patches: Option<f64>,
    /// Whether neighbours are to differ.
    pub mixes: bool,
}

impl Variation {
    /// Each part has a letter before it. The default adds nothing.
    fn sum_into(&self, checksum: &mut Crc) {
        if let Some(field) = &self.scale_by {
            checksum.update(b"s");
            field.sum_into(checksum);
        }
        if let Some(tinting) = &self.tinting {
            checksum.update(b"t");
            tinting.sum_into(checksum);
        }
        for (letter, number) in [(b"q", self.scale_step), (b"p", self.patches)] {
            if let Some(number) = number {
                checksum.update(letter);
                checksum.update(&number.to_le_bytes());
            }
        }
        if self.mixes {
            checksum.update(b"m");
        }
    }
}

/// What was said of a grid's shape, and of the order of its sprites.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrangement {
    pub columns: Option<u64>,
    pub rows: Option<u64>,
    /// The indices of the members, which take the sites in these turns. None for a random order.
    pub round: Option<Vec<usize>>,
}

/// How many sprites a layer asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Count(u64),
    Coverage(f64),
    /// The coverage that is aimed at when nothing is asked for. One sprite is enough to pass.
    Unstated(f64),
    Fill,
    /// One for each open spot, of spots this far apart along a line. One sprite is enough to pass.
    Spacing(f64),
    /// As many as its parents are to have.
    PerParent,
}

impl Amount {
    /// Whether it comes to a number that does not depend on which spots are taken.
    pub fn is_counted(self) -> bool {
        !matches!(self, Self::Fill | Self::Spacing(_) | Self::PerParent)
    }
}

/// One of a layer's sprites.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its index among the setup's sprites.
    pub sprite: u16,
    /// What its random streams are keyed by. Unlike the sprite's name, no other layer can change it.
    pub key: String,
    pub weight: f64,
    /// Orders the members as they were listed.
    pub rank: usize,
    /// The scale that gives it the layer's size.
    pub scale: f64,
}

/// A range of numbers with both ends, or one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn fixed(value: f64) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub fn is_fixed(self) -> bool {
        self.low == self.high
    }

    pub fn times(self, factor: f64) -> Self {
        Self {
            low: self.low * factor,
            high: self.high * factor,
        }
    }

    /// The number this fraction of the way through.
    pub fn at(self, fraction: f64) -> f64 {
        self.low + (self.high - self.low) * fraction
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    Square,
    Hex,
    Brick,
    /// Brick on its side: every second column is dropped by half.
    HalfDrop,
}
