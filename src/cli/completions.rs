//! `beans completions` and `beans man`: the command's own description, for shells and for `man`.

use beans::Result;
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Console, Exit};

pub fn command() -> Command {
    Command::new("completions")
        .about("Print completions for a shell")
        .after_help(
            "Example:\n  beans completions bash > ~/.local/share/bash-completion/completions/beans",
        )
        .arg(
            Arg::new("shell")
                .value_name("SHELL")
                .required(true)
                .value_parser(value_parser!(Shell)),
        )
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut super::command(), "beans", &mut script);
    }
    console
        .print(|out| out.write_all(&script))
        .map(|()| Exit::Done)
}

pub fn man_command() -> Command {
    Command::new("man")
        .about("Print the manual page")
        .after_help("Example:\n  beans man | man -l -")
}

pub fn run_man(_: &ArgMatches, console: Console) -> Result<Exit> {
    let beans = super::command();
    console.print(|out| {
        Man::new(beans.clone()).render(out)?;
        beans.get_subcommands().try_for_each(|command| {
            let page = Man::new(
                command
                    .clone()
                    .bin_name(format!("beans {}", command.get_name())),
            );
            writeln!(out, ".SH \"BEANS {}\"", command.get_name().to_uppercase())?;
            let mut sections = Vec::new();
            page.render_synopsis_section(&mut sections)?;
            page.render_options_section(&mut sections)?;
            out.write_all(
                String::from_utf8_lossy(&sections)
                    .replace(".SH ", ".SS ")
                    .as_bytes(),
            )
        })
    })?;
    Ok(Exit::Done)
}
