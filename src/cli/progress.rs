//! The progress bar of a long run.

use std::time::{Duration, Instant};

use beans::Event;
use indicatif::{ProgressBar, ProgressStyle};

use super::console::Console;

/// Work that takes longer than this gets a progress bar.
const DELAY: Duration = Duration::from_millis(400);
/// Where events are this many, they come so fast that reading the clock for each would slow the run.
const MANY_EVENTS: u32 = 4096;
const EVENTS_PER_UPDATE: u32 = 64;

/// Shows a run's events. The bar goes when this is dropped.
pub struct Progress<'c> {
    console: Console<'c>,
    start: Instant,
    events: u32,
    bar: Option<ProgressBar>,
}

impl<'c> Progress<'c> {
    pub fn new(console: Console<'c>) -> Self {
        Self {
            console,
            start: Instant::now(),
            events: 0,
            bar: None,
        }
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => {
                self.clear();
                self.console.warn(warning);
            }
            Event::Progress {
                layer,
                placed,
                expected,
                ..
            } => self.update(layer, placed, expected),
            Event::Fixing {
                unsettled, total, ..
            } => self.update("settled", total - unsettled, total),
            _ => {}
        }
    }

    fn update(&mut self, layer: &str, placed: u64, expected: u64) {
        self.events = self.events.wrapping_add(1);
        let is_due = (self.events < MANY_EVENTS || self.events.is_multiple_of(EVENTS_PER_UPDATE))
            && self.start.elapsed() > DELAY;
        if is_due && !self.console.is_quiet && self.console.transcript.is_none() {
            let bar = self.bar.get_or_insert_with(new_bar);
            bar.set_length(expected.max(placed));
            bar.set_message(layer.escape_debug().to_string());
            bar.set_position(placed);
        }
    }

    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {bar:40} {human_pos}");
    ProgressBar::no_length().with_style(style.unwrap_or(ProgressStyle::default_bar()))
}
