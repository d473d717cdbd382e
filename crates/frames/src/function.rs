//! What is known about one function.

use std::ops::Range;
use std::sync::Arc;

/// A function that has code of its own. All addresses are link-time addresses.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    /// The name of its first scope.
    pub name: Arc<str>,
    /// Where calls enter it, which need not be its lowest address if it is split into parts.
    pub entry: u64,
    /// Its code, sorted and disjoint.
    pub ranges: Vec<Range<u64>>,
    /// The function itself, and then each call that was inlined into it. Parents come before their
    /// children.
    pub scopes: Vec<Scope>,
    /// Sorted and disjoint rows that cover all of `ranges`.
    pub rows: Vec<Row>,
}

/// A function, or one inlined call of a function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    /// The position of the calling scope, which only the first scope lacks.
    pub parent: Option<u32>,
    /// The linkage name, or else the plain name. It is empty if DWARF has neither.
    pub name: Arc<str>,
    /// Whether `name` is a linkage name.
    pub has_linkage_name: bool,
    /// The file that defines the function, or else that of its first line of code.
    pub file: Option<Arc<str>>,
    /// The line on which the function starts.
    pub start_line: Option<u32>,
    /// The line of the call in the parent, or 0.
    pub call_line: u32,
    /// The discriminator of the call in the parent, as the compiler wrote it.
    pub call_discriminator: u32,
}

/// Instructions that share a place in the source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row {
    /// The first address.
    pub start: u64,
    /// The address after the last.
    pub end: u64,
    /// The position of the innermost scope.
    pub scope: u32,
    /// The line in that scope, or 0 if the code has none.
    pub line: u32,
    /// The discriminator, as the compiler wrote it.
    pub discriminator: u32,
    /// The columns of the line that its instructions come from. Column `n` is bit `n % 64`.
    pub columns: u64,
}

/// One level of an inline stack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Frame<'a> {
    /// The function at this level.
    pub scope: &'a Scope,
    /// The line in that function, or 0.
    pub line: u32,
    /// The discriminator on that line.
    pub discriminator: u32,
}

impl Function {
    /// The row that covers `address`.
    pub fn row_at(&self, address: u64) -> Option<&Row> {
        let after = self.rows.partition_point(|row| row.start <= address);
        self.rows[..after].last().filter(|row| address < row.end)
    }

    /// The inline stack of one of this function's rows, innermost first.
    pub fn frames<'a>(&'a self, row: &Row) -> impl Iterator<Item = Frame<'a>> + use<'a> {
        let scope = &self.scopes[row.scope as usize];
        let innermost = Frame { scope, line: row.line, discriminator: row.discriminator };
        std::iter::successors(Some(innermost), |callee| {
            Some(Frame {
                scope: &self.scopes[callee.scope.parent? as usize],
                line: callee.scope.call_line,
                discriminator: callee.scope.call_discriminator,
            })
        })
    }
}
