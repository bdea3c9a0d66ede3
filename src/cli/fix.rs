//! `beans fix`.

use beans::{Error, Fault, FixOptions, Fixed, Layout, Move, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::Serialize;

use super::console::{Console, counted};
use super::exit::Exit;
use super::progress::{Progress, during};
use super::{check, flags};

const OUTPUT: &str =
    "Where the result goes, in any format of `place`. Without it, a dressed map is mended in place";
const EXAMPLES: &str = "\
Examples:
  beans fix glade.json -o glade.json
  beans fix level.tmx
  beans fix crowded.json --drop -o roomy.json -o roomy.png";

pub fn command() -> Command {
    let switch = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let output = flags::for_settings(|setting| setting.name == "output");
    Command::new("fix")
        .about("Push overlapping sprites apart, out of obstacles and back onto the canvas")
        .after_help(EXAMPLES)
        .arg(flags::layout())
        .args(output.map(|flag| flag.help_heading(None).help(OUTPUT)))
        .arg(
            switch("drop")
                .help("Delete the sprites for which no place is found, unless they are pinned"),
        )
        .arg(
            // Under the name `partial`, it would be passed on as the option of `place`.
            switch("unfinished")
                .long("partial")
                .help("Write the result even if faults remain; the exit code is still 1"),
        )
        .args(
            flags::for_settings(|setting| setting.name == "force")
                .map(|flag| flag.help_heading(None)),
        )
        .arg(flags::report())
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let to_stdout = matches
        .get_many::<String>("output")
        .into_iter()
        .flatten()
        .any(|output| output == "-");
    let wants_report = flags::wants_report(matches, to_stdout)?;
    let mut options = FixOptions::default();
    options.drop = matches.get_flag("drop");
    let path = flags::layout_path(matches);
    let layout = during(console, "reading", || Layout::open(&path))?;
    let mut outputs = flags::options(matches);
    if !matches.contains_id("output") {
        if !layout.is_map() {
            let reason = format!("this is required; -o {} mends it in place", path.display());
            return Err(Error::option("output", reason));
        }
        outputs = outputs.set("output", path.display());
    }
    check::warn_of_missing_rules(&path, &layout, console);
    let mut progress = Progress::new(console, "fixing");
    let fixed = layout.fix_with(&options, move |event| progress.show(event));
    let ok = fixed.remaining.is_ok();
    summarise(&fixed, console);
    if !ok {
        let faults = check::describe_faults(&fixed.remaining);
        console.error(format_args!("could not mend {faults}"));
        check::advise_on_pins(&fixed.layout, &fixed.remaining, console);
        if could_drop(&fixed) {
            console.say("--drop deletes the sprites for which there is no room");
        }
    }
    if ok || matches.get_flag("unfinished") {
        let saved = during(console, "writing", || fixed.layout.save_with(&outputs))?;
        console.saved(&saved, &fixed.layout)?;
    } else {
        console.withheld();
    }
    if wants_report {
        console.report(&Report {
            ok,
            moved: &fixed.moved,
            dropped: &fixed.dropped,
            faults: &fixed.remaining.faults,
        })?;
    }
    Ok(Exit::met(ok))
}

/// Whether a remaining fault involves a sprite that is not pinned.
fn could_drop(fixed: &Fixed) -> bool {
    let faults = fixed.remaining.faults.iter();
    faults
        .flat_map(|fault| &fault.placements)
        .filter_map(|&index| fixed.layout.placement(index))
        .any(|placed| !placed.pinned)
}

fn summarise(fixed: &Fixed, console: Console) {
    let moved = fixed.moved.len();
    if moved > 0 {
        let distances = fixed.moved.iter().map(|moved| moved.distance);
        let mean = distances.clone().sum::<f64>() / moved as f64;
        let most = distances.fold(0.0, f64::max);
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
