//! Noticing when another program saves a file that the scene uses.
//!
//! Editors save by replacing a file, so it is the folders that are watched. An event is only a
//! hint to look: the workspace compares what it finds, and so ignores its own writes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use super::workspace::Workspace;

/// A save is several events. They are let pass before looking.
const SETTLING: Duration = Duration::from_millis(40);
/// Network folders send no events, so it also looks this often...
const POLLING: Duration = Duration::from_secs(1);
/// ...but spends at most one part in this many of its time on that.
const IDLENESS: u32 = 50;

pub enum Hint {
    FileChanged,
    /// The scene may use other folders now.
    RunEnded,
}

/// Never returns while there is a sender.
pub fn watch(workspace: &Workspace, sender: Sender<Hint>, hints: &Receiver<Hint>) {
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            sender.send(Hint::FileChanged).ok();
        }
    };
    // Without a watcher, as when the system has no more to give, polling still works.
    let mut watcher = notify::recommended_watcher(on_event).ok();
    let mut watched = BTreeSet::new();
    let mut next_look = Instant::now() + POLLING;
    loop {
        if let Some(watcher) = &mut watcher {
            follow(watcher, &mut watched, workspace.folders());
        }
        match hints.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
            Ok(Hint::RunEnded) => continue,
            Ok(Hint::FileChanged) => thread::sleep(SETTLING),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        hints.try_iter().for_each(drop);
        let start = Instant::now();
        workspace.look_again();
        next_look = Instant::now() + POLLING.max(start.elapsed() * IDLENESS);
    }
}

/// A folder stays watched, since the scene needs it again as soon as an error is mended.
fn follow(watcher: &mut impl Watcher, watched: &mut BTreeSet<PathBuf>, wanted: BTreeSet<PathBuf>) {
    for folder in wanted {
        if !watched.contains(&folder) && watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok()
        {
            watched.insert(folder);
        }
    }
}
