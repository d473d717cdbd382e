//! Seeded random programs, and an interpreter that gives their true counts and trace.

use std::collections::BTreeMap;

use fastrand::Rng;
use updraft_layout::{Block, BlockRef, Edge, EdgeKind, Function, Program, Run, Trace};

/// What a block does when it runs.
struct Behaviour {
    callee: Option<u32>,
    /// The chance of going to the first successor.
    bias: f64,
    cases: Vec<u32>,
}

pub(crate) struct Machine {
    pub(crate) program: Program,
    behaviours: Vec<Vec<Behaviour>>,
}

fn random_function(
    random: &mut Rng,
    count: u32,
    address: &mut u64,
    callees: std::ops::Range<u32>,
) -> (Function, Vec<Behaviour>) {
    let (mut blocks, mut behaviours) = (Vec::new(), Vec::new());
    for position in 0..count {
        let mut block = Block::new(*address, random.u32(..40));
        let later = |random: &mut Rng| random.u32(position + 1..count.min(position + 6));
        let mut behaviour = Behaviour {
            callee: None,
            bias: *random.choice(&[0.02, 0.3, 0.7, 1.0]).unwrap(),
            cases: Vec::new(),
        };
        match random.u8(..20) {
            _ if position + 1 == count => block.returns = true,
            0 => block.returns = true,
            1 => {
                (block.branches_indirectly, behaviour.cases) =
                    (true, (0..3).map(|_| later(random)).collect())
            }
            2..5 => block.successors[0] = Some(later(random)),
            5..7 if position > 0 => {
                block.successors = [Some(position + 1), Some(random.u32(1..=position))];
                behaviour.bias = behaviour.bias.max(0.5);
            }
            _ => {
                block.successors =
                    [Some(position + 1), Some(later(random)).filter(|&it| it != position + 1)]
            }
        }
        block.jump_bytes =
            2 * block.successors.iter().flatten().filter(|&&it| it != position + 1).count() as u8;
        block.size += u32::from(block.jump_bytes);
        block.is_landing_pad = position > 0 && random.u8(..25) == 0;
        behaviour.callee =
            (!callees.is_empty() && random.u32(..count) < 2).then(|| random.u32(callees.clone()));
        *address += u64::from(block.size);
        blocks.push(block);
        behaviours.push(behaviour);
    }
    (Function::new(blocks), behaviours)
}

impl Machine {
    pub(crate) fn random(random: &mut Rng, functions: u32, most_blocks: u32) -> Self {
        let mut address = 0x1000;
        let function = |number: u32| {
            let count = random.u32(1..=most_blocks);
            random_function(random, count, &mut address, number + 1..functions)
        };
        let (functions, behaviours) = (0..functions).map(function).unzip();
        Self { program: Program::new(functions), behaviours }
    }

    /// Makes the forward branches of these functions go the other way.
    pub(crate) fn reverse_biases(&mut self, functions: std::ops::Range<usize>) {
        for function in functions {
            let blocks = (0..).zip(&self.program.functions[function].blocks);
            for ((position, block), behaviour) in blocks.zip(&mut self.behaviours[function]) {
                if block.successors[1].is_some_and(|it| it > position) {
                    behaviour.bias = 1.0 - behaviour.bias;
                }
            }
        }
    }

    /// Calls random functions until `steps` blocks have run, and sets the program's counts.
    pub(crate) fn run(&mut self, random: &mut Rng, steps: usize) -> Trace {
        let (mut executed, mut edges) = (Vec::new(), BTreeMap::new());
        while executed.len() < steps {
            let function = random.u32(..self.behaviours.len() as u32);
            self.call(function, random, &mut executed, &mut edges);
        }
        for ((source, target, kind), weight) in edges {
            self.program.functions[source.function as usize].edges.push(Edge::new(
                source.block,
                target,
                kind,
                weight,
            ));
        }
        let (mut trace, mut numbers, mut path) = (Trace::default(), BTreeMap::new(), Vec::new());
        for first in executed {
            self.program.functions[first.function as usize].blocks[first.block as usize]
                .frequency += 1;
            path.push(*numbers.entry(first).or_insert_with(|| {
                trace.runs.push(Run::Blocks { first, skipped: 0, last: first.block, until: None });
                trace.runs.len() as u32 - 1
            }));
        }
        trace.steps_in_counts = path.len() as u64;
        trace.paths = path.chunks(3000).map(<[_]>::to_vec).collect();
        trace
    }

    fn call(
        &self,
        function: u32,
        random: &mut Rng,
        executed: &mut Vec<BlockRef>,
        edges: &mut BTreeMap<(BlockRef, BlockRef, EdgeKind), u64>,
    ) {
        let mut at = BlockRef { function, block: 0 };
        loop {
            executed.push(at);
            let behaviour = &self.behaviours[function as usize][at.block as usize];
            if let Some(callee) = behaviour.callee {
                *edges
                    .entry((at, BlockRef { function: callee, block: 0 }, EdgeKind::Call))
                    .or_default() += 1;
                self.call(callee, random, executed, edges);
            }
            let [first, second] = self.program[at].successors;
            let direct = if random.f64() < behaviour.bias { first } else { second.or(first) };
            let Some(block) = direct.or_else(|| random.choice(&behaviour.cases).copied()) else {
                return;
            };
            let next = BlockRef { function, block };
            *edges.entry((at, next, EdgeKind::Branch)).or_default() += 1;
            at = next;
        }
    }
}
