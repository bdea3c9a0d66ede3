//! A scene file as a raw table.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::origin::Origin;
use super::raw::{Data, Table, Value};
use crate::error::{Error, Result};
use crate::files::Text;
use crate::limits;

/// The memory that parsing takes for one value, however short that is.
const BYTES_PER_VALUE: u64 = 400;

pub fn parse(mut text: Text) -> Result<Table> {
    if text.content.trim().is_empty() {
        return Err(Error::content(&text.path, "the file is empty"));
    }
    if !text.content.contains('\n') {
        text.content = text.content.replace('\r', "\n");
    }
    let values = text.content.matches([',', '=', '[', '.']).count() as u64;
    limits::check_memory(
        values * BYTES_PER_VALUE,
        format!("the number of values in {}", text.path.display()),
    )?;
    let text = Arc::new(text);
    let table = DeTable::parse(&text.content).map_err(|error| syntax_mistake(&text, &error))?;
    let origin = Origin::file("scene", &text, 0);
    Ok(convert_table(table.get_ref(), origin, &text))
}

/// TOML's own complaint, with the likely cause where that is hard to see.
fn syntax_mistake(text: &Text, error: &toml::de::Error) -> Error {
    let offset = error.span().map_or(0, |span| span.start);
    let offset = text.content.floor_char_boundary(offset);
    let line_start = text.content[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line = text.content[line_start..].lines().next().unwrap_or("");
    let hint = if line.starts_with("<<<<<<<") {
        "; a merge conflict has not been resolved"
    } else if line.contains(['\u{a0}', '“', '”', '‘', '’']) {
        "; retype this line's curly quotes or no-break spaces"
    } else if line.contains('\\') {
        "; write a path with / or in 'single quotes'"
    } else {
        ""
    };
    text.mistake(offset, format!("{}{hint}", error.message()))
}

fn convert_table(table: &DeTable, origin: Origin, text: &Arc<Text>) -> Table {
    let mut entries = Vec::new();
    for (key, value) in table {
        let name = key.get_ref();
        let key = Origin::file(name, text, key.span().start);
        entries.push((key, convert_value(value, name, text)));
    }
    Table { entries, origin }
}

fn convert_value(value: &toml::Spanned<DeValue>, key: &str, text: &Arc<Text>) -> Value {
    let origin = Origin::file(key, text, value.span().start);
    let data = match value.get_ref() {
        DeValue::String(string) => Data::Text(string.to_string()),
        DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix()) {
            Ok(decimal) => Data::Literal(decimal.to_string()),
            Err(_) => Data::Literal(number.to_string()),
        },
        DeValue::Float(number) => Data::Literal(number.as_str().into()),
        DeValue::Boolean(switch) => Data::Literal(switch.to_string()),
        DeValue::Datetime(date) => Data::Literal(date.to_string()),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| convert_value(item, key, text));
            Data::List(items.collect())
        }
        DeValue::Table(table) => Data::Table(convert_table(table, origin.clone(), text)),
    };
    Value { data, origin }
}
