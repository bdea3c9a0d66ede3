//! `beans place`.

use std::path::Path;

use beans::{Error, Recipe, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::console::Console;
use super::exit::Exit;
use super::progress::during;
use super::{batch, flags, outcome};

const EXAMPLES: &str = "\
Examples:
  beans place --strategy clustered --count 500
  beans place art/oak.png:3 art/pine.png --count 120 --scale 0.8..1.2 --flip x -o forest.png -o forest.json
  beans place flowers/ --wrap --strategy poisson --fill --rotate 0..360 --gap 6 -o print.svg
  beans place glade.toml --keep glade.json";

pub fn command() -> Command {
    Command::new("place")
        .about("Place sprites, and write beans.png and beans.json unless outputs are named")
        .after_help(EXAMPLES)
        .args(arguments())
        .arg(flags::report().help_heading("Output"))
}

/// The inputs and the options.
pub fn arguments() -> impl Iterator<Item = Arg> {
    let help = "One .toml scene; or images, folders and sprite sheets, as in `oak.png:3` or `sheet.json#tree*` [default: beans]";
    let inputs = Arg::new("inputs")
        .value_name("INPUT")
        .action(ArgAction::Append)
        .help(help);
    let options = flags::for_settings(|setting| setting.name != "sprites");
    std::iter::once(inputs).chain(options)
}

/// What the inputs are.
pub enum Inputs<'m> {
    Scene(&'m Path),
    Sprites(Vec<&'m String>),
}

pub fn inputs(matches: &ArgMatches) -> Result<Inputs<'_>> {
    let inputs: Vec<&String> = matches.get_many("inputs").into_iter().flatten().collect();
    refuse_stray_values(matches, &inputs)?;
    Ok(scene_file(&inputs)?.map_or(Inputs::Sprites(inputs), Inputs::Scene))
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let mut options = flags::options(matches);
    let (recipe, is_scene) = match inputs(matches)? {
        Inputs::Scene(file) => (
            during(console, "reading", || Recipe::open(file, &options))?,
            true,
        ),
        Inputs::Sprites(inputs) => {
            for input in inputs {
                options = options.set("sprites", input);
            }
            (Recipe::new(&options)?, false)
        }
    };
    let (exit, report) = if recipe.maps().is_empty() {
        let scene = during(console, "reading", || recipe.into_scene())?;
        flags::wants_report(matches, scene.wants_stdout())?;
        let (ok, report) = outcome::place(&scene, is_scene, console)?;
        (Exit::met(ok), report)
    } else {
        batch::run(&recipe, is_scene, console)
    };
    if matches.contains_id("report") {
        console.report(&report)?;
    }
    Ok(exit)
}

/// The input that is a scene, if there is one.
fn scene_file<'i>(inputs: &[&'i String]) -> Result<Option<&'i Path>> {
    let mut paths = inputs.iter().map(|&input| Path::new(input));
    let scene = paths.find(|path| {
        let extension = path.extension().unwrap_or_default();
        extension.eq_ignore_ascii_case("toml")
    });
    match scene {
        Some(scene) if inputs.len() > 1 => Err(Error::content(
            scene,
            "a scene must be the only input; list sprites in its layers",
        )),
        _ => Ok(scene),
    }
}

/// Names an input that was meant for the flag before it, as in `--wrap x` or `--tint red blue`.
fn refuse_stray_values(matches: &ArgMatches, inputs: &[&String]) -> Result<()> {
    let indices = matches.indices_of("inputs").into_iter().flatten();
    for (input, index) in inputs.iter().zip(indices) {
        if follows_flag(matches, index, "map")
            && (input.ends_with(".tmx") || input.ends_with(".tmj"))
        {
            let reason = "put a pattern of maps in quotes, so that the shell leaves it alone";
            return Err(Error::option("map", reason));
        }
        if input.contains(['.', '/', '\\', '*', '?']) || Path::new(input).exists() {
            continue;
        }
        if follows_flag(matches, index, "wrap") {
            let reason = format!("its value goes after `=`, as in --wrap={input}");
            return Err(Error::option("wrap", reason));
        }
        for name in ["tint", "inside", "avoid"] {
            if follows_flag(matches, index, name) && !input.contains(':') {
                let reason = format!("this takes one value; for another, add --{name} {input}");
                return Err(Error::option(name, reason));
            }
        }
    }
    Ok(())
}

/// Whether the argument at `index` comes right after a value of the flag `name`.
fn follows_flag(matches: &ArgMatches, index: usize, name: &str) -> bool {
    let mut values = matches.indices_of(name).into_iter().flatten();
    values.any(|value| value + 1 == index)
}
