//! ELF files: headers, symbols, block maps, DWARF and code.
#![no_main]

use updraft_binary::{Binary, demangle};
use updraft_fuzz::native::{PROGRAM, frequencies, lay_out, put};
use updraft_fuzz::{accepted, seed};

libfuzzer_sys::fuzz_target!(init: seed("elf", std::fs::read(PROGRAM.path())), |data: &[u8]| {
    let Some(binary) = accepted(Binary::open(&put("input", data))) else { return };
    let (units, lines) = (accepted(binary.compile_units()), accepted(binary.source_lines()));
    let (units, lines) = (units.unwrap_or_default(), lines.unwrap_or_default());
    for symbol in binary.symbols().iter().take(16) {
        demangle(&String::from_utf8_lossy(&symbol.name));
        binary.function_at(symbol.address);
        units.name_at(symbol.address);
        lines.at(symbol.address);
        lines.outermost_at(symbol.address);
    }
    for section in binary.sections().iter().take(4) {
        lines.within(section.addresses.clone()).count();
        let code = accepted(binary.read_code(section.addresses.clone())).unwrap_or_default();
        binary.machine().find_transfers(&code, section.addresses.start, &mut Vec::new());
    }

    // Each block jumps to the one after next.
    let blocks = binary.block_map().blocks();
    let jumps = blocks.iter().zip(blocks.iter().cycle().skip(2)).zip(1..64);
    let jumps = jumps.map(|((from, to), n)| [from.end().0.wrapping_sub(1), to.address.0, 100 * n]);
    let choice = data.get(9).copied().unwrap_or(0);
    lay_out(&binary, &put("frequencies", &frequencies(&Vec::from_iter(jumps), &[])), choice.into());
});
