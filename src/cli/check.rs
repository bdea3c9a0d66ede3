//! `beans check`.

use std::path::{Path, PathBuf};

use beans::{Checked, Error, Fault, FaultKind, Layout, Result};
use clap::{Arg, ArgMatches, Command, value_parser};
use serde::Serialize;

use super::console::{Console, counted};
use super::exit::Exit;
use super::flags;
use super::progress::during;

/// Faults that are printed for one layout.
const LISTED: usize = 20;

const EXAMPLES: &str = "\
Examples:
  beans check levels/*.json
  beans check level.tmx
  beans check glade.json -o faults.png";

pub fn command() -> Command {
    let picture = Arg::new("picture")
        .short('o')
        .long("output")
        .value_name("FILE.png");
    Command::new("check")
        .about("Report overlaps and broken rules")
        .after_help(EXAMPLES)
        .arg(
            flags::layout()
                .num_args(1..)
                .help("Layout files, or dressed maps"),
        )
        .arg(
            picture
                .value_parser(value_parser!(PathBuf))
                .help("Draw the layout with its faults marked"),
        )
        .arg(flags::report())
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let paths: Vec<&PathBuf> = matches.get_many("layout").into_iter().flatten().collect();
    let picture = matches.get_one::<PathBuf>("picture");
    if picture.is_some() && paths.len() > 1 {
        return Err(Error::option(
            "output",
            "a picture shows one layout; check the others apart",
        ));
    }
    let mut results = Vec::new();
    for path in &paths {
        // One broken file should not hide what is wrong with the next.
        let layout = match during(console, "reading", || Layout::open(path)) {
            Ok(layout) => layout,
            Err(error) => {
                console.error(error);
                continue;
            }
        };
        let checked = during(console, "checking", || layout.check());
        summarise(path, &layout, &checked, console);
        if let Some(picture) = picture {
            during(console, "drawing", || {
                layout.save_faults(&checked.faults, picture)
            })?;
            console.say(format_args!("wrote {}", picture.display()));
        }
        results.push((path.to_string_lossy().into_owned(), checked));
    }
    if results.len() < paths.len() {
        return Ok(Exit::BadInput);
    }
    let ok = results.iter().all(|(_, checked)| checked.is_ok());
    if matches.contains_id("report") {
        console.report(&Report::new(ok, &results))?;
    }
    Ok(Exit::met(ok))
}

fn summarise(path: &Path, layout: &Layout, checked: &Checked, console: Console) {
    let name = path.display();
    let placements = counted(layout.placements().len(), "placement");
    warn_of_missing_rules(path, layout, console);
    if !checked.stale_tags.is_empty() {
        let stale = counted(checked.stale_tags.len(), "placement");
        console.warn(format_args!(
            "{name}: the zone tags of {stale} are stale; `beans fix` renews them"
        ));
    }
    if checked.is_ok() {
        return console.say(format_args!("{name}: {placements}, no faults"));
    }
    console.error(format_args!(
        "{name}: {placements}, {}",
        describe_faults(checked)
    ));
    if checked
        .faults
        .iter()
        .any(|fault| !fault.placements.is_empty() && fault.kind != beans::FaultKind::Group)
    {
        console.say("`beans fix` mends such faults by small moves");
    }
    if checked
        .faults
        .iter()
        .any(|fault| fault.kind == FaultKind::Threshold)
    {
        console.say("`beans place --keep` adds the sprites that are missing, or with --no-refill accepts their loss");
    }
    advise_on_pins(layout, checked, console);
}

/// Says how to let a pinned sprite stand, if that would mend a fault.
pub fn advise_on_pins(layout: &Layout, checked: &Checked, console: Console) {
    let faults = checked.faults.iter();
    let mut placements = faults
        .filter(|fault| !matches!(fault.kind, FaultKind::Overlap | FaultKind::Route))
        .flat_map(|fault| &fault.placements)
        .filter_map(|&index| layout.placement(index));
    if placements.any(|placed| placed.pinned) {
        console.say(
            "to let a pinned sprite stand, give it `\"free\": true`, or run `beans place --keep` with --trust-pins",
        );
    }
}

pub fn warn_of_missing_rules(path: &Path, layout: &Layout, console: Console) {
    if !layout.has_rules() {
        console.warn(format_args!(
            "{} was dressed by beans 1.0, which stored no rules, so only overlaps are judged; \
             dress it again with --keep to store them",
            path.display()
        ));
    }
}

/// How many faults there are, over the first few.
pub fn describe_faults(checked: &Checked) -> String {
    let faults = &checked.faults;
    let bound = if checked.is_complete { "" } else { "at least " };
    let mut lines = vec![format!("{bound}{}", counted(faults.len(), "fault"))];
    lines.extend(faults.iter().take(LISTED).map(Fault::to_string));
    if faults.len() > LISTED {
        lines.push(format!(
            "and {} more, which --report json lists",
            faults.len() - LISTED
        ));
    }
    lines.join("\n  ")
}

#[derive(Serialize)]
struct Report<'a> {
    ok: bool,
    faults: Vec<FaultIn<'a>>,
    layouts: Vec<Verdict<'a>>,
}

#[derive(Serialize)]
struct FaultIn<'a> {
    layout: &'a str,
    #[serde(flatten)]
    fault: &'a Fault,
}

#[derive(Serialize)]
struct Verdict<'a> {
    layout: &'a str,
    ok: bool,
    complete: bool,
    stale_tags: &'a [usize],
}

impl<'a> Report<'a> {
    fn new(ok: bool, results: &'a [(String, Checked)]) -> Self {
        let mut report = Self {
            ok,
            faults: Vec::new(),
            layouts: Vec::new(),
        };
        for (layout, checked) in results {
            report
                .faults
                .extend(checked.faults.iter().map(|fault| FaultIn { layout, fault }));
            report.layouts.push(Verdict {
                layout,
                ok: checked.is_ok(),
                complete: checked.is_complete,
                stale_tags: &checked.stale_tags,
            });
        }
        report
    }
}
