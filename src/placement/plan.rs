//! How one layer is to be placed: all that a layout does not need to remember.

use flate2::Crc;

use crate::colour::Tint;
use crate::field::Mask;
use crate::layout::Axes;

#[derive(Clone, Debug)]
pub struct Plan {
    pub amount: Amount,
    pub min_ratio: f64,
    /// At least one.
    pub members: Vec<Member>,
    pub scale: Span,
    pub rotate: Span,
    /// Zero is off.
    pub rotate_step: f64,
    pub flip: Axes,
    /// At least one.
    pub tints: Vec<Tint>,
    pub lattice: Lattice,
    pub jitter: f64,
    pub clusters: Option<u64>,
    pub cluster_radius: Option<f64>,
    pub mask: Option<Mask>,
}

impl Plan {
    /// A checksum of all but the count and the threshold. Layouts store it, so how it is summed must not change.
    pub fn recipe(&self) -> String {
        let Self {
            scale,
            rotate,
            rotate_step,
            flip,
            jitter,
            ..
        } = *self;
        let mut sum = Crc::new();
        let members = self
            .members
            .iter()
            .flat_map(|member| [member.weight, member.scale]);
        let switches = [self.amount == Amount::Fill, flip.x, flip.y].map(f64::from);
        let numbers = [
            scale.low,
            scale.high,
            rotate.low,
            rotate.high,
            rotate_step,
            jitter,
            f64::from(self.lattice as u8),
        ];
        let clusters = [
            self.clusters.unwrap_or(0) as f64,
            self.cluster_radius.unwrap_or(0.0),
        ];
        members
            .chain(switches)
            .chain(numbers)
            .chain(clusters)
            .for_each(|number| sum.update(&number.to_le_bytes()));
        self.tints.iter().for_each(|tint| sum.update(&tint.0));
        self.mask.iter().for_each(|mask| sum.update(mask.pixels()));
        format!("{:08x}", sum.sum())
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

    /// The number this share of the way through.
    pub fn at(self, share: f64) -> f64 {
        self.low + (self.high - self.low) * share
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

impl Lattice {
    pub const NAMED: [(&str, Self); 4] = [
        ("square", Self::Square),
        ("hex", Self::Hex),
        ("brick", Self::Brick),
        ("half-drop", Self::HalfDrop),
    ];
}
