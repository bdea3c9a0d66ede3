//! Placing one scene, and telling how it went.

use beans::{Result, Scene};
use serde_json::Value;

use super::console::Console;
use super::progress::{Progress, during};
use super::{seeds, summary};

/// Places and writes it. Returns whether it is ok, and the report.
pub fn place(scene: &Scene, is_scene: bool, console: Console) -> Result<(bool, Value)> {
    scene.check_outputs()?;
    if scene.is_seed_random() {
        console.say(format_args!("seed: {}", scene.seed()));
    }
    if let Some(summary) = scene.map_summary() {
        console.say(summary);
    }
    if let Some(seeds) = scene.seeds() {
        return seeds::run(scene, seeds, is_scene, console);
    }

    let mut progress = Progress::new(console, "placing");
    let outcome = scene.place_with(|event| progress.show(event))?;
    drop(progress);
    summary::tell(&outcome.report, scene, is_scene, console);
    let saved = during(console, "writing", || scene.save(&outcome))?;
    console.saved(&saved, &outcome.layout)?;
    if let Some(stale) = &saved.stale {
        summary::tell_stale(stale, console);
    } else if !outcome.report.ok && saved.written.is_empty() && !saved.wants_stdout {
        console.withheld();
    }
    Ok(summary::report(&outcome, scene.seed(), &saved))
}
