//! A bounding volume hierarchy, for finding the few edges or shapes near a place among many.
//!
//! It is built top down, by splitting at the median of the longer side, and searched by skip links.

use super::{Point, Rect};

/// Larger leaves mean fewer boxes to test, and more items.
const LEAF_ITEMS: usize = 4;

/// Items that never move, grouped by their bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct BoxTree<T> {
    /// In depth-first order, so that a search needs no stack.
    nodes: Vec<Node>,
    items: Vec<T>,
}

#[derive(Clone, Debug, PartialEq)]
struct Node {
    bounds: Rect,
    /// The node after this one's descendants.
    skip_to: u32,
    first_item: u32,
    /// Zero unless this is a leaf.
    item_count: u32,
}

impl<T> BoxTree<T> {
    pub fn new(mut items: Vec<T>, bounds: impl Fn(&T) -> Rect) -> Self {
        let mut nodes = Vec::new();
        split(&mut items, 0, &bounds, &mut nodes);
        Self { nodes, items }
    }

    pub fn bounds(&self) -> Rect {
        self.nodes[0].bounds
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Changes each item in a way that keeps it within the bounds that it was given.
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> BoxTree<U> {
        BoxTree {
            nodes: self.nodes,
            items: self.items.into_iter().map(change).collect(),
        }
    }

    /// An item that is likely to be among the nearest to `point`; none if there are no items.
    pub fn item_near(&self, point: Point) -> Option<&T> {
        let remoteness = |index: usize| {
            let nearest = self.nodes[index].bounds.nearest(point);
            (nearest - point).length_squared()
        };
        let mut index = 0;
        while self.nodes[index].skip_to as usize > index + 1 {
            let first = index + 1;
            let second = self.nodes[first].skip_to as usize;
            index = if remoteness(first) <= remoteness(second) {
                first
            } else {
                second
            };
        }
        self.items.get(self.nodes[index].first_item as usize)
    }

    /// Whether `test` holds for an item. It sees all that meet `area`, and some near them.
    #[inline(always)]
    pub fn any<'a>(&'a self, area: Rect, test: impl FnMut(&'a T) -> bool) -> bool {
        self.any_where(|group| group.meets(area), test)
    }

    /// Visits all items that meet `area`, and some of their neighbours.
    pub fn each<'a>(&'a self, area: Rect, visit: impl FnMut(&'a T)) {
        self.each_where(|group| group.meets(area), visit);
    }

    /// Visits the items of the groups whose bounds `enter` accepts.
    pub fn each_where<'a>(&'a self, enter: impl FnMut(Rect) -> bool, mut visit: impl FnMut(&'a T)) {
        self.any_where(enter, |item| {
            visit(item);
            false
        });
    }

    /// Whether `test` holds for an item of the groups whose bounds `enter` accepts.
    #[inline(always)]
    pub fn any_where<'a>(
        &'a self,
        mut enter: impl FnMut(Rect) -> bool,
        mut test: impl FnMut(&'a T) -> bool,
    ) -> bool {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !enter(node.bounds) {
                index = node.skip_to as usize;
                continue;
            }
            let items = &self.items[node.first_item as usize..][..node.item_count as usize];
            if items.iter().any(&mut test) {
                return true;
            }
            index += 1;
        }
        false
    }
}

/// Adds the node that holds `items`, and then its descendants. It sorts the items into its leaves.
fn split<T>(
    items: &mut [T],
    first_item: usize,
    bounds: &impl Fn(&T) -> Rect,
    nodes: &mut Vec<Node>,
) {
    debug_assert!(u32::try_from(first_item + items.len()).is_ok());
    let whole = items.iter().map(bounds).fold(Rect::EMPTY, Rect::union);
    let index = nodes.len();
    let is_leaf = items.len() <= LEAF_ITEMS;
    nodes.push(Node {
        bounds: whole,
        skip_to: 0,
        first_item: first_item as u32,
        item_count: if is_leaf { items.len() as u32 } else { 0 },
    });
    if !is_leaf {
        if whole.size().x > whole.size().y {
            items.sort_by(|a, b| bounds(a).center().x.total_cmp(&bounds(b).center().x));
        } else {
            items.sort_by(|a, b| bounds(a).center().y.total_cmp(&bounds(b).center().y));
        }
        let (low, high) = items.split_at_mut(items.len().div_ceil(2));
        split(low, first_item, bounds, nodes);
        split(high, first_item + low.len(), bounds, nodes);
    }
    nodes[index].skip_to = nodes.len() as u32;
}
