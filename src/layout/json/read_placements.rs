//! Reading the list of placements, which may come before the names that it uses.

use std::borrow::Cow;
use std::collections::HashMap;

use super::cursor::{COORDINATE, Cursor};
use super::unknown::{Unknown, push_member};
use crate::colour::Tint;
use crate::error::{Result, unknown};
use crate::files::composed;
use crate::geometry::{Point, Pose};
use crate::layout::{Layout, Placement, Setup, Tag};
use crate::limits;

/// The members that a placement must have, and then those that it may have.
const KEYS: [&str; 11] = [
    "layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones", "pinned",
];
const REQUIRED: usize = 4;

/// Placements and tags whose indices count names in the order that they were first met.
#[derive(Default)]
pub struct Placements<'a> {
    list: Vec<Placement>,
    tags: Vec<Tag>,
    unknown: Vec<(u32, String)>,
    layers: Names<'a>,
    sprites: Names<'a>,
    zones: Names<'a>,
    /// For each sprite, its largest scale and the placement that has it.
    largest: Vec<(f64, Cursor<'a>)>,
}

impl<'a> Placements<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let mut placements = Self::default();
        cursor.items(|cursor| placements.read_one(cursor))?;
        Ok(placements)
    }

    fn read_one(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let (start, index) = (*cursor, self.list.len() as u32);
        let mut new = Placement {
            pose: Pose::at(Point::ZERO),
            layer: 0,
            sprite: 0,
            tint: Tint::NONE,
            pinned: false,
        };
        let (mut given, mut unknown) = ([false; KEYS.len()], String::new());
        cursor.members(|key, value| {
            let Some(known) = KEYS.iter().position(|known| *known == key) else {
                return value.raw().map(|raw| push_member(&mut unknown, &key, raw));
            };
            if known >= REQUIRED && value.skip("null") {
                return Ok(());
            }
            if std::mem::replace(&mut given[known], true) {
                return Err(value.mistake(format!("`{key}` is given twice")));
            }
            match &*key {
                "layer" => new.layer = self.layers.read(value)?,
                "sprite" => new.sprite = self.sprites.read(value)?,
                "x" => new.pose.at.x = value.number(COORDINATE)?,
                "y" => new.pose.at.y = value.number(COORDINATE)?,
                "rotation" => new.pose.rotation = value.number(COORDINATE)?,
                "scale" => new.pose.scale = value.number(1.0 / limits::LENGTH..=limits::LENGTH)?,
                "flip_x" => new.pose.flip_x = value.flag()?,
                "flip_y" => new.pose.flip_y = value.flag()?,
                "tint" => new.tint = read_tint(value)?,
                "zones" => value.items(|zone| {
                    self.zones.read(zone).map(|zone| {
                        self.tags.push(Tag {
                            placement: index,
                            zone,
                        })
                    })
                })?,
                _ => new.pinned = value.flag()?,
            }
            Ok(())
        })?;
        if let Some(missing) = given[..REQUIRED].iter().position(|given| !given) {
            return Err(start.mistake(format!("`{}` is missing", KEYS[missing])));
        }
        if u64::from(index) == limits::PLACEMENTS {
            return Err(start.mistake("this placement is past the limit of 50 million sprites"));
        }
        self.list
            .try_reserve(1)
            .map_err(|_| start.mistake("there is no memory for more placements"))?;
        self.list.push(new);
        match self.largest.get_mut(usize::from(new.sprite)) {
            Some(largest) if largest.0 < new.pose.scale => *largest = (new.pose.scale, start),
            Some(_) => {}
            None => self.largest.push((new.pose.scale, start)),
        }
        if !unknown.is_empty() {
            self.unknown.push((index, unknown));
        }
        Ok(())
    }

    pub fn into_layout(mut self, setup: Setup, saved_len: u64, unknown: Unknown) -> Result<Layout> {
        let layers = self
            .layers
            .resolve("layer", setup.layers.iter().map(|layer| &layer.name))?;
        let sprites = self
            .sprites
            .resolve("sprite", setup.sprites.iter().map(|sprite| &sprite.name))?;
        let zones = self
            .zones
            .find_in(setup.zones.iter().map(|zone| &zone.name));
        for (&sprite, (scale, place)) in sprites.iter().zip(&self.largest) {
            let sprite = &setup.sprites[usize::from(sprite)];
            let size = sprite.rect().union(sprite.collider.bounds()).size() * *scale;
            if size.x.max(size.y) > limits::LENGTH {
                let (name, limit) = (&sprite.name, limits::LENGTH);
                return Err(place.mistake(format!(
                    "this scale takes `{name}` past the limit of {limit} pixels"
                )));
            }
        }
        for placement in &mut self.list {
            placement.layer = layers[usize::from(placement.layer)];
            placement.sprite = sprites[usize::from(placement.sprite)];
        }
        // Tags follow from geometry, so one that names a deleted zone is merely stale.
        self.tags.retain_mut(|tag| {
            zones[usize::from(tag.zone)]
                .map(|zone| tag.zone = zone)
                .is_some()
        });
        self.tags.sort_unstable();
        self.tags.dedup();
        let unknown = Unknown {
            placements: self.unknown,
            ..unknown
        };
        Ok(Layout {
            saved_len,
            setup,
            placements: self.list,
            tags: self.tags,
            unknown,
        })
    }
}

