//! Weighted control-flow graphs, flow inference and code layout. It knows no file format.
//!
//! ```
//! use updraft_layout::{Block, BlockRef, Edge, EdgeKind, Function, Params, Program};
//!
//! // The entry nearly always jumps over block 1.
//! let mut function = Function::new((0..3).map(|position| Block::new(16 * position, 16)).collect());
//! let to = |block| BlockRef { function: 0, block };
//! function.edges = vec![Edge::new(0, to(2), EdgeKind::Branch, 99), Edge::new(0, to(1), EdgeKind::Branch, 1)];
//! let mut program = Program::new(vec![function]);
//! program.derive_frequencies();
//! let (layout, _) = updraft_layout::ext_tsp(&program, &Params::default());
//! assert_eq!(layout.clusters[0].blocks, [0, 2, 1]);
//! ```

mod assemble;
mod call_chains;
mod cloning;
mod ext_tsp;
mod flow;
mod frequencies;
mod graph;
mod ids;
mod layout;
mod locality;
mod merge;
mod params;
mod per_block;
mod predict;
mod score;
mod sets;
mod steady;
mod tails;
mod trace;
mod walk;

pub use assemble::Encoding;
pub use cloning::{ClonedPath, CloningParams, PathProfile, clone_paths};
pub use ext_tsp::ext_tsp;
pub use flow::{Sampled, connect_to_entries, infer_from_samples};
pub use graph::{Block, BlockRef, Edge, EdgeKind, Function, Program};
pub use layout::{Cluster, Layout};
pub use locality::by_locality;
pub use merge::MergeStats;
pub use params::Params;
pub use predict::{Cost, Prediction, predict};
pub use score::{Score, original_scores};
pub use steady::{Earlier, Spread, Steadied};
pub use tails::{duplicate_tails, repeat_tails};
pub use trace::{Run, Trace};
