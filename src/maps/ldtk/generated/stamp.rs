//! What an entity was written for. It has that as text, in a hidden field.

use std::fmt;

use crate::geometry::Point;
use crate::limits;

#[derive(Clone, Copy)]
pub struct Stamp {
    /// Its place in the layout's list.
    pub index: u32,
    /// In the level's pixels.
    pub at: Point,
    /// The entity's, in whole pixels.
    pub size: Point,
    /// The exact scale, which that is rounded from.
    pub scale: f64,
    pub pin: Pin,
    /// The checksum of the entity's iid, which a copy has another of.
    pub owner: u32,
    /// The checksum of its list of zones.
    pub zones: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pin {
    None,
    ByHand,
    /// Held to no rule but that it overlaps no other sprite.
    Free,
    /// Free, and put there by the scene.
    OfScene,
}

impl Stamp {
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.split(' ').map(|word| word.parse().ok());
        let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
        let [index, x, y, width, height, scale, pin, owner, zones] = numbers.try_into().ok()?;
        let at = Point::new(x, y);
        let is_sound = scale > 0.0 && scale <= limits::LENGTH && at.length() <= limits::LENGTH;
        let pins = [Pin::None, Pin::ByHand, Pin::Free, Pin::OfScene];
        is_sound.then_some(Self {
            index: index as u32,
            at,
            size: Point::new(width, height),
            scale,
            pin: *pins.get(pin as usize)?,
            owner: owner as u32,
            zones: zones as u32,
        })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, size, .. } = self;
        write!(f, "{} {} {} {} {} ", self.index, at.x, at.y, size.x, size.y)?;
        write!(
            f,
            "{} {} {} {}",
            self.scale, self.pin as u8, self.owner, self.zones
        )
    }
}
