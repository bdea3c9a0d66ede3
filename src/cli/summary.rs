//! What `beans place` tells people of how each layer came out.

use beans::{Changes, LayerReport, Report};

use super::console::Console;

/// Lists in messages are cut at this length.
const LISTED: usize = 8;

/// Advice is worded as keys if the run came from a scene, where a flag would change every layer.
pub fn tell(report: &Report, is_scene: bool, console: Console) {
    for layer in &report.layers {
        if fell_short(layer) {
            console.error(shortfall(layer, is_scene));
        } else {
            console.say(success(layer));
        }
    }
    if report.layers.iter().any(fell_short) && report.layers.iter().any(kept_any) {
        console.say("kept sprites neither move nor shrink, so more may fit without --keep");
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
    let mut line = format!(
        "{}: placed {} of {}",
        layer.name, layer.placed, layer.requested
    );
    if let Some(Changes {
        kept,
        dropped,
        added,
        ..
    }) = layer.changes
    {
        line += &format!(" (kept {kept}, dropped {dropped}, added {added})");
    }
    format!("{line}, covering {:.1}%", 100.0 * layer.coverage)
}

fn shortfall(layer: &LayerReport, is_scene: bool) -> String {
    let requested = if layer.requested < layer.required {
        "a fill".into()
    } else {
        layer.requested.to_string()
    };
    let mut message = format!(
        "layer `{}` fell short: placed {}, required {}, requested {requested}",
        layer.name, layer.placed, layer.required
    );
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
    format!("{message}\n  {}", advice(layer, is_scene))
}

fn advice(layer: &LayerReport, is_scene: bool) -> String {
    let Some(count) = layer.suggested_count.filter(|&count| count > 0) else {
        return "no count passes: try a smaller size, scale or gap, a footprint, a larger canvas, \
                or a wider region"
            .into();
    };
    // The number that fits goes with the square of a length.
    let shrink = (count as f64 / layer.requested as f64).sqrt();
    let size_percent = (100.0 * shrink).floor().max(1.0);
    let canvas_factor = (100.0 / shrink).ceil() / 100.0;
    let option = if is_scene { "count =" } else { "--count" };
    format!(
        "try {option} {count}, which passes; or sprites and gaps at about {size_percent}% of their \
         size, or a space {canvas_factor} times as wide and high"
    )
}

/// The first few of a list, and how many more there are.
fn abridged(mut list: Vec<String>) -> Vec<String> {
    if list.len() > LISTED + 1 {
        let more = list.split_off(LISTED).len();
        list.push(format!("and {more} more"));
    }
    list
}
