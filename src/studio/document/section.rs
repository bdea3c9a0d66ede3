//! The tables of one name, such as every `[[layer]]`. They may also be written as one `[layer]`, or
//! as a list of inline tables.

use beans::Setting;
use serde_json::{Map, Value as Json};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::comments::{self, Orphan};
use super::keys::{Keys, spelling};
use super::{lists, values};
use crate::studio::refusal::{Refusal, Result};

enum Section<'d> {
    Tables(&'d mut ArrayOfTables),
    Inline(&'d mut Array),
}

/// The key of a section, as the document spells it.
fn key_of(document: &DocumentMut, name: &str) -> Result<String> {
    if !Setting::of_tables().any(|(table, _)| table == name) {
        return Err(Refusal::invalid(format!("A scene has no `{name}` tables.")));
    }
    Ok(spelling(document.as_table(), name))
}

/// As a list, which it is made if it is one table or is missing.
fn list<'d>(document: &'d mut DocumentMut, name: &str) -> Result<Section<'d>> {
    let key = key_of(document, name)?;
    let item = document.entry(&key).or_insert(ArrayOfTables::new().into());
    *item = match std::mem::take(item) {
        Item::Table(mut only) => {
            only.set_dotted(false);
            ArrayOfTables::from_iter([only]).into()
        }
        Item::Value(only @ Value::InlineTable(_)) => Array::from_iter([only]).into(),
        several => several,
    };
    match item {
        Item::ArrayOfTables(tables) => Ok(Section::Tables(tables)),
        Item::Value(Value::Array(tables)) => Ok(Section::Inline(tables)),
        _ => Err(Refusal::invalid(format!(
            "`{key}` is not a list of tables."
        ))),
    }
}

pub fn entry<'d>(document: &'d mut DocumentMut, name: &str, index: usize) -> Result<Keys<'d>> {
    let key = key_of(document, name)?;
    let found = match document.get_mut(&key) {
        Some(Item::ArrayOfTables(tables)) => tables.get_mut(index).map(Keys::Table),
        Some(Item::Table(only)) if index == 0 => Some(Keys::Table(only)),
        Some(Item::Value(Value::InlineTable(only))) if index == 0 => Some(Keys::Inline(only)),
        Some(Item::Value(Value::Array(tables))) => {
            let table = tables.get_mut(index);
            table.and_then(Value::as_inline_table_mut).map(Keys::Inline)
        }
        _ => None,
    };
    found.ok_or(Refusal::Outdated)
}

pub fn index_of(document: &mut DocumentMut, section: &str, name: &str) -> Option<usize> {
    for index in 0.. {
        let table: &dyn TableLike = match entry(document, section, index).ok()? {
            Keys::Table(table) => table,
            Keys::Inline(table) => table,
        };
        if table.get(&spelling(table, "name")).and_then(Item::as_str) == Some(name) {
            return Some(index);
        }
    }
    None
}

/// After the section's last table, or else at the end of the file. Gives its index.
pub fn add(document: &mut DocumentMut, name: &str, keys: &Map<String, Json>) -> Result<usize> {
    let is_first_line = document.is_empty() && document.trailing().as_str() == Some("");
    let mut last_of_all = None;
    comments::visit_tables(document, &mut |table| {
        last_of_all = last_of_all.max(table.position());
    });
    let tables = match list(document, name)? {
        Section::Tables(tables) => tables,
        Section::Inline(tables) => {
            lists::insert(tables, tables.len(), values::to_toml(&keys.clone().into()));
            return Ok(tables.len() - 1);
        }
    };
    let after = positions(tables).pop().or(last_of_all).unwrap_or(0);
    let mut table = Table::new();
    for (key, value) in keys {
        Keys::Table(&mut table).set(key, value);
    }
    table
        .decor_mut()
        .set_prefix(if is_first_line { "" } else { "\n" });
    let index = tables.len();
    tables.push(table);
    if Some(after) >= last_of_all {
        keep_closing_comments_above(document, name, index)?;
    }
    comments::visit_tables(document, &mut |table| match table.position() {
        Some(at) if at > after => table.set_position(Some(at + 1)),
        Some(_) => {}
        None => table.set_position(Some(after + 1)),
    });
    Ok(index)
}

/// Comments that end the file belong to what is before them.
fn keep_closing_comments_above(document: &mut DocumentMut, name: &str, index: usize) -> Result<()> {
    let closing = document
        .trailing()
        .as_str()
        .unwrap_or("")
        .trim_end()
        .to_owned();
    if !closing.is_empty() {
        document.set_trailing("");
        if let Keys::Table(table) = entry(document, name, index)? {
            comments::prepend(table.decor_mut(), &format!("{closing}\n"));
        }
    }
    Ok(())
}

pub fn remove(document: &mut DocumentMut, name: &str, index: usize) -> Result<()> {
    entry(document, name, index)?;
    match list(document, name)? {
        Section::Inline(tables) => lists::remove(tables, index),
        Section::Tables(tables) => {
            let table = tables.remove(index);
            if let Some(lines) = comments::above(table.decor()) {
                let after = table.position();
                comments::rehome(document, Orphan { lines, after });
            }
        }
    }
    Ok(())
}

/// A table takes its comments along, but not those that a blank line parts from it.
pub fn reorder(document: &mut DocumentMut, name: &str, index: usize, to: usize) -> Result<()> {
    entry(document, name, index.max(to))?;
    match list(document, name)? {
        Section::Inline(tables) => lists::reorder(tables, index, to),
        Section::Tables(tables) => {
            let mut places = positions(tables).into_iter();
            let spacings: Vec<String> = tables.iter_mut().map(take_spacing).collect();
            let mut order: Vec<Table> = std::mem::take(tables).into_iter().collect();
            let moved = order.remove(index);
            order.insert(to, moved);
            for (mut table, spacing) in order.into_iter().zip(spacings) {
                comments::prepend(table.decor_mut(), &spacing);
                comments::visit_with_own(&mut table, &mut |one| one.set_position(places.next()));
                tables.push(table);
            }
        }
    }
    Ok(())
}

/// Takes away what stands above a table, as far as the last blank line.
fn take_spacing(table: &mut Table) -> String {
    let mut above = format!("\n{}", comments::prefix(table.decor()));
    let own = above.split_off(above.rfind("\n\n").map_or(1, |at| at + 2));
    table.decor_mut().set_prefix(own);
    above.split_off(1)
}

/// Those of the tables and of their own tables, in order.
fn positions(tables: &mut ArrayOfTables) -> Vec<isize> {
    let mut positions = Vec::new();
    for table in tables.iter_mut() {
        comments::visit_with_own(table, &mut |one| positions.extend(one.position()));
    }
    positions.sort_unstable();
    positions
}
