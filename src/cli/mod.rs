//! The commands, one to a file. This is the only code that prints.

mod advice;
mod batch;
mod check;
mod completions;
mod console;
mod exit;
mod fix;
mod flags;
#[cfg(target_os = "linux")]
mod huge_pages;
mod init;
mod outcome;
mod place;
mod progress;
mod query;
mod render;
mod seeds;
mod signals;
mod studio;
mod summary;

use beans::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use console::Console;
use exit::Exit;
pub use signals::stop_cleanly_on_signals;

/// A command's flags, and what runs it.
type Subcommand = (fn() -> Command, fn(&ArgMatches, Console) -> Result<Exit>);

const SUBCOMMANDS: &[Subcommand] = &[
    (place::command, place::run),
    (studio::command, studio::run),
    (render::command, render::run),
    (check::command, check::run),
    (fix::command, fix::run),
    (query::command, query::run),
    (init::command, init::run),
    (completions::command, |matches, console| {
        completions::run(command(), matches, console)
    }),
    (completions::man_command, |_, console| {
        completions::run_man(&command(), console)
    }),
];

const AFTER_HELP: &str = "\
Examples:
  beans place --strategy clustered --count 500
  beans init glade && beans place glade/scene.toml
  beans studio glade/scene.toml

Exit codes: 0 done; 1 understood but not met; 2 bad usage or input; 3 an output could not be written.";

pub fn command() -> Command {
    let quiet = Arg::new("quiet")
        .short('q')
        .long("quiet")
        .action(ArgAction::SetTrue)
        .help("Print only errors");
    Command::new("beans")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(AFTER_HELP)
        .max_term_width(120)
        .args_override_self(true)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .arg(quiet.global(true))
        .subcommands(SUBCOMMANDS.iter().map(|(command, _)| command()))
}

pub fn run(matches: &ArgMatches) -> Exit {
    let console = Console {
        is_quiet: matches.get_flag("quiet"),
        transcript: None,
    };
    let Some((name, matches)) = matches.subcommand() else {
        return Exit::BadInput;
    };
    let Some((_, run)) = SUBCOMMANDS
        .iter()
        .find(|(command, _)| command().get_name() == name)
    else {
        return Exit::BadInput;
    };
    // Working alongside the others, this thread need not sleep and be woken for each batch. The
    // studio's is busy with its page.
    if name != studio::NAME {
        let pool = rayon::ThreadPoolBuilder::new().use_current_thread();
        pool.build_global().ok();
    }
    run(matches, console).unwrap_or_else(|error| {
        let mut lines = vec![error.to_string()];
        lines.extend(advice::on_foreign_flags(&lines[0], name, &command()));
        console.error(lines.join("\n"));
        Exit::of_error(&error)
    })
}
