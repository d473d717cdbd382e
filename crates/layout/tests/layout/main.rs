//! Checks layouts from outside the crate.

mod checker;
mod corpus;
mod flow;
mod layouts;
mod machine;
mod steady;
