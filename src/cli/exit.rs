//! The exit codes, which scripts rely on.

use beans::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// The request was understood but not met.
    NotMet = 1,
    BadInput = 2,
    CannotWrite = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn met(is_met: bool) -> Self {
        if is_met { Self::Done } else { Self::NotMet }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Write { .. } => Self::CannotWrite,
            _ => Self::BadInput,
        }
    }
}
