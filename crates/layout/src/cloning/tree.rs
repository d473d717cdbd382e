//! Counts the ways on from each hot join, apart for each way in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CloningParams, Graph, PathProfile};

/// The predecessor of a sequence's first block.
const UNKNOWN: u32 = u32::MAX;

/// A path that could be cloned.
pub(super) struct Candidate {
    pub(super) predecessor: u32,
    /// How often the sequences enter it from there.
    pub(super) count: u64,
    pub(super) steps: Vec<Step>,
    pub(super) size_penalty: f64,
    /// As far as the sequences show it.
    pub(super) cache_penalty: f64,
}

pub(super) struct Step {
    pub(super) block: u32,
    /// Where execution went next, and how often.
    pub(super) exits: Vec<(u32, u64)>,
    /// The same for sequences that start on the path, which either copy might have run.
    pub(super) doubtful_exits: Vec<(u32, u64)>,
}

impl Candidate {
    pub(super) fn blocks(&self) -> impl Iterator<Item = u32> {
        self.steps.iter().map(|step| step.block)
    }

    pub(super) fn entry(&self) -> (u32, u32) {
        (self.predecessor, self.steps[0].block)
    }

    pub(super) fn exits(&self) -> impl Iterator<Item = (u32, u32)> {
        self.steps.iter().flat_map(|step| step.exits.iter().map(|&(next, _)| (step.block, next)))
    }
}

/// A path after one predecessor.
struct Node {
    predecessor: u32,
    parent: Option<usize>,
    block: u32,
    shape: usize,
    length: u32,
    /// Whether the path could be cloned up to here.
    is_sound: bool,
    children: Vec<usize>,
    count: u64,
    /// How often its last block ran both on and off this path within a short time.
    pressure: f64,
}

/// A path after any predecessor.
#[derive(Default)]
struct Shape {
    predecessors: u32,
    continuations: u32,
    after_unknown: Option<usize>,
}

/// A block's last run.
#[derive(Clone, Default)]
struct Visit {
    time: u64,
    /// How many blocks before it are known.
    history: usize,
    paths: Vec<usize>,
}

pub(super) struct PathTree<'a> {
    graph: &'a Graph,
    profile: &'a PathProfile,
    params: &'a CloningParams,
    nodes: Vec<Node>,
    shapes: Vec<Shape>,
    /// By predecessor, parent and block.
    node_index: FxHashMap<(u32, Option<usize>, u32), usize>,
    /// By parent and block.
    shape_index: FxHashMap<(Option<usize>, u32), usize>,
}

impl<'a> PathTree<'a> {
    pub(super) fn grow(
        graph: &'a Graph,
        profile: &'a PathProfile,
        threshold: u64,
        params: &'a CloningParams,
    ) -> Self {
        let (node_index, shape_index) = Default::default();
        let mut tree = Self {
            graph,
            profile,
            params,
            nodes: Vec::new(),
            shapes: Vec::new(),
            node_index,
            shape_index,
        };
        let is_hot_join = |(position, block): (u32, &crate::Block)| {
            let others = graph.predecessors(position).filter(|&other| other != position);
            position > 0 && block.frequency >= threshold && others.count() >= 2
        };
        let starts_paths: Vec<_> = (0..).zip(&graph.blocks).map(is_hot_join).collect();
        let mut sequences: Vec<_> = profile.sequences.iter().collect();
        sequences.sort_by_key(|(time, _)| time);
        let (mut visits, mut open) = (vec![Visit::default(); graph.blocks.len()], Vec::new());
        for (time, blocks) in sequences {
            open.clear();
            for (history, &block) in blocks.iter().enumerate() {
                open.retain_mut(|node| tree.follow(node, block));
                if starts_paths[block as usize] {
                    let predecessor = history.checked_sub(1).map_or(UNKNOWN, |at| blocks[at]);
                    open.push(tree.count(predecessor, None, block));
                }
                tree.revisit(&mut visits[block as usize], *time, history, &open);
            }
        }
        tree
    }

    /// Moves `node` on to `block`, unless its path has ended.
    fn follow(&mut self, node: &mut usize, block: u32) -> bool {
        let Node { predecessor, length, is_sound, .. } = self.nodes[*node];
        let goes_on = is_sound && length < self.params.max_path_length;
        if goes_on {
            *node = self.count(predecessor, Some(*node), block);
        }
        goes_on
    }

    fn count(&mut self, predecessor: u32, parent: Option<usize>, block: u32) -> usize {
        let node = *self.node_index.entry((predecessor, parent, block)).or_insert(self.nodes.len());
        if node == self.nodes.len() {
            self.add_node(predecessor, parent, block);
        }
        self.nodes[node].count += 1;
        node
    }

