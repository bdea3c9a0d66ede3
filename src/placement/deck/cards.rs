//! The cards themselves.

/// The cards of a layer's sprites.
pub struct Deck<'d, T> {
    pub cards: Vec<T>,
    /// How many of the first cards stay where they are.
    pub fixed: usize,
    /// Swaps what two cards stand for, if that can be done.
    pub exchange: &'d mut dyn FnMut(usize, usize) -> bool,
}

impl<T> Deck<'_, T> {
    pub(super) fn swap(&mut self, a: usize, b: usize) -> bool {
        let is_done = (self.exchange)(a, b);
        if is_done {
            self.cards.swap(a, b);
        }
        is_done
    }
}
