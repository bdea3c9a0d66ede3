//! A dressed map read back with the rules that it stores, so that it needs no other file.

use super::keep::with_sprites;
use super::sprites::SpriteObject;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::layout::{Background, MapObject, OnMap, Setup};
use crate::maps::kept;
use crate::maps::rules::{Dressed, Rules};
use crate::maps::tiled::compare::checksum;
use crate::maps::tiled::model::Map;
use crate::maps::tiled::model::marks::{BACKGROUND, PINNED, ZONES};

/// What each scene has put on the map, from the bottom. There is at least one.
pub fn read_scenes(map: &Map) -> Result<Vec<Dressed>> {
    if !map.is_dressed() {
        let reason = "this map has no layer that beans added; `beans place --map` dresses it";
        return Err(Error::content(map.path(), reason));
    }
    // The dressings that one run wrote have the same rules.
    let mut scenes: Vec<(Option<Rules>, Vec<&str>)> = Vec::new();
    for name in map.dressings() {
        let dressing = map.focused(&[name]);
        if !dressing.is_dressed() {
            continue;
        }
        let rules = dressing.baseline().and_then(|baseline| baseline.rules);
        match scenes.iter_mut().find(|(other, _)| *other == rules) {
            Some((_, names)) => names.push(name),
            None => scenes.push((rules, vec![name])),
        }
    }
    let scenes = scenes.into_iter();
    scenes
        .map(|(rules, names)| read_scene(&map.focused(&names), rules))
        .collect()
}

impl Map {
    /// What the dressing in focus was written for, if it says.
    pub(in crate::maps) fn stored_setup(&self) -> Option<Setup> {
        let rules = self.baseline()?.rules?;
        Rules::setup(Some(&rules), self.path(), self.size()).ok()
    }
}

fn read_scene(map: &Map, rules: Option<Rules>) -> Result<Dressed> {
    let mut setup = Rules::setup(rules.as_ref(), map.path(), map.size())?;
    find_art(map, &mut setup);
    let others = map.other_layers().filter_map(|layer| layer.dressing());
    kept::release_layers(&mut setup, &others.collect());
    let sprites = map.sprites();
    kept::find_art(&mut setup, sprites.iter().map(|object| object.sprite));
    let mut layout = with_sprites(map, setup)?;
    let zones = sprites
        .iter()
        .map(|sprite| sprite.object.properties.get(ZONES));
    let lists = zones.map(|zones| zones.unwrap_or_default().lines().collect());
    layout.tags = kept::written_tags(&layout.setup, lists);
    layout.on_map = Some(OnMap {
        path: map.path().into(),
        checksum: checksum(&map.file.content),
        objects: sprites.iter().map(map_object).collect(),
        has_rules: rules.is_some(),
    });
    let sources = rules.map(|rules| rules.sources).unwrap_or_default();
    Ok(Dressed { layout, sources })
}

fn map_object(sprite: &SpriteObject) -> MapObject {
    MapObject {
        id: sprite.object.id,
        start: sprite.object.start,
        is_dragged: sprite.is_moved && sprite.object.properties.get(PINNED) != Some("true"),
    }
}

/// Gives the setup the files of its sprites and of its background.
fn find_art(map: &Map, setup: &mut Setup) {
    let tilesets = map.generated_tilesets().into_iter();
    let tiles = tilesets.flat_map(|first_gid| map.tilesets.0[&first_gid].tiles.values());
    kept::find_art(setup, tiles.filter_map(|tile| tile.sprite.as_ref()));
    if let Background::Map(path) = &mut setup.picture.background {
        *path = paths::absolute(map.path());
    }
    let background = map.layer_with_role(BACKGROUND).and_then(|layer| {
        let tile = layer.objects().first()?.tile.as_ref()?;
        tile.tileset.picture(tile.id)?.0.path.as_deref()
    });
    if let Some(path) = background {
        setup.picture.background = Background::Image(paths::absolute(path));
    }
}
