/// The settings of [`ext_tsp`](crate::ext_tsp). Names and defaults are those of Propeller's
/// `code_layout_params`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Params {
    /// The score of a branch to the next byte.
    pub fallthrough_weight: u32,
    /// The score of the shortest forward jump.
    pub forward_jump_weight: u32,
    /// The score of the shortest backward jump.
    pub backward_jump_weight: u32,
    /// Where the score of a forward jump has fallen to 0, in bytes.
    pub forward_jump_distance: u32,
    /// Where the score of a backward jump has fallen to 0, in bytes.
    pub backward_jump_distance: u32,
    /// Added when a block's only taken branch falls through.
    pub always_fallthrough_branch_weight: u32,
    /// Added when a block's only taken branch does not.
    pub always_taken_nonfallthrough_branch_weight: u32,
    /// Whether a merge may cut a chain in two.
    pub chain_split: bool,
    /// Chains of up to this many bundles are tried at every cut.
    pub chain_split_threshold: u32,
    /// Whether callees are placed after their callers.
    pub call_chain_clustering: bool,
    /// Clustering stops growing a group beyond this many bytes.
    pub cluster_merge_size_threshold: u32,
    /// Whether blocks that never ran go to a cold part.
    pub split_functions: bool,
    /// Whether the hot blocks may change their order.
    pub reorder_hot_blocks: bool,
    /// Whether blocks of different functions may be interleaved.
    pub inter_function_reordering: bool,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            fallthrough_weight: 10,
            forward_jump_weight: 1,
            backward_jump_weight: 1,
            forward_jump_distance: 1024,
            backward_jump_distance: 680,
            always_fallthrough_branch_weight: 0,
            always_taken_nonfallthrough_branch_weight: 0,
            chain_split: true,
            chain_split_threshold: 0,
            call_chain_clustering: true,
            cluster_merge_size_threshold: 2 << 20,
            split_functions: true,
            reorder_hot_blocks: true,
            inter_function_reordering: false,
        }
    }
}
