//! `beans place`.

use std::path::Path;
use std::time::{Duration, Instant};

use beans::{Error, Event, Outcome, Result, Scene};
use clap::{Arg, ArgAction, ArgMatches, Command};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Console, Exit, flags, summary};

/// Work that takes longer than this gets a progress bar.
const PATIENCE: Duration = Duration::from_millis(400);

const EXAMPLES: &str = "\
Examples:
  beans place --strategy clustered --count 500
  beans place art/oak.png:3 art/pine.png --count 120 --scale 0.8..1.2 --flip x -o forest.png -o forest.json
  beans place flowers/ --wrap --strategy poisson --fill --rotate 0..360 --gap 6 -o print.svg
  beans place glade.toml --keep glade.json";

pub fn command() -> Command {
    let help = "One .toml scene; or images, folders and sprite sheets, as in `oak.png:3` or `sheet.json#tree*` [default: beans]";
    Command::new("place")
        .about("Place sprites, and write beans.png and beans.json unless outputs are named")
        .after_help(EXAMPLES)
        .arg(
            Arg::new("inputs")
                .value_name("INPUT")
                .action(ArgAction::Append)
                .help(help),
        )
        .args(flags::for_settings(|setting| setting.name != "sprites"))
        .arg(flags::report().help_heading("Output"))
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let (scene, is_scene) = scene(matches)?;
    let reports = flags::wants_report(matches, scene.wants_stdout())?;
    scene.check_outputs()?;
    if scene.is_seed_random() {
        console.say(format_args!("seed: {}", scene.seed()));
    }
    scene.map_summary().inspect(|summary| console.say(summary));
    let outcome = place(&scene, console)?;
    summary::tell(&outcome.report, is_scene, console);
    let saved = scene.save(&outcome)?;
    console.saved(&saved, &outcome.layout)?;
    match saved.stale.as_deref() {
        Some([]) => console.say("the outputs are up to date"),
        Some(stale) => {
            for path in stale {
                console.error(format_args!(
                    "{} is {}",
                    path.display(),
                    if path.exists() {
                        "out of date"
                    } else {
                        "missing"
                    }
                ));
            }
            console.say("to write the outputs anew, run this without --verify-outputs");
        }
        None if !outcome.report.ok && saved.written.is_empty() && !saved.wants_stdout => {
            console.withheld()
        }
        None => {}
    }
    let ok = outcome.report.ok && saved.stale.as_ref().is_none_or(Vec::is_empty);
    if reports {
        let mut report = serde_json::json!(outcome.report);
        report["ok"] = ok.into();
        report["seed"] = scene.seed().into();
        if let Some(stale) = saved.stale {
            report["stale"] = stale.iter().map(|path| path.to_string_lossy()).collect();
        }
        console.report(&report)?;
    }
    Ok(Exit::met(ok))
}

/// The scene, and whether it came from a file.
fn scene(matches: &ArgMatches) -> Result<(Scene, bool)> {
    let inputs: Vec<&String> = matches.get_many("inputs").into_iter().flatten().collect();
    let is_scene = |input: &&String| {
        Path::new(input)
            .extension()
            .is_some_and(|ext| ext.eq_ignore_ascii_case("toml"))
    };
    refuse_stray_values(matches, &inputs)?;
    let options = flags::options(matches);
    Ok(
        match (inputs.iter().copied().find(is_scene), inputs.len()) {
            (Some(scene), 1) => (Scene::open(scene, &options)?, true),
            (Some(scene), _) => {
                return Err(Error::content(
                    scene,
                    "a scene must be the only input; list sprites in its layers",
                ));
            }
            (None, _) => (
                Scene::new(
                    &inputs
                        .into_iter()
                        .fold(options, |options, input| options.set("sprites", input)),
                )?,
                false,
            ),
        },
    )
}

/// Names an input that was meant for the flag before it, as in `--wrap x` or `--tint red blue`.
fn refuse_stray_values(matches: &ArgMatches, inputs: &[&String]) -> Result<()> {
    let places = |name| matches.indices_of(name).into_iter().flatten();
    let is_mere_word =
        |input: &str| !input.contains(['.', '/', '\\', '*', '?']) && !Path::new(input).exists();
    for (input, place) in inputs
        .iter()
        .zip(places("inputs"))
        .filter(|(input, _)| is_mere_word(input))
    {
        let follows = |name| places(name).any(|other| other + 1 == place);
        if follows("wrap") {
            return Err(Error::option(
                "wrap",
                format!("its value goes after `=`, as in --wrap={input}"),
            ));
        }
        if let Some(name) = ["tint", "inside", "avoid"]
            .into_iter()
            .find(|&name| follows(name) && !input.contains(':'))
        {
            return Err(Error::option(
                name,
                format!("this takes one value; for another, add --{name} {input}"),
            ));
        }
    }
    Ok(())
}

fn place(scene: &Scene, console: Console) -> Result<Outcome> {
    let (start, mut bar, mut events) = (Instant::now(), None::<ProgressBar>, 0u32);
    let outcome = scene.place_with(|event| match event {
        Event::Warning(warning) => {
            bar.take().inspect(ProgressBar::finish_and_clear);
            console.warn(warning);
        }
        Event::Progress {
            layer,
            placed,
            expected,
            ..
        } => {
            events = events.wrapping_add(1);
            if events % 64 == 0 && !console.is_quiet && start.elapsed() > PATIENCE {
                let style = || {
                    ProgressStyle::with_template("{msg} {bar:40} {human_pos}")
                        .unwrap_or(ProgressStyle::default_bar())
                };
                let bar = bar.get_or_insert_with(|| ProgressBar::no_length().with_style(style()));
                bar.set_length(expected.max(placed));
                bar.set_message(layer.escape_debug().to_string());
                bar.set_position(placed);
            }
        }
        _ => {}
    });
    bar.inspect(ProgressBar::finish_and_clear);
    outcome
}
