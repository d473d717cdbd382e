//! Branch frequencies, in protobuf's binary and text forms.
#![no_main]

use updraft_fuzz::native::{PROGRAM, TURN, frequencies, lay_out, put};
use updraft_fuzz::seed;

fn seeds() -> [Vec<u8>; 3] {
    let entry = |(from, to)| format!("taken_counts {{ source: {from} dest: {to:#x} count: 9 }}\n");
    let text = TURN.map(entry).concat() + "not_taken_counts: [<address: 4124, count: 7>] # end";
    let binary = |count| frequencies(&TURN.map(|(from, to)| [from, to, count]), &[[0x101c, count]]);
    [text.into(), binary(100), binary(i64::MAX as u64)]
}

libfuzzer_sys::fuzz_target!(init: seed("frequencies", seeds()), |data: &[u8]| {
    lay_out(&PROGRAM, &put("frequencies", data), data.len());
});
