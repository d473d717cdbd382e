//! The default preset.

use updraft_binary::Binary;
use updraft_layout::{Layout, Params};
use updraft_samples::Samples;

use crate::graphs::Graphs;
use crate::{Error, Report};

pub(crate) const PATH_BUDGET: u64 = 0;

pub(crate) fn lay_out(
    _: &Binary,
    graphs: &mut Graphs,
    _: &mut Samples,
    _: u32,
    _: &mut Report,
) -> Result<(Layout, Vec<&'static str>), Error> {
    Ok((updraft_layout::ext_tsp(&graphs.program, &Params::default()).0, Vec::new()))
}
