//! All that the page shows, but for the pixels.

use std::sync::Arc;

use beans::editing::Preview;
use serde::Serialize;
use serde_json::Value;
use tokio::runtime::Handle;
use tokio::sync::watch;

use super::refusal::{Refusal, Result};

#[derive(Clone, Default, Serialize)]
pub struct Status {
    /// Rises with every change of the rest.
    pub serial: u64,
    pub file: Value,
    /// The outline of the last text that could be read.
    pub scene: Value,
    /// Whether the latest run is of an edit that is not yet saved.
    #[serde(rename = "isDraft")]
    pub is_draft: bool,
    /// The number of the latest run, and of the latest that has ended.
    pub asked: u64,
    pub answered: u64,
    /// The layer that is being placed, and the fraction of it that is.
    pub progress: Option<(String, f64)>,
    /// Why the latest run to end gave no layout.
    pub error: Option<String>,
    /// The number of the latest run that gave one, and its summary.
    pub shown: u64,
    pub run: Value,
    /// Rises when art or another input changes.
    pub files: u64,
    #[serde(skip)]
    pub preview: Option<Arc<Preview>>,
}

impl Status {
    /// Whether the latest run has ended.
    pub fn is_caught_up(&self) -> bool {
        self.answered == self.asked
    }
}

/// Where the status is published.
#[derive(Clone, Default)]
pub struct Board(watch::Sender<Status>);

impl Board {
    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        self.0.send_modify(|status| {
            change(status);
            status.serial += 1;
        });
    }

    pub fn read<T>(&self, read: impl FnOnce(&Status) -> T) -> T {
        read(&self.0.borrow())
    }

    /// Returns once the status is past this one.
    pub async fn passed(&self, serial: u64) {
        let mut receiver = self.0.subscribe();
        drop(receiver.wait_for(|status| status.serial > serial).await);
    }

    /// Blocks a request's thread until the latest run has ended.
    pub fn wait_for_run(&self) {
        let mut receiver = self.0.subscribe();
        drop(Handle::current().block_on(receiver.wait_for(Status::is_caught_up)));
    }

    /// The last good one.
    pub fn preview(&self) -> Result<Arc<Preview>> {
        let preview = self.read(|status| status.preview.clone());
        preview.ok_or_else(|| Refusal::invalid("Nothing is placed yet."))
    }

    /// The one that the saved scene gives, once the latest run has ended.
    pub fn current_preview(&self) -> Result<Arc<Preview>> {
        let obstacle = self.read(|status| match status {
            _ if status.is_draft => Some("Finish the drag that is under way first."),
            _ if status.shown != status.asked => Some("Mend the scene's error first."),
            _ => None,
        });
        obstacle.map_or_else(|| self.preview(), |reason| Err(Refusal::invalid(reason)))
    }
}
