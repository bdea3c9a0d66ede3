//! Mending a layout by small moves.
//!
//! Sprites that break a rule push each other apart, round after round. One that still does when
//! that stops helping jumps to the nearest free spot, and only then may any be dropped.
//!
//! That is exact and moves little, but is slow in a crowd. So once it is stuck, or its budget is
//! spent, the crowd is eased as soft particles, and exact pushing only finishes that off.

use serde::Serialize;

use super::check::Checked;
use super::groups;
use super::reopen::{Mended, reopen};
use crate::geometry::rounded;
use crate::layout::{Hold, Layout, Placement};
use crate::monitor::Event;
use crate::relax::{Budget, Mover, carry_children, ease_crowd, push_apart};
use crate::world::World;

/// Rounds without progress after which pushing is given up.
const PATIENCE: u32 = 40;
const PATIENCE_AFTER_DROP: u32 = 20;
/// One in this many of the offenders is dropped at a time, since the rest may then fit.
const DROP_ONE_IN: usize = 12;

/// The budget of exact work: this much, and this much more for each sprite.
const WORK: f64 = 3e7;
const WORK_EACH: f64 = 1000.0;
/// The fraction of it that is granted again after each easing, and for the last jumps.
const FINISHING: f64 = 0.004;
const JUMPING: f64 = 0.025;
/// Jumping is given up once searches that found nothing have taken this fraction of `WORK`, and
/// this many times as much as the others besides.
const FRUITLESS: f64 = 0.08;
const FRUITLESS_ODDS: f64 = 20.0;
/// This many offenders are worth pushing exactly, however little easing has helped them.
const FEW_OFFENDERS: usize = 24;
/// A crowd is eased again until that frees fewer than one offender in this many.
const WORTH_EASING: usize = 10;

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
    /// Its id in the editor, on a dressed map.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<u32>,
    /// How far, in pixels.
    pub distance: f64,
}

impl Layout {
    /// Pushes sprites apart, out of obstacles and back onto the canvas, keeping to every rule that the layout stores.
    ///
    /// Pinned sprites stay, and so do those that nothing pushes. The same layout always gives the same result.
    pub fn fix(&self, options: &FixOptions) -> Fixed {
        self.fix_with(options, |_| ())
    }

    /// [`Layout::fix`], telling `on_event` of its progress.
    pub fn fix_with(&self, options: &FixOptions, mut on_event: impl FnMut(Event)) -> Fixed {
        let total = self.placements.len() as u64;
        let mut progress = |unsettled: usize| {
            on_event(Event::Fixing {
                unsettled: unsettled as u64,
                total,
            })
        };
        let mut fix = |scene: &Self| scene.fix_reporting(options, &mut progress);
        if self.is_map() {
            fix_on_map(self, &mut fix)
        } else {
            fix(self)
        }
    }

    fn fix_reporting(&self, options: &FixOptions, progress: &mut dyn FnMut(usize)) -> Fixed {
        let mut mend = |layout: &Self| {
            reopen(layout, options.drop, &mut |layout| {
                layout.mend(options, progress)
            })
        };
        let Mended {
            placements,
            origins: kept,
        } = if self.setup.has_groups() {
            self.mend_groups(options, &mut mend)
        } else {
            mend(self)
        };
        let moved = kept
            .iter()
            .zip(&placements)
            .filter_map(|(&id, now)| self.move_of(id as usize, now))
            .collect();
        let ids = 0..self.placements.len();
        let dropped = ids.filter(|&id| kept.binary_search(&(id as u32)).is_err());
        let mut layout = Layout::new(self.setup.clone(), placements);
        layout.inherit(self, &kept);
        layout.note_losses(&self.counts());
        Fixed {
            remaining: layout.check(),
            layout,
            moved,
            dropped: dropped.collect(),
        }
    }

