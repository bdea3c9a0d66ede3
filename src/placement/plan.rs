//! How one layer is to be placed: all that a layout does not need to remember.

use flate2::Crc;

use super::alignment::Alignment;
use crate::colour::Tint;
use crate::field::Mask;
use crate::geometry::Axes;

#[derive(Clone, Debug)]
pub struct Plan {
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
    pub jitter: f64,
    pub clusters: Option<u64>,
    pub cluster_radius: Option<f64>,
    pub mask: Option<Mask>,
    /// Whether every scale is multiplied by the largest factor at which the count fits.
    pub grows: bool,
    /// Multiplies the work of a packing.
    pub effort: f64,
}

impl Plan {
    /// Whether a sprite may take any turn in its range, with nothing added that it would lose.
    pub fn turns_freely(&self) -> bool {
        let is_whole_circle = self.rotate.high - self.rotate.low >= 360.0;
        self.rotate_step == 0.0
            && !self.rotate.is_fixed()
            && self.alignment.is_none()
            && (self.wobble == 0.0 || is_whole_circle)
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
            checksum.update(mask.pixels());
        }
        format!("{:08x}", checksum.sum())
    }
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
}

/// One of a layer's sprites.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its index among the setup's sprites.
    pub sprite: u16,
    /// What its random streams are keyed by. Unlike the sprite's name, no other layer can change it.
    pub key: String,
    pub weight: f64,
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
