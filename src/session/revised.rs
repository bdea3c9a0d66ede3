//! Showing a revision to the user: in the picture, and in the words of their editor.

use std::collections::BTreeMap;
use std::path::Path;

use crate::colour::Colour;
use crate::error::Result;
use crate::geometry::{Collider, Pose};
use crate::inspect::{Fault, FaultKind, collider_on_canvas};
use crate::layout::Layout;
use crate::maps::guard;
use crate::placement::Lineage;
use crate::render::Mark;

const ADDED: Colour = Colour([0x20, 0xff, 0x20, 0xff]);
const DROPPED: Colour = Colour([0xff, 0x10, 0x10, 0xff]);
const NUDGED: Colour = Colour([0xff, 0xe0, 0x00, 0xff]);
const ALTERED: Colour = Colour([0x40, 0x70, 0xff, 0xff]);
/// Half the width of the lines that mark a move or a loss, in pixels of the canvas.
const STROKE: f64 = 0.25;

/// What `--debug` adds to the picture of a revision. A sprite that was kept has no mark.
pub fn marks(layout: &Layout, lineage: &Lineage) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut mark = |shape, colour| marks.push(Mark { shape, colour });
    for old in lineage.dropped() {
        let shape = collider_on_canvas(&lineage.earlier.setup, old);
        // A cross tells it from a new one without the help of colour.
        let [a, b, c, d] = shape.bounds().corners();
        for (a, b) in [(a, c), (b, d)] {
            mark(
                Collider::Capsule {
                    a,
                    b,
                    radius: STROKE,
                },
                DROPPED,
            );
        }
        mark(shape, DROPPED);
    }
    let topology = layout.setup.canvas.topology();
    for (new, old) in lineage.pairs(layout) {
        let shape = || collider_on_canvas(&layout.setup, new);
        match old {
            None => mark(shape(), ADDED),
            Some(old) if !old.pose.stands_as(&new.pose) => {
                let b = topology.home(new.pose.at);
                let a = b + topology.shortest(old.pose.at - b);
                mark(shape(), NUDGED);
                mark(
                    Collider::Capsule {
                        a,
                        b,
                        radius: STROKE,
                    },
                    NUDGED,
                );
            }
            Some(old) if lineage.alterations(&layout.setup, new, old).contains(&true) => {
                mark(shape(), ALTERED);
            }
            Some(_) => {}
        }
    }
    marks
}

/// By the index of each placement whose pose has changed, the one that it had.
pub fn former_poses(layout: &Layout, lineage: &Lineage) -> BTreeMap<u32, Pose> {
    let pairs = (0..).zip(lineage.pairs(layout));
    let changed = pairs.filter_map(|(index, (new, old))| {
        Some((index, old.filter(|old| old.pose != new.pose)?.pose))
    });
    changed.collect()
}

/// Has each fault name its pinned sprites as the user knows them, and say how to let them stand.
pub fn explain_pins(
    faults: &mut [Fault],
    layout: &Layout,
    lineage: &Lineage,
    kept: Option<&Path>,
) -> Result<()> {
    if faults.iter().all(|fault| fault.placements.is_empty()) {
        return Ok(());
    }
    let objects = kept.map(|path| guard::object_ids(path, &layout.setup));
    let objects = objects.transpose()?.flatten();
    for fault in faults {
        let mut has_pin = false;
        let mut labels = Vec::new();
        for &index in &fault.placements {
            let placement = &layout.placements[index];
            let label = match (lineage.origin(index).filter(|_| kept.is_some()), &objects) {
                _ if layout.setup.is_scene_pin(placement) => "(a [[pin]])".into(),
                (Some(origin), Some(objects)) => match objects.get(origin) {
                    Some(id) => format!("(object {id})"),
                    None => continue,
                },
                (Some(origin), None) => format!("#{origin}"),
                (None, _) => continue,
            };
            labels.push((index, label));
            has_pin |= placement.is_pinned();
        }
        fault.relabel(&labels);
        fault.objects = objects.as_ref().and_then(|objects| {
            let origins = fault.placements.iter().map(|&index| lineage.origin(index));
            origins
                .map(|origin| objects.get(origin?).copied())
                .collect()
        });
        if has_pin {
            fault.advise(match fault.kind {
                FaultKind::Overlap => "no two sprites may overlap, so move or delete one",
                FaultKind::Group => "move it to where its group has room, or pass --trust-pins",
                FaultKind::Route => "move or delete it, or narrow the route",
                _ => "to let it stand, pass --trust-pins",
            });
        }
    }
    Ok(())
}
