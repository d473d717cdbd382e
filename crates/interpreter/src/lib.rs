//! An x86-64 interpreter that predicts the next branches of a stopped thread.
