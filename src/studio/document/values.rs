//! Turning a value into another, with as little of its text changed as can be.

use serde_json::{Map, Value as Json};
use toml_edit::{Array, Decor, InlineTable, Key, TableLike, Value};

use super::comments::prefix;
use super::lists;

/// A new list with more items than this is spread over lines of so many.
const ITEMS_IN_LINE: usize = 6;

pub fn to_toml(value: &Json) -> Value {
    match value {
        Json::Null => "".into(),
        Json::Bool(switch) => (*switch).into(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.into(),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Json::String(text) => text.into(),
        Json::Array(items) => wrapped(items.iter().map(to_toml).collect()).into(),
        Json::Object(table) => {
            let entries = table.iter().filter(|(_, value)| !value.is_null());
            let entries = entries.map(|(key, value)| (key, to_toml(value)));
            InlineTable::from_iter(entries).into()
        }
    }
}

fn wrapped(mut list: Array) -> Array {
    if list.len() > ITEMS_IN_LINE {
        for item in list.iter_mut().step_by(ITEMS_IN_LINE) {
            item.decor_mut().set_prefix("\n  ");
        }
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list
}

pub fn merge(old: &mut Value, new: &Json) {
    match (&mut *old, new) {
        (same, _) if is_same(same, new) => {}
        (Value::Array(old), Json::Array(new)) => merge_list(old, new),
        (Value::InlineTable(old), Json::Object(new)) => {
            for (name, key) in renamed_keys(old, new) {
                if let Some(value) = old.remove(&name) {
                    old.insert_formatted(&key, value);
                }
            }
            let keys = old.iter().map(|(key, _)| key.to_owned());
            let gone: Vec<String> = keys.filter(|key| !new.contains_key(key)).collect();
            for (key, value) in new {
                set_inline(old, key, value);
            }
            for key in gone {
                set_inline(old, &key, &Json::Null);
            }
        }
        _ => {
            let decor = old.decor().clone();
            *old = to_toml(new);
            *old.decor_mut() = decor;
        }
    }
}

/// Null removes the key.
pub fn set_inline(table: &mut InlineTable, key: &str, value: &Json) {
    if let Some(old) = table.get_mut(key).filter(|_| !value.is_null()) {
        return merge(old, value);
    }
    let closing = last_decor(table).and_then(|last| last.suffix().cloned());
    let is_first = table.iter().next().is_some_and(|(first, _)| first == key);
    if !value.is_null() {
        if let Some(last) = last_decor(table) {
            last.set_suffix("");
        }
        table.insert(key, to_toml(value));
    } else if let Some((removed, _)) = table.remove_entry(key)
        && let Some((mut first, _)) = table.iter_mut().next().filter(|_| is_first)
        && !prefix(first.leaf_decor()).contains('\n')
    {
        let opening = prefix(removed.leaf_decor());
        first.leaf_decor_mut().set_prefix(opening);
    }
    if let Some((last, closing)) = last_decor(table).zip(closing) {
        last.set_suffix(closing);
    }
}

/// It holds what comes before the closing brace.
fn last_decor(table: &mut InlineTable) -> Option<&mut Decor> {
    let (_, last) = table.iter_mut().last()?;
    if last.as_inline_table().is_some_and(InlineTable::is_dotted) {
        return last_decor(last.as_inline_table_mut()?);
    }
    Some(last.decor_mut())
}

/// Its keys, but one that gives way to another in the same place is renamed, and keeps its comments.
pub fn renamed_keys(table: &dyn TableLike, new: &Map<String, Json>) -> Vec<(String, Key)> {
    let keys = table.iter().filter_map(|(name, _)| table.key(name));
    let mut keys: Vec<_> = keys.map(|key| (key.get().into(), key.clone())).collect();
    for ((_, key), name) in keys.iter_mut().zip(new.keys()) {
        if !new.contains_key(key.get()) && !table.contains_key(name) {
            let renamed = Key::new(name).with_leaf_decor(key.leaf_decor().clone());
            *key = renamed.with_dotted_decor(key.dotted_decor().clone());
        }
    }
    keys
}

/// The items that both lists start and end with stay as they are written.
fn merge_list(old: &mut Array, new: &[Json]) {
    let is_kept = |&(old, new): &(&Value, &Json)| is_same(old, new);
    let items: Vec<&Value> = old.iter().collect();
    let head = items.iter().copied().zip(new).take_while(is_kept).count();
    let tails = items[head..]
        .iter()
        .copied()
        .rev()
        .zip(new[head..].iter().rev());
    let tail = tails.take_while(is_kept).count();
    let changed = &new[head..new.len() - tail];
    while old.len() > new.len() {
        lists::remove(old, head + changed.len());
    }
    let reused = old.len() - head - tail;
    for (item, value) in old.iter_mut().skip(head).zip(&changed[..reused]) {
        merge(item, value);
    }
    for (index, value) in changed.iter().enumerate().skip(reused) {
        lists::insert(old, head + index, to_toml(value));
    }
}

fn is_same(old: &Value, new: &Json) -> bool {
    match (old, new) {
        (Value::String(old), Json::String(new)) => old.value() == new,
        (Value::Boolean(old), Json::Bool(new)) => old.value() == new,
        (Value::Integer(old), Json::Number(new)) => Some(*old.value()) == new.as_i64(),
        (Value::Float(old), Json::Number(new)) => Some(*old.value()) == new.as_f64(),
        (Value::Array(old), Json::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        (Value::InlineTable(old), Json::Object(new)) => {
            let has = |(key, old)| new.get(key).is_some_and(|new| is_same(old, new));
            old.len() == new.len() && old.iter().all(has)
        }
        _ => false,
    }
}
