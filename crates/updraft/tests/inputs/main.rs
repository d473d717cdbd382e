//! Input that is hostile, too large, or saved in an unusual way, through the real binary.

#[allow(dead_code)]
#[path = "../profiles/assemble.rs"]
mod assemble;
#[allow(dead_code)]
#[path = "../profiles/fixtures.rs"]
mod fixtures;
mod limits;
mod outputs;
mod saved;
mod shrinking;
#[path = "../layout/support/mod.rs"]
mod support;
mod terminal;

use support::{Bench, CC, ordinary};

const LAYOUT: &str = "layout --binary app --cc-profile cc.txt --ld-profile ld.txt";
const LOG: &str =
    "[jit] [fastjit] compile method: app.abc:Cart.total, text size: 64bytes, compile time: 2.5ms\n";

/// A folder with the program, and a file of each family.
fn furnished() -> Bench {
    let bench = Bench::new();
    bench.put("perf.data", ordinary().file());
    bench.put("order.txt", CC);
    bench.put("dynamic.ap", fixtures::dynamic_file(5));
    bench.put("static.ap", fixtures::static_file(5));
    bench.put("maple.prof", fixtures::maple_file(5, 1));
    bench.put("modules.abc", fixtures::dynamic_abc().bytes);
    bench.put("jit.log", LOG);
    bench
}
