//! The ld profile: lld's symbol order.

/// The order of functions and their parts, for `--symbol-ordering-file`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LdProfile {
    /// In memory order.
    pub symbols: Vec<Box<[u8]>>,
}

impl LdProfile {
    /// The file's content.
    pub fn to_text(&self) -> Vec<u8> {
        self.symbols.iter().flat_map(|symbol| symbol.iter().copied().chain([b'\n'])).collect()
    }
}
