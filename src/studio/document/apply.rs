//! From a text and its edits to the new text.

use serde_json::{Map, Value};
use toml_edit::DocumentMut;

use super::edit::{Edit, Entry};
use super::{comments, keys, section};
use crate::studio::refusal::{Refusal, Result};

pub fn edited(text: &str, edits: &[Edit]) -> Result<String> {
    if edits.is_empty() {
        return Ok(text.into());
    }
    let line_end = line_end(text);
    let parsed = text.replace(line_end, "\n").parse();
    let mut document: DocumentMut =
        parsed.map_err(|_| Refusal::invalid("Mend the scene's error in a text editor first."))?;
    for edit in edits {
        apply(&mut document, edit)?;
    }
    let mut new = document.to_string();
    if !text.is_empty() && !text.ends_with(['\n', '\r']) && new.ends_with('\n') {
        new.pop();
    }
    Ok(new.replace('\n', line_end))
}

/// That of most lines.
fn line_end(text: &str) -> &'static str {
    let feeds = text.matches('\n').count();
    match text.matches("\r\n").count() {
        0 if feeds == 0 && text.contains('\r') => "\r",
        pairs if 2 * pairs > feeds => "\r\n",
        _ => "\n",
    }
}

fn apply(document: &mut DocumentMut, edit: &Edit) -> Result<()> {
    match edit {
        Edit::Set { entry, key, value } => set(document, entry.as_ref(), key, value),
        Edit::Add { section, table } => section::add(document, section, table).map(drop),
        Edit::Remove { section, index } => section::remove(document, section, *index),
        Edit::Move { section, index, to } => section::reorder(document, section, *index, *to),
    }
}

fn set(document: &mut DocumentMut, entry: Option<&Entry>, key: &str, value: &Value) -> Result<()> {
    let mut table = match entry {
        None => keys::Keys::Table(document.as_table_mut()),
        Some(Entry::Own { section, index }) => section::entry(document, section, *index)?,
        Some(Entry::Included { section, name }) => {
            let index = match section::index_of(document, section, name) {
                Some(index) => index,
                None if value.is_null() => return Ok(()),
                None => {
                    let table = Map::from_iter([("name".into(), name.as_str().into())]);
                    section::add(document, section, &table)?
                }
            };
            section::entry(document, section, index)?
        }
    };
    if let Some(orphan) = table.set(key, value) {
        comments::rehome(document, orphan);
    }
    Ok(())
}
