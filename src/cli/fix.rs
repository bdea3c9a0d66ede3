//! `beans fix`.

use beans::{Fault, FixOptions, Fixed, Layout, Move, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::Serialize;

use super::console::counted;
use super::{Console, Exit, check, flags};

const EXAMPLES: &str = "\
Examples:
  beans fix glade.json -o glade.json
  beans fix crowded.json --drop -o roomy.json -o roomy.png";

pub fn command() -> Command {
    let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let output = flags::for_settings(|setting| setting.name == "output");
    Command::new("fix")
        .about("Push overlapping sprites apart, out of obstacles and back onto the canvas")
        .after_help(EXAMPLES)
        .arg(flags::layout())
        .args(output.map(|flag| flag.required(true).help_heading(None)))
        .arg(
            switch("drop")
                .help("Delete the sprites for which no place is found, unless they are pinned"),
        )
        .arg(
            switch("unfinished")
                .long("partial")
                .help("Write the result even if faults remain; the exit code is still 1"),
        )
        .arg(flags::report())
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let to_stdout = matches
        .get_many::<String>("output")
        .into_iter()
        .flatten()
        .any(|output| output == "-");
    let reports = flags::wants_report(matches, to_stdout)?;
    let mut options = FixOptions::default();
    options.drop = matches.get_flag("drop");
    let fixed = Layout::open(flags::layout_path(matches))?.fix(&options);
    let (ok, faults) = (fixed.remaining.is_ok(), &fixed.remaining.faults);
    summarise(&fixed, console);
    if !ok {
        console.error(format_args!(
            "could not mend {}",
            check::listed(&fixed.remaining)
        ));
        let is_loose = |&index: &usize| {
            fixed
                .layout
                .placement(index)
                .is_some_and(|placed| !placed.pinned)
        };
        if faults
            .iter()
            .flat_map(|fault| &fault.placements)
            .any(is_loose)
        {
            console.say("--drop deletes the sprites for which there is no room");
        }
    }
    if ok || matches.get_flag("unfinished") {
        console.saved(
            &fixed.layout.save_with(&flags::options(matches))?,
            &fixed.layout,
        )?;
    } else {
        console.withheld();
    }
    if reports {
        console.report(&Report {
            ok,
            moved: &fixed.moved,
            dropped: &fixed.dropped,
            faults,
        })?;
    }
    Ok(Exit::met(ok))
}

fn summarise(fixed: &Fixed, console: Console) {
    let (moved, distances) = (fixed.moved.len(), || {
        fixed.moved.iter().map(|moved| moved.distance)
    });
    if moved > 0 {
        let (mean, most) = (
            distances().sum::<f64>() / moved as f64,
            distances().fold(0.0, f64::max),
        );
        let all = counted(fixed.layout.placements().len(), "sprite");
        console.say(format_args!(
            "moved {moved} of {all}, by {mean:.2} px on average and {most:.2} at most"
        ));
    }
    if !fixed.dropped.is_empty() {
        console.say(format_args!(
            "dropped {}",
            counted(fixed.dropped.len(), "sprite")
        ));
    } else if moved == 0 && fixed.remaining.is_ok() {
        console.say("no sprite had to move");
    }
}

#[derive(Serialize)]
struct Report<'a> {
    ok: bool,
    moved: &'a [Move],
    dropped: &'a [usize],
    faults: &'a [Fault],
}
