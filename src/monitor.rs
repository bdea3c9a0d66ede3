//! How a long run tells of its progress, and how it is stopped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// Something that happens while a scene is placed, or a layout is fixed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something that may not be what the user meant. It never decides the outcome.
    Warning(&'a str),
    /// A layer has got this far.
    #[non_exhaustive]
    Progress {
        /// The layer's name.
        layer: &'a str,
        /// How many of its sprites are placed.
        placed: u64,
        /// How many there will be; an estimate for a fill.
        expected: u64,
    },
    /// A layout is being fixed.
    #[non_exhaustive]
    Fixing {
        /// How many sprites are still being moved. It may rise before it falls.
        unsettled: u64,
        /// How many the layout has.
        total: u64,
    },
}

/// Stops a run, from any thread. Its clones all stand for the same request.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every run that has this token end soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Whether both stand for the same request.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A run's line to its caller.
pub struct Monitor<'m> {
    on_event: &'m mut dyn FnMut(Event),
    pub cancel: &'m Cancel,
}

impl<'m> Monitor<'m> {
    pub fn new(on_event: &'m mut dyn FnMut(Event), cancel: &'m Cancel) -> Self {
        Self { on_event, cancel }
    }

    pub fn report(&mut self, event: Event) {
        (self.on_event)(event);
    }

    pub fn warn(&mut self, warning: &str) {
        self.report(Event::Warning(warning));
    }

    /// Work that is cancelled just stops early, so its result must not be used without asking this.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}
