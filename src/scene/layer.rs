//! One layer's options, resolved into its stored rules and its plan.

use super::regions::{Cover, Regions, cover, one_of};
use super::value::{COORDINATE, Data, LENGTH, Value};
use super::{Amount, Lattice, Mask, Member, Plan, Span, Table, axes};
use crate::assets::{bean, read_image};
use crate::colour::Tint;
use crate::error::Result;
use crate::files::{Reads, composed, paths};
use crate::layout::{Ground, Layer, Near, Setup, Strategy};
use crate::limits;

/// The keys of a `[[layer]]` that no flag has.
pub const OWN_KEYS: [&str; 5] = ["name", "z", "ignore", "gap-to", "near"];
/// The ways to say how many, of which a layer has one.
pub const AMOUNTS: [&str; 3] = ["count", "coverage", "fill"];

const USUAL_COVERAGE: f64 = 0.25;
const SCALES: std::ops::RangeInclusive<f64> = 1e-5..=1e5;

/// The rules of the setup's layer at `index`, which so far has only its name.
pub fn rules(
    table: &Table,
    index: usize,
    setup: &mut Setup,
    regions: &mut Regions,
    warnings: &mut Vec<String>,
) -> Result<Layer> {
    let name = setup.layers[index].name.clone();
    let mut confine = |key: &str, useless: Cover| -> Result<Vec<String>> {
        let values = table.list(key);
        let names = values
            .iter()
            .map(|value| regions.find(value, setup))
            .collect::<Result<Vec<_>>>()?;
        for (value, region) in values.iter().zip(&names) {
            let (text, cover) = (value.text()?, cover(setup, region));
            let extent = if cover == Cover::Nothing {
                "none"
            } else {
                "all"
            };
            if cover == useless {
                warnings.push(format!(
                    "layer `{name}`: {key} `{text}` allows everything, as it covers {extent} of the canvas"
                ));
            } else if cover != Cover::Part && (key == "avoid" || values.len() == 1) {
                warnings.push(format!(
                    "layer `{name}`: {key} `{text}` allows nothing, as it covers {extent} of the canvas"
                ));
            }
        }
        Ok(names)
    };
    let (inside, avoid) = (
        confine("inside", Cover::Everything)?,
        confine("avoid", Cover::Nothing)?,
    );
    let max_slope = table
        .read("max-slope", |value| value.number(0.0..=90.0))?
        .unwrap_or(45.0);
    let ground = table
        .read("ground", |value| regions.find(value, setup))?
        .map(|region| Ground { region, max_slope });
    let near = table.read("near", |value| near(value, index, setup, regions))?;

    let layers = setup.layers.iter().map(|layer| layer.name.as_str());
    let solids: Vec<&str> = layers
        .chain(setup.obstacles.iter().map(|area| area.name.as_str()))
        .collect();
    let solid = |value: &Value, name: &str| one_of(value, name, "layer or obstacle", &solids);
    let gap_to = table.read("gap-to", |value| {
        let Data::Table(gaps) = &value.data else {
            return Err(value.error("expected a table, such as { trees = 2 }"));
        };
        gaps.entries()
            .map(|(key, gap)| Ok((solid(gap, &composed(&key.key))?, gap.number(LENGTH)?)))
            .collect()
    });
    let length = |key| table.read(key, |value| value.number(LENGTH));
    let snap = table.read("snap", |value| match value.number(LENGTH)? {
        snap if snap > 0.0 && snap < 0.001 => Err(value.error("this is 0, or at least 0.001")),
        snap => Ok(crate::geometry::rounded(snap, 1e6)),
    });
    Ok(Layer {
        strategy: table
            .read("strategy", |value| value.choice(&Strategy::NAMED))?
            .unwrap_or_default(),
        gap: length("gap")?.unwrap_or(0.0),
        z: table
            .read("z", |value| value.number(COORDINATE))?
            .unwrap_or(0.0),
        ignore: table
            .list("ignore")
            .iter()
            .map(|value| solid(value, &value.name()?))
            .collect::<Result<_>>()?,
        snap: snap?.unwrap_or(if is_beans(table) { 0.0 } else { 1.0 }),
        same_gap: length("same-gap")?.unwrap_or(0.0),
        gap_to: gap_to?.unwrap_or_default(),
        name,
        inside,
        avoid,
        near,
        ground,
        ..Layer::default()
    })
}

fn is_beans(table: &Table) -> bool {
    table.get("sprites").is_none()
}

fn near(value: &Value, index: usize, setup: &mut Setup, regions: &mut Regions) -> Result<Near> {
    let table = value.table(&["to", "within"])?;
    let (to, within) = (table.need("to")?, table.need("within")?.number(LENGTH)?);
    let name = to.name()?;
    let earlier: Vec<String> = setup.layers[..index]
        .iter()
        .map(|layer| layer.name.clone())
        .collect();
    let to = match setup.layer_named(&name) {
        Some(other) if other < index => name,
        Some(_) => {
            return Err(to.error(format!(
                "layer `{name}` must come earlier in the scene than this one"
            )));
        }
        None => regions.find(to, setup).map_err(|error| {
            let meant = crate::error::nearest(&name, earlier.iter().map(String::as_str));
            meant.map_or(error, |meant| {
                to.error(crate::error::unknown("layer", &name, [meant]))
            })
        })?,
    };
    Ok(Near { to, within })
}

