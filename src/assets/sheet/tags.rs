//! Which entries of a sheet each of Aseprite's tags stands for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::entry::{Entry, TagDoubt};
use super::timeline::{File, NumberedEntry, Series, Timeline, last_number};
use crate::files::composed;

/// The frames of all tags, added up. A short file can put every frame in every tag.
pub const MOST_TAGGED: usize = 1_000_000;
/// What people put between the parts of a name.
const SEPARATORS: [char; 7] = [' ', '_', '-', ':', '.', '/', '#'];

const NOT_EXPORTED: &str = "has no frames in this sheet";
const UNKNOWN_FILE: &str = "may belong to any of several files that the sheet joins: pick the \
    frames by name, or export the sheet with tag names of the form `{title}_{tag}`";
const PAST_THE_END: &str = "may pick the wrong frames, since the tags reach past the sheet's last \
    frame: if only some frames were exported, pick them by name";
const UNCLEAR_NAMES: &str = "is taken to count places in the sheet, though the frames' names \
    suggest otherwise: if it picks the wrong frames, pick them by name";

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub struct Tag {
    name: String,
    /// The numbers of its first and last frames, from 0.
    from: usize,
    to: usize,
}

impl Tag {
    fn length(&self) -> usize {
        self.to.saturating_add(1).saturating_sub(self.from)
    }

    /// Whether both can be tags of one file, which lists them by start and then longest first.
    fn may_precede(&self, next: &Self) -> bool {
        let is_repeated = (&self.name, self.from, self.to) == (&next.name, next.from, next.to);
        (self.from, next.to) <= (next.from, self.to) && !is_repeated
    }

    /// The places in the sheet of those sorted `frames` that it covers.
    fn among(&self, frames: &[NumberedEntry]) -> Vec<usize> {
        let start = frames.partition_point(|frame| frame.number < self.from);
        let covered = frames[start..]
            .iter()
            .take_while(|frame| frame.number <= self.to);
        covered.map(|frame| frame.index).collect()
    }
}

/// Lets each tag's name pick its entries, and gives the tags that are in doubt. None if there are
/// too many. `version` is Aseprite's.
pub fn apply(
    tags: &[Tag],
    timeline: &Timeline,
    version: &str,
    entries: &mut [Entry],
) -> Option<Vec<TagDoubt>> {
    let named = series_by_tag(tags, timeline);
    let counting = Counting::of(tags, timeline, version, !named.is_empty());
    let mut doubts = Vec::new();
    let mut tagged = 0;
    for (index, tag) in tags.iter().enumerate() {
        let name: Arc<str> = composed(&tag.name).into();
        let (places, mut doubt) = match named.get(&*name) {
            Some(places) => (places.clone(), None),
            None => counting.places(index, tag, timeline),
        };
        tagged += places.len();
        if tagged > MOST_TAGGED {
            return None;
        }
        for &place in &places {
            entries[place].aliases.push(name.clone());
        }
        if places.is_empty() && doubt != Some(UNKNOWN_FILE) {
            doubt = Some(NOT_EXPORTED);
        }
        if let Some(reason) = doubt {
            doubts.push(TagDoubt {
                tag: name,
                reason,
                is_guessed: !places.is_empty(),
            });
        }
    }
    Some(doubts)
}

/// For each tag that frames are named after, as in `hero #run 0` or `run_0`, their places.
fn series_by_tag(tags: &[Tag], timeline: &Timeline) -> BTreeMap<String, Vec<usize>> {
    let mut lengths = BTreeMap::<String, Vec<usize>>::new();
    for tag in tags {
        lengths
            .entry(composed(&tag.name))
            .or_default()
            .push(tag.length());
    }
    let mut named = BTreeMap::<String, Vec<usize>>::new();
    for Series { label, frames } in &timeline.series {
        let label = label.trim_end_matches(SEPARATORS);
        let Some(tag) = endings(label).find(|ending| lengths.contains_key(*ending)) else {
            continue;
        };
        // A file may be called as one of its tags is, so without the mark the lengths must agree.
        let is_marked = label[..label.len() - tag.len()].ends_with(" #");
        if is_marked || lengths[tag].contains(&frames.len()) {
            let places = frames.iter().map(|frame| frame.index);
            named.entry(tag.into()).or_default().extend(places);
        }
    }
    named
}

/// A name, and what follows each of its separators, longest first.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    let after_separators = name
        .match_indices(SEPARATORS)
        .map(|(at, _)| &name[at + 1..]);
    std::iter::once(name).chain(after_separators)
}

