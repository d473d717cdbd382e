use updraft_layout::Params;
use updraft_samples::Identify;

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
    /// Whether to lay out sections other than `.text` too, each by itself.
    pub include_other_sections: bool,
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
