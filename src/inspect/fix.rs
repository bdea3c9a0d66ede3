//! Mending a layout by small moves.
//!
//! Sprites that break a rule push each other apart, round after round. One that still does when
//! that stops helping jumps to the nearest free spot, and only then may any be dropped.

use serde::Serialize;

use super::check::Checked;
use crate::geometry::rounded;
use crate::layout::{Layout, Placement};
use crate::relax::{Mover, push_apart};
use crate::world::World;

/// Rounds without progress after which pushing is given up.
const PATIENCE: u32 = 40;
const PATIENCE_AFTER_DROP: u32 = 20;
/// One in this many of the offenders is dropped at a time, since the rest may then fit.
const DROP_ONE_IN: usize = 12;

/// What [`Layout::fix`] may do besides moving sprites.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FixOptions {
    /// Delete the sprites for which no place is found. Pinned ones stay even so.
    pub drop: bool,
}

/// What [`Layout::fix`] made of a layout.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixed {
    /// The mended layout, with fresh zone tags and any fields of the original that beans does not know.
    pub layout: Layout,
    /// The sprites that moved.
    pub moved: Vec<Move>,
    /// The index in the original of each sprite that was deleted.
    pub dropped: Vec<usize>,
    /// What is still wrong with `layout`.
    pub remaining: Checked,
}

/// One sprite that [`Layout::fix`] moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// Its index in the original.
    pub placement: usize,
    /// How far, in pixels.
    pub distance: f64,
}

impl Layout {
    /// Pushes sprites apart, out of obstacles and back onto the canvas, keeping to every rule that the layout stores.
    ///
    /// Pinned sprites stay, and so do those that nothing pushes. The same layout always gives the same result.
    pub fn fix(&self, options: &FixOptions) -> Fixed {
        let mut mover = Mover::new(World::holding(&self.setup, self.placements.clone()));
        let offenders = push_and_jump(&mut mover);
        let dropped = if options.drop {
            drop_until_mended(&mut mover, offenders)
        } else {
            Vec::new()
        };

        let ids = 0..self.placements.len() as u32;
        let kept: Vec<u32> = ids
            .filter(|id| dropped.binary_search(id).is_err())
            .collect();
        let placements: Vec<Placement> = kept.iter().map(|&id| mover.placement(id)).collect();
        drop(mover);
        let moved = kept
            .iter()
            .zip(&placements)
            .filter_map(|(&id, now)| self.move_of(id as usize, now))
            .collect();
        let mut layout = Layout::new(self.setup.clone(), placements);
        layout.inherit(self, &kept);
        Fixed {
            remaining: layout.check(),
            layout,
            moved,
            dropped: dropped.iter().map(|&id| id as usize).collect(),
        }
    }

    fn move_of(&self, placement: usize, now: &Placement) -> Option<Move> {
        let offset = now.pose.at - self.placements[placement].pose.at;
        let distance = rounded(self.setup.canvas.topology().shortest(offset).length(), 1e4);
        (offset.length() > 0.0).then_some(Move {
            placement,
            distance,
        })
    }
}

/// Pushes, and then lets sprites jump for as long as that frees more. Gives the offenders left.
fn push_and_jump(mover: &mut Mover) -> Vec<u32> {
    let mut offenders = push_apart(mover, PATIENCE);
    loop {
        let before = offenders.len();
        for &id in offenders.iter().rev() {
            mover.jump(id);
        }
        offenders = mover.offenders();
        if offenders.is_empty() || offenders.len() >= before {
            return offenders;
        }
    }
}

/// Gives the dropped sprites in order, less those that found a spot again in the end.
fn drop_until_mended(mover: &mut Mover, mut offenders: Vec<u32>) -> Vec<u32> {
    let mut dropped = Vec::new();
    while !offenders.is_empty() {
        for id in mover.worst(&offenders, offenders.len().div_ceil(DROP_ONE_IN)) {
            mover.remove(id);
            dropped.push(id);
        }
        offenders = push_apart(mover, PATIENCE_AFTER_DROP);
    }
    dropped.sort_unstable();
    dropped.retain(|&id| !mover.jump(id));
    dropped
}
