//! `beans place --seeds`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use beans::{ContactSheet, Event, Result, Scene};
use serde_json::{Value, json};

use super::console::Console;
use super::progress::{Progress, during};
use super::summary;

/// Places and writes each seed as a run of its own would, and then the contact sheets. Returns
/// whether all are ok, and the report.
pub fn run(
    first: &Scene,
    seeds: RangeInclusive<u64>,
    is_scene: bool,
    console: Console,
) -> Result<(bool, Value)> {
    let mut sheet = ContactSheet::new(first)?;
    // Most warnings hold for every seed, and are given once.
    let mut warned = BTreeSet::new();
    let mut reports = Vec::new();
    let mut all_ok = true;
    for seed in seeds.clone() {
        let later =
            (seed != *seeds.start()).then(|| during(console, "reading", || first.with_seed(seed)));
        let later = later.transpose()?;
        let scene = later.as_ref().unwrap_or(first);
        scene.check_outputs()?;
        console.say(format_args!("seed {seed}"));
        let mut progress = Progress::new(console, "placing");
        let outcome = scene.place_with(|event| match event {
            Event::Warning(warning) if !warned.insert(warning.to_string()) => {}
            event => progress.show(event),
        })?;
        drop(progress);
        if !outcome.report.ok && console.is_quiet {
            console.error(format_args!("seed {seed} failed"));
        }
        summary::tell(&outcome.report, scene, is_scene, console);
        let mut saved = during(console, "writing", || scene.save(&outcome))?;
        let (ok, report) = summary::report(&outcome, scene.seed(), &saved);
        saved
            .warnings
            .retain(|warning| warned.insert(warning.clone()));
        console.saved(&saved, &outcome.layout)?;
        if let Some(stale) = saved.stale.as_ref().filter(|stale| !stale.is_empty()) {
            summary::tell_stale(stale, console);
        }
        during(console, "drawing", || sheet.add(scene, &outcome))?;
        all_ok &= ok;
        reports.push(report);
    }
    let saved = during(console, "writing", || sheet.save())?;
    console.wrote(&saved);
    if let Some(stale) = saved.stale.filter(|stale| all_ok || !stale.is_empty()) {
        summary::tell_stale(&stale, console);
        all_ok &= stale.is_empty();
    }
    Ok((all_ok, json!({"ok": all_ok, "seeds": reports})))
}
