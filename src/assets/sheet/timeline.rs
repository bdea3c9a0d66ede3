//! Which frame of which Aseprite file each entry of a sheet shows.
//!
//! Tags and slices count the frames of their own file. Those are not places in the sheet if it is
//! split by layer, joins several files or leaves frames out. Only the entries' names tell, which by
//! default are `TITLE (LAYER) #TAG NUMBER.aseprite`, less the parts that do not apply.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::entry::Entry;

#[derive(Deserialize)]
pub struct Layer {
    name: String,
}

/// The entries of a sheet, grouped by their names.
pub struct Timeline {
    /// In the order of the sheet.
    pub series: Vec<Series>,
    /// In the order of the sheet; none unless every name has the default form.
    pub files: Vec<File>,
    /// How many entries there are.
    pub length: usize,
}

/// The entries whose names differ only in the number that ends them.
pub struct Series {
    /// The name without that number.
    pub label: String,
    /// Sorted.
    pub frames: Vec<NumberedEntry>,
}

/// The entries that come from one file.
pub struct File {
    pub title: String,
    /// Sorted.
    pub frames: Vec<NumberedEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NumberedEntry {
    pub number: usize,
    /// Its place in the sheet.
    pub index: usize,
}

impl Timeline {
    /// `layers` are those that the sheet lists, which it need not do.
    pub fn new(entries: &[Entry], layers: &[Layer]) -> Self {
        let layers: BTreeSet<&str> = layers.iter().map(|layer| layer.name.as_str()).collect();
        let series = grouped(entries.iter().map(|entry| {
            let (label, number) = entry.numbered();
            (label, number.unwrap_or(0))
        }));
        let mut files = Vec::new();
        if has_default_names(entries) {
            files = grouped(entries.iter().map(|entry| {
                let (label, number) = default_parts(entry);
                (without_layer(label, &layers), number.unwrap_or(0))
            }));
        }
        Self {
            series: series
                .into_iter()
                .map(|(label, frames)| Series { label, frames })
                .collect(),
            files: files
                .into_iter()
                .map(|(title, frames)| File { title, frames })
                .collect(),
            length: entries.len(),
        }
    }

    /// The number in its file of each entry, or its place where the names do not tell.
    pub fn numbers(&self) -> Vec<usize> {
        let mut numbers: Vec<usize> = (0..self.length).collect();
        let counts_from_zero = self.files.iter().any(|file| file.frames[0].number == 0);
        if counts_from_zero && !self.is_split_by_tag() {
            for frame in self.files.iter().flat_map(|file| &file.frames) {
                numbers[frame.index] = frame.number;
            }
        }
        numbers
    }

    /// The highest number that ends a name.
    pub fn last_number(&self) -> usize {
        let of_each = self.series.iter().map(|series| last_number(&series.frames));
        of_each.max().unwrap_or(0)
    }

    /// Whether the names of several series are numbered straight through the sheet.
    pub fn is_numbered_by_place(&self) -> bool {
        let mut frames = self.series.iter().flat_map(|series| &series.frames);
        self.series.len() > 1 && frames.all(|frame| frame.number == frame.index)
    }

    /// Whether every name has a `#TAG`. The numbers then start again with each tag.
    pub fn is_split_by_tag(&self) -> bool {
        self.series.iter().all(|series| series.label.contains(" #"))
    }
}

/// The highest number among sorted frames.
pub fn last_number(frames: &[NumberedEntry]) -> usize {
    frames.last().map_or(0, |frame| frame.number)
}

/// Collects the entries of each name, given the name and number of each in turn.
fn grouped<'a>(
    entries: impl Iterator<Item = (&'a str, usize)>,
) -> Vec<(String, Vec<NumberedEntry>)> {
    let mut groups: Vec<(String, Vec<NumberedEntry>)> = Vec::new();
    let mut places = BTreeMap::new();
    for (index, (name, number)) in entries.enumerate() {
        let place = *places.entry(name).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name.into(), Vec::new()));
        }
        groups[place].1.push(NumberedEntry { number, index });
    }
    for (_, frames) in &mut groups {
        frames.sort();
    }
    groups
}

/// A name has no number only if its file has one frame. Where none has, the names are the user's
/// own, unless they are a single frame's.
fn has_default_names(entries: &[Entry]) -> bool {
    let is_numbered = entries.iter().any(|entry| default_parts(entry).1.is_some());
    let is_layered = entries.iter().all(|entry| entry.name.ends_with(')'));
    entries.iter().all(Entry::has_extension) && (is_numbered || is_layered)
}

/// A default name without its number, and that number.
fn default_parts(entry: &Entry) -> (&str, Option<usize>) {
    let (start, number) = entry.numbered();
    match start.strip_suffix(' ') {
        Some(label) if number.is_some() => (label, number),
        _ => (&entry.name, None),
    }
}

/// A title may end in brackets too, so where the sheet lists its layers, only those count.
fn without_layer<'a>(label: &'a str, layers: &BTreeSet<&str>) -> &'a str {
    let Some(open) = label.strip_suffix(')') else {
        return label;
    };
    let mut splits = open
        .match_indices(" (")
        .map(|(at, mark)| (&open[..at], &open[at + mark.len()..]));
    splits
        .find(|(_, layer)| layers.is_empty() || layers.contains(layer))
        .map_or(label, |(title, _)| title)
}
