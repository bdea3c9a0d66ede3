//! Adding, removing and moving the items of a list, with the comments that belong to them.
//!
//! A *gap* is the text before an item, or after the last. If it has a line end, what comes before
//! that is a remark on the item before it, and the rest stands above the next.

use toml_edit::{Array, RawString, Value};

use super::comments::prefix;

/// The comments of an item that has a line of its own.
#[derive(Default)]
struct Notes {
    /// Whole lines.
    above: String,
    remark: String,
}

/// Its remark goes with it, and the comments above it stay.
pub fn remove(list: &mut Array, index: usize) {
    let (_, Notes { above, .. }) = take(list, index);
    if let Some((remark, rest)) = gap(list, index).split_once('\n') {
        set_gap(list, index, format!("{remark}\n{above}{rest}"));
    }
}

/// On a line of its own if every item has one.
pub fn insert(list: &mut Array, index: usize, item: Value) {
    put(list, index, item, Notes::default());
}

pub fn reorder(list: &mut Array, index: usize, to: usize) {
    let (item, notes) = take(list, index);
    put(list, to, item, notes);
}

fn take(list: &mut Array, index: usize) -> (Value, Notes) {
    free_closing_gap(list);
    let (before, after) = (gap(list, index), gap(list, index + 1));
    let item = list.remove(index);
    let mut notes = Notes::default();
    let joined = match (before.split_once('\n'), after.split_once('\n')) {
        (Some((earlier_remark, above)), Some((remark, rest))) => {
            notes.above = above.trim_end_matches([' ', '\t']).into();
            notes.remark = remark.into();
            format!("{earlier_remark}\n{rest}")
        }
        (None, Some(_)) => after,
        (None, None) if index == list.len() => after,
        _ => before,
    };
    set_gap(list, index, joined);
    (item, notes)
}

fn put(list: &mut Array, index: usize, item: Value, Notes { above, remark }: Notes) {
    free_closing_gap(list);
    let indent_of = |item: &Value| Some(prefix(item.decor()).rsplit_once('\n')?.1.to_owned());
    let indents: Option<Vec<String>> = list.iter().map(indent_of).collect();
    let indent = indents.and_then(|mut indents| indents.pop());
    let old = gap(list, index);
    let (before, after) = match (indent, old.split_once('\n')) {
        (Some(indent), Some((earlier_remark, rest))) => (
            format!("{earlier_remark}\n{above}{indent}"),
            format!("{remark}\n{rest}"),
        ),
        (Some(indent), None) if remark.is_empty() => (format!("\n{above}{indent}"), old),
        _ if !above.is_empty() || !remark.is_empty() => {
            (format!("{old}\n{above}"), format!("{remark}\n"))
        }
        _ if list.is_empty() => (String::new(), old),
        _ if index == 0 => (old, " ".into()),
        _ => (" ".into(), old),
    };
    list.insert_formatted(index, item);
    set_gap(list, index, before);
    set_gap(list, index + 1, after);
}

/// Without a last comma, the closing gap is read as part of the last item.
fn free_closing_gap(list: &mut Array) {
    let closing = gap(list, list.len());
    if !list.trailing_comma()
        && let Some(last) = list.iter_mut().last()
    {
        let suffix = last.decor().suffix().and_then(RawString::as_str);
        let closing = format!("{}{closing}", suffix.unwrap_or(""));
        last.decor_mut().set_suffix("");
        list.set_trailing(closing);
    }
}

fn gap(list: &Array, index: usize) -> String {
    match list.get(index) {
        Some(item) if item.decor().prefix().is_none() && index > 0 => " ".into(),
        Some(item) => prefix(item.decor()).into(),
        None => list.trailing().as_str().unwrap_or("").into(),
    }
}

fn set_gap(list: &mut Array, index: usize, text: String) {
    match list.get_mut(index) {
        Some(item) => item.decor_mut().set_prefix(text),
        None => list.set_trailing(text),
    }
}
