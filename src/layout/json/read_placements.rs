//! Reading the list of placements, which may come before the names that it uses.

use super::cursor::{COORDINATE, Cursor, POSITIVE};
use super::names::Names;
use super::unknown::{Unknown, member, properties_member, push_member};
use crate::assets::Sprite;
use crate::colour::Tint;
use crate::error::Result;
use crate::geometry::{Point, Pose, Rect};
use crate::layout::{Hold, Layout, Placement, Setup, Tag};
use crate::limits;

/// The members that a placement must have, and then those that it may have.
const KEYS: [&str; 12] = [
    "layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones",
    "pinned", "free",
];
const REQUIRED_KEYS: usize = 4;

/// In [`KEYS`]. The usual ones are matched without a call to compare them.
#[inline(always)]
fn position_of(key: &str) -> Option<usize> {
    match key {
        "layer" => Some(0),
        "sprite" => Some(1),
        "x" => Some(2),
        "y" => Some(3),
        "rotation" => Some(4),
        "scale" => Some(5),
        _ => KEYS.iter().position(|known| *known == key),
    }
}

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
    largest_scales: Vec<(f64, Cursor<'a>)>,
}

impl<'a> Placements<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let mut placements = Self::default();
        cursor.items(|cursor| placements.read_one(cursor))?;
        Ok(placements)
    }

    fn read_one(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let start = *cursor;
        let index = self.list.len() as u32;
        let mut new = Placement {
            pose: Pose::at(Point::ZERO),
            layer: 0,
            sprite: 0,
            tint: Tint::NONE,
            hold: Hold::Loose,
        };
        let mut is_given = [false; KEYS.len()];
        let mut unknown = String::new();
        cursor.members(|key, value| {
            let known = position_of(&key);
            // Older layouts may have a `free` of the user's own.
            let known =
                known.filter(|_| key != "free" || value.is_at("true") || value.is_at("false"));
            let Some(known) = known else {
                push_member(&mut unknown, &key, value.raw()?);
                return Ok(());
            };
            if known >= REQUIRED_KEYS && value.skip("null") {
                return Ok(());
            }
            if is_given[known] {
                return Err(value.mistake(format!("`{key}` is given twice")));
            }
            is_given[known] = true;
            match &*key {
                "layer" => new.layer = self.layers.read(value)?,
                "sprite" => new.sprite = self.sprites.read(value)?,
                "x" => new.pose.at.x = value.number(COORDINATE)?,
                "y" => new.pose.at.y = value.number(COORDINATE)?,
                "rotation" => new.pose.rotation = value.number(COORDINATE)?,
                "scale" => new.pose.scale = value.number(POSITIVE)?,
                "flip_x" => new.pose.flip_x = value.flag()?,
                "flip_y" => new.pose.flip_y = value.flag()?,
                "tint" => new.tint = read_tint(value)?,
                "zones" => self.read_tags(index, value)?,
                _ => {
                    let hold = if key == "free" {
                        Hold::Free
                    } else {
                        Hold::Pinned
                    };
                    if value.flag()? {
                        new.hold = new.hold.max(hold);
                    }
                }
            }
            Ok(())
        })?;
        if let Some(missing) = is_given[..REQUIRED_KEYS].iter().position(|given| !given) {
            return Err(start.mistake(format!("`{}` is missing", KEYS[missing])));
        }
        if !unknown.is_empty() {
            self.unknown.push((index, unknown));
        }
        self.push(new, start)
    }

    fn read_tags(&mut self, placement: u32, value: &mut Cursor<'a>) -> Result<()> {
        value.items(|name| {
            let zone = self.zones.read(name)?;
            self.tags.push(Tag { placement, zone });
            Ok(())
        })
    }

    /// Adds the placement that was read at `place`.
    #[inline]
    fn push(&mut self, new: Placement, place: Cursor<'a>) -> Result<()> {
        if self.list.len() as u64 == limits::PLACEMENTS {
            return Err(place.mistake("this placement is past the limit of 50 million sprites"));
        }
        if self.list.try_reserve(1).is_err() {
            return Err(place.mistake("there is no memory for more placements"));
        }
        self.list.push(new);

        let scale = new.pose.scale;
        debug_assert!(usize::from(new.sprite) <= self.largest_scales.len());
        match self.largest_scales.get_mut(usize::from(new.sprite)) {
            Some(largest) if largest.0 < scale => *largest = (scale, place),
            Some(_) => {}
            None => self.largest_scales.push((scale, place)),
        }
        Ok(())
    }

    /// Turns the indices into those of the setup's lists.
    pub fn into_layout(
        mut self,
        setup: Setup,
        saved_counts: &[u64],
        mut unknown: Unknown,
    ) -> Result<Layout> {
        let layer_names = setup.layers.iter().map(|layer| layer.name.as_str());
        let sprite_names = setup.sprites.iter().map(|sprite| sprite.name.as_str());
        let layers = self.layers.resolve("layer", layer_names)?;
        let sprites = self.sprites.resolve("sprite", sprite_names)?;
        for (&sprite, &(scale, place)) in sprites.iter().zip(&self.largest_scales) {
            check_scale(&setup.sprites[usize::from(sprite)], scale, place)?;
        }
        for placement in &mut self.list {
            placement.layer = layers[usize::from(placement.layer)];
            placement.sprite = sprites[usize::from(placement.sprite)];
        }
        self.resolve_tags(&setup);
        self.forget_derived(&setup);
        unknown.placements = self.unknown;
        let mut layout = Layout {
            on_map: None,
            dragged_from: Default::default(),
            joined: Vec::new(),
            art: Default::default(),
            saved_len: saved_counts.iter().sum(),
            setup,
            placements: self.list,
            tags: self.tags,
            unknown,
        };
        layout.note_losses(saved_counts);
        Ok(layout)
    }

    /// Leaves out the members that are worked out anew on writing. Properties that were changed stay.
    fn forget_derived(&mut self, setup: &Setup) {
        let layers = setup.layers.iter();
        let passed_on: Vec<_> = layers
            .map(|layer| properties_member(&layer.properties))
            .collect();
        self.unknown.retain_mut(|(index, members)| {
            let layer = self.list[*index as usize].layer;
            if !passed_on[usize::from(layer)].is_empty() {
                *members = members.replacen(&passed_on[usize::from(layer)], "", 1);
            }
            if let Some(parent) = setup
                .parentage(layer)
                .and_then(|_| member(members, "parent"))
            {
                *members = members.replacen(&parent, "", 1);
            }
            !members.is_empty()
        });
    }

    /// Tags follow from geometry, so one that names a deleted zone is merely stale, and is dropped.
    fn resolve_tags(&mut self, setup: &Setup) {
        let names = setup.zones.iter().map(|zone| zone.name.as_str());
        let zones = self.zones.find_in(names);
        self.tags.retain_mut(|tag| {
            let Some(zone) = zones[usize::from(tag.zone)] else {
                return false;
            };
            tag.zone = zone;
            true
        });
        self.tags.sort_unstable();
        self.tags.dedup();
    }
}

/// Only what is solid counts: the transparent rest of an image may be of any size.
fn check_scale(sprite: &Sprite, scale: f64, place: Cursor) -> Result<()> {
    let art = Rect::enclosing(sprite.art_hull.iter().flatten().copied());
    let size = art.union(sprite.collider.bounds()).size() * scale;
    if size.x.max(size.y) > limits::LENGTH {
        return Err(place.mistake(format!(
            "this scale takes `{}` past the limit of {} pixels",
            sprite.name,
            limits::LENGTH
        )));
    }
    Ok(())
}

/// Every bean has a tint, so the form that we write skips the parser of all CSS colours.
fn read_tint(value: &mut Cursor) -> Result<Tint> {
    let mut ahead = *value;
    let Some(tint) = hex_tint(&ahead.string()?) else {
        return value.parsed();
    };
    *value = ahead;
    Ok(tint)
}

/// The tint that `text` stands for, if it has the form `#rrggbb`.
#[inline]
fn hex_tint(text: &str) -> Option<Tint> {
    let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let mut number = 0;
    for digit in digits.bytes() {
        number = number << 4 | char::from(digit).to_digit(16)?;
    }
    let [_, channels @ ..] = u32::to_be_bytes(number);
    Some(Tint(channels))
}
