//! Changes to a file's text, which leave all else as its author wrote it.

use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use super::Json;
use crate::files::Text;

/// The arrays whose items get a line each. All else within an item is on one line.
const LONG_LISTS: [&str; 2] = ["entityInstances", "fieldDefs"];

pub struct Splices<'t> {
    file: &'t Text,
    changes: Vec<(Range<usize>, String)>,
}

/// One item of an array that is written anew.
pub enum Item<'t> {
    Old(Json<'t>),
    New(Value),
}

impl<'t> Splices<'t> {
    pub fn new(file: &'t Text) -> Self {
        let changes = Vec::new();
        Self { file, changes }
    }

    pub fn set(&mut self, old: Json, new: impl Into<Value>) {
        self.changes.push((old.span(), new.into().to_string()));
    }

    /// Gives an array these items, spaced as its own were.
    pub fn set_items(&mut self, array: Json, items: Vec<Item>) {
        let old = array.items();
        let is_old = |item: &Item| matches!(item, Item::Old(_));
        if items.len() == old.len() && items.iter().all(is_old) {
            return;
        }
        let content = &self.file.content;
        let Range { start, end } = array.span();
        let line = self.line_at(start);
        let (before, after) = match (old.first(), old.last()) {
            _ if items.is_empty() => Default::default(),
            (Some(first), Some(last)) => (
                content[start + 1..first.span().start].to_string(),
                content[last.span().end..end - 1].to_string(),
            ),
            _ => (indented(&line), line),
        };
        let line = before.find(['\r', '\n']).map_or("", |at| &before[at..]);
        let texts = items.into_iter().map(|item| match item {
            Item::Old(json) => json.text.into(),
            Item::New(value) => written(&value, line),
        });
        let texts = texts.collect::<Vec<String>>().join(&format!(",{before}"));
        self.changes
            .push((start..end, format!("[{before}{texts}{after}]")));
    }

    /// The whole text, as a file at `path`.
    pub fn into_text(mut self, path: &Path) -> Text {
        self.changes.sort_by_key(|(span, _)| span.start);
        let mut content = String::new();
        let mut done = 0;
        for (span, text) in &self.changes {
            content += &self.file.content[done..span.start];
            content += text;
            done = span.end;
        }
        content += &self.file.content[done..];
        let path = path.into();
        Text { path, content }
    }

    /// What starts a line that is indented as the one at `offset`; nothing in a minified file.
    fn line_at(&self, offset: usize) -> String {
        let Some((above, line)) = self.file.content[..offset].rsplit_once('\n') else {
            return String::new();
        };
        let newline = if above.ends_with('\r') { "\r\n" } else { "\n" };
        format!("{newline}{}", &line[..line.len() - line.trim_start().len()])
    }
}

fn indented(line: &str) -> String {
    match line {
        "" => String::new(),
        _ => format!("{line}\t"),
    }
}

/// An object with a member on each line. `line` starts one at its own indentation.
fn written(object: &Value, line: &str) -> String {
    let Some(members) = object.as_object().filter(|_| !line.is_empty()) else {
        return object.to_string();
    };
    let inner = indented(line);
    let members = members.iter().map(|(name, value)| {
        let text = match value.as_array() {
            Some(items) if !items.is_empty() && LONG_LISTS.contains(&name.as_str()) => {
                let items: Vec<_> = items
                    .iter()
                    .map(|item| format!("{inner}\t{item}"))
                    .collect();
                format!("[{}{inner}]", items.join(","))
            }
            _ => value.to_string(),
        };
        format!("{inner}{}: {text}", Value::from(name.as_str()))
    });
    format!("{{{}{line}}}", members.collect::<Vec<_>>().join(","))
}
