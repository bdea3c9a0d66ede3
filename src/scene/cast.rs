//! A layer's sprites: gathered, fitted, and given names that are unique in the layout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::value::Value;
use super::{Member, Table, unique};
use crate::assets::{ColliderKind, Fitted, Fitting, Pivot, Source, Sprite, fit_bean, gather};
use crate::error::{Error, Result};
use crate::files::{Reads, composed, paths};
use crate::geometry::Point;
use crate::limits;

/// The sprites of all layers so far.
pub struct Cast<'c> {
    pub sprites: Vec<Sprite>,
    /// For each name as it was gathered, the sprites that came from it.
    namesakes: BTreeMap<String, Vec<u16>>,
    /// Says which files in a folder are not art.
    skip: &'c dyn Fn(&Path) -> bool,
    reads: &'c Reads,
}

impl<'c> Cast<'c> {
    pub fn new(skip: &'c dyn Fn(&Path) -> bool, reads: &'c Reads) -> Self {
        Self {
            sprites: Vec::new(),
            namesakes: BTreeMap::new(),
            skip,
            reads,
        }
    }

    /// The members of the layer that `table` describes. With no inputs, that is the bean.
    pub fn enlist(
        &mut self,
        table: &Table,
        layer: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Member>> {
        let sources = self.sources(table, warnings)?;
        let fitting = fitting(
            table,
            if sources.is_empty() {
                ColliderKind::Circle
            } else {
                ColliderKind::Outline
            },
        )?;
        let fitted: Vec<Result<_>> = match &sources[..] {
            [] => vec![Ok((fit_bean(&fitting), 1.0))],
            [only] => vec![only.fit(&fitting).map(|fitted| (fitted, only.weight))],
            _ => sources
                .par_iter()
                .map(|source| Ok((source.fit(&fitting)?, source.weight)))
                .collect(),
        };
        let fitted = fitted.into_iter().collect::<Result<Vec<_>>>()?;
        let mut uses = BTreeMap::new();
        fitted
            .iter()
            .for_each(|(fitted, _)| *uses.entry(fitted.sprite.name.clone()).or_insert(0) += 1);
        let size = table.read("size", |value| value.number(0.01..=limits::CANVAS_SIDE))?;
        let home = table.get("sprites").map_or(Path::new(""), Value::folder);
        let mut keys = std::collections::BTreeSet::new();
        let member = |(Fitted { sprite, solid_size }, weight): (Fitted, f64)| {
            let is_shared = uses[&sprite.name] > 1;
            let key = unique(
                &if is_shared {
                    with_folder(&sprite, home)
                } else {
                    sprite.name.clone()
                },
                |key| keys.contains(key),
            );
            keys.insert(key.clone());
            Ok(Member {
                sprite: self.add(sprite, &key, layer, home)?,
                key,
                weight,
                scale: size.map_or(1.0, |size| size / solid_size),
            })
        };
        fitted.into_iter().map(member).collect()
    }

    /// Each picture once, in an order that does not depend on how the inputs were listed.
    fn sources(&self, table: &Table, warnings: &mut Vec<String>) -> Result<Vec<Source>> {
        let cell = table.read("cell", cell)?;
        let mut sources: BTreeMap<_, Source> = BTreeMap::new();
        if let Some(empty) = table.get("sprites").filter(|value| value.list().is_empty()) {
            return Err(empty.error("the list is empty; leave it out to place beans"));
        }
        for input in table.list("sprites") {
            let found = gather(input.text()?, input.folder(), cell, self.skip, self.reads);
            let found = found.map_err(|error| input.blame(error))?;
            warnings.extend(found.warnings);
            for source in found.sources {
                let key = (
                    source.name.clone(),
                    composed(&paths::relative(input.folder(), &source.image)),
                    source.frame,
                );
                // A later input says more about a sprite that a folder brought in, as in `art/ art/oak.png:3`.
                sources.insert(key, source);
            }
        }
        Ok(sources.into_values().collect())
    }

    /// The index of this sprite, which is added unless an earlier layer has the very same.
    /// Earlier sprites keep their names, so that a later layer never changes an earlier one.
    fn add(&mut self, sprite: Sprite, key: &str, layer: &str, home: &Path) -> Result<u16> {
        let namesakes = self.namesakes.entry(sprite.name.clone()).or_default();
        let earlier = || {
            namesakes
                .iter()
                .map(|&index| (index, &self.sprites[usize::from(index)]))
        };
        let is_same = |other: &Sprite| {
            Sprite {
                name: other.name.clone(),
                ..sprite.clone()
            } == *other
        };
        if let Some((index, _)) = earlier().find(|(_, other)| is_same(other)) {
            return Ok(index);
        }
        let name = match earlier().find(|(_, other)| other.shares_art_with(&sprite)) {
            Some((_, twin)) => format!("{}@{layer}", twin.name),
            None if namesakes.is_empty() => key.into(),
            None => with_folder(&sprite, home),
        };
        if self.sprites.len() >= limits::KINDS {
            return Err(Error::limit("the number of different sprites", "65,535"));
        }
        let name = unique(&name, |name| {
            self.sprites.iter().any(|other| other.name == name)
        });
        namesakes.push(self.sprites.len() as u16);
        self.sprites.push(Sprite { name, ..sprite });
        Ok(self.sprites.len() as u16 - 1)
    }
}

/// A sprite's name after that of its sheet, or of its folder as the scene in `home` sees it. What the project's own
/// folder is called must not change a layout.
fn with_folder(sprite: &Sprite, home: &Path) -> String {
    let image = PathBuf::from(
        sprite
            .image
            .as_ref()
            .map(|image| paths::relative(home, image))
            .unwrap_or_default(),
    );
    let holder = if sprite.frame.is_some() {
        image.file_stem()
    } else {
        paths::folder(&image).file_name()
    };
    holder.map_or(sprite.name.clone(), |holder| {
        format!("{}/{}", composed(&holder.to_string_lossy()), sprite.name)
    })
}

fn cell(value: &Value) -> Result<(u32, u32)> {
    let range = 1.0..=limits::PICTURE_SIDE as f64;
    let sides = match value.pair(&["x", "X", "×", ","], range.clone())? {
        Some(sides) => sides,
        None => [value.number(range)?; 2],
    };
    if sides.iter().any(|side| side.fract() != 0.0) {
        return Err(value.error("a cell is a whole number of pixels, such as 16x16"));
    }
    Ok((sides[0] as u32, sides[1] as u32))
}

fn fitting(table: &Table, usual: ColliderKind) -> Result<Fitting> {
    let pivot = |value: &Value| match value.pair(&[","], -100.0..=100.0)? {
        Some(shares) => Ok(Pivot::Shares(Point::from(shares))),
        None => value.choice(&[
            ("center", Pivot::Center),
            ("centre", Pivot::Center),
            ("bottom", Pivot::Bottom),
        ]),
    };
    Ok(Fitting {
        collider: table
            .read("collider", |value| value.choice(&ColliderKind::NAMED))?
            .unwrap_or(usual),
        alpha_threshold: table
            .read("alpha-threshold", |value| value.whole(1.0..=255.0))?
            .map(|alpha| alpha as u8),
        footprint: table.read("footprint", |value| value.number(0.001..=1.0))?,
        pivot: table.read("pivot", pivot)?,
        stands: table.get("ground").is_some(),
    })
}
