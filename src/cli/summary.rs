//! What `beans place` tells people of how each layer came out.

use beans::{LayerReport, Report};

use super::Console;

/// Lists in messages are cut at this length.
const LISTED: usize = 8;

/// Advice is worded as keys if the run came from a scene, where a flag would change every layer.
pub fn tell(report: &Report, is_scene: bool, console: Console) {
    report
        .layers
        .iter()
        .for_each(|layer| summarise(layer, is_scene, console));
    let any = |test: fn(&LayerReport) -> bool| report.layers.iter().any(test);
    if any(|layer| layer.placed < layer.required)
        && any(|layer| layer.changes.is_some_and(|changes| changes.kept > 0))
    {
        console.say("kept sprites neither move nor shrink, so more may fit without --keep");
    }
    cut(report.faults.iter().map(ToString::to_string).collect())
        .iter()
        .for_each(|fault| console.error(fault));
}

fn summarise(layer: &LayerReport, is_scene: bool, console: Console) {
    let LayerReport {
        name,
        requested,
        required,
        placed,
        ..
    } = layer;
    if placed >= required {
        let changes = layer.changes.map(|c| {
            format!(
                " (kept {}, dropped {}, added {})",
                c.kept, c.dropped, c.added
            )
        });
        let (changes, coverage) = (changes.unwrap_or_default(), 100.0 * layer.coverage);
        return console.say(format_args!(
            "{name}: placed {placed} of {requested}{changes}, covering {coverage:.1}%"
        ));
    }
    let asked = if requested < required {
        "a fill".into()
    } else {
        requested.to_string()
    };
    let mut message = format!(
        "layer `{name}` fell short: placed {placed}, required {required}, requested {asked}"
    );
    let short = layer
        .sprites
        .iter()
        .filter(|sprite| sprite.placed < sprite.requested);
    let short = cut(short
        .map(|sprite| {
            format!(
                "{} ({} of {})",
                sprite.name, sprite.placed, sprite.requested
            )
        })
        .collect());
    if !short.is_empty() {
        message += &format!("\n  short: {}", short.join(", "));
    }
    message += &match layer.suggested_count.filter(|&count| count > 0) {
        Some(count) => {
            // Room goes with the square of a length.
            let shrink = (count as f64 / *requested as f64).sqrt();
            let (size, canvas) = ((100.0 * shrink).floor().max(1.0), (100.0 / shrink).ceil() / 100.0);
            let count = if is_scene { format!("count = {count}") } else { format!("--count {count}") };
            format!(
                "\n  try {count}, which passes; or sprites and gaps at about {size}% of their size, or a space {canvas} times as wide and high"
            )
        }
        None => {
            "\n  no count passes: try a smaller size, scale or gap, a footprint, a larger canvas, or a wider region"
                .into()
        }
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
