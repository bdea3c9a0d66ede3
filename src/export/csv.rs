//! CSV: one row a placement, in the order of the layout's list.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::colour::Tint;
use crate::error::{Error, Result};
use crate::files::{Reads, Sink};
use crate::layout::{Kinship, Layout, push_number};

const COLUMNS: [&str; 11] = [
    "layer", "sprite", "x", "y", "rotation", "scale", "flip_x", "flip_y", "tint", "zones", "pinned",
];
const PARENT: &str = "parent";
/// What a spreadsheet takes for the start of a formula, in plain and in full-width forms.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Without it, Excel reads a file in the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Enough for a header row.
const HEADER_BYTES: u64 = 4096;

pub fn save(layout: &Layout, output: &Path, sink: &mut Sink) -> Result<()> {
    if sink.protects_edits()
        && let Some(column) = added_column(output, &further_columns(layout))
    {
        let reason =
            format!("your column `{column}` would be lost; choose another name, or pass --force");
        return Err(Error::refused(output, reason));
    }
    sink.file(output, |out| write(layout, out))
}

/// What follows the usual columns: `parent` if there are groups, and then each property.
fn further_columns(layout: &Layout) -> Vec<&str> {
    let layers = layout.setup.layers.iter();
    let properties: BTreeSet<&String> = layers.flat_map(|layer| layer.properties.keys()).collect();
    let parent = layout.setup.has_groups().then_some(PARENT);
    parent
        .into_iter()
        .chain(properties.into_iter().map(String::as_str))
        .collect()
}

/// A column that was added to a table of ours at `path`. Spreadsheets save with any of three
/// separators.
fn added_column(path: &Path, further: &[&str]) -> Option<String> {
    let start = Reads::default().peek(path, HEADER_BYTES);
    let start = String::from_utf8_lossy(&start);
    let header = start.trim_start_matches(BYTE_ORDER_MARK).lines().next()?;
    let cells = header.split([',', ';', '\t']);
    let names: Vec<&str> = cells.map(|name| name.trim_matches('"')).collect();
    let is_ours = COLUMNS.iter().all(|column| names.contains(column));
    // A name of ours may hold a separator, and so come in pieces.
    let is_further = |piece: &str| {
        further
            .iter()
            .flat_map(|name| name.split([',', ';', '\t']))
            .any(|own| own == piece.trim_start_matches('\''))
    };
    let added = names
        .iter()
        .find(|name| !COLUMNS.contains(name) && !is_further(name))?;
    is_ours.then(|| added.to_string())
}

fn write(layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
    // Some programs take the mark for a part of the first name, so it is there only if needed.
    if !is_ascii(layout) {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    }
    let mut table = csv::Writer::from_writer(out);
    let further = further_columns(layout);
    table.write_record(
        COLUMNS
            .iter()
            .chain(&further)
            .map(|name| as_text(name).into_owned()),
    )?;
    let kinship = Kinship::of(&layout.setup, &layout.placements);
    let mut digits = Vec::new();
    for (index, placement) in layout.placements.iter().enumerate() {
        let pose = placement.pose;
        table.write_field(&*as_text(&layout.setup.layer(placement).name))?;
        table.write_field(&*as_text(&layout.setup.sprite(placement).name))?;
        for number in [pose.at.x, pose.at.y, pose.rotation, pose.scale] {
            digits.clear();
            push_number(&mut digits, number);
            table.write_field(&digits)?;
        }
        let cells = [
            flag(pose.flip_x),
            flag(pose.flip_y),
            &tint_cell(placement.tint),
            &zones_cell(layout.zones_of(index)),
            flag(placement.is_pinned()),
        ];
        cells
            .into_iter()
            .try_for_each(|cell| table.write_field(cell))?;
        let properties = &layout.setup.layer(placement).properties;
        table.write_record(further.iter().map(|&name| {
            match properties.get(name) {
                Some(Value::String(text)) => as_text(text).into_owned(),
                Some(value) => value.to_string(),
                None => (kinship.parent(index as u32).filter(|_| name == PARENT))
                    .map_or_else(String::new, |parent| parent.to_string()),
            }
        }))?;
    }
    table.flush()
}

/// Whether every name that the table will hold is in ASCII.
fn is_ascii(layout: &Layout) -> bool {
    let setup = &layout.setup;
    let mut zones = layout
        .tags
        .iter()
        .map(|tag| &setup.zones[usize::from(tag.zone)]);
    zones.all(|zone| zone.name.is_ascii())
        && setup
            .layers
            .iter()
            .all(|layer| json!(layer.properties).to_string().is_ascii())
        && layout.placements.iter().all(|placement| {
            setup.layer(placement).name.is_ascii() && setup.sprite(placement).name.is_ascii()
        })
}

fn flag(is_set: bool) -> &'static str {
    if is_set { "true" } else { "false" }
}

fn tint_cell(tint: Tint) -> String {
    if tint == Tint::NONE {
        String::new()
    } else {
        tint.to_string()
    }
}

/// The cell is itself a row of CSV, with `;` between its names.
fn zones_cell<'a>(zones: impl Iterator<Item = &'a str>) -> String {
    let mut names = Vec::new();
    for name in zones.map(as_text) {
        if name.contains(';') || name.starts_with('"') {
            names.push(format!("\"{}\"", name.replace('"', "\"\"")).into());
        } else {
            names.push(name);
        }
    }
    names.join(";")
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula.
fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}
