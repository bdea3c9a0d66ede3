//! `include`: scene files that build on others.

use std::path::PathBuf;

use super::layer::AMOUNT_KEYS;
use super::raw::{Data, Table, Value, means};
use crate::error::Result;
use crate::files::{Reads, Text, composed};
use crate::limits;

pub const KEY: &str = "include";
/// How many files one scene may be made of, counting each time that one is included.
const MOST_FILES: usize = 100;
/// The lists in which a namesake changes only the keys that it has.
const AMENDED: [&str; 2] = ["layer", "route"];
/// Those in which it takes the place of the whole, as its keys may be of another kind.
const REPLACED: [&str; 6] = ["obstacle", "zone", "field", "colourway", "pin", "erase"];
/// Keys that say one thing in different ways, so that any of them replaces all.
const RIVALS: [&[&str]; 2] = [&AMOUNT_KEYS, &["seed", "seeds"]];

/// The table of a scene file, on top of those that it includes.
pub fn parse(text: Text, reads: &Reads) -> Result<Table> {
    let mut includer = Includer {
        reads,
        open: Vec::new(),
        count: 0,
    };
    includer.file(text)
}

struct Includer<'r> {
    reads: &'r Reads,
    /// The files that are being read, each for the one before it.
    open: Vec<PathBuf>,
    count: usize,
}

impl Includer<'_> {
    fn file(&mut self, text: Text) -> Result<Table> {
        self.open.push(self.reads.real(&text.path));
        let mut own = super::toml::parse(text)?;
        let mut base = Table::empty();
        for name in own.remove(KEY).iter().flat_map(Value::list) {
            let included = self.included(name)?;
            base = merged(base, included);
        }
        self.open.pop();
        Ok(merged(base, own))
    }

    fn included(&mut self, name: &Value) -> Result<Table> {
        let path = name.origin.resolve(name.text()?, self.reads);
        if self.open.contains(&self.reads.real(&path)) {
            return Err(name.error("these files include each other in a circle"));
        }
        self.count += 1;
        if self.count > MOST_FILES {
            return Err(name.error(format!("this is past the limit of {MOST_FILES} files")));
        }
        let text = self.reads.text(&path, limits::SCENE_BYTES);
        self.file(text.map_err(|error| name.origin.blame(error))?)
    }
}

fn merged(mut base: Table, mut own: Table) -> Table {
    for (key, value) in &mut own.entries {
        let mut lists = AMENDED.iter().chain(&REPLACED);
        if let Some(list) = lists.find(|list| means(&key.key, list))
            && let Some(earlier) = base.remove(list)
        {
            let items = merged_list(earlier.list(), value.list(), AMENDED.contains(list));
            value.data = Data::List(items);
        }
    }
    overridden(base, own)
}

fn overridden(mut base: Table, own: Table) -> Table {
    for rivals in RIVALS {
        if own.key_among(rivals).is_some() {
            rivals.iter().for_each(|key| drop(base.remove(key)));
        }
    }
    Table {
        entries: base.overridden_by(&own).entries,
        origin: own.origin,
    }
}

/// A namesake stands where the first of its name did. The others follow.
fn merged_list(base: &[Value], own: &[Value], is_amended: bool) -> Vec<Value> {
    let mut own = own.to_vec();
    let overridden_names: Vec<_> = own.iter().filter_map(name_of).collect();
    let mut items = Vec::new();
    for item in base {
        let name = name_of(item).filter(|name| overridden_names.contains(name));
        if name.is_none() {
            items.push(item.clone());
            continue;
        }
        for mut namesake in own.extract_if(.., |other| name_of(other) == name) {
            if let (true, Some(old), Some(new)) = (is_amended, item.as_table(), namesake.as_table())
            {
                namesake.data = Data::Table(overridden(old.clone(), new.clone()));
            }
            items.push(namesake);
        }
    }
    items.extend(own);
    items
}

fn name_of(item: &Value) -> Option<String> {
    item.as_table()?.get("name")?.text().ok().map(composed)
}