/// How a layer with these rules and members is to be placed.
pub fn plan(
    table: &Table,
    layer: &Layer,
    members: Vec<Member>,
    setup: &Setup,
    reads: &Reads,
    warnings: &mut Vec<String>,
) -> Result<Plan> {
    warn_of_idle_options(table, layer, warnings);
    let amount = amount(table)?;
    if amount == Amount::Fill && layer.gap_to_layer(layer).is_none() {
        return Err(table.need("fill")?.error(format!(
            "layer `{}` ignores itself, so it would never be full",
            layer.name
        )));
    }
    let scale = table
        .read("scale", |value| value.span(0.001..=1000.0))?
        .unwrap_or(Span::fixed(1.0));
    let is_absurd = |member: &&Member| {
        [scale.low, scale.high]
            .iter()
            .any(|end| !SCALES.contains(&(end * member.scale)))
    };
    if let Some(member) = members.iter().find(is_absurd) {
        let reason = format!(
            "this scales `{}` past the limits of 0.00001 and 100,000 times its own size",
            member.key
        );
        return Err(table.need("size")?.error(reason));
    }
    let rotate_step = table
        .read("rotate-step", |value| value.number(0.0..=360.0))?
        .unwrap_or(0.0);
    let usual_turn = if is_beans(table) || rotate_step > 0.0 {
        Span {
            low: 0.0,
            high: 360.0,
        }
    } else {
        Span::fixed(0.0)
    };
    let rotate = table
        .read("rotate", |value| value.span(-3600.0..=3600.0))?
        .unwrap_or(usual_turn);
    if rotate_step > 0.0
        && (rotate.low / rotate_step - 1e-5).ceil() > (rotate.high / rotate_step + 1e-5).floor()
    {
        return Err(table.need("rotate")?.error(format!(
            "this holds no multiple of the rotate-step {rotate_step}"
        )));
    }
    let mut tints = table
        .list("tint")
        .iter()
        .map(Value::parsed)
        .collect::<Result<Vec<Tint>>>()?;
    if tints.is_empty() {
        tints = if is_beans(table) {
            bean::COATS.into()
        } else {
            vec![Tint::NONE]
        };
    }
    Ok(Plan {
        amount,
        min_ratio: table
            .read("min-ratio", |value| value.number(0.0..=1.0))?
            .unwrap_or(0.9),
        members,
        scale,
        rotate,
        rotate_step,
        flip: table.read("flip", axes)?.unwrap_or_default(),
        tints,
        lattice: table
            .read("lattice", |value| value.choice(&Lattice::NAMED))?
            .unwrap_or(Lattice::Square),
        jitter: table
            .read("jitter", |value| value.number(0.0..=1.0))?
            .unwrap_or(0.0),
        clusters: table.read("clusters", |value| value.whole(1.0..=1e6))?,
        cluster_radius: table.read("cluster-radius", |value| {
            value.number(0.01..=limits::LENGTH)
        })?,
        mask: table.read("mask", |value| {
            if !value.path()?.exists() && paths::extension(&value.path()?).is_empty() {
                return Err(value.error(format!(
                    "`{}` is not an image; for a region, use inside",
                    value.text()?
                )));
            }
            let image = read_image(&value.path()?, reads).map_err(|error| value.blame(error))?;
            let mask = Mask::new(&image, table.switch("invert-mask")?, setup.canvas.size());
            let allowed = if mask.peak() == 0.0 {
                Some("nothing")
            } else {
                mask.is_blank().then_some("everything")
            };
            let file = value.text()?;
            warnings.extend(
                allowed.map(|allowed| {
                    format!("layer `{}`: mask `{file}` allows {allowed}", layer.name)
                }),
            );
            Ok(mask)
        })?,
    })
}

fn amount(table: &Table) -> Result<Amount> {
    let count = table.read("count", |value| {
        value.whole(0.0..=limits::PLACEMENTS as f64)
    })?;
    let coverage = table.read("coverage", |value| value.number(0.0..=1.0))?;
    match (count, coverage, table.switch("fill")?) {
        (None, None, false) => Ok(Amount::Unstated(USUAL_COVERAGE)),
        (Some(count), None, false) => Ok(Amount::Count(count)),
        (None, Some(coverage), false) => Ok(Amount::Coverage(coverage)),
        (None, None, true) => Ok(Amount::Fill),
        (_, _, fills) => Err(table
            .need(if fills { "fill" } else { "coverage" })?
            .error("give only one of count, coverage and fill")),
    }
}

fn warn_of_idle_options(table: &Table, layer: &Layer, warnings: &mut Vec<String>) {
    let needs = [
        (
            &["lattice", "jitter"][..],
            layer.strategy == Strategy::Grid,
            "the grid strategy",
        ),
        (
            &["clusters", "cluster-radius"],
            layer.strategy == Strategy::Clustered,
            "the clustered strategy",
        ),
        (
            &["invert-mask"],
            table.get("mask").is_some(),
            "a mask; to fill the other side of a region, swap inside and avoid",
        ),
        (&["max-slope"], layer.ground.is_some(), "a ground"),
    ];
    for (keys, _, needed) in needs.into_iter().filter(|(_, is_met, _)| !is_met) {
        let idle = table.key_among(keys);
        warnings.extend(idle.map(|key| {
            format!(
                "layer `{}`: {} does nothing without {needed}",
                layer.name, key.key
            )
        }));
    }
}
