//! The Maple library, on generated profiles and on the conformance corpus.

mod conformance;
mod generated;
mod limits;