    fn add_node(&mut self, predecessor: u32, parent: Option<usize>, block: u32) {
        let (node, parent_shape) = (self.nodes.len(), parent.map(|it| self.nodes[it].shape));
        let shape = *self.shape_index.entry((parent_shape, block)).or_insert(self.shapes.len());
        if shape == self.shapes.len() {
            self.shapes.push(Shape::default());
            parent_shape.into_iter().for_each(|it| self.shapes[it].continuations += 1);
        }
        match predecessor {
            UNKNOWN => self.shapes[shape].after_unknown = Some(node),
            _ => self.shapes[shape].predecessors += 1,
        }
        parent.into_iter().for_each(|it| self.nodes[it].children.push(node));
        let is_sound =
            self.lineage(parent).all(|it| it.block != block && !self.is_indirect(it.block));
        let length = parent.map_or(1, |it| self.nodes[it].length + 1);
        let (children, count, pressure) = (Vec::new(), 0, 0.0);
        self.nodes.push(Node {
            predecessor,
            parent,
            block,
            shape,
            length,
            is_sound,
            children,
            count,
            pressure,
        });
    }

    /// A path that one of two visits took, and the other cannot have, would put both copies in the cache.
    fn revisit(&mut self, last: &mut Visit, time: u64, history: usize, paths: &[usize]) {
        let interval = self.params.max_icache_penalty_interval.as_nanos() as f64;
        let freshness = (1.0 - (time - last.time) as f64 / interval).max(0.0);
        for (taken, other, known) in
            [(paths, &last.paths[..], last.history), (&last.paths, paths, history)]
        {
            for &node in taken.iter().filter(|node| !other.contains(node)) {
                let node = &mut self.nodes[node];
                node.pressure += if known >= node.length as usize { freshness } else { 0.0 };
            }
        }
        (last.time, last.history) = (time, history);
        paths.clone_into(&mut last.paths);
    }

    /// From `node` back to the join.
    fn lineage(&self, node: Option<usize>) -> impl Iterator<Item = &Node> {
        std::iter::successors(node, |&it| self.nodes[it].parent).map(|it| &self.nodes[it])
    }

    fn is_indirect(&self, block: u32) -> bool {
        self.graph.blocks[block as usize].branches_indirectly
    }

    fn exits(&self, node: &Node) -> Vec<(u32, u64)> {
        node.children.iter().map(|&it| (self.nodes[it].block, self.nodes[it].count)).collect()
    }

    pub(super) fn candidates(&self) -> Vec<Candidate> {
        let [pinned, returning] =
            [&self.profile.pinned, &self.profile.returning].map(FxHashSet::from_iter);
        let is_candidate = |&position: &usize| {
            let node @ &Node { predecessor, block, .. } = &self.nodes[position];
            let (shape, exits) = (&self.shapes[node.shape], self.exits(node));
            let followed =
                exits.iter().map(|&(_, count)| count).sum::<u64>() as f64 / node.count as f64;
            let forks = shape.continuations >= 2 && followed >= self.params.min_flow_ratio;
            node.is_sound
                && shape.predecessors >= 2
                && (forks || returning.contains(&block) && shape.continuations == 0)
                && predecessor != UNKNOWN
                && !self.is_indirect(predecessor)
                && !pinned.contains(&predecessor)
                && (self.params.clone_indirect_branch_blocks || !self.is_indirect(block))
                && self
                    .lineage(Some(position))
                    .all(|it| it.block != predecessor && !pinned.contains(&it.block))
        };
        (0..self.nodes.len()).filter(is_candidate).map(|node| self.candidate(node)).collect()
    }

    fn candidate(&self, last: usize) -> Candidate {
        let mut path: Vec<_> = self.lineage(Some(last)).collect();
        path.reverse();
        let step = |node: &&Node| {
            let doubtful =
                self.shapes[node.shape].after_unknown.map(|it| self.exits(&self.nodes[it]));
            Step {
                block: node.block,
                exits: self.exits(node),
                doubtful_exits: doubtful.unwrap_or_default(),
            }
        };
        let size = |node: &&Node| f64::from(self.graph.blocks[node.block as usize].size);
        let contended: f64 = path.iter().map(|node| size(node) * node.pressure).sum();
        Candidate {
            predecessor: path[0].predecessor,
            count: path[0].count,
            steps: path.iter().map(step).collect(),
            size_penalty: self.params.base_penalty_factor * path.iter().map(size).sum::<f64>(),
            cache_penalty: self.params.icache_penalty_factor * contended,
        }
    }
}
