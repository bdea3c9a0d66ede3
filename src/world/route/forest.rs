//! A union-find in which each node has a label relative to its root, so that it can tell whether
//! the labels around a loop cancel (a gain graph; Zaslavsky, "Biased Graphs", 1989).
//!
//! It joins by size and never compresses a path, so it can be read from many threads, and undone.

/// Labels add up by exclusive or.
pub type Label = u64;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    size: u32,
    to_parent: Label,
}

#[derive(Default)]
pub struct Forest {
    nodes: Vec<Node>,
    /// How many nodes there were at the last commit.
    committed: usize,
    /// The roots that were given a parent since then.
    joined: Vec<u32>,
}

impl Forest {
    /// Adds a node that is joined to nothing.
    pub fn push(&mut self) {
        self.nodes.push(Node {
            parent: self.nodes.len() as u32,
            size: 1,
            to_parent: 0,
        });
    }

    /// A node's root, and the sum of the labels on the way there.
    #[inline]
    pub fn root(&self, mut id: u32) -> (u32, Label) {
        let mut sum = 0;
        loop {
            let node = self.nodes[id as usize];
            if node.parent == id {
                return (id, sum);
            }
            sum ^= node.to_parent;
            id = node.parent;
        }
    }

    /// False if this edge would close a loop whose labels do not cancel.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, label: Label) -> bool {
        let (a, from_a) = self.root(a);
        let (b, from_b) = self.root(b);
        let between_roots = from_a ^ label ^ from_b;
        if a == b {
            return between_roots == 0;
        }
        let is_a_smaller = self.nodes[a as usize].size <= self.nodes[b as usize].size;
        let [child, parent] = if is_a_smaller { [a, b] } else { [b, a] };
        self.nodes[parent as usize].size += self.nodes[child as usize].size;
        self.nodes[child as usize].parent = parent;
        self.nodes[child as usize].to_parent = between_roots;
        self.joined.push(child);
        true
    }

    pub fn commit(&mut self) {
        self.committed = self.nodes.len();
        self.joined.clear();
    }

    /// Takes back the nodes and the joins since the last commit.
    pub fn discard(&mut self) {
        while let Some(child) = self.joined.pop() {
            let Node { parent, size, .. } = self.nodes[child as usize];
            self.nodes[parent as usize].size -= size;
            self.nodes[child as usize].parent = child;
            self.nodes[child as usize].to_parent = 0;
        }
        self.nodes.truncate(self.committed);
    }

    pub fn parent(&self, id: u32) -> u32 {
        self.nodes[id as usize].parent
    }

    /// Adds `label` between each of these nodes and its parent. Doing so again undoes it.
    pub fn relabel(&mut self, ids: &[u32], label: Label) {
        for &id in ids {
            self.nodes[id as usize].to_parent ^= label;
        }
    }

    pub fn clear_labels(&mut self) {
        for node in &mut self.nodes {
            node.to_parent = 0;
        }
    }
}
