//! A fixed tree of bounding boxes, for finding the few edges or shapes near a place among many.

use super::Rect;

const LEAF: usize = 4;

/// Items that never move, grouped by their bounds.
#[derive(Clone, Debug)]
pub struct BoxTree<T> {
    /// In depth-first order, so that a search needs no stack.
    nodes: Vec<Node>,
    items: Vec<T>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: Rect,
    /// The node after this one's descendants.
    next: u32,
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

    /// Whether `test` holds for an item, looking only into the groups whose bounds `enter` accepts.
    pub fn any_where<'a>(
        &'a self,
        mut enter: impl FnMut(Rect) -> bool,
        mut test: impl FnMut(&'a T) -> bool,
    ) -> bool {
        let mut index = 0;
        while let Some(node) = self.nodes.get(index) {
            if !enter(node.bounds) {
                index = node.next as usize;
            } else if self.items[node.first_item as usize..][..node.item_count as usize]
                .iter()
                .any(&mut test)
            {
                return true;
            } else {
                index += 1;
            }
        }
        false
    }

    /// Whether `test` holds for an item. It sees all that meet `area`, and some of their neighbours.
    pub fn any<'a>(&'a self, area: Rect, test: impl FnMut(&'a T) -> bool) -> bool {
        self.any_where(|bounds| bounds.meets(area), test)
    }

    /// Visits all items that meet `area`, and some of their neighbours.
    pub fn each<'a>(&'a self, area: Rect, mut visit: impl FnMut(&'a T)) {
        self.any(area, |item| {
            visit(item);
            false
        });
    }
}

fn split<T>(
    items: &mut [T],
    first_item: usize,
    bounds: &impl Fn(&T) -> Rect,
    nodes: &mut Vec<Node>,
) {
    let whole = items.iter().map(bounds).fold(Rect::EMPTY, Rect::union);
    let (index, is_leaf) = (nodes.len(), items.len() <= LEAF);
    let item_count = if is_leaf { items.len() as u32 } else { 0 };
    nodes.push(Node {
        bounds: whole,
        next: 0,
        first_item: first_item as u32,
        item_count,
    });
    if !is_leaf {
        let is_wide = whole.size().x > whole.size().y;
        let key = |item: &T| {
            if is_wide {
                bounds(item).center().x
            } else {
                bounds(item).center().y
            }
        };
        items.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let (low, high) = items.split_at_mut(items.len().div_ceil(2));
        split(low, first_item, bounds, nodes);
        split(high, first_item + low.len(), bounds, nodes);
    }
    nodes[index].next = nodes.len() as u32;
}
