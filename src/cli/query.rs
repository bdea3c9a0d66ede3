//! `beans query`.

use beans::{Crossing, Hit, Layout, Length, Point, Result, Target};
use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};
use serde::Serialize;

use super::console::{Console, counted, printable};
use super::exit::Exit;
use super::flags;
use super::progress::during;

const EXAMPLES: &str = "\
Examples:
  beans query glade.json --point 412,97
  beans query glade.json --ray 0,500,900,500 --radius 12 --ignore grass --expect-clear";

pub fn command() -> Command {
    let radius = flag("radius", "R")
        .value_parser(pixels)
        .conflicts_with("rect");
    let expect_clear = Arg::new("expect-clear")
        .long("expect-clear")
        .action(ArgAction::SetTrue);
    Command::new("query")
        .about("List what lies at a point, in a rectangle or along a ray")
        .after_help(EXAMPLES)
        .arg(flags::layout())
        .arg(question("point", "X,Y").help("What lies at this point"))
        .arg(question("rect", "X,Y,W,H").help("What overlaps this rectangle"))
        .arg(
            question("ray", "X1,Y1,X2,Y2").help("What this line hits, enters and leaves, in order"),
        )
        .group(
            ArgGroup::new("question")
                .args(["point", "rect", "ray"])
                .required(true),
        )
        .arg(radius.help("Sweep a circle along the ray, or make the point a circle"))
        .arg(
            flag("ignore", "NAME")
                .action(ArgAction::Append)
                .help("Leave out this layer, obstacle or zone"),
        )
        .arg(
            flag("blocked-by", "REGION")
                .action(ArgAction::Append)
                .help("Take this zone or other region for an obstacle"),
        )
        .arg(expect_clear.help("Exit 1 if a sprite or an obstacle is hit"))
        .arg(flags::report())
}

fn flag(name: &'static str, value: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name(value)
        .allow_hyphen_values(true)
}

/// A flag whose value is numbers in this form, such as `X,Y`.
fn question(name: &'static str, form: &'static str) -> Arg {
    flag(name, form).value_parser(move |text: &str| numbers(text, form))
}

/// A length in pixels, or in a unit of paper.
fn pixels(text: &str) -> Result<f64, std::num::ParseFloatError> {
    text.parse::<Length>().map(f64::from)
}

fn numbers(text: &str, form: &str) -> Result<Vec<f64>, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|number| pixels(number).ok()).collect();
    match numbers.filter(|numbers| numbers.len() == form.split(',').count()) {
        Some(numbers) if form.ends_with("W,H") && numbers[2].min(numbers[3]) < 0.0 => {
            Err("a width or height cannot be negative".into())
        }
        numbers => numbers.ok_or_else(|| format!("expected numbers in the form {form}")),
    }
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let path = flags::layout_path(matches);
    let mut layout = during(console, "reading", || Layout::open(path))?;
    let blockers = matches.get_many::<String>("blocked-by").unwrap_or_default();
    for name in blockers.clone() {
        layout.select_from_map(name)?;
    }
    let mut query = during(console, "indexing", || layout.query());
    for name in matches.get_many::<String>("ignore").into_iter().flatten() {
        query.ignore(name)?;
    }
    for name in blockers {
        query.blocked_by(name)?;
    }
    let radius = matches.get_one("radius").copied().unwrap_or(0.0);
    let question = |name| matches.get_one::<Vec<f64>>(name).map(Vec::as_slice);
    let mut crossed = Vec::new();
    let hits = if let Some(&[x, y]) = question("point") {
        query.point(Point::new(x, y), radius)?
    } else if let Some(&[x, y, width, height]) = question("rect") {
        query.rect(Point::new(x, y), Point::new(x + width, y + height))?
    } else if let Some(&[x1, y1, x2, y2]) = question("ray") {
        let (from, to) = (Point::new(x1, y1), Point::new(x2, y2));
        crossed = query.avoided_along(from, to, radius)?;
        query.ray(from, to, radius)?
    } else {
        return Ok(Exit::BadInput);
    };
    let warnings = crossed.iter().map(|name| {
        format!("the ray crosses `{name}`, which sprites avoid; if that is in the way too, pass --blocked-by \"{name}\"")
    });
    let warnings: Vec<String> = warnings.collect();
    warnings.iter().for_each(|warning| console.warn(warning));
    let solid: Vec<&Hit> = hits.iter().filter(|hit| hit.kind != Target::Zone).collect();
    let blocker = solid.first().filter(|_| matches.get_flag("expect-clear"));
    if matches.contains_id("report") {
        console.report(&Report {
            ok: blocker.is_none(),
            hits: &hits,
            warnings: &warnings,
        })?;
    } else {
        console.print(|out| {
            hits.iter()
                .try_for_each(|hit| writeln!(out, "{}", printable(line(hit))))
        })?;
    }
    match (blocker, solid.len()) {
        (Some(blocker), _) => console.error(format_args!(
            "not clear: {} is in the way",
            subject(blocker)
        )),
        (None, 0) if !crossed.is_empty() => console.say("clear of sprites and obstacles"),
        (None, 0) => console.say("clear"),
        (None, count) => console.say(counted(count, "hit")),
    }
    Ok(Exit::met(blocker.is_none()))
}

fn subject(hit: &Hit) -> String {
    match (hit.placement, hit.layer, hit.kind) {
        (Some(index), Some(layer), _) => match hit.object {
            Some(id) => format!("{} (object {id}) of layer {layer}", hit.name),
            None => format!("{} #{index} of layer {layer}", hit.name),
        },
        (.., Target::Zone) => format!("zone {}", hit.name),
        _ => format!("obstacle {}", hit.name),
    }
}

fn line(hit: &Hit) -> String {
    let (Some(event), Some(distance), Some(point)) = (hit.event, hit.distance, hit.point) else {
        return subject(hit);
    };
    let verb = match event {
        Crossing::Enter => "enters",
        Crossing::Leave => "leaves",
        _ => "hits",
    };
    format!(
        "{distance} px: {verb} {} at ({}, {})",
        subject(hit),
        point.x,
        point.y
    )
}

#[derive(Serialize)]
struct Report<'a> {
    ok: bool,
    hits: &'a [Hit<'a>],
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    warnings: &'a [String],
}
