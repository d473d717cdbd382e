//! Turns the linker's names into the programmer's.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// The length of a demangled name is limited, because back references let a short symbol expand
/// without bound.
const LONGEST_NAME: usize = 1 << 16;

const UNIQUE: &str = ".__uniq.";

/// Whether clang has added the hash of its source file to this name of a static function.
pub fn is_made_unique(symbol: &[u8]) -> bool {
    symbol.windows(UNIQUE.len()).any(|part| part == UNIQUE.as_bytes())
}

/// A C++ or Rust symbol as its source spells it. Any other name stays as it is.
///
/// The numbers that only make a name unique are left out: Rust's hash, and clang's `.__uniq.N` and
/// `.llvm.N`. Suffixes that name a part of a function are kept.
///
/// ```
/// assert_eq!(updraft_binary::demangle("_ZL4stepi.__uniq.123.cold"), "step(int) (.cold)");
/// ```
pub fn demangle(symbol: &str) -> Cow<'_, str> {
    let symbol = without_numbers(symbol);
    as_rust(&symbol).or_else(|| as_cpp(&symbol)).map_or(symbol, Cow::Owned)
}

fn without_numbers(symbol: &str) -> Cow<'_, str> {
    let mut symbol = Cow::Borrowed(symbol);
    for marker in [".llvm.", UNIQUE] {
        if let Some((name, rest)) = symbol.rsplit_once(marker) {
            let (number, later) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
            let is_number = !number.is_empty() && number.bytes().all(|it| it.is_ascii_digit());
            if is_number && !name.is_empty() {
                symbol = Cow::Owned([name, later].concat());
            }
        }
    }
    symbol
}

fn as_rust(symbol: &str) -> Option<String> {
    // The demangler also accepts the prefixes of Windows and macOS, but in an ELF file those are
    // plain C names.
    let symbol = Some(symbol).filter(|it| it.starts_with("_R") || it.starts_with("_ZN"))?;
    let mut name = Bounded::default();
    write!(name, "{:#}", rustc_demangle::try_demangle(symbol).ok()?).ok()?;
    Some(name.0)
}

fn as_cpp(symbol: &str) -> Option<String> {
    let (mangled, suffix) = symbol.split_at(symbol.find('.').unwrap_or(symbol.len()));
    let mangled = Some(mangled).filter(|it| it.starts_with("_Z"))?;
    let options = cpp_demangle::DemangleOptions::new().no_return_type();
    let mut name = Bounded::default();
    cpp_demangle::Symbol::new(mangled).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(if suffix.is_empty() { name.0 } else { format!("{} ({suffix})", name.0) })
}

#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > LONGEST_NAME {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_as_in_the_source() {
        for (symbol, name) in [
            ("main", "main"),
            ("i", "i"),
            ("ZN3fooE", "ZN3fooE"),
            ("_Zbroken", "_Zbroken"),
            ("step.llvm.42", "step"),
            ("step.__uniq.7.llvm.42.cold", "step.cold"),
            ("uses.llvm.api", "uses.llvm.api"),
            ("_ZN5shape4areaEi", "shape::area(int)"),
            ("_ZL4stepPc.__uniq.1234.llvm.5", "step(char*)"),
            ("_ZN4core3fmt5write17h0123456789abcdefE.llvm.9", "core::fmt::write"),
            ("_ZN14$LT$a..B$u20$c3run17h0123456789abcdefE", "<a::B c::run"),
            ("_RNvCs1234_5crate3run", "crate::run"),
        ] {
            assert_eq!(demangle(symbol), name);
        }
    }

    #[test]
    fn a_name_that_doubles_at_each_step_stays_mangled() {
        let digits = ('0'..='9').chain('A'..='Z');
        let doublings: String = digits.map(|it| format!("S_IS{it}_S{it}_E")).collect();
        let symbol = format!("_Z1f1pIiiE{doublings}");
        assert_eq!(demangle(&symbol), symbol);
        assert!(demangle(&symbol[..20]).starts_with("f(p<int, int>, p<p<int, int>"));
    }
}
