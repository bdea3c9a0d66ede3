//! The definitions of generated entities. An entity has no turn, flip or tint, so each look of a
//! sprite is a definition of its own, whose picture has those baked in.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::{self, Type};
use super::record::{packed, unpacked};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::{Collider, Point, Pose, Rect, rounded};
use crate::maps::ldtk::document::{Project, digest, is_reference};
use crate::maps::shown::ShownSprite;

/// Groups what beans adds in LDtk's lists.
pub const TAG: &str = "beans";
/// The custom data by which a tileset is known to be generated.
const TILESET_MARK: &str = "Made by beans";
/// LDtk saves a pivot to this many parts of an entity's size.
const PIVOT_PARTS: f64 = 1000.0;

/// All that the entities of one definition have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub dressing: String,
    pub shown: ShownSprite,
    pub flips: [bool; 2],
    pub rotation: f64,
    pub collider: Collider,
    /// The size of the picture's file, which may be finer than the sprite.
    pub pixels: [u32; 2],
    pub fields: Vec<(String, Type)>,
}

impl Look {
    pub fn pose(&self, at: Point, scale: f64) -> Pose {
        let [flip_x, flip_y] = self.flips;
        Pose {
            at,
            rotation: self.rotation,
            scale,
            flip_x,
            flip_y,
        }
    }

    /// The picture's box about the pivot, in the sprite's pixels. LDtk has no pivot outside it.
    pub fn bounds(&self) -> Rect {
        let transform = self.pose(Point::ZERO, 1.0).transform(self.shown.pivot);
        let art = transform.apply_to_rect(Rect::new(Point::ZERO, self.shown.size()));
        let bounds = art.union(Rect::around(Point::ZERO, 0.0));
        if self.is_square_on() {
            return bounds;
        }
        Rect::new(bounds.min.map(f64::floor), bounds.max.map(f64::ceil))
    }

    /// Whether the sprite's pixels are the picture's, only in other places.
    pub fn is_square_on(&self) -> bool {
        self.rotation % 90.0 == 0.0
    }

    /// That of an entity at this scale.
    pub fn size(&self, scale: f64) -> Point {
        (self.bounds().size() * scale).map(|side| side.round().max(1.0))
    }

    /// What stays the same when the sprite's art, collider or properties change.
    pub fn variant(&self) -> String {
        json!([self.dressing, self.shown.key(), self.flips, self.rotation]).to_string()
    }

    /// Such as `oak_ff8800_flipx_90`.
    pub fn name(&self) -> String {
        let mut name = self.shown.sprite.clone();
        if let [red, green, blue] = self.shown.tint
            && self.shown.tint != [u8::MAX; 3]
        {
            name += &format!("_{red:02x}{green:02x}{blue:02x}");
        }
        for (is_flipped, suffix) in self.flips.into_iter().zip(["_flipx", "_flipy"]) {
            name += if is_flipped { suffix } else { "" };
        }
        if self.rotation != 0.0 {
            name += &format!("_{}", rounded(self.rotation.rem_euclid(360.0), 100.0));
        }
        name
    }

    fn pivot(&self) -> Point {
        let bounds = self.bounds();
        let share = Point::new(
            bounds.min.x / bounds.size().x,
            bounds.min.y / bounds.size().y,
        );
        share.map(|share| rounded(-share, PIVOT_PARTS))
    }
}

#[derive(Serialize, Deserialize)]
struct KindRecord {
    look: Look,
    source: Option<String>,
    given_name: String,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub look: Look,
    pub definition: Value,
    /// The one that holds its picture; none if the user has given it another.
    pub tileset: Option<Value>,
    /// The identifier that beans gave it.
    pub given_name: String,
}

impl Kind {
    /// None unless beans added this definition. `tilesets` are those of the project.
    pub fn read(definition: Value, tilesets: &[Value], project: &Project) -> Result<Option<Self>> {
        let Some(record) = unpacked::<KindRecord>(&definition, project.path())? else {
            return Ok(None);
        };
        let mut look = record.look;
        if !look.shown.is_sound() || !has_list_of_fields(&definition) {
            let reason = format!("the entity {} is damaged", definition["identifier"]);
            return Err(Error::content(project.path(), reason));
        }
        let source = record
            .source
            .map(|written| paths::resolve(&project.home, &written));
        look.shown.source = source.as_deref().map(paths::absolute);
        let tileset = tilesets.iter().find(|tileset| {
            let mut data = tileset["customData"].as_array().into_iter().flatten();
            tileset["uid"] == definition["tileRect"]["tilesetUid"]
                && data.any(|entry| entry["data"] == TILESET_MARK)
        });
        Ok(Some(Self {
            look,
            tileset: tileset.cloned(),
            definition,
            given_name: record.given_name,
        }))
    }

    /// With its picture at `path`, and all that the user has made of an `earlier` one.
    pub fn new(look: Look, path: &str, earlier: Option<&Self>) -> Self {
        let mut definition =
            earlier.map_or_else(|| usual_definition(&look), |old| old.definition.clone());
        extend(&mut definition, picture_settings(&look));
        definition["fieldDefs"] = field_definitions(&look, earlier).into();
        let tileset = earlier.and_then(|old| old.tileset.clone());
        let mut tileset = tileset.unwrap_or_else(usual_tileset);
        extend(&mut tileset, tileset_settings(&look, path));
        Self {
            look,
            definition,
            tileset: Some(tileset),
            given_name: earlier
                .map(|old| old.given_name.clone())
                .unwrap_or_default(),
        }
    }

