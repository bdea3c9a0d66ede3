//! The `beans` command: parse, run, exit code.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::stop_cleanly_on_signals();
    // Working alongside the others, this thread need not sleep and be woken for each batch.
    rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global()
        .ok();
    ExitCode::from(cli::run(&cli::command().get_matches()) as u8)
}