/// What the numbers in tags count, for the tags that no frames are named after.
enum Counting<'a> {
    /// Places in the sheet.
    Places { doubt: Option<&'static str> },
    /// Frames of the sheet's one file.
    Frames {
        frames: &'a [NumberedEntry],
        doubt: Option<&'static str>,
    },
    /// Frames of each tag's own file, where that is known.
    FramesOfOwner(Vec<Option<&'a File>>),
    /// Nothing: the sheet is split by tag, and holds only the tags that it names.
    Nothing,
}

impl<'a> Counting<'a> {
    /// `has_named` says that some frames are named after their tags.
    fn of(tags: &[Tag], timeline: &'a Timeline, version: &str, has_named: bool) -> Self {
        let last_tagged = tags.iter().map(|tag| tag.to).max().unwrap_or(0);
        let fits_places = last_tagged < timeline.length;
        let fits_numbers = last_tagged <= timeline.last_number();
        if fits_places && timeline.is_numbered_by_place() {
            return Self::Places { doubt: None };
        }
        if has_named && timeline.is_split_by_tag() {
            return Self::Nothing;
        }
        // Numbers that start again and never reach the last tag count within tags.
        let restarts = timeline.last_number() < timeline.length - 1;
        if fits_places && !fits_numbers && restarts && (has_named || timeline.series.len() == 1) {
            return Self::Places { doubt: None };
        }
        match (&timeline.files[..], &timeline.series[..]) {
            ([file], _) => Self::in_one_file(&file.frames, last_tagged, version),
            ([_, _, ..], _) => Self::FramesOfOwner(owners(tags, &timeline.files)),
            // From here on, the names are of the user's own form.
            (_, [only]) if skips_numbers(&only.frames) => match only.frames[0].number {
                0 => Self::in_one_file(&only.frames, last_tagged, version),
                _ => Self::places_in_doubt(UNCLEAR_NAMES),
            },
            _ if !fits_places => Self::places_in_doubt(PAST_THE_END),
            (_, [_, _, ..]) if fits_numbers && restarts => Self::places_in_doubt(UNCLEAR_NAMES),
            _ => Self::Places { doubt: None },
        }
    }

    fn places_in_doubt(doubt: &'static str) -> Self {
        Self::Places { doubt: Some(doubt) }
    }

    fn in_one_file(frames: &'a [NumberedEntry], last_tagged: usize, version: &str) -> Self {
        let last = last_number(frames);
        let has_repeats = frames
            .windows(2)
            .any(|pair| pair[0].number == pair[1].number);
        let could_be_places = !has_repeats && last >= frames.len() && last_tagged < frames.len();
        // Names may count from 1. And Aseprite 1.2 moves its tags when it leaves frames out.
        if could_be_places && (!skips_numbers(frames) || version.starts_with("1.2")) {
            return Self::places_in_doubt(UNCLEAR_NAMES);
        }
        let doubt = (last_tagged > last).then_some(PAST_THE_END);
        Self::Frames { frames, doubt }
    }

    /// The places in the sheet of the tag at `index`, and why they are in doubt.
    fn places(
        &self,
        index: usize,
        tag: &Tag,
        timeline: &Timeline,
    ) -> (Vec<usize>, Option<&'static str>) {
        match self {
            Self::Places { doubt } => {
                let end = tag.to.saturating_add(1).min(timeline.length);
                ((tag.from..end).collect(), *doubt)
            }
            Self::Frames { frames, doubt } => (tag.among(frames), *doubt),
            Self::FramesOfOwner(owners) => match owners[index] {
                Some(file) => (tag.among(&file.frames), None),
                None => (Vec::new(), Some(UNKNOWN_FILE)),
            },
            Self::Nothing => (Vec::new(), None),
        }
    }
}

fn skips_numbers(frames: &[NumberedEntry]) -> bool {
    frames
        .windows(2)
        .any(|pair| pair[1].number - pair[0].number > 1)
}

/// The file of each tag, where only one is possible.
///
/// Tags are listed file by file. So each has an earliest possible file, found by walking forward,
/// and a latest, found by walking back.
fn owners<'a>(tags: &[Tag], files: &'a [File]) -> Vec<Option<&'a File>> {
    if let Some(owners) = owners_by_title(tags, files) {
        return owners;
    }
    let holds = |file: usize, tag: &Tag| tag.to <= last_number(&files[file].frames);
    let starts_file = |index: usize| index > 0 && !tags[index - 1].may_precede(&tags[index]);

    let mut earliest = Vec::new();
    let mut start = 0;
    for (index, tag) in tags.iter().enumerate() {
        start += usize::from(starts_file(index));
        let Some(file) = (start..files.len()).find(|&file| holds(file, tag)) else {
            return vec![None; tags.len()];
        };
        earliest.push(file);
        start = file;
    }

    let mut owners = vec![None; tags.len()];
    let mut end = files.len();
    for (index, tag) in tags.iter().enumerate().rev() {
        let latest = (0..end).rfind(|&file| holds(file, tag)).unwrap_or(0);
        if latest == earliest[index] {
            owners[index] = Some(&files[latest]);
        }
        end = latest + usize::from(!starts_file(index));
    }
    owners
}

/// The file of each tag, if every tag's name starts with a file's title.
fn owners_by_title<'a>(tags: &[Tag], files: &'a [File]) -> Option<Vec<Option<&'a File>>> {
    let by_title: BTreeMap<&str, &File> = files
        .iter()
        .map(|file| (file.title.as_str(), file))
        .collect();
    let mut owners = Vec::new();
    for tag in tags {
        let name = composed(&tag.name);
        let mut beginnings = name.rmatch_indices(SEPARATORS).map(|(at, _)| &name[..at]);
        owners.push(Some(*beginnings.find_map(|title| by_title.get(title))?));
    }
    Some(owners)
}
