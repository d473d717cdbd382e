//! Lets a saved layout steady the one that replaces it.

use updraft_binary::Binary;
use updraft_generator::{Options, keep_close_to};

use super::Layout;

impl Layout {
    /// Makes the layouts that `options` give for `binaries` keep this one's decisions, wherever the
    /// code is the same and the new counts show no gain beyond their noise.
    pub fn hand_down(mut self, binaries: &[Binary], options: &mut Options) {
        self.adapt_to_all(binaries);
        keep_close_to(self.cc, self.ld, options);
    }
}
