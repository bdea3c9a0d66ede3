//! Sheets whose picture was saved again at another size after packing.

use super::Frame;
use super::art::Art;
use super::sheet::{Entry, Page};

/// A page's entries as they lie in `picture`, and a warning if that has been resized.
///
/// A picture that was only padded or trimmed has its frames where they were.
pub(super) fn entries_for(page: &Page, picture: &Art) -> (Vec<Entry>, Option<String>) {
    let Some(stated) = page
        .size
        .filter(|&stated| is_resized(page, stated, picture))
    else {
        return (page.entries.clone(), None);
    };
    let (width, height) = picture.size;
    let mismatch = format!(
        "it was packed at {} x {} pixels, but its picture is {width} x {height}",
        stated.0, stated.1
    );
    let Some(scale) = Scale::between(stated, picture.size) else {
        let warning = format!("{mismatch}; if the picture was stretched, export the sheet again");
        return (page.entries.clone(), Some(warning));
    };
    let entries = page
        .entries
        .iter()
        .map(|entry| scale.entry(entry))
        .collect();
    (
        entries,
        Some(format!("{mismatch}; the frames are scaled to fit")),
    )
}

fn is_resized(page: &Page, stated: (u32, u32), picture: &Art) -> bool {
    let all_lie_within = |(width, height)| {
        let mut frames = page.entries.iter().map(|entry| entry.frame);
        frames.all(|frame| frame.lies_within(width, height))
    };
    // A size that does not hold its own frames says nothing. Nor does a change of one side only:
    // that is how a picture looks that has gained some rows.
    let (width, height) = picture.size;
    if stated.0 == 0 || stated.1 == 0 || !all_lie_within(stated) {
        return false;
    }
    if width == stated.0 || height == stated.1 {
        return false;
    }
    let alpha = picture.alpha();
    let mut beyond = alpha
        .enumerate_pixels()
        .filter(|&(x, y, _)| x >= stated.0 || y >= stated.1);
    !all_lie_within(picture.size) || beyond.any(|(_, _, pixel)| pixel[0] > 0)
}

/// By how much a picture has grown across and down. The two differ by rounding at most.
struct Scale {
    across: f64,
    down: f64,
}

impl Scale {
    /// None if the proportions have changed.
    fn between(stated: (u32, u32), actual: (u32, u32)) -> Option<Self> {
        let across = f64::from(actual.0) / f64::from(stated.0);
        let down = f64::from(actual.1) / f64::from(stated.1);
        // Each side may have been rounded by half a pixel.
        let tolerance = 0.5 / f64::from(stated.0) + 0.5 / f64::from(stated.1);
        ((across - down).abs() <= tolerance).then_some(Self { across, down })
    }

    fn entry(&self, entry: &Entry) -> Entry {
        let old = entry.frame;
        let (old_across, old_down) = old.stored_size();
        let (x, across) = span(old.x, old_across, self.across);
        let (y, down) = span(old.y, old_down, self.down);
        let (width, height) = if old.rotated {
            (down, across)
        } else {
            (across, down)
        };
        let offset = old
            .offset
            .map(|at| (f64::from(at) * self.across).round() as i32);
        // The borders are scaled apart from the frame, so that rounding cuts nothing off.
        let border = |whole: u32, kept: u32| scaled(whole.saturating_sub(kept), self.across);
        Entry {
            frame: Frame {
                x,
                y,
                width,
                height,
                offset,
                ..old
            },
            size: (
                width.saturating_add(border(entry.size.0, old.width)),
                height.saturating_add(border(entry.size.1, old.height)),
            ),
            pivot: entry.pivot.map(|pivot| pivot * self.across),
            ..entry.clone()
        }
    }
}

/// The start and length of a scaled span. Its ends are rounded, so that neighbours still meet.
fn span(start: u32, length: u32, factor: f64) -> (u32, u32) {
    let new_start = scaled(start, factor);
    (new_start, scaled(start + length, factor) - new_start)
}

fn scaled(length: u32, factor: f64) -> u32 {
    (f64::from(length) * factor).round() as u32
}
