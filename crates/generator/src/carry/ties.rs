//! Shares the flow out among routes that no mark tells apart.
//!
//! The likeliest way takes the same one of them each time, and a layout would then stake all on a
//! guess. So each is drawn by the compiler's probabilities instead.

use fastrand::Rng;

use super::follow::Step;
use super::marks::MarkedBlock;

/// How often a route is drawn before the found one is left as it is, and how long it can be.
const ATTEMPTS: usize = 8;
const LONGEST_ROUTE: usize = 6;

pub(super) fn redraw(blocks: &[MarkedBlock], steps: &[Step], random: &mut Rng) -> Vec<Step> {
    let mut drawn = Vec::with_capacity(steps.len());
    let mut rest = steps;
    while let Some((&from, onward)) = rest.split_first() {
        let shown = &blocks[from.block as usize];
        let is_silent = |block: u32| {
            let own = &blocks[block as usize];
            block != from.block && !own.returns && own.expected.iter().all(|&it| shown.has(it))
        };
        let silent = onward.iter().take_while(|it| it.is_branch && is_silent(it.block)).count();
        let (found, after) = onward.split_at(silent);
        let has_choice = shown.successors.iter().any(|it| is_silent(it.0));
        let route = after.first().filter(|to| to.is_branch && has_choice).and_then(|to| {
            let mut attempts = 0..ATTEMPTS;
            let route =
                attempts.find_map(|_| walk(blocks, [from.block, to.block], is_silent, random))?;
            Some(Vec::from_iter(route.into_iter().map(|block| Step { block, ..*to })))
        });
        drawn.push(from);
        drawn.extend(route.as_deref().unwrap_or(found));
        rest = after;
    }
    drawn
}

/// The blocks between two others, if a random walk gets there through silent ones.
fn walk(
    blocks: &[MarkedBlock],
    [from, to]: [u32; 2],
    is_silent: impl Fn(u32) -> bool,
    random: &mut Rng,
) -> Option<Vec<u32>> {
    let mut route = Vec::new();
    while route.len() <= LONGEST_ROUTE {
        let mut share = random.f64();
        let is_drawn = |&&(_, probability): &&(u32, f64)| {
            share -= probability;
            share < 0.0
        };
        let last = route.last().copied().unwrap_or(from);
        let next = blocks[last as usize].successors.iter().find(is_drawn)?.0;
        if next == to {
            return Some(route);
        }
        route.push(Some(next).filter(|&it| is_silent(it))?);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_block_without_marks_of_its_own_gets_the_compiler_s_share() {
        for (mark, expected) in [(0, 650..750), (1, 0..1)] {
            let block = |mark, successors: &[_]| MarkedBlock {
                marks: vec![mark],
                expected: vec![mark],
                successors: successors.into(),
                returns: false,
            };
            let blocks =
                [block(0, &[(1, 0.7), (2, 0.3)]), block(mark, &[(2, 1.0)]), block(2, &[(0, 1.0)])];
            let step = |since| Step { block: 2 * (since as u32 % 2), since, is_branch: true };
            let steps =
                redraw(&blocks, &Vec::from_iter((0..2000).map(step)), &mut Rng::with_seed(1));
            assert!(expected.contains(&(steps.len() - 2000)), "{}", steps.len());
        }
    }
}
