//! What the page can ask to have changed.

use serde::Deserialize;
use serde_json::{Map, Value};

/// In an outline, the key of a table's place among those of the file itself.
const INDEX: &str = "#";

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase", deny_unknown_fields)]
pub enum Edit {
    /// Of an entry, or else of the scene itself. Null removes the key.
    Set {
        entry: Option<Entry>,
        key: String,
        value: Value,
    },
    Add {
        section: String,
        table: Map<String, Value>,
    },
    Remove {
        section: String,
        index: usize,
    },
    Move {
        section: String,
        index: usize,
        to: usize,
    },
}

/// One table of a section, such as a `[[layer]]`.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Entry {
    Own {
        section: String,
        index: usize,
    },
    /// It is in another file, and a table of its name in this one amends it.
    Included {
        section: String,
        name: String,
    },
}

impl Edit {
    pub fn set(entry: Option<&Entry>, key: &str, value: Value) -> Self {
        Self::Set {
            entry: entry.cloned(),
            key: key.into(),
            value,
        }
    }

    /// The keys that it gives values to, with those.
    pub fn values(&self) -> Vec<(&str, &Value)> {
        match self {
            Self::Set { key, value, .. } => vec![(key, value)],
            Self::Add { table, .. } => {
                let entries = table.iter();
                entries.map(|(key, value)| (key.as_str(), value)).collect()
            }
            Self::Remove { .. } | Self::Move { .. } => Vec::new(),
        }
    }
}

impl Entry {
    /// Whether it is this table of its section in an outline.
    pub fn is(&self, table: &Value) -> bool {
        match self {
            Self::Own { index, .. } => table[INDEX] == *index,
            Self::Included { name, .. } => table["name"] == *name,
        }
    }
}
