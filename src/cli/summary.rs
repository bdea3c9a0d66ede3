//! What `beans place` tells people of how each layer came out.

use std::path::PathBuf;

use beans::{Changes, LayerReport, Outcome, Report, Saved, Scene};

use super::console::{Console, counted};

/// Lists in messages are cut at this length.
const LISTED: usize = 8;
/// A row at the edge needs no gap beyond it, so it makes no room when sprites shrink. The quarter
/// more allows for a count that passes without filling its last row.
const EDGE_ROWS: f64 = 1.25;
/// The advice aims at this fraction of the room, since another run has other luck.
const HEADROOM: f64 = 0.94;

/// Advice is worded as keys if the run came from a scene, where a flag would change every layer.
pub fn tell(report: &Report, scene: &Scene, is_scene: bool, console: Console) {
    for layer in &report.layers {
        if fell_short(layer) {
            let advice = if scene.forgoes_refill() {
                "with --no-refill, what was deleted or dropped is not made up; leave that out, or lower the count".into()
            } else {
                advice(layer, scene.dimensions_of(&layer.name), is_scene) + packing(layer, is_scene)
            };
            console.error(format_args!("{}\n  {advice}", shortfall(layer)));
        } else {
            console.say(success(layer));
        }
    }
    let refills = scene.keeps() && !scene.forgoes_refill();
    if refills && report.layers.iter().any(fell_short) && report.layers.iter().any(kept_any) {
        console.say(
            "kept sprites leave little room, so more may fit with --settle, with --redo for the \
             layers in the way, or without --keep",
        );
    }
    for fault in abridged(report.faults.iter().map(ToString::to_string).collect()) {
        console.error(fault);
    }
}

fn fell_short(layer: &LayerReport) -> bool {
    layer.placed < layer.required
}

fn kept_any(layer: &LayerReport) -> bool {
    layer.changes.is_some_and(|changes| changes.kept > 0)
}

fn success(layer: &LayerReport) -> String {
    let mut line = format!("{}: {}", layer.name, tally(layer));
    if let Some(changes) = &layer.changes {
        line += &format!(" ({})", account(changes));
    }
    if let Some(grown) = layer.grown {
        line += &format!(" at {grown} times their size");
    }
    format!("{line}, covering {:.1}%", 100.0 * layer.coverage)
}

/// What the layer has, against what it is to have after its revisions.
fn tally(layer: &LayerReport) -> String {
    let placed = layer.placed - layer.pins;
    let due = layer.requested.saturating_sub(layer.forgone);
    let mut tally = if placed > due {
        format!(
            "has {placed}, which is {} more than it asks for",
            placed - due
        )
    } else {
        format!("placed {placed} of {due}")
    };
    if layer.forgone > 0 {
        tally += &format!(" after {} erased or deleted", layer.forgone);
    }
    if layer.pins > 0 {
        tally += &format!(", and {}", counted(layer.pins as usize, "pin"));
    }
    tally
}

/// Three figures always, and the others unless they are zero.
fn account(changes: &Changes) -> String {
    let mut parts = vec![format!("kept {}", changes.kept)];
    if changes.nudged > 0 {
        parts.push(format!("nudged {}", changes.nudged));
    }
    parts.push(format!("dropped {}", changes.dropped));
    parts.push(format!("added {}", changes.added));
    let alterations = [
        ("swapped", changes.swapped),
        ("resized", changes.resized),
        ("retinted", changes.retinted),
    ];
    let mut account = parts.join(", ");
    for (word, count) in alterations.into_iter().filter(|&(_, count)| count > 0) {
        account += &format!("; {word} {count}");
    }
    account
}

