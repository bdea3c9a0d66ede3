//! What beans notes in the `doc` of a definition.
//!
//! It is JSON, deflated and in base64: LDtk shows a `doc` as a tip, and has its own way with
//! backslashes.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result};
use crate::geometry::Collider;
use crate::limits;
use crate::maps::rules::Rules;

const PREFACE: &str = "Made by beans, which needs this text as it is:";

/// That of a layer's definition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DressingRecord {
    /// The name that `into` gives.
    pub name: String,
    /// The layer that it was last asked to go above.
    pub above: Option<String>,
    /// The checksums of the other project that this one was dressed from, if there was one.
    pub source: BTreeMap<String, u32>,
    /// By the iid of their level.
    pub sheets: BTreeMap<String, SheetRecord>,
}

/// What one level was dressed with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SheetRecord {
    pub rules: Rules,
    /// The shapes that those took from the level, as they were then.
    pub regions: BTreeMap<String, Vec<Collider>>,
    /// What tells a later run whether its rules are the same.
    pub summary: String,
    /// How many entities it was given.
    pub count: usize,
    /// How many sprites each of the scene's layers has, with those that it was already missing.
    pub counts: BTreeMap<String, u64>,
    /// How many deleted sprites were made up in each.
    pub replaced: BTreeMap<String, u64>,
    /// The checksum of its entities, if they hold edits that were kept from another file...
    pub kept: Option<u32>,
    /// ...or if they merely came with the project that was dressed.
    pub copied: Option<u32>,
}

pub fn packed(record: &impl Serialize) -> String {
    let json = serde_json::to_vec(record).expect("records have only text as keys");
    let mut bytes = Vec::new();
    let deflated = ZlibEncoder::new(&json[..], Compression::best()).read_to_end(&mut bytes);
    deflated.expect("memory takes every write");
    format!("{PREFACE} {}", STANDARD.encode(bytes))
}

/// The record of a definition in the project at `path`; none if beans did not add it.
pub fn unpacked<T: DeserializeOwned>(definition: &Value, path: &Path) -> Result<Option<T>> {
    let doc = definition["doc"].as_str().unwrap_or_default();
    let Some(digits) = doc.trim().strip_prefix(PREFACE) else {
        return Ok(None);
    };
    let name = definition["identifier"].as_str().unwrap_or_default();
    let damaged = || {
        let reason = format!(
            "beans' record in the documentation of `{name}` is damaged; \
             undo that edit, or delete `{name}` in LDtk"
        );
        Error::content(path, reason)
    };
    let bytes = STANDARD.decode(digits.trim()).map_err(|_| damaged())?;
    let mut json = Vec::new();
    let mut inflating = ZlibDecoder::new(&bytes[..]).take(limits::MAP_RECORD_BYTES + 1);
    inflating.read_to_end(&mut json).map_err(|_| damaged())?;
    if json.len() as u64 > limits::MAP_RECORD_BYTES {
        let what = format!("beans' record of `{name}` in {}", path.display());
        return Err(Error::limit(what, "64 MB once it is unpacked"));
    }
    serde_json::from_slice(&json).map_err(|_| damaged())
}
