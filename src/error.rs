//! Everything that can go wrong, each with what a user needs to put it right.

use std::fmt;
use std::io;
use std::path::PathBuf;

/// The result of anything that reads input or writes output.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request could not be carried out. Placing too few sprites is an outcome, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input does not exist.
    #[error("{} does not exist{}", .path.display(), did_you_mean(.similar.as_ref().map(|path| path.display())))]
    #[non_exhaustive]
    Missing {
        /// The path as it was asked for.
        path: PathBuf,
        /// An existing path that was probably meant.
        similar: Option<PathBuf>,
    },
    /// An input exists but could not be read.
    #[error("cannot read {}: {source}", .path.display())]
    #[non_exhaustive]
    Read {
        /// The input.
        path: PathBuf,
        /// What the system reported.
        source: io::Error,
    },
    /// A file was read, but cannot be used as a whole.
    #[error("{}: {reason}", .path.display())]
    #[non_exhaustive]
    Content {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A text file has a mistake at a known place.
    #[error("{reason}\n{place}")]
    #[non_exhaustive]
    Mistake {
        /// Where the mistake is.
        place: Box<Location>,
        /// What is wrong there.
        reason: String,
    },
    /// An option has a value that cannot be used, alone or with the others.
    #[error("{name}: {reason}")]
    #[non_exhaustive]
    Option {
        /// The option as a flag, such as `--count`.
        name: String,
        /// What is wrong with its value.
        reason: String,
    },
    /// The request is larger than beans takes on.
    #[error("{what} is past the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was asked for.
        what: String,
        /// The limit, with its unit.
        limit: String,
    },
    /// Writing an output would lose something, or its name gives no format.
    #[error("will not write {}: {reason}", .path.display())]
    #[non_exhaustive]
    Refused {
        /// The output.
        path: PathBuf,
        /// Why it was refused.
        reason: String,
    },
    /// The run was stopped through its token.
    #[error("the run was cancelled")]
    Cancelled,
    /// An output could not be written.
    #[error("cannot write {}: {source}", .path.display())]
    #[non_exhaustive]
    Write {
        /// The output.
        path: PathBuf,
        /// What the system reported.
        source: io::Error,
    },
}

impl Error {
    /// An [`Error::Content`].
    #[doc(hidden)]
    pub fn content(path: impl Into<PathBuf>, reason: impl ToString) -> Self {
        Self::Content {
            path: path.into(),
            reason: reason.to_string(),
        }
    }

    /// An [`Error::Write`].
    #[doc(hidden)]
    pub fn write(path: impl Into<PathBuf>, source: io::Error) -> Self {
        Self::Write {
            path: path.into(),
            source,
        }
    }

    /// An [`Error::Option`] for the option of this name, given without dashes.
    #[doc(hidden)]
    pub fn option(name: &str, reason: impl ToString) -> Self {
        Self::Option {
            name: format!("--{name}"),
            reason: reason.to_string(),
        }
    }

    pub(crate) fn limit(what: impl ToString, limit: impl ToString) -> Self {
        Self::Limit {
            what: what.to_string(),
            limit: limit.to_string(),
        }
    }

    pub(crate) fn refused(path: impl Into<PathBuf>, reason: impl ToString) -> Self {
        Self::Refused {
            path: path.into(),
            reason: reason.to_string(),
        }
    }
}

/// A place in a text file. It displays as `file:line:column` over the quoted line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    quote: String,
    caret: usize,
}

impl Location {
    /// The place of the byte `offset` of `text`.
    pub(crate) fn new(path: PathBuf, text: &str, offset: usize) -> Self {
        // A minified file is one endless line, so only this much is quoted on either side.
        const CONTEXT: usize = 80;
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let head = before.rsplit('\n').next().unwrap_or_default();
        let column = head.chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let tail = after
            .chars()
            .take_while(|c| !matches!(c, '\r' | '\n'))
            .take(CONTEXT);
        let quote = head
            .chars()
            .skip(skipped)
            .chain(tail)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        Self {
            path,
            line: before.matches('\n').count() + 1,
            column: column + 1,
            quote,
            caret: column - skipped,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            line,
            column,
            quote,
            caret,
        } = self;
        let gutter = " ".repeat(line.to_string().len());
        writeln!(f, "{gutter}--> {}:{line}:{column}", path.display())?;
        write!(f, "{line} | {quote}\n{gutter} | {}^", " ".repeat(*caret))
    }
}

/// The known name that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes quadratic time, and no slip is this long.
    const LONGEST: usize = 200;
    /// The Jaro-Winkler similarity above which a guess helps more often than it misleads.
    const SIMILAR: f64 = 0.75;
    let name: String = name
        .chars()
        .take(LONGEST)
        .flat_map(char::to_lowercase)
        .collect();
    let scored = known
        .into_iter()
        .map(|other| (strsim::jaro_winkler(&name, &other.to_lowercase()), other));
    scored
        .filter(|(score, _)| *score > SIMILAR)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, other)| other)
}

/// Says that there is no `kind` of this name, and suggests the nearest or lists a few.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const LISTED: usize = 16;
    let known: Vec<_> = known.into_iter().collect();
    let hint = match nearest(name, known.iter().copied()) {
        None if known.len() > LISTED => {
            format!("; expected one of: {}, ...", known[..LISTED].join(", "))
        }
        None if !known.is_empty() => format!("; expected one of: {}", known.join(", ")),
        near => did_you_mean(near),
    };
    format!("unknown {kind} `{name}`{hint}")
}

fn did_you_mean(guess: Option<impl fmt::Display>) -> String {
    guess
        .map(|guess| format!("; did you mean `{guess}`?"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_counts_characters_and_quotes_its_line() {
        let place = Location::new("a.toml".into(), "x = 1\r\né = oops\r\n", 12);
        assert_eq!(
            place.to_string(),
            " --> a.toml:2:5\n2 | é = oops\n  |     ^"
        );
    }

    #[test]
    fn an_unknown_name_suggests_the_nearest_or_lists_all() {
        assert_eq!(
            unknown("key", "cuont", ["gap", "count"]),
            "unknown key `cuont`; did you mean `count`?"
        );
        assert_eq!(
            unknown("key", "zzz", ["gap", "count"]),
            "unknown key `zzz`; expected one of: gap, count"
        );
    }
}