fn shortfall(layer: &LayerReport) -> String {
    let requested = if layer.requested < layer.required {
        "a fill".into()
    } else {
        layer.requested.to_string()
    };
    let mut message = format!(
        "layer `{}` fell short: placed {}, required {}, requested {requested}",
        layer.name, layer.placed, layer.required
    );
    if let Some(changes) = &layer.changes {
        message += &format!(" ({})", account(changes));
    }
    let mut short = Vec::new();
    for sprite in &layer.sprites {
        if sprite.placed < sprite.requested {
            short.push(format!(
                "{} ({} of {})",
                sprite.name, sprite.placed, sprite.requested
            ));
        }
    }
    if !short.is_empty() {
        message += &format!("\n  short: {}", abridged(short).join(", "));
    }
    message
}

fn advice(layer: &LayerReport, dimensions: u8, is_scene: bool) -> String {
    let Some(count) = layer.suggested_count.filter(|&count| count > 0) else {
        return "no count passes: try a smaller size, scale or gap, a footprint, a larger canvas, \
                or a wider region"
            .into();
    };
    let option = if is_scene { "count =" } else { "--count" };
    let fewer = format!("try {option} {count}, which passes");
    let Some(shrink) = shrink_to_fit(count, layer.requested, dimensions) else {
        return format!("{fewer}; or much smaller sprites and gaps, or a much larger space");
    };
    let size_percent = (100.0 * shrink).floor();
    let canvas_factor = (100.0 / shrink).ceil() / 100.0;
    format!(
        "{fewer}; or sprites and gaps at about {size_percent}% of their size, \
         or a space {canvas_factor} times as wide and high"
    )
}

fn packing(layer: &LayerReport, is_scene: bool) -> &'static str {
    match (layer.packed_may_fit, is_scene) {
        (false, _) => "",
        (true, false) => "\n  or --strategy packed, which is likely to fit them all",
        (true, true) => "\n  or strategy = \"packed\", which is likely to fit them all",
    }
}

/// What to multiply all lengths by, so that `wanted` fit where `passing` do. None if too few pass
/// to tell. It errs on the side of fitting.
fn shrink_to_fit(passing: u64, wanted: u64, dimensions: u8) -> Option<f64> {
    const LEAST: f64 = 0.01;
    let [rows_passing, rows_wanted] =
        [passing, wanted].map(|count| (count as f64).sqrt() - EDGE_ROWS);
    if rows_passing <= 0.0 || passing >= wanted {
        return None;
    }
    let rows = rows_passing / rows_wanted;
    let shrink = libm::pow(HEADROOM * rows * rows, 1.0 / f64::from(dimensions));
    (shrink >= LEAST).then_some(shrink)
}

/// The first few of a list, and how many more there are.
fn abridged(mut list: Vec<String>) -> Vec<String> {
    if list.len() > LISTED + 1 {
        let more = list.split_off(LISTED).len();
        list.push(format!("and {more} more"));
    }
    list
}

/// Says what `--verify-outputs` found.
pub fn tell_stale(stale: &[PathBuf], console: Console) {
    if stale.is_empty() {
        console.say("the outputs are up to date");
        return;
    }
    for path in stale {
        let state = if path.exists() {
            "out of date"
        } else {
            "missing"
        };
        console.error(format_args!("{} is {state}", path.display()));
    }
    console.say("to write the outputs anew, run this without --verify-outputs");
}

/// Whether a run is ok, and the library's report with what only the command knows.
pub fn report(outcome: &Outcome, seed: &str, saved: &Saved) -> (bool, serde_json::Value) {
    let ok = outcome.report.ok && saved.stale.as_ref().is_none_or(Vec::is_empty);
    let warnings = outcome.report.warnings.iter().chain(&saved.warnings);
    let mut report = serde_json::json!(outcome.report);
    report["ok"] = ok.into();
    report["warnings"] = warnings.cloned().collect();
    report["seed"] = seed.into();
    if let Some(paper) = outcome.layout.paper() {
        report["paper"] = serde_json::json!(paper);
    }
    if let Some(stale) = &saved.stale {
        report["stale"] = stale.iter().map(|path| path.to_string_lossy()).collect();
    }
    (ok, report)
}
