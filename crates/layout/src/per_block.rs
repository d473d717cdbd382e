//! A value for each block of a program, in one vector.

use std::ops::{Index, IndexMut};

use crate::ids::{BlockId, FunctionId, Id, IdVec};
use crate::{BlockRef, Program};

#[derive(Debug, Clone)]
pub(crate) struct PerBlock<T> {
    /// Where each function's values start.
    starts: IdVec<FunctionId, usize>,
    values: Vec<T>,
}

impl<T: Clone> PerBlock<T> {
    pub(crate) fn new(program: &Program, value: T) -> Self {
        let mut starts = IdVec::default();
        let mut count = 0;
        for function in &program.functions {
            starts.push(count);
            count += function.blocks.len();
        }
        Self { starts, values: vec![value; count] }
    }
}

impl<T> PerBlock<T> {
    /// The values of one function's blocks from `first` to `last`, inclusive.
    pub(crate) fn range(&self, first: BlockRef, last: BlockId) -> &[T] {
        let start = self.starts[first.function_id()];
        &self.values[start + first.block_id().index()..=start + last.index()]
    }

    pub(crate) fn map<U>(self, convert: impl FnMut(T) -> U) -> PerBlock<U> {
        PerBlock { starts: self.starts, values: self.values.into_iter().map(convert).collect() }
    }

    /// All values, function by function.
    pub(crate) fn into_values(self) -> Vec<T> {
        self.values
    }
}

impl<T> Index<BlockRef> for PerBlock<T> {
    type Output = T;

    fn index(&self, block: BlockRef) -> &T {
        &self.values[self.starts[block.function_id()] + block.block_id().index()]
    }
}

impl<T> IndexMut<BlockRef> for PerBlock<T> {
    fn index_mut(&mut self, block: BlockRef) -> &mut T {
        &mut self.values[self.starts[block.function_id()] + block.block_id().index()]
    }
}
