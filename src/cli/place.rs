//! `beans place`.

use std::path::Path;
use std::time::{Duration, Instant};

use beans::{Error, Event, LayerReport, Outcome, Result, Scene};
use clap::{Arg, ArgAction, ArgMatches, Command};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Console, Exit, flags};

/// Work that takes longer than this gets a progress bar.
const PATIENCE: Duration = Duration::from_millis(400);
/// Lists in messages are cut at this length.
const LISTED: usize = 8;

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
        .arg(Arg::new("inputs").value_name("INPUT").action(ArgAction::Append).help(help))
        .args(flags::for_settings(|setting| setting.name != "sprites"))
        .arg(flags::report().help_heading("Output"))
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let scene = scene(matches)?;
    let reports = matches.contains_id("report");
    if reports && scene.wants_stdout() {
        return Err(Error::option("report", "this and `-o -` both need stdout; write the layout to a file"));
    }
    scene.check_outputs()?;
    if scene.is_seed_random() {
        console.say(format_args!("seed: {}", scene.seed()));
    }
    scene.map_summary().inspect(|summary| console.say(summary));
    let outcome = place(&scene, console)?;
    outcome.report.layers.iter().for_each(|layer| summarise(layer, console));
    for fault in cut(outcome.report.faults.clone()) {
        console.error(fault);
    }
    let saved = scene.save(&outcome)?;
    console.saved(&saved, &outcome.layout)?;
    match saved.stale.as_deref() {
        Some([]) => console.say("the outputs are up to date"),
        Some(stale) => {
            stale.iter().for_each(|path| console.error(format_args!("{} is missing or out of date", path.display())))
        }
        None if !outcome.report.ok && saved.written.is_empty() && !saved.wants_stdout => {
            console.say("nothing was written; --partial writes the layout as it is");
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

fn scene(matches: &ArgMatches) -> Result<Scene> {
    let inputs: Vec<&String> = matches.get_many("inputs").into_iter().flatten().collect();
    let is_scene = |input: &&String| Path::new(input).extension().is_some_and(|ext| ext.eq_ignore_ascii_case("toml"));
    let options = flags::options(matches);
    match (inputs.iter().copied().find(is_scene), inputs.len()) {
        (Some(scene), 1) => Scene::open(scene, &options),
        (Some(scene), _) => Err(Error::content(scene, "a scene must be the only input; list sprites in its layers")),
        (None, _) => Scene::new(&inputs.into_iter().fold(options, |options, input| options.set("sprites", input))),
    }
}

fn place(scene: &Scene, console: Console) -> Result<Outcome> {
    let (start, mut bar, mut events) = (Instant::now(), None::<ProgressBar>, 0u32);
    let outcome = scene.place_with(|event| match event {
        Event::Warning(warning) => {
            bar.take().inspect(ProgressBar::finish_and_clear);
            console.warn(warning);
        }
        Event::Progress { layer, placed, expected, .. } => {
            events = events.wrapping_add(1);
            if events % 64 == 0 && !console.is_quiet && start.elapsed() > PATIENCE {
                let style = || {
                    ProgressStyle::with_template("{msg} {bar:40} {human_pos}").unwrap_or(ProgressStyle::default_bar())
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

fn summarise(layer: &LayerReport, console: Console) {
    let LayerReport { name, requested, required, placed, .. } = layer;
    if placed >= required {
        let changes = layer.changes.map(|c| format!(" (kept {}, dropped {}, added {})", c.kept, c.dropped, c.added));
        let (changes, coverage) = (changes.unwrap_or_default(), 100.0 * layer.coverage);
        return console.say(format_args!("{name}: placed {placed} of {requested}{changes}, covering {coverage:.1}%"));
    }
    let mut message = format!("layer `{name}` fell short: placed {placed}, required {required}, requested {requested}");
    let short = layer.sprites.iter().filter(|sprite| sprite.placed < sprite.requested);
    let short =
        cut(short.map(|sprite| format!("{} ({} of {})", sprite.name, sprite.placed, sprite.requested)).collect());
    if !short.is_empty() {
        message += &format!("\n  short: {}", short.join(", "));
    }
    message += &match layer.suggested_count.filter(|&count| count > 0) {
        Some(count) => {
            // Room goes with the square of a length.
            let shrink = (count as f64 / *requested as f64).sqrt();
            let (size, canvas) = ((100.0 * shrink).floor().max(1.0), (100.0 / shrink).ceil() / 100.0);
            format!(
                "\n  try --count {count}, which passes; or sprites at about {size}% of their size, or a canvas {canvas} times as wide and high"
            )
        }
        None => "\n  no count passes: try a smaller --size or --gap, a larger canvas, or a wider region".into(),
    };
    console.error(message);
}

fn cut(mut list: Vec<String>) -> Vec<String> {
    if list.len() > LISTED + 1 {
        let more = list.split_off(LISTED).len();
        list.push(format!("and {more} more"));
    }
    list
}
