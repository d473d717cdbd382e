//! Weighted control-flow graphs, flow inference and code layout.
