//! Colourways, and the swaps of colours that they are made of.

use super::origin::{Origin, Spanned};
use super::values::Background;
use crate::colour::Tint;
use crate::layout::Swap;

/// The same layout in other colours. An output with `{colourway}` in its name is written for each.
#[derive(Clone, Debug)]
pub struct Colourway {
    pub(crate) name: Spanned<String>,
    pub(crate) background: Option<Spanned<Background>>,
    pub(crate) recolour: Vec<Spanned<Swap>>,
}

impl Colourway {
    /// One that changes nothing yet. `name` goes into the names of its files.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: given(name.into()),
            background: None,
            recolour: Vec::new(),
        }
    }

    /// What lies behind its sprites, in place of the scene's background.
    #[must_use]
    pub fn background(mut self, background: Background) -> Self {
        self.background = Some(given(background));
        self
    }

    /// Adds a colour of the art, and the one that is drawn in its place.
    #[must_use]
    pub fn recolour(mut self, old: [u8; 3], new: [u8; 3]) -> Self {
        self.recolour.push(given(swap(old, new)));
        self
    }
}

pub(super) fn swap(old: [u8; 3], new: [u8; 3]) -> Swap {
    Swap {
        old: Tint(old),
        new: Tint(new),
    }
}

fn given<T>(value: T) -> Spanned<T> {
    Spanned::new(value, Origin::flag("colourway"))
}
