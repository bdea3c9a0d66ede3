//! What a terminal shows of long work: a spinner, and a bar once the work says how far it is.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use beans::Event;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::console::{Console, printable};

/// Work that takes longer than this is shown.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);
const SPINNER: &str = "{spinner} {msg} {elapsed}";
const BAR: &str = "{spinner} {msg} {bar:40} {human_pos} {elapsed}";

/// Shows that `work` is going on, which must print nothing.
pub fn during<T>(console: Console, activity: &str, work: impl FnOnce() -> T) -> T {
    let _progress = Progress::new(console, activity);
    work()
}

/// Shows a run's events. The line goes when this is dropped.
pub struct Progress<'c> {
    console: Console<'c>,
    /// None if nobody is watching.
    line: Option<Line>,
}

struct Line {
    bar: ProgressBar,
    /// What the bar counts, once it does.
    counted: Option<String>,
    /// Dropping this ends the ticker.
    alive: Sender<()>,
    ticker: JoinHandle<()>,
}

impl<'c> Progress<'c> {
    pub fn new(console: Console<'c>, activity: &str) -> Self {
        let is_watched =
            !console.is_quiet && console.transcript.is_none() && stderr().is_terminal();
        Self {
            console,
            line: is_watched.then(|| Line::start(activity)).flatten(),
        }
    }

    pub fn show(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => self.aside(|| self.console.warn(warning)),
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

    /// Takes the line away while something is printed.
    pub fn aside(&self, print: impl FnOnce()) {
        match &self.line {
            Some(line) => line.bar.suspend(print),
            None => print(),
        }
    }

    pub fn update(&mut self, counted: &str, done: u64, expected: u64) {
        let Some(line) = &mut self.line else {
            return;
        };
        if line.counted.as_deref() != Some(counted) {
            line.counted = Some(counted.into());
            line.bar.set_style(style(BAR));
            line.bar.set_message(printable(counted.escape_debug()));
            line.bar.set_length(expected);
        }
        line.bar.set_position(done);
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(line) = self.line.take() {
            drop(line.alive);
            line.ticker.join().ok();
            line.bar.finish_and_clear();
        }
    }
}

impl Line {
    /// A thread of its own keeps it moving through work that reports nothing.
    fn start(activity: &str) -> Option<Self> {
        let bar = ProgressBar::hidden().with_style(style(SPINNER));
        bar.set_message(activity.to_string());
        let (alive, ended) = mpsc::channel();
        let shown = bar.clone();
        let lasts = move |time| ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        let ticker = thread::Builder::new().spawn(move || {
            if lasts(DELAY) {
                shown.set_draw_target(ProgressDrawTarget::stderr());
                while lasts(TICK) {
                    shown.tick();
                }
            }
        });
        Some(Self {
            bar,
            counted: None,
            alive,
            ticker: ticker.ok()?,
        })
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar())
}
