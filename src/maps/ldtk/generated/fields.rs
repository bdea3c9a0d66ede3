//! The fields of generated entities.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Holds an entity's [`Stamp`](super::Stamp).
pub const STAMP: &str = "beans";
/// Set on a sprite that must stay where it is. Users may set or clear it.
pub const PINNED: &str = "pinned";
/// The zones that a sprite touches.
pub const ZONES: &str = "zones";
pub const RESERVED: [&str; 3] = [STAMP, PINNED, ZONES];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Bool,
    Int,
    Float,
    String,
    Strings,
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Number(_) if i32::deserialize(value).is_ok() => Self::Int,
            Value::Number(_) => Self::Float,
            Value::Array(_) => Self::Strings,
            _ => Self::String,
        }
    }

    /// What LDtk calls one value of it.
    fn item(self) -> &'static str {
        match self {
            Self::Bool => "Bool",
            Self::Int => "Int",
            Self::Float => "Float",
            Self::String | Self::Strings => "String",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Strings => "Array<String>",
            _ => self.item(),
        }
    }
}

/// It has no uid yet.
pub fn definition(name: &str, kind: Type) -> Value {
    let doc = match name {
        STAMP => Some("How beans knows this sprite. Leave it as it is."),
        PINNED => Some("Whether beans must leave this sprite where it is."),
        ZONES => Some("The zones that this sprite touches. beans works them out."),
        _ => None,
    };
    json!({
        "identifier": name,
        "doc": doc,
        "__type": kind.name(),
        "uid": null,
        "type": format!("F_{}", kind.item()),
        "isArray": kind == Type::Strings,
        "canBeNull": kind != Type::Bool,
        "arrayMinLength": null,
        "arrayMaxLength": null,
        "editorDisplayMode": "Hidden",
        "editorDisplayScale": 1,
        "editorDisplayPos": "Above",
        "editorLinkStyle": "StraightArrow",
        "editorDisplayColor": null,
        "editorAlwaysShow": false,
        "editorShowInWorld": false,
        "editorCutLongValues": true,
        "editorTextSuffix": null,
        "editorTextPrefix": null,
        "useForSmartColor": false,
        "exportToToc": false,
        "searchable": false,
        "min": null,
        "max": null,
        "regex": null,
        "acceptFileTypes": null,
        "defaultOverride": null,
        "textLanguageMode": null,
        "symmetricalRef": false,
        "autoChainRef": true,
        "allowOutOfLevelRef": true,
        "allowedRefs": "OnlySame",
        "allowedRefsEntityUid": null,
        "allowedRefTags": [],
        "tilesetUid": null,
    })
}

/// Gives an entity a value. Games read `__value`, and the editor `realEditorValues`.
pub fn set(entity: &mut Value, name: &str, value: Value) {
    let kind = Type::of(&value);
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(&value), Vec::as_slice);
    let tagged = |item| json!({ "id": format!("V_{}", kind.item()), "params": [item] });
    let field = json!({
        "__identifier": name,
        "__type": kind.name(),
        "__value": value,
        "__tile": null,
        "defUid": null,
        "realEditorValues": items.iter().map(tagged).collect::<Vec<_>>(),
    });
    if let Some(fields) = entity["fieldInstances"].as_array_mut() {
        fields.retain(|other| other["__identifier"] != name);
        fields.push(field);
    }
}

/// Gives an entity one field for each of these definitions, in their order.
pub fn link(entity: &mut Value, definitions: &[Value]) {
    let old = entity["fieldInstances"].take();
    let linked = definitions.iter().map(|definition| {
        let mut fields = old.as_array().into_iter().flatten();
        let found = fields.find(|field| field["__identifier"] == definition["identifier"]);
        let mut field = found.cloned().unwrap_or_else(|| unset(definition));
        field["defUid"] = definition["uid"].clone();
        field
    });
    entity["fieldInstances"] = linked.collect();
}

/// A field with its definition's default.
fn unset(definition: &Value) -> Value {
    let value = match (
        &definition["defaultOverride"]["params"][0],
        definition["type"].as_str(),
    ) {
        _ if definition["isArray"] == true => json!([]),
        (Value::Number(colour), Some("F_Color")) => {
            format!("#{:06X}", colour.as_u64().unwrap_or(0)).into()
        }
        (default, _) if !default.is_null() => default.clone(),
        (_, Some("F_Bool")) => false.into(),
        _ if definition["canBeNull"] == true => Value::Null,
        (_, Some("F_Int" | "F_Float")) => 0.into(),
        (_, Some("F_Color")) => "#000000".into(),
        _ => Value::Null,
    };
    json!({
        "__identifier": definition["identifier"],
        "__type": definition["__type"],
        "__value": value,
        "__tile": null,
        "defUid": null,
        "realEditorValues": [],
    })
}
