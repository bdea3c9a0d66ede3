//! The two forms of a spec's field: an option with one value, and one that repeats.

use serde_json::Value as Json;

use super::kind::Kind;
use super::origin::{Origin, Spanned};
use super::raw::Value;
use crate::error::Result;

/// An option that has one value, if it is given.
#[derive(Clone, Debug)]
pub struct Single<T>(Option<Spanned<T>>);

impl<T> Default for Single<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Single<T> {
    pub fn get(&self) -> Option<&Spanned<T>> {
        self.0.as_ref()
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.get().map(|given| &given.origin)
    }

    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    pub(super) fn parse(raw: Option<&Value>, kind: &impl Kind<Value = T>) -> Result<Self> {
        Ok(Self(raw.map(|raw| kind.read(raw)).transpose()?))
    }

    pub(super) fn set(&mut self, value: T, origin: Origin) {
        self.0 = Some(Spanned::new(value, origin));
    }

    pub(super) fn checked(self, kind: &impl Kind<Value = T>) -> Result<Self> {
        Ok(Self(self.0.map(|given| kind.checked(given)).transpose()?))
    }

    pub(super) fn schema(kind: &impl Kind<Value = T>) -> Json {
        kind.schema()
    }
}

impl<T: Clone> Single<T> {
    pub fn value(&self) -> Option<T> {
        self.get().map(|given| given.value.clone())
    }

    pub fn or(&self, default: T) -> T {
        self.value().unwrap_or(default)
    }
}

impl Single<bool> {
    pub fn is_on(&self) -> bool {
        self.or(false)
    }
}

/// An option that has any number of values. An empty list is not the same as none given.
#[derive(Clone, Debug)]
pub struct Repeated<T> {
    origin: Option<Origin>,
    items: Vec<Spanned<T>>,
}

impl<T> Default for Repeated<T> {
    fn default() -> Self {
        Self {
            origin: None,
            items: Vec::new(),
        }
    }
}

impl<T> From<Spanned<T>> for Repeated<T> {
    fn from(only: Spanned<T>) -> Self {
        Self {
            origin: Some(only.origin.clone()),
            items: vec![only],
        }
    }
}

impl<T> Repeated<T> {
    pub fn items(&self) -> &[Spanned<T>] {
        &self.items
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|item| &item.value)
    }

    /// Where the list as a whole was given.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn is_given(&self) -> bool {
        self.origin.is_some()
    }

    pub(super) fn parse(raw: Option<&Value>, kind: &impl Kind<Value = T>) -> Result<Self> {
        let Some(raw) = raw else {
            return Ok(Self::default());
        };
        let items = kind.split(raw)?.into_iter().map(|item| kind.read(item));
        Ok(Self {
            origin: Some(raw.origin.clone()),
            items: items.collect::<Result<_>>()?,
        })
    }

    /// Adds a value to those that it has.
    pub(super) fn set(&mut self, value: T, origin: Origin) {
        self.origin = Some(origin.clone());
        self.items.push(Spanned::new(value, origin));
    }

    pub(super) fn checked(self, kind: &impl Kind<Value = T>) -> Result<Self> {
        let items = self.items.into_iter().map(|item| kind.checked(item));
        Ok(Self {
            origin: self.origin,
            items: items.collect::<Result<_>>()?,
        })
    }

    pub(super) fn schema(kind: &impl Kind<Value = T>) -> Json {
        kind.repeated_schema()
    }
}
