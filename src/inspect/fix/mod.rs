//! Mending a layout by small moves.
//!
//! Sprites at fault push each other apart, round after round. One that is still caught when that stops helping hops
//! to the nearest free spot, and only then may any be dropped. Nothing here is random or timed.

mod board;
mod relax;

use board::Board;
use serde::Serialize;

use super::Checked;
use super::check::replay;
use crate::geometry::rounded;
use crate::layout::Layout;

/// Rounds without progress after which pushing is given up.
const PATIENCE: u32 = 40;
const PATIENCE_AFTER_DROP: u32 = 20;
/// One in this many of the sprites that are caught is dropped at a time, since the rest may then fit.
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
        let mut board = Board::new(replay(&self.setup, &self.placements).0);
        let mut caught = untangle(&mut board);
        let mut dropped = Vec::new();
        while options.drop && !caught.is_empty() {
            for id in board.worst(&caught, caught.len().div_ceil(DROP_ONE_IN)) {
                board.remove(id);
                dropped.push(id);
            }
            caught = relax::relax(&mut board, PATIENCE_AFTER_DROP);
        }
        dropped.sort_unstable();
        dropped.retain(|&id| !board.hop(id));

        let ids = 0..self.placements.len() as u32;
        let kept: Vec<u32> = ids
            .filter(|id| dropped.binary_search(id).is_err())
            .collect();
        let distance = |&id: &u32| {
            let way = board.placement(id).pose.at - self.placements[id as usize].pose.at;
            let half = self.setup.canvas.size() / 2.0;
            let length = (self.setup.canvas.topology().home(way + half) - half).length();
            (way.length() > 0.0).then(|| Move {
                placement: id as usize,
                distance: rounded(length, 1e4),
            })
        };
        let moved = kept.iter().filter_map(distance).collect();
        let mut layout = Layout::new(
            self.setup.clone(),
            kept.iter().map(|&id| board.placement(id)).collect(),
        );
        drop(board);
        layout.inherit(self, &kept);
        Fixed {
            remaining: layout.check(),
            layout,
            moved,
            dropped: dropped.iter().map(|&id| id as usize).collect(),
        }
    }
}

/// Pushes, then hops, for as long as that frees more. Gives the sprites that stay caught.
fn untangle(board: &mut Board) -> Vec<u32> {
    let mut caught = relax::relax(board, PATIENCE);
    loop {
        let before = caught.len();
        for &id in caught.iter().rev() {
            board.hop(id);
        }
        caught = board.caught();
        if caught.is_empty() || caught.len() >= before {
            return caught;
        }
    }
}