/// Every bean has a tint, so the form that we write skips the parser of all CSS colours.
fn read_tint(value: &mut Cursor) -> Result<Tint> {
    let mut ahead = *value;
    let text = ahead.string()?;
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
    let add = |sum: u32, digit: u8| Some(sum << 4 | char::from(digit).to_digit(16)?);
    let Some([_, tint @ ..]) = digits
        .and_then(|digits| digits.bytes().try_fold(0, add))
        .map(u32::to_be_bytes)
    else {
        return value.parsed();
    };
    *value = ahead;
    Ok(Tint(tint))
}

/// The names of one kind, each with the place where it was first met.
#[derive(Default)]
struct Names<'a> {
    met: Vec<(Cow<'a, str>, Cursor<'a>)>,
    indices: HashMap<Cow<'a, str>, u16>,
    latest: u16,
}

impl<'a> Names<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<u16> {
        let (start, name) = (*cursor, cursor.string()?);
        if self
            .met
            .get(usize::from(self.latest))
            .is_none_or(|(latest, _)| *latest != name)
        {
            if self.met.len() > limits::KINDS {
                return Err(start.mistake(format!(
                    "a layout holds at most {} names of a kind",
                    limits::KINDS
                )));
            }
            self.latest = *self.indices.entry(name.clone()).or_insert_with(|| {
                self.met.push((name, start));
                (self.met.len() - 1) as u16
            });
        }
        Ok(self.latest)
    }

    /// The index in `known` of each name that was met, if it is there.
    fn find_in<'k>(&self, known: impl Iterator<Item = &'k String>) -> Vec<Option<u16>> {
        let indices: HashMap<&str, u16> = known.map(String::as_str).zip(0..=u16::MAX).collect();
        self.met
            .iter()
            .map(|(name, _)| indices.get(&*composed(name)).copied())
            .collect()
    }

    /// [`Names::find_in`], where each must be there.
    fn resolve<'k>(
        &self,
        kind: &str,
        known: impl Iterator<Item = &'k String> + Clone,
    ) -> Result<Vec<u16>> {
        let found = self.find_in(known.clone()).into_iter().zip(&self.met);
        let missing = |(name, place): &(Cow<str>, Cursor)| {
            place.mistake(unknown(kind, name, known.clone().map(String::as_str)))
        };
        found
            .map(|(index, met)| index.ok_or_else(|| missing(met)))
            .collect()
    }
}
