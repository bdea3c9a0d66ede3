//! An object's members, to be taken in any order.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::cursor::Cursor;
use super::unknown::{Unknown, push_member};
use crate::error::{Result, nearest};

/// The members that have not been taken yet, each with the place of its value.
pub struct Fields<'a> {
    pub start: Cursor<'a>,
    members: Vec<(Cow<'a, str>, Cursor<'a>)>,
}

impl<'a> Fields<'a> {
    pub fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        Self::read_with(cursor, |_, value| value.raw().map(drop))
    }

    /// `pass` steps over the value of each key.
    pub fn read_with(
        cursor: &mut Cursor<'a>,
        mut pass: impl FnMut(&str, &mut Cursor<'a>) -> Result<()>,
    ) -> Result<Self> {
        let (mut fields, mut seen) = (
            Self {
                start: *cursor,
                members: Vec::new(),
            },
            BTreeSet::new(),
        );
        cursor.members(|key, value| {
            if !seen.insert(key.clone()) {
                return Err(value.mistake(format!("`{key}` is given twice")));
            }
            fields.members.push((key.clone(), *value));
            pass(&key, value)
        })?;
        Ok(fields)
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

    pub fn required<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Cursor<'a>) -> Result<T>,
    ) -> Result<T> {
        self.optional(key, read)?.ok_or_else(|| {
            let slip = nearest(key, self.members.iter().map(|(other, _)| other.as_ref()));
            let hint = slip
                .map(|slip| format!("; is `{slip}` meant to be it?"))
                .unwrap_or_default();
            self.start.mistake(format!("`{key}` is missing{hint}"))
        })
    }

    /// Saves what nobody took, as the unknown members of the object at `path`.
    pub fn keep_rest(self, path: &str, unknown: &mut Unknown) -> Result<()> {
        for (key, mut value) in self.members {
            push_member(
                unknown.setup.entry(path.into()).or_default(),
                &key,
                value.raw()?,
            );
        }
        Ok(())
    }
}
