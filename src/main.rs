//! The `beans` command: parse, run, exit code.

mod cli;
mod studio;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::stop_cleanly_on_signals();
    ExitCode::from(cli::run(&cli::command().get_matches()) as u8)
}
