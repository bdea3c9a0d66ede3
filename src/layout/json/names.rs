//! The names that placements use, which may be read before the lists that declare them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::cursor::Cursor;
use crate::error::{Result, unknown};
use crate::files::composed;
use crate::limits;

/// Interns the names of one kind: each gets an index, in the order that they are first met.
#[derive(Default)]
pub struct Names<'a> {
    /// Each name, with the place where it was first met.
    met: Vec<(Cow<'a, str>, Cursor<'a>)>,
    indices: HashMap<Cow<'a, str>, u16>,
    /// The name that was read last. The next is often the same, which spares hashing it.
    latest: u16,
}

impl<'a> Names<'a> {
    /// Reads a name, and gives its index.
    pub fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<u16> {
        let start = *cursor;
        let name = cursor.string()?;
        let latest = self.met.get(usize::from(self.latest));
        if latest.is_some_and(|(latest, _)| *latest == name) {
            return Ok(self.latest);
        }
        if self.met.len() > limits::KINDS {
            let reason = format!("a layout holds at most {} names of a kind", limits::KINDS);
            return Err(start.mistake(reason));
        }
        self.latest = *self.indices.entry(name.clone()).or_insert_with(|| {
            self.met.push((name, start));
            (self.met.len() - 1) as u16
        });
        Ok(self.latest)
    }

    /// For each name that was met, its index in `declared` if it is there.
    pub fn find_in<'d>(&self, declared: impl Iterator<Item = &'d str>) -> Vec<Option<u16>> {
        let indices: HashMap<&str, u16> = declared.zip(0..=u16::MAX).collect();
        self.met
            .iter()
            .map(|(name, _)| indices.get(&*composed(name)).copied())
            .collect()
    }

    /// [`Names::find_in`], where each must be there.
    pub fn resolve<'d>(
        &self,
        kind: &str,
        declared: impl Iterator<Item = &'d str> + Clone,
    ) -> Result<Vec<u16>> {
        let mut indices = Vec::with_capacity(self.met.len());
        for (found, (name, place)) in self.find_in(declared.clone()).into_iter().zip(&self.met) {
            match found {
                Some(index) => indices.push(index),
                None => return Err(place.mistake(unknown(kind, name, declared))),
            }
        }
        Ok(indices)
    }
}
