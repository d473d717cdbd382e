//! Reads from an epilogue's own instructions where the caller's frame is.

use gimli::{X86, X86_64};
use iced_x86::{
    Decoder, DecoderOptions, FlowControl, InstructionInfoFactory, Mnemonic, OpKind, Register,
};

use crate::Machine;

/// The register and offset of the canonical frame address at the start of `code`, which is a block
/// that leaves its function. There is none unless the block only pops the stack and adds to it.
pub(super) fn frame_base(machine: Machine, code: &[u8]) -> Option<(gimli::Register, i64)> {
    let (bits, base) = match machine {
        Machine::X86_64 => (64, X86_64::RSP),
        Machine::I386 => (32, X86::ESP),
        Machine::AArch64 | Machine::Other => return None,
    };
    let is_stack_pointer = |register: Register| register.full_register() == Register::RSP;
    let (mut offset, mut facts) = (i64::from(bits / 8), InstructionInfoFactory::new());
    for instruction in Decoder::new(bits, code, DecoderOptions::NONE) {
        match instruction.flow_control() {
            FlowControl::Next => {}
            FlowControl::Return
            | FlowControl::UnconditionalBranch
            | FlowControl::IndirectBranch => return Some((base, offset)),
            _ => return None,
        }
        let sets_it = is_stack_pointer(instruction.op0_register());
        let adds_constant = instruction.mnemonic() == Mnemonic::Add
            && !matches!(instruction.op1_kind(), OpKind::Register | OpKind::Memory);
        if sets_it && adds_constant {
            offset += i64::from(instruction.immediate(1) as i32);
        } else if instruction.mnemonic() == Mnemonic::Pop && !sets_it {
            offset += i64::from(instruction.stack_pointer_increment());
        } else {
            let mut used = facts.info(&instruction).used_registers().iter();
            if used.any(|it| is_stack_pointer(it.register())) {
                return None;
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_epilogue_tells_its_frame() {
        let offset = |code: &[u8]| frame_base(Machine::X86_64, code).map(|it| it.1);
        // add rsp,24; pop rbx; pop r14; xor eax,eax; ret
        assert_eq!(offset(b"\x48\x83\xc4\x18\x5b\x41\x5e\x31\xc0\xc3"), Some(48));
        // pop rbp; jmp rax
        assert_eq!(offset(b"\x5d\xff\xe0"), Some(16));
        // These start with leave, add rsp,rax, pop rsp and call rax. The last has no end.
        for code in [&b"\xc9\xc3"[..], b"\x48\x01\xc4\xc3", b"\x5c\xc3", b"\xff\xd0\xc3", b"\x5b"] {
            assert_eq!(offset(code), None, "{code:x?}");
        }
        assert_eq!(frame_base(Machine::I386, b"\x5b\xc3"), Some((X86::ESP, 8)));
    }
}