    pub fn name(&self) -> &str {
        self.definition["identifier"].as_str().unwrap_or_default()
    }

    pub fn field_definitions(&self) -> &[Value] {
        self.definition["fieldDefs"]
            .as_array()
            .map_or(&[], Vec::as_slice)
    }

    /// Its `doc` in a project in `folder`.
    pub fn doc(&self, folder: &Path) -> String {
        let source = self.look.shown.source.as_ref();
        packed(&KindRecord {
            look: self.look.clone(),
            source: source.map(|source| paths::relative(folder, source)),
            given_name: self.given_name.clone(),
        })
    }

    /// Whether its entities are no longer drawn as their sprites, or lack a field that beans needs.
    pub fn is_broken(&self) -> bool {
        let settings = picture_settings(&self.look);
        let mut settings = settings.as_object().into_iter().flatten();
        let has_field = |name: &String| {
            let mut definitions = self.field_definitions().iter();
            definitions.any(|definition| definition["identifier"] == *name)
        };
        self.tileset.is_none()
            || !self.look.fields.iter().all(|(name, _)| has_field(name))
            || settings.any(|(name, value)| {
                digest(&self.definition[name], is_reference) != digest(value, is_reference)
            })
    }

    pub fn is_edited(&self) -> bool {
        let mut usual = Self::new(self.look.clone(), "", None);
        usual.definition["identifier"] = self.given_name.clone().into();
        usual.checksum() != self.checksum()
    }

    /// Of what the user can change.
    pub fn checksum(&self) -> u32 {
        let of_tileset = self.tileset.as_ref().map_or(0, |tileset| {
            digest(tileset, |name| {
                ["uid", "identifier", "relPath"].contains(&name)
            })
        });
        let is_given = |name: &str| is_reference(name) || ["uid", "doc"].contains(&name);
        digest(&self.definition, is_given).wrapping_add(of_tileset)
    }
}

fn has_list_of_fields(definition: &Value) -> bool {
    let fields = definition["fieldDefs"].as_array();
    fields.is_some_and(|fields| fields.iter().all(|field| field["identifier"].is_string()))
}

/// Gives an object the members of another.
pub fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(members), Value::Object(more)) = (object, more) {
        members.extend(more);
    }
}

/// Those of the look, and then those that the user has added.
fn field_definitions(look: &Look, earlier: Option<&Kind>) -> Vec<Value> {
    let mut old = earlier.map_or(&[][..], Kind::field_definitions).to_vec();
    let mut definitions = Vec::new();
    for (name, kind) in &look.fields {
        let usual = fields::definition(name, *kind);
        let same = old.extract_if(.., |old| old["identifier"] == *name).last();
        definitions.push(
            same.filter(|old| old["__type"] == usual["__type"])
                .unwrap_or(usual),
        );
    }
    let generated = earlier.map_or(&[][..], |earlier| &earlier.look.fields);
    old.retain(|old| generated.iter().all(|(name, _)| old["identifier"] != *name));
    definitions.extend(old);
    definitions
}

/// What decides how an entity is drawn.
fn picture_settings(look: &Look) -> Value {
    let size = look.size(1.0);
    let [width, height] = look.pixels;
    json!({
        "width": size.x as u32,
        "height": size.y as u32,
        "renderMode": "Tile",
        "tileRenderMode": "Stretch",
        "tileRect": { "tilesetUid": null, "x": 0, "y": 0, "w": width, "h": height },
        "pivotX": look.pivot().x,
        "pivotY": look.pivot().y,
    })
}

fn usual_definition(look: &Look) -> Value {
    let mut definition = json!({
        "identifier": "",
        "uid": null,
        "tags": [TAG],
        "exportToToc": false,
        "allowOutOfBounds": true,
        "doc": null,
        "resizableX": true,
        "resizableY": true,
        "minWidth": null,
        "maxWidth": null,
        "minHeight": null,
        "maxHeight": null,
        "keepAspectRatio": true,
        "tileOpacity": 1,
        "fillOpacity": 0,
        "lineOpacity": 0,
        "hollow": false,
        "color": "#63C74D",
        "showName": false,
        "tilesetId": null,
        "uiTileRect": null,
        "nineSliceBorders": [],
        "maxCount": 0,
        "limitScope": "PerLevel",
        "limitBehavior": "MoveLastOne",
    });
    extend(&mut definition, picture_settings(look));
    definition
}

/// The whole picture is one tile.
fn tileset_settings(look: &Look, path: &str) -> Value {
    let [width, height] = look.pixels;
    json!({
        "relPath": path,
        "pxWid": width,
        "pxHei": height,
        "tileGridSize": width.max(height),
        "__cWid": 1,
        "__cHei": 1,
    })
}

fn usual_tileset() -> Value {
    json!({
        "identifier": "",
        "uid": null,
        "embedAtlas": null,
        "spacing": 0,
        "padding": 0,
        "tags": [TAG],
        "tagsSourceEnumUid": null,
        "enumTags": [],
        "customData": [{ "tileId": 0, "data": TILESET_MARK }],
        "savedSelections": [],
        "cachedPixelData": null,
    })
}
