//! `.abc` files, and the packages that hold them.
#![no_main]

use updraft_ark::abc::{AbcFile, is_package, read_package, type_name};
use updraft_fuzz::{accepted, seal};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if is_package(data) {
        accepted(read_package(data)).iter().flatten().for_each(|(_, file)| walk(file));
    } else if let Some(file) = accepted(AbcFile::from_bytes(seal::abc(data))) {
        walk(&file);
    }
});

fn walk(file: &AbcFile) {
    for class in file.classes() {
        type_name(&class.descriptor);
        for method in &class.methods {
            assert!(file.method(method.offset).is_some());
            file.method_checksum(method);
            accepted(file.signature(method));
            let lines = accepted(file.lines(method)).unwrap_or_default();
            lines.first_line();
            for pc in (0..16).chain([u32::MAX]) {
                lines.line(pc);
                if let Some(instruction) = file.instruction_at(method, pc) {
                    assert!(!instruction.mnemonic().is_empty());
                    instruction.site_kind();
                }
            }
        }
    }
}
