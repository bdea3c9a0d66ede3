//! `beans studio`.

use std::cell::RefCell;

use beans::{Recipe, Result, Setting};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::console::Console;
use super::exit::Exit;
use super::place::{self, Inputs};
use super::{batch, flags, outcome};
use crate::studio::{Exported, Flags, Project, Server};

pub const NAME: &str = "studio";

const EXAMPLES: &str = "\
Examples:
  beans studio glade/scene.toml
  beans studio art/ --count 200";

pub fn command() -> Command {
    let port = Arg::new("port")
        .long("port")
        .value_name("N")
        .value_parser(value_parser!(u16))
        .help("The port to listen on [default: any that is free]");
    let no_open = Arg::new("no-open")
        .long("no-open")
        .action(ArgAction::SetTrue)
        .help("Only print the page's address, and open no browser");
    Command::new(NAME)
        .about("Edit a scene by eye, on a page in your browser")
        .after_help(EXAMPLES)
        .args([port, no_open])
        .args(place::arguments())
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let mut flags = Flags(flags::given(matches).collect());
    let project = match place::inputs(matches)? {
        Inputs::Scene(file) => Project::open(file, flags)?,
        Inputs::Sprites(inputs) => {
            let sprites = Setting::of_layer().find(|setting| setting.name == "sprites");
            let inputs: Vec<String> = inputs.into_iter().cloned().collect();
            let sprites = sprites.filter(|_| !inputs.is_empty());
            flags
                .0
                .splice(..0, sprites.map(|setting| (setting, inputs)));
            Project::unsaved(flags)?
        }
    };
    let port = matches.get_one("port").copied().unwrap_or(0);
    let server = Server::bind(project, port, export_all)?;
    let address = server.address();
    console.print(|out| writeln!(out, "{address}"))?;
    console.say("every edit is saved as it is made; Ctrl-C stops the studio");
    if !matches.get_flag("no-open") && open::that_detached(&address).is_err() {
        console.warn("found no browser to open; open the address above in one");
    }
    server.serve()?;
    Ok(Exit::Done)
}

/// Runs every map and seed as `place` does.
fn export_all(recipe: &Recipe) -> Result<Exported> {
    let transcript = RefCell::default();
    let console = Console {
        is_quiet: false,
        transcript: Some(&transcript),
    };
    let ok = if recipe.maps().is_empty() {
        outcome::place(&recipe.first_scene()?, true, console)?.0
    } else {
        batch::run(recipe, true, console).0 == Exit::Done
    };
    let transcript: String = transcript.into_inner();
    let transcript = anstream::adapter::strip_str(&transcript).to_string();
    let is_news = |line: &&str| !ok || line.starts_with("wrote ");
    let lines = transcript.lines().filter(is_news).map(String::from);
    Ok(Exported {
        ok,
        lines: lines.collect(),
    })
}
