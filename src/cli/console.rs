//! Printing: people read stderr, and programs read stdout.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};
use beans::{Error, Layout, Result};

#[derive(Clone, Copy)]
pub struct Console<'c> {
    pub is_quiet: bool,
    /// Takes what is meant for stderr, so that runs side by side do not mix their lines.
    pub transcript: Option<&'c RefCell<String>>,
}

impl Console<'_> {
    /// A line of the summary.
    pub fn say(self, line: impl Display) {
        if !self.is_quiet {
            self.tell("", Style::new(), line);
        }
    }

    pub fn warn(self, warning: impl Display) {
        if !self.is_quiet {
            self.tell("warning: ", AnsiColor::Yellow.on_default().bold(), warning);
        }
    }

    /// Why the exit code is not 0. It is printed even when quiet.
    pub fn error(self, error: impl Display) {
        self.tell("error: ", AnsiColor::Red.on_default().bold(), error);
    }

    fn tell(self, label: &str, style: Style, message: impl Display) {
        self.pass_on(&format!("{style}{label}{style:#}{}\n", printable(message)));
    }

    /// Whole lines, as from a transcript.
    pub fn pass_on(self, lines: &str) {
        match self.transcript {
            Some(transcript) => transcript.borrow_mut().push_str(lines),
            // If stderr is closed, there is nobody left to tell.
            None => drop(anstream::stderr().write_all(lines.as_bytes())),
        }
    }

    /// Writes to stdout. A reader that has gone away, as `head` does, is no error.
    pub fn print(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        match write(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::write("stdout", error))
            }
            _ => Ok(()),
        }
    }

    /// Prints one JSON object for a program to read.
    pub fn report(self, report: &impl serde::Serialize) -> Result<()> {
        self.print(|out| {
            serde_json::to_writer(&mut *out, report)?;
            writeln!(out)
        })
    }

    /// Says that a result which is not ok was kept from the outputs.
    pub fn withheld(self) {
        self.say("nothing was written; --partial writes the layout as it is");
    }

    /// Says what was written, and what is amiss with it.
    pub fn wrote(self, saved: &beans::Saved) {
        for warning in &saved.warnings {
            self.warn(warning);
        }
        if !saved.written.is_empty() {
            let names = saved.written.iter().map(|path| path.display().to_string());
            self.say(format_args!("wrote {}", Vec::from_iter(names).join(", ")));
        }
    }

    /// [`Console::wrote`] with the size on paper. Prints the layout if `-` was an output.
    pub fn saved(self, saved: &beans::Saved, layout: &Layout) -> Result<()> {
        self.wrote(saved);
        if let Some(paper) = layout.paper().filter(|_| !saved.written.is_empty()) {
            self.say(format_args!("on paper: {paper}"));
        }
        if saved.wants_stdout {
            self.print(|out| layout.write(out))
        } else {
            Ok(())
        }
    }
}

/// A number with its noun, such as `1 fault` or `2 faults`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names come from users' files, and must not be able to steer the terminal.
pub fn printable(message: impl Display) -> String {
    message
        .to_string()
        .replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
