//! Tiled maps: a new one, or the user's own with our layers added.

mod keep;
mod shapes;
mod sprites;

use std::collections::BTreeSet;
use std::path::Path;

pub use keep::read_dressed;
use serde_json::{Value, json};
use sprites::Tiles;

use crate::error::{Error, Result};
use crate::export::sprite_files::{SpriteFiles, background};
use crate::files::{Reads, Sink, paths};
use crate::geometry::Point;
use crate::layout::{Area, Background, Layout};
use crate::maps::tiled::ours::{COUNT, FINGERPRINT, MARK, RULES, SPRITES};
use crate::maps::tiled::{Additions, Element, Gid, Map, Room, Syntax, property, short};
use crate::render::appearances;

/// Asks for a map output to be this map with our layers added.
#[derive(Clone, Copy)]
pub struct Dress<'a> {
    pub map: &'a Map,
    /// The layer that ours go directly above.
    pub above: Option<&'a str>,
}

/// With a `dress`, `syntax` is that of its map.
pub fn save(
    layout: &Layout,
    output: &Path,
    syntax: Syntax,
    dress: Option<Dress>,
    reads: &Reads,
    sink: &mut Sink,
) -> Result<()> {
    let (setup, blank) = (&layout.setup, blank_map(layout, output, syntax)?);
    let Dress { map, above } = dress.unwrap_or(Dress {
        map: &blank,
        above: None,
    });
    let room = map.room(output, above)?;
    let files = SpriteFiles::new(layout, output, reads, sink)?;
    // A map is its own background.
    let backdrop = if dress.is_none() {
        background(layout, output, reads, sink)?
    } else {
        None
    };
    let tiles = Tiles::new(layout, &files, backdrop, room.first_gid);
    if room.first_gid + tiles.count() > Gid::LAST.into() {
        return Err(Error::content(
            map.path(),
            "its tilesets leave no tile ids free for the sprites",
        ));
    }

    let mut layers = Layers {
        room: &room,
        rules: keep::rules_summary(setup),
        all: Vec::new(),
        objects: 0,
    };
    if let Some(backdrop) = tiles.backdrop() {
        layers.add(
            "background",
            json!({ "locked": true }),
            vec![backdrop].into_iter(),
        );
    }
    let sprites = appearances(layout)
        .into_iter()
        .map(|appearance| tiles.object(appearance, map.origin()));
    layers.add(SPRITES, room.look.clone().into(), sprites);
    let theirs: BTreeSet<_> = map.area_names().collect();
    for (role, class, areas) in [
        ("obstacles", "obstacle", &setup.obstacles),
        ("zones", "zone", &setup.zones),
    ] {
        let new = areas.iter().filter(|area| !theirs.contains(&area.name));
        let objects: Vec<_> = new
            .flat_map(|area| area_objects(area, class, map))
            .collect();
        if !objects.is_empty() {
            // Hidden, since Tiled draws shapes into the pictures that it exports.
            layers.add(
                role,
                json!({ "visible": false, "locked": true }),
                objects.into_iter(),
            );
        }
    }
    let folder = paths::folder(output);
    let additions = Additions {
        tileset: tiles.tileset(folder),
        layers: layers.all,
        objects: layers.objects,
    };
    let edits = map.splice(&room, additions, folder)?;
    sink.file(output, |out| edits.write(out))
}

fn blank_map(layout: &Layout, output: &Path, syntax: Syntax) -> Result<Map> {
    let (canvas, background) = (&layout.setup.canvas, &layout.setup.picture.background);
    let colour = if let Background::Colour(colour) = background {
        Some(*colour)
    } else {
        None
    };
    Map::blank(output, syntax, (canvas.width, canvas.height), colour)
}

fn area_objects<'a>(
    area: &'a Area,
    class: &'a str,
    map: &'a Map,
) -> impl Iterator<Item = Value> + 'a {
    area.shapes
        .iter()
        .flat_map(|shape| shapes::objects(shape, 1.0, map.origin()))
        .map(move |shape| {
            let object = joined(json!({ "name": area.name, "type": class }), shape);
            joined(object, json!({ "properties": [property(MARK, class)] }))
        })
}

/// Our layers from bottom to top, numbered as they are added.
struct Layers<'a> {
    room: &'a Room,
    rules: String,
    all: Vec<Element<'a>>,
    objects: u64,
}

impl<'a> Layers<'a> {
    fn add(&mut self, role: &str, look: Value, objects: impl ExactSizeIterator<Item = Value> + 'a) {
        let Room {
            first_layer_id,
            first_object_id,
            offset,
            ..
        } = *self.room;
        let name = if role == SPRITES {
            MARK.into()
        } else {
            format!("{MARK} {role}")
        };
        let mut properties = vec![property(MARK, role), property(COUNT, objects.len())];
        if role == SPRITES {
            properties.extend([
                property(FINGERPRINT, &*self.room.fingerprint),
                property(RULES, &*self.rules),
            ]);
        }
        let mut fields = json!({
            "id": first_layer_id + self.all.len() as u64, "name": name, "type": "objectgroup", "draworder": "index",
            "visible": true, "opacity": 1, "x": 0, "y": 0,
            "properties": properties,
        });
        if offset != Point::ZERO {
            fields = joined(
                fields,
                json!({ "offsetx": short(-offset.x), "offsety": short(-offset.y) }),
            );
        }
        let first_id = first_object_id + self.objects;
        self.objects += objects.len() as u64;
        self.all.push(Element {
            tag: "objectgroup",
            fields: joined(fields, look),
            members: numbered(objects, first_id),
        });
    }
}

/// The objects with their ids, and with the other fields that readers of JSON count on.
fn numbered<'a>(
    objects: impl Iterator<Item = Value> + 'a,
    first_id: u64,
) -> Box<dyn Iterator<Item = Value> + 'a> {
    let usual = |id| json!({ "id": id, "name": "", "type": "", "visible": true, "rotation": 0 });
    Box::new(
        (first_id..)
            .zip(objects)
            .map(move |(id, object)| joined(usual(id), object)),
    )
}

/// The fields of both JSON objects; the second's where both have one.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
