//! The placement that a rule is asked about.

use crate::assets::Sprite;
use crate::geometry::{Posed, Rect};
use crate::layout::Placement;
use crate::world::collider::PosedCollider;
use crate::world::hash::Discs;
use crate::world::index::PlacementIndex;

/// A placement, posed once for all of its layer's rules.
pub struct Subject<'s> {
    /// The other placements.
    pub index: &'s PlacementIndex<'s>,
    pub placement: &'s Placement,
    pub collider: PosedCollider<'s>,
    pub discs: Discs,
    /// It is known to keep its gaps from the placements before this one.
    pub first_in_doubt: u32,
}

impl<'s> Subject<'s> {
    #[inline(always)]
    pub fn new(index: &'s PlacementIndex<'s>, placement: &'s Placement) -> Self {
        let collider = index.collider(placement);
        Self {
            index,
            placement,
            collider,
            discs: collider.discs(),
            first_in_doubt: 0,
        }
    }

    pub fn sprite(&self) -> &'s Sprite {
        self.index.setup.sprite(self.placement)
    }

    /// The hull of its art if the collider leaves some out, or else the collider.
    pub fn art(&self) -> Posed<'s> {
        let art = self.index.art(self.placement.sprite);
        art.unwrap_or(&self.collider.body.shape)
            .posed(self.collider.transform)
    }

    /// The bounds of its collider and its art together.
    pub fn bounds(&self) -> Rect {
        let hull = self.sprite().art_hull.iter().flatten();
        let art = Rect::enclosing(hull.map(|&point| self.collider.transform.apply(point)));
        self.collider.bounds().union(art)
    }
}
