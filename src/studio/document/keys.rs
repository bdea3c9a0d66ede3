//! Setting and removing the keys of one table.

use beans::editing::means;
use serde_json::{Map, Value as Json};
use toml_edit::{InlineTable, Item, Table, TableLike};

use super::comments::{self, Orphan};
use super::values;

pub enum Keys<'d> {
    Table(&'d mut Table),
    Inline(&'d mut InlineTable),
}

/// The key in this table that stands for `name`, as it is spelt there, or else `name`.
pub fn spelling(table: &dyn TableLike, name: &str) -> String {
    let mut keys = table.iter().map(|(key, _)| key);
    keys.find(|key| means(key, name)).unwrap_or(name).into()
}

impl Keys<'_> {
    /// Null removes the key. Gives the comments that it has no other key for.
    pub fn set(&mut self, name: &str, value: &Json) -> Option<Orphan> {
        match self {
            Self::Table(table) => set_in_table(table, &spelling(*table, name), value),
            Self::Inline(table) => {
                values::set_inline(table, &spelling(*table, name), value);
                None
            }
        }
    }
}

fn set_in_table(table: &mut Table, key: &str, value: &Json) -> Option<Orphan> {
    match (table.get_mut(key), value) {
        (_, Json::Null) => return remove(table, key),
        (Some(Item::Value(old)), _) => values::merge(old, value),
        (Some(Item::Table(old)), Json::Object(new)) => return merge_table(old, new),
        (Some(Item::ArrayOfTables(old)), Json::Array(new))
            if !new.is_empty() && new.iter().all(Json::is_object) =>
        {
            while old.len() > new.len() {
                old.remove(new.len());
            }
            while old.len() < new.len() {
                old.push(Table::new());
            }
            let pairs = old.iter_mut().zip(new.iter().filter_map(Json::as_object));
            let orphans = pairs.filter_map(|(old, new)| merge_table(old, new));
            return orphans.reduce(joined);
        }
        _ => {
            let orphan = remove(table, key);
            table.insert(key, Item::Value(values::to_toml(value)));
            return orphan;
        }
    }
    None
}

fn merge_table(old: &mut Table, new: &Map<String, Json>) -> Option<Orphan> {
    for (name, key) in values::renamed_keys(old, new) {
        if let Some(item) = old.remove(&name) {
            old.insert_formatted(&key, item);
        }
    }
    let keys = old.iter().map(|(key, _)| key.to_owned());
    let gone: Vec<String> = keys.filter(|key| !new.contains_key(key)).collect();
    let mut orphans: Vec<Orphan> = gone.iter().filter_map(|key| remove(old, key)).collect();
    for (key, value) in new {
        orphans.extend(set_in_table(old, key, value));
    }
    orphans.into_iter().reduce(joined)
}

fn joined(first: Orphan, second: Orphan) -> Orphan {
    Orphan {
        lines: first.lines + &second.lines,
        ..first
    }
}

/// The comments above the key go to the next one.
fn remove(table: &mut Table, key: &str) -> Option<Orphan> {
    let later = table.iter().skip_while(|(other, _)| *other != key).skip(1);
    let next = later.into_iter().find(|(_, item)| item.is_value());
    let next = next.map(|(next, _)| next.to_owned());
    let (key, item) = table.remove_entry(key)?;
    if let Item::Table(inner) = &item {
        let lines = comments::above(inner.decor())?;
        let after = inner.position();
        return Some(Orphan { lines, after });
    }
    let lines = comments::above(key.leaf_decor())?;
    let after = table.position();
    match next.and_then(|next| table.key_mut(&next)) {
        Some(mut next) => comments::prepend(next.leaf_decor_mut(), &lines),
        None => return Some(Orphan { lines, after }),
    }
    None
}
