//! The parts of LDtk's JSON that beans reads, under LDtk's own names.

use std::num::NonZeroU32;

use serde::Deserialize;
use serde_json::Value;

use crate::geometry::{Point, Rect};

pub type Uid = u32;

/// A project without its levels.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    #[serde(default)]
    pub iid: String,
    pub json_version: String,
    pub next_uid: Uid,
    #[serde(default)]
    pub identifier_style: String,
    pub default_grid_size: NonZeroU32,
    pub defs: Definitions,
}

#[derive(Debug, Deserialize)]
pub struct Definitions {
    pub layers: Vec<LayerDef>,
    pub entities: Vec<EntityDef>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDef {
    pub uid: Uid,
    pub identifier: String,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<IntGridGroup>,
    #[serde(default)]
    pub tile_pivot_x: f64,
    #[serde(default)]
    pub tile_pivot_y: f64,
    #[serde(default)]
    pub parallax_factor_x: f64,
    #[serde(default)]
    pub parallax_factor_y: f64,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IntGridValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: String,
    pub tile: Option<TileRect>,
    pub group_uid: Option<Uid>,
}

#[derive(Debug, Deserialize)]
pub struct IntGridGroup {
    pub uid: Uid,
    pub identifier: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityDef {
    pub uid: Uid,
    pub identifier: String,
    pub color: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub render_mode: String,
    pub tile_render_mode: String,
    pub tile_opacity: Option<f64>,
    /// Top, right, bottom and left.
    #[serde(default)]
    pub nine_slice_borders: Vec<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    pub uid: Uid,
    pub identifier: String,
    /// None for the editor's own icons.
    pub rel_path: Option<String>,
    pub tile_grid_size: u32,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileRect {
    pub tileset_uid: Uid,
    x: i32,
    y: i32,
    w: u32,
    h: u32,
}

impl TileRect {
    pub fn rect(self) -> Rect {
        let corner = Point::new(self.x.into(), self.y.into());
        Rect::new(corner, corner + Point::new(self.w.into(), self.h.into()))
    }
}

/// A level without its layers.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    pub identifier: String,
    pub iid: String,
    pub uid: Uid,
    pub px_wid: NonZeroU32,
    pub px_hei: NonZeroU32,
    pub world_x: i32,
    pub world_y: i32,
    pub external_rel_path: Option<String>,
}

impl Heading {
    pub fn size(&self) -> Point {
        Point::new(self.px_wid.get().into(), self.px_hei.get().into())
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Content {
    #[serde(rename = "__bgColor")]
    pub colour: String,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: f64,
    #[serde(default)]
    pub bg_pivot_y: f64,
    #[serde(rename = "__bgPos")]
    pub background: Option<BackgroundPlace>,
    /// From the top.
    pub layer_instances: Vec<Layer>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BackgroundPlace {
    pub top_left_px: Point,
    pub scale: Point,
    pub crop_rect: [f64; 4],
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__cWid")]
    pub columns: NonZeroU32,
    #[serde(rename = "__gridSize")]
    pub grid_size: NonZeroU32,
    #[serde(rename = "__opacity")]
    pub opacity: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<Uid>,
    pub layer_def_uid: Uid,
    pub visible: bool,
    pub int_grid_csv: Vec<u32>,
    auto_layer_tiles: Vec<Tile>,
    grid_tiles: Vec<Tile>,
    pub entity_instances: Vec<Entity>,
}

impl Layer {
    pub fn offset(&self) -> Point {
        Point::new(self.offset_x.into(), self.offset_y.into())
    }

    /// From the back.
    pub fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.auto_layer_tiles.iter().chain(&self.grid_tiles)
    }

    /// The box and the value of each cell of an IntGrid that has one, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Rect, u32)> {
        let side = f64::from(self.grid_size.get());
        let filled = (0u32..)
            .zip(&self.int_grid_csv)
            .filter(|&(_, &value)| value != 0);
        filled.map(move |(index, &value)| {
            let at = Point::new((index % self.columns).into(), (index / self.columns).into());
            let corner = self.offset() + at * side;
            (Rect::new(corner, corner + Point::new(side, side)), value)
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct Tile {
    pub px: Point,
    pub src: Point,
    /// Bit 0 mirrors x, and bit 1 mirrors y.
    #[serde(rename = "f")]
    pub flips: u8,
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(rename = "a")]
    pub opacity: Option<f64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: Point,
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    pub iid: String,
    pub def_uid: Uid,
    px: [i32; 2],
    width: u32,
    height: u32,
    pub field_instances: Vec<Field>,
}

impl Entity {
    /// Where its pivot is on its layer.
    pub fn at(&self) -> Point {
        self.px.map(f64::from).into()
    }

    pub fn size(&self) -> Point {
        Point::new(self.width.into(), self.height.into())
    }

    /// On a layer with this offset.
    pub fn rect(&self, offset: Point) -> Rect {
        let corner = offset + self.at() - self.pivot.times(self.size());
        Rect::new(corner, corner + self.size())
    }

    /// Null if it has no such field.
    pub fn field(&self, name: &str) -> &Value {
        let found = self.field_instances.iter().find(|field| field.name == name);
        found.map_or(&Value::Null, |field| &field.value)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
    #[serde(default)]
    real_editor_values: Vec<Value>,
}

impl Field {
    /// Whether it has a value other than its definition's default.
    pub fn is_set(&self) -> bool {
        !self.real_editor_values.iter().all(Value::is_null)
    }
}
