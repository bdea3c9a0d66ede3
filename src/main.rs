//! The `beans` command: parse, run, exit code.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Without a handler, Ctrl-C or SIGTERM only leaves a temporary file behind, which is no
    // reason not to run.
    ctrlc::set_handler(|| {
        beans::discard_staged();
        std::process::exit(cli::Exit::Interrupted as i32);
    })
    .ok();
    // Working alongside the others, this thread need not sleep and be woken for each batch.
    rayon::ThreadPoolBuilder::new()
        .use_current_thread()
        .build_global()
        .ok();
    ExitCode::from(cli::run(&cli::command().get_matches()) as u8)
}
