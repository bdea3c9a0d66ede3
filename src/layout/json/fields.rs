//! An object's members, to be taken in any order.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::unknown::{Unknown, push_member};
use crate::error::{Error, Result, nearest};

/// The members that have not been taken yet, each with the place of its value.
pub struct Fields<'a> {
    /// The place of the object itself.
    pub start: Cursor<'a>,
    members: Vec<(Cow<'a, str>, Cursor<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        Self::read_with(cursor, |_, value| value.raw().map(drop))
    }

    /// `step_over` moves past the value of each key.
    pub fn read_with(
        cursor: &mut Cursor<'a>,
        mut step_over: impl FnMut(&str, &mut Cursor<'a>) -> Result<()>,
    ) -> Result<Self> {
        let start = *cursor;
        let mut members = Vec::new();
        let mut seen = BTreeSet::new();
        cursor.members(|key, value| {
            if !seen.insert(key.clone()) {
                return Err(value.mistake(format!("`{key}` is given twice")));
            }
            members.push((key.clone(), *value));
            step_over(&key, value)
        })?;
        Ok(Self { start, members })
    }

    /// None if the member is missing or null.
    pub fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(index) = self.members.iter().position(|(other, _)| other == key) else {
            return Ok(None);
        };
        let (_, mut value) = self.members.remove(index);
        if value.skip("null") {
            Ok(None)
        } else {
            read(&mut value).map(Some)
        }
    }

    pub fn or_default<T: Default>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
    ) -> Result<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }

    /// For a key that users' own fields may have had first: one that does not read stays theirs.
    pub fn if_ours<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Option<T>,
    ) -> Option<T> {
        let index = self.members.iter().position(|(other, _)| other == key)?;
        let mut cursor = self.members[index].1;
        let value = read(&mut cursor)?;
        self.members.remove(index);
        Some(value)
    }

    pub fn required<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| self.missing(key))
    }

    fn missing(&self, key: &str) -> Error {
        let others = self.members.iter().map(|(other, _)| other.as_ref());
        self.start.mistake(match nearest(key, others) {
            Some(misspelt) => format!("`{key}` is missing; is `{misspelt}` meant to be it?"),
            None => format!("`{key}` is missing"),
        })
    }

    /// Saves what nobody took, as the unknown members of the object at `path`.
    pub fn keep_rest(self, path: &str, unknown: &mut Unknown) -> Result<()> {
        for (key, mut value) in self.members {
            let kept = unknown.setup.entry(path.into()).or_default();
            push_member(kept, &key, value.raw()?);
        }
        Ok(())
    }
}