    /// `mend` takes no notice of groups.
    fn mend_groups(&self, options: &FixOptions, mend: &mut dyn FnMut(&Self) -> Mended) -> Mended {
        let mut start = self.clone();
        carry_children(&self.setup, &mut start.placements, &self.dragged_from);
        for id in groups::homeless(&self.setup, &start.placements) {
            let hold = &mut start.placements[id as usize].hold;
            *hold = Hold::Pinned.max(*hold);
        }
        let mut mended = mend(&start);
        for (placement, &origin) in mended.placements.iter_mut().zip(&mended.origins) {
            placement.hold = self.placements[origin as usize].hold;
        }
        if options.drop {
            groups::drop_broken(&self.setup, &mut mended);
        }
        mended
    }

    /// Takes no notice of routes.
    fn mend(&self, options: &FixOptions, progress: &mut dyn FnMut(usize)) -> Mended {
        // Release 1.0 dropped by exact pushing alone, which saves the most sprites, and its results stand.
        let may_ease = !options.drop || self.setup.has_packed_layer();
        let work = if may_ease {
            WORK + WORK_EACH * self.placements.len() as f64
        } else {
            f64::INFINITY
        };
        let mut fixer = Fixer {
            mover: Mover::new(World::holding(&self.setup, self.placements.clone())),
            budget: Budget::new(work, progress),
            work,
            is_crowded: false,
        };
        let offenders = fixer.move_until_stuck(may_ease);
        let dropped = if options.drop {
            fixer.drop_until_mended(offenders)
        } else {
            Vec::new()
        };
        let ids = 0..self.placements.len() as u32;
        let origins: Vec<u32> = ids
            .filter(|id| dropped.binary_search(id).is_err())
            .collect();
        let placements = origins.iter().map(|&id| fixer.mover.placement(id));
        Mended {
            placements: placements.collect(),
            origins,
        }
    }

    fn move_of(&self, placement: usize, now: &Placement) -> Option<Move> {
        let offset = now.pose.at - self.placements[placement].pose.at;
        let distance = rounded(self.setup.canvas.topology().shortest(offset).length(), 1e4);
        (offset.length() > 0.0).then_some(Move {
            placement,
            object: self.object_id(placement),
            distance,
        })
    }
}

/// Has `fix` mend each scene of a dressed map.
fn fix_on_map(layout: &Layout, fix: &mut dyn FnMut(&Layout) -> Fixed) -> Fixed {
    let mut scenes = Vec::new();
    let mut moved = Vec::new();
    let mut dropped = Vec::new();
    let mut first = 0;
    for scene in layout.scenes() {
        let fixed = fix_sparing_dragged(scene, fix);
        moved.extend(fixed.moved.iter().map(|one| Move {
            placement: first + one.placement,
            ..*one
        }));
        dropped.extend(fixed.dropped.iter().map(|index| first + index));
        scenes.push(fixed.layout);
        first += scene.placements.len();
    }
    let layout = Layout::joined(scenes);
    Fixed {
        remaining: layout.check(),
        layout,
        moved,
        dropped,
    }
}

/// A sprite that was dragged has the right of way. It moves only if a fault of its own would remain.
fn fix_sparing_dragged(scene: &Layout, fix: &mut dyn FnMut(&Layout) -> Fixed) -> Fixed {
    let fixed = fix(scene);
    let at_fault = fixed.remaining.faults.iter();
    let at_fault = at_fault.flat_map(|fault| &fault.placements);
    let mut stuck: Vec<usize> = at_fault
        .map(|&index| fixed.layout.objects()[index])
        .filter(|object| object.is_dragged)
        .map(|object| object.start)
        .collect();
    if stuck.is_empty() {
        return fixed;
    }
    stuck.sort_unstable();
    let mut freed = scene.clone();
    for (placement, object) in freed.placements.iter_mut().zip(scene.objects()) {
        if stuck.binary_search(&object.start).is_ok() && !placement.is_free() {
            placement.hold = Hold::Loose;
        }
    }
    fix(&freed)
}

struct Fixer<'w, 'p> {
    mover: Mover<'w>,
    budget: Budget<'p>,
    /// What the budget was at first.
    work: f64,
    /// Whether that has run out.
    is_crowded: bool,
}

