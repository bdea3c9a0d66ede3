//! Cutting one Aseprite file into sprites.

use std::path::Path;
use std::sync::Arc;

use super::art::Art;
use super::aseprite::{COLLIDER_LAYER, Document};
use super::cut::{Cut, Cutter};
use super::decode::area;
use super::input::Pick;
use super::sheet::{self, Entry};
use super::{Frame, names};
use crate::error::{Error, Result};
use crate::limits;

impl Cutter<'_> {
    /// Its frames and slices; or each frame as a plain image, if it is to be cut up.
    pub fn aseprite(&self, path: &Path) -> Result<Cut> {
        let document = Document::parse(path, &self.reads.bytes(path, limits::IMAGE_BYTES)?)?;
        let mut cut = Cut::default();
        for doubt in doubts(&document) {
            cut.warn(path, doubt);
        }
        let beside = self.stand_in_of(path, &mut cut)?;
        let is_cut_up = self.cutting.splits
            || self.cutting.grid.is_some()
            || matches!(self.pick, Some(Pick::Rectangle(_)));
        for (index, entries) in entries(&document)?.into_iter().enumerate() {
            if !is_cut_up && !entries.iter().any(|entry| self.takes(entry, &mut cut)) {
                continue;
            }
            let whole = &entries[0];
            let (art, collider) = self.arts(&document, index, whole, &mut cut)?;
            let stand_in = collider.or(beside.clone());
            if is_cut_up {
                self.within(whole).add_parts(art, stand_in, &mut cut)?;
                continue;
            }
            if self.takes(whole, &mut cut) {
                cut.add(art.clone(), stand_in.clone(), whole.pivot)?;
            }
            for slice in &entries[1..] {
                if self.takes(slice, &mut cut) {
                    cut.add_part(slice, &art, stand_in.as_ref())?;
                }
            }
        }
        Ok(cut)
    }

    /// A frame's art, and its `col` layer.
    fn arts(
        &self,
        document: &Document,
        index: usize,
        whole: &Entry,
        cut: &mut Cut,
    ) -> Result<(Art, Option<Art>)> {
        let path = &document.path;
        let mut art = self.keyed(path, whole.name.clone(), document.picture(index)?, cut)?;
        art.cutout.frame_number = (index > 0).then_some(index as u32 + 1);
        let Some(pixels) = document.collider(index)? else {
            return Ok((art, None));
        };
        let mut collider = Art::of_image(path, COLLIDER_LAYER.into(), pixels)?;
        collider.is_layer = true;
        Ok((art, Some(collider)))
    }

    /// What cuts up a frame. A pick that names the frame takes all its parts.
    fn within(&self, frame: &Entry) -> Self {
        let pick = match self.pick {
            Some(Pick::Names(pattern)) if frame.answers_to(pattern) => None,
            pick => pick,
        };
        Self { pick, ..*self }
    }
}

/// For each frame its own entry, and then those of the slices that are cut from it.
fn entries(document: &Document) -> Result<Vec<Vec<Entry>>> {
    let path = &document.path;
    let mut frames = frames(document)?;
    let indices = Vec::from_iter(0..frames.len());
    let slices = sheet::slice(&document.slices, &indices, &mut frames);
    let mut entries: Vec<Vec<Entry>> = frames.into_iter().map(|frame| vec![frame]).collect();
    for (index, slice) in slices.parts {
        entries[index].push(slice);
    }
    sheet::check_limits(path, entries.iter().flatten())?;
    // The alpha of each frame is kept, and that of its collider.
    let bytes = 2 * area(document.size) * entries.len() as u64;
    limits::check_memory(bytes, path.display())?;
    Ok(entries)
}

/// They count from 1, as the timeline does. Each also answers to its number and to its tags.
fn frames(document: &Document) -> Result<Vec<Entry>> {
    let stem = names::stem(&document.path);
    let (width, height) = document.size;
    let count = document.frames.len();
    let mut frames = Vec::new();
    for number in 1..=count {
        let mut entry = Entry::new(&stem, Frame::plain([0, 0, width, height]), document.size);
        entry.name = match count {
            1 => stem.clone(),
            _ => format!("{stem}_{number}"),
        };
        entry.aliases.push(number.to_string().into());
        frames.push(entry);
    }
    let mut tagged = 0;
    for tag in &document.tags {
        let name: Arc<str> = tag.name.as_str().into();
        for index in tag.frames.clone().take_while(|&index| index < count) {
            frames[index].aliases.push(name.clone());
            tagged += 1;
        }
        if tagged > sheet::MOST_TAGGED {
            let what = format!("the number of tagged frames in {}", document.path.display());
            return Err(Error::limit(what, "1,000,000"));
        }
    }
    Ok(frames)
}

/// What may not come out as its artist means it.
fn doubts(document: &Document) -> Vec<String> {
    let mut doubts = Vec::new();
    let [width, height] = document.pixel_ratio;
    if width != height && width.min(height) > 0 {
        doubts.push(format!(
            "its pixels have a ratio of {width}:{height}, and are drawn square; \
             to keep their shape, export it with `Apply pixel ratio`"
        ));
    }
    let mut names = document.layers.iter().map(|layer| layer.name.as_str());
    let is_near_miss =
        |name: &&str| *name != COLLIDER_LAYER && name.trim().eq_ignore_ascii_case(COLLIDER_LAYER);
    if let Some(name) = names.find(is_near_miss) {
        doubts.push(format!(
            "the layer `{name}` is not the collider; name it `{COLLIDER_LAYER}` if it should be"
        ));
    }
    doubts
}
