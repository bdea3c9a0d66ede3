//! Turning a value into another, with as little of its text changed as can be.

use serde_json::Value as Json;
use toml_edit::{Array, InlineTable, Value};

use super::comments::prefix;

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
    if value.is_null() {
        table.remove(key);
    } else {
        table.insert(key, to_toml(value));
    }
    if !table.to_string().trim().contains('\n') {
        table.fmt();
    }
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
        remove_item(old, head + changed.len());
    }
    let reused = old.len() - head - tail;
    for (item, value) in old.iter_mut().skip(head).zip(&changed[..reused]) {
        merge(item, value);
    }
    for (index, value) in changed.iter().enumerate().skip(reused) {
        insert_item(old, head + index, to_toml(value));
    }
}

/// The next item takes its place in the layout, and so does a comment on the one before.
pub fn remove_item(list: &mut Array, index: usize) {
    let removed = list.remove(index);
    let before = prefix(removed.decor());
    if let Some(next) = list.get_mut(index) {
        if !prefix(next.decor()).contains('\n') || before.contains('#') {
            next.decor_mut().set_prefix(before);
        }
    } else if let Some((comment, _)) = before.rsplit_once('\n').filter(|_| before.contains('#')) {
        list.set_trailing(format!("{comment}\n"));
    }
}

/// On a line of its own if every item has one.
pub fn insert_item(list: &mut Array, index: usize, mut item: Value) {
    let indent_of = |item: &Value| Some(prefix(item.decor()).rsplit_once('\n')?.1.to_owned());
    let indents: Option<Vec<String>> = list.iter().map(indent_of).collect();
    let mut before = match indents.and_then(|mut indents| indents.pop()) {
        Some(indent) => format!("\n{indent}"),
        None => " ".into(),
    };
    let trailing = list.trailing().as_str().unwrap_or("").to_owned();
    if index == 0 {
        let first = list.get_mut(0).map(Value::decor_mut);
        let opening = first.map(|decor| {
            let opening = prefix(decor).to_owned();
            decor.set_prefix(&before);
            opening
        });
        before = opening.unwrap_or_default();
    } else if index == list.len() && trailing.contains('#') {
        // That comment is on the last item.
        let (comment, closing) = trailing.rsplit_once('\n').unwrap_or_default();
        before = format!("{comment}\n{}", before.trim_start_matches('\n'));
        list.set_trailing(format!("\n{closing}"));
    }
    item.decor_mut().set_prefix(before);
    list.insert_formatted(index, item);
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
