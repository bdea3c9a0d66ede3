//! XML or JSON.

use std::path::Path;

use crate::files::{Text, paths};

/// The two ways in which Tiled saves maps, tilesets and templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Xml,
    Json,
}

impl Syntax {
    /// Told by content, since either is also saved under other extensions.
    pub fn of(file: &Text) -> Self {
        if file.content.trim_start().starts_with('{') {
            Self::Json
        } else {
            Self::Xml
        }
    }

    /// That of a map with this file name; none if the name is not a map's.
    pub fn of_map_named(path: &Path) -> Option<Self> {
        [Self::Xml, Self::Json]
            .into_iter()
            .find(|syntax| syntax.extension() == paths::extension(path))
    }

    /// The extension of a map.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Xml => "tmx",
            Self::Json => "tmj",
        }
    }
}
