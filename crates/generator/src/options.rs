use updraft_binary::LinkAddress;
use updraft_layout::{CloningParams, Params};
use updraft_samples::{Accept, Identify};

use crate::best::EarlierProfiles;

/// How to make the profiles.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layout algorithm.
    pub preset: Preset,
    /// The LLVM that will read the cc profile. By default, the one that built the binary.
    pub llvm_major: Option<u32>,
    /// How to recognize the binary in the recordings.
    pub identify: Identify,
    /// The event of the recordings to read. By default, the one that best shows the execution.
    pub event: Option<String>,
    /// Whether to lay out sections other than `.text` too, each by itself.
    pub include_other_sections: bool,
    /// Which kinds of input may be read together.
    pub accept: Accept,
    /// Whether and how to clone paths (`p`). It needs [`Preset::Propeller`] and LLVM 18.
    pub cloning: Option<CloningParams>,
    /// The site and the target of each code prefetch (`i` and `t`).
    pub prefetches: Vec<[LinkAddress; 2]>,
    /// Whether to write block and branch counts (`g`), if the LLVM reads them.
    pub write_counts: bool,
    /// Whether to write block hashes (`h`) and counts, so that LLVM 22 can match a changed program.
    pub write_hashes: bool,
    /// Whether to name every function's compile unit (`m`), and not only those of namesakes.
    pub all_module_names: bool,
    /// Whether to write the old encoding even for an LLVM that reads the new one.
    pub version_0: bool,
    /// What the cc profile says of each function in comments.
    pub comments: Comments,
    /// Whether the cc profile starts with a comment that gives the binary's build id.
    pub build_id_comment: bool,
    /// Whether to gather [`Statistics`](crate::Statistics).
    pub statistics: bool,
    /// Whether function GUIDs (`u`) are wanted. No supported block map has them, so this only warns.
    pub write_guids: bool,
    /// Ends the advice "Record at least 2 times as long, ...". By default it suits `updraft record`.
    pub way_to_more_samples: Option<&'static str>,
    /// Whether timing will choose among results, so that a forecast of little gain needs no warning.
    pub is_chosen_by_timing: bool,
    /// See [`keep_close_to`](crate::keep_close_to).
    pub(crate) earlier: Option<EarlierProfiles>,
}

/// How verbose a cc profile is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Comments {
    /// Directives alone.
    #[default]
    None,
    /// Section names, and each function's scores before and after.
    Scores,
    /// Also the counts of its blocks and branches.
    ScoresAndCounts,
}

/// The layout algorithms.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub enum Preset {
    /// updraft's own, which may improve from release to release.
    #[default]
    Best,
    /// Google's, with these settings.
    Propeller(Params),
}