impl Fixer<'_, '_> {
    /// Gives the offenders that are left. A crowd that exhausts the budget is eased in any case.
    fn move_until_stuck(&mut self, may_ease: bool) -> Vec<u32> {
        let pushed = push_apart(&mut self.mover, PATIENCE, &mut self.budget);
        let offenders = self.jump_until_stuck(pushed);
        self.is_crowded = self.budget.is_spent();
        if self.is_crowded {
            self.ease_until_stuck(offenders)
        } else if offenders.is_empty() || (may_ease && self.mend_by_easing(&offenders)) {
            Vec::new()
        } else {
            offenders
        }
    }

    /// Says whether that mends everything. If not, it is undone, since it moves more than pushing does.
    fn mend_by_easing(&mut self, offenders: &[u32]) -> bool {
        let world = &self.mover.world;
        let copy = Mover::new(World::holding(world.setup, world.placements().to_vec()));
        let original = std::mem::replace(&mut self.mover, copy);
        let work_left = self.budget.left();
        let is_mended = self.ease_until_stuck(offenders.to_vec()).is_empty();
        if !is_mended {
            self.mover = original;
            self.budget.renew(work_left);
        }
        is_mended
    }

    /// Gives the offenders that are left.
    fn ease_until_stuck(&mut self, mut offenders: Vec<u32>) -> Vec<u32> {
        while !offenders.is_empty() {
            let before = offenders.len();
            offenders = self.ease(&offenders);
            if offenders.len() + before.div_ceil(WORTH_EASING) > before {
                break;
            }
        }
        self.budget.renew(JUMPING * self.work);
        self.jump_until_stuck(offenders)
    }

    fn jump_until_stuck(&mut self, mut offenders: Vec<u32>) -> Vec<u32> {
        let (mut fruitful, mut fruitless) = (0.0, 0.0);
        loop {
            let before = offenders.len();
            for &id in offenders.iter().rev() {
                let spent = self.budget.spent();
                let has_jumped = self.mover.jump(id, &mut self.budget);
                let tally = if has_jumped {
                    &mut fruitful
                } else {
                    &mut fruitless
                };
                *tally += self.budget.spent() - spent;
                if self.work.is_finite() && fruitless > FRUITLESS * WORK + FRUITLESS_ODDS * fruitful
                {
                    self.budget.renew(0.0);
                }
                self.budget.report(before);
            }
            offenders = self.mover.offenders();
            if offenders.is_empty() || offenders.len() >= before {
                return offenders;
            }
        }
    }

    /// Gives the offenders that are left.
    fn ease(&mut self, offenders: &[u32]) -> Vec<u32> {
        self.budget.report(offenders.len());
        ease_crowd(&mut self.mover, offenders);
        // Exact pushes overshoot, which would only stir up a crowd that has no room.
        let left = self.mover.offenders();
        if left.len() > offenders.len() / 2 && left.len() > FEW_OFFENDERS {
            return left;
        }
        self.budget.renew(FINISHING * self.work);
        push_apart(&mut self.mover, PATIENCE_AFTER_DROP, &mut self.budget)
    }

    /// Gives the dropped sprites in order, less those that found a spot again in the end.
    fn drop_until_mended(&mut self, mut offenders: Vec<u32>) -> Vec<u32> {
        let mut dropped = Vec::new();
        while !offenders.is_empty() {
            for id in self
                .mover
                .worst(&offenders, offenders.len().div_ceil(DROP_ONE_IN))
            {
                self.mover.remove(id);
                dropped.push(id);
            }
            self.is_crowded |= self.budget.is_spent();
            offenders = if self.is_crowded {
                self.ease(&self.mover.offenders())
            } else {
                push_apart(&mut self.mover, PATIENCE_AFTER_DROP, &mut self.budget)
            };
        }
        if self.is_crowded {
            self.budget.renew(JUMPING * self.work);
        }
        dropped.sort_unstable();
        dropped.retain(|&id| !self.mover.jump(id, &mut self.budget));
        dropped
    }
}
