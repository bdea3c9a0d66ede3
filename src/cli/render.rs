//! `beans render`.

use beans::{Group, Layout, Result};
use clap::{ArgMatches, Command};

use super::{Console, Exit, flags};

const EXAMPLES: &str = "\
Examples:
  beans render glade.json --zoom 4 --dpi 300 -o print.png
  beans render glade.json -o glade.tscn -o glade.csv";

pub fn command() -> Command {
    let is_output = |name| ["output", "compression", "bodies", "force"].contains(&name);
    Command::new("render")
        .about("Draw a saved layout, or convert it; with no output, to a PNG of the same name")
        .after_help(EXAMPLES)
        .arg(flags::layout())
        .args(flags::for_settings(move |setting| {
            setting.group == Group::Picture || is_output(setting.name)
        }))
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let (path, mut options) = (flags::layout_path(matches), flags::options(matches));
    if !matches.contains_id("output") {
        options = options.set("output", path.with_extension("png").display());
    }
    let mut layout = Layout::open(&path)?;
    layout.set_picture(&options)?;
    console.saved(&layout.save_with(&options)?, &layout)?;
    Ok(Exit::Done)
}
