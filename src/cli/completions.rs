//! `beans completions` and `beans man`: the command's own description, for shells and for `man`.

use std::io::{self, Write};

use beans::Result;
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

use super::console::Console;
use super::exit::Exit;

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

pub fn run(mut beans: Command, matches: &ArgMatches, console: Console) -> Result<Exit> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    if let Some(&shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut beans, "beans", &mut script);
    }
    console.print(|out| out.write_all(&script))?;
    Ok(Exit::Done)
}

pub fn man_command() -> Command {
    Command::new("man")
        .about("Print the manual page")
        .after_help("Example:\n  beans man | man -l -")
}

pub fn run_man(beans: &Command, console: Console) -> Result<Exit> {
    console.print(|out| {
        Man::new(beans.clone()).render(out)?;
        for command in beans.get_subcommands() {
            write_section(command, out)?;
        }
        Ok(())
    })?;
    Ok(Exit::Done)
}

/// A command's own page as one section, with its sections a level down.
fn write_section(command: &Command, out: &mut dyn Write) -> io::Result<()> {
    let name = command.get_name();
    let page = Man::new(command.clone().bin_name(format!("beans {name}")));
    let mut sections = Vec::new();
    page.render_synopsis_section(&mut sections)?;
    page.render_options_section(&mut sections)?;
    let subsections = String::from_utf8_lossy(&sections).replace(".SH ", ".SS ");
    write!(out, ".SH \"BEANS {}\"\n{subsections}", name.to_uppercase())
}
