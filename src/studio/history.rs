//! Changes to files, made together or not at all, and taken back in the same way.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use beans::Error;
use beans::editing::Sink;

use super::refusal::{Refusal, Result};

/// The oldest steps are forgotten once all hold more than this.
const MOST_BYTES: usize = 256 << 20;

/// What one file holds before and after a step. None is no file.
pub struct Rewrite {
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Rewrite {
    /// From whatever the file holds now.
    pub fn of(path: PathBuf, after: Vec<u8>) -> Result<Self> {
        Ok(Self {
            before: content(&path)?,
            after: Some(after),
            path,
        })
    }
}

/// One thing that the user did. The scene comes last, so that it never names a file that is missing.
pub struct Step {
    pub label: String,
    pub rewrites: Vec<Rewrite>,
}

impl Step {
    /// Changes nothing if any file is not as it was before.
    pub fn take(&self) -> Result<()> {
        let mut sink = Sink::default();
        for rewrite in self.rewrites.iter().filter(|one| one.before != one.after) {
            match &rewrite.after {
                Some(bytes) => sink.file(&rewrite.path, |out| out.write_all(bytes))?,
                None => sink.remove(&rewrite.path),
            }
        }
        // Asked last, which leaves another program the least time to get in between.
        for rewrite in &self.rewrites {
            if content(&rewrite.path)? != rewrite.before {
                return Err(Refusal::Outdated);
            }
        }
        sink.commit()?;
        Ok(())
    }

    fn reverse(&mut self) {
        for rewrite in &mut self.rewrites {
            std::mem::swap(&mut rewrite.before, &mut rewrite.after);
        }
    }

    fn bytes(&self) -> usize {
        let contents = self.rewrites.iter();
        let contents = contents.flat_map(|one| one.before.iter().chain(&one.after));
        contents.map(Vec::len).sum()
    }
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Undo,
    Redo,
}

/// For each direction, the steps that lead that way, with the next one last.
#[derive(Default)]
pub struct History([Vec<Step>; 2]);

impl History {
    pub fn take(&mut self, mut step: Step) -> Result<()> {
        step.take()?;
        step.reverse();
        let [back, ahead] = &mut self.0;
        back.push(step);
        ahead.clear();
        while back.len() > 1 && back.iter().map(Step::bytes).sum::<usize>() > MOST_BYTES {
            back.remove(0);
        }
        Ok(())
    }

    /// The step that leads on from this scene. There is none past a change made elsewhere.
    pub fn next(&self, direction: Direction, scene: Option<&[u8]>) -> Option<&Step> {
        let step = self.0[direction as usize].last()?;
        (step.rewrites.last()?.before.as_deref() == scene).then_some(step)
    }

    pub fn go(&mut self, direction: Direction) -> Result<()> {
        let from = direction as usize;
        if let Some(step) = self.0[from].last() {
            step.take()?;
        }
        if let Some(mut step) = self.0[from].pop() {
            step.reverse();
            self.0[1 - from].push(step);
        }
        Ok(())
    }
}

pub fn content(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(path, &error).into()),
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::content(path, format!("cannot be read: {error}"))
}
