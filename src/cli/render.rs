//! `beans render`.

use beans::{Group, Layout, Result};
use clap::{ArgMatches, Command};

use super::console::Console;
use super::exit::Exit;
use super::flags;
use super::progress::during;

/// The flags of `place` that it has beside those of the picture.
const OUTPUT_FLAGS: [&str; 6] = [
    "output",
    "compression",
    "cut-lines",
    "bodies",
    "multimesh",
    "force",
];

const EXAMPLES: &str = "\
Examples:
  beans render glade.json --zoom 4 --dpi 300 -o print.png
  beans render glade.json -o glade.tscn -o glade.csv";

pub fn command() -> Command {
    Command::new("render")
        .about("Draw a saved layout, or convert it; with no output, to a PNG of the same name")
        .after_help(EXAMPLES)
        .arg(flags::layout())
        .args(flags::for_settings(|setting| {
            setting.group == Group::Picture || OUTPUT_FLAGS.contains(&setting.name)
        }))
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let path = flags::layout_path(matches);
    let mut options = flags::options(matches);
    if !matches.contains_id("output") {
        options = options.set("output", path.with_extension("png").display());
    }
    let mut layout = during(console, "reading", || Layout::open(&path))?;
    layout.set_picture(&options)?;
    let saved = during(console, "writing", || layout.save_with(&options))?;
    console.saved(&saved, &layout)?;
    Ok(Exit::Done)
}
