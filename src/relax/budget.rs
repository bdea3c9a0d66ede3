//! The work that exact pushing may still do. It is counted, never timed, so results do not vary.

/// Work is counted in about what it takes to part two circles.
pub struct Budget<'b> {
    left: f64,
    spent: f64,
    /// Is told how many sprites are still being worked on.
    progress: &'b mut dyn FnMut(usize),
}

impl<'b> Budget<'b> {
    pub fn new(work: f64, progress: &'b mut dyn FnMut(usize)) -> Self {
        Self {
            left: work,
            spent: 0.0,
            progress,
        }
    }

    pub fn spend(&mut self, work: f64) {
        self.left -= work;
        self.spent += work;
    }

    /// In all, however often it was renewed.
    pub fn spent(&self) -> f64 {
        self.spent
    }

    pub fn left(&self) -> f64 {
        self.left
    }

    pub fn is_spent(&self) -> bool {
        self.left <= 0.0
    }

    pub fn renew(&mut self, work: f64) {
        self.left = work;
    }

    pub fn report(&mut self, unsettled: usize) {
        (self.progress)(unsettled);
    }
}
