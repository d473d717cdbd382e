//! Checks layouts from outside the crate.

mod corpus;
