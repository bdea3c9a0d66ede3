//! Putting together the generated layers of a map.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::objects::numbered;
use super::shapes;
use super::splice::{Additions, Insertion};
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::export::sprite_files::{SpriteFiles, background};
use crate::files::{Reads, Sink, paths};
use crate::geometry::Point;
use crate::layout::{Area, Background, Layout};
use crate::maps::tiled::document::{Element, Syntax, joined, property, short};
use crate::maps::tiled::generated::rules_summary;
use crate::maps::tiled::model::marks::{COUNT, FINGERPRINT, MARK, RULES, SPRITES};
use crate::maps::tiled::model::{Gid, Map};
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
    let insertion = map.insertion(output, above)?;
    let files = SpriteFiles::new(layout, output, reads, sink)?;
    // A map is its own background.
    let backdrop = if dress.is_none() {
        background(layout, output, reads, sink)?
    } else {
        None
    };
    let tiles = Tiles::new(layout, &files, backdrop, insertion.first_gid);
    if insertion.first_gid + tiles.count() > Gid::LAST.into() {
        return Err(Error::content(
            map.path(),
            "its tilesets leave no tile ids free for the sprites",
        ));
    }

    let mut layers = Layers {
        insertion: &insertion,
        rules: rules_summary(setup),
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
    layers.add(SPRITES, insertion.style.clone().into(), sprites);
    let from_map: BTreeSet<_> = map.area_names().collect();
    for (role, class, areas) in [
        ("obstacles", "obstacle", &setup.obstacles),
        ("zones", "zone", &setup.zones),
    ] {
        let new = areas.iter().filter(|area| !from_map.contains(&area.name));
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
    let edits = map.splice(&insertion, additions, folder)?;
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
    insertion: &'a Insertion,
    rules: String,
    all: Vec<Element<'a>>,
    objects: u64,
}

impl<'a> Layers<'a> {
    fn add(
        &mut self,
        role: &str,
        style: Value,
        objects: impl ExactSizeIterator<Item = Value> + 'a,
    ) {
        let Insertion {
            first_layer_id,
            first_object_id,
            offset,
            ..
        } = *self.insertion;
        let name = if role == SPRITES {
            MARK.into()
        } else {
            format!("{MARK} {role}")
        };
        let mut properties = vec![property(MARK, role), property(COUNT, objects.len())];
        if role == SPRITES {
            properties.extend([
                property(FINGERPRINT, &*self.insertion.fingerprint),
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
            fields: joined(fields, style),
            members: numbered(objects, first_id),
        });
    }
}
