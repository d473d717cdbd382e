//! Runs every instruction form on the processor and in the interpreter, from the same random state.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;
use iced_x86::{Instruction, Mnemonic, RflagsBits};

use super::encodings::{CODE, all_forms, decode, vary};
use super::operands::{Case, WINDOW, WINDOW_BYTES};
use super::tracee::Tracee;
use super::{compile, setting};
use crate::flags::{self, ALL};
use crate::float_stack::{FloatStack, Slot};
use crate::machine::{Machine, RSP};
use crate::vector::Vector;
use crate::width::byte_set;
use crate::{End, Interpreter, Limits, Registers, Thread, semantics};

const SYSCALL: [u8; 2] = [0x0f, 0x05];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    /// With pages and vectors at hand, so that a micro-op runs if there is one.
    Quick,
    /// Through the full semantics, with nothing fetched yet.
    Full,
    /// With some inputs unknown, and holding wrong values.
    Blurred,
}

/// The state after an instruction, as named bytes that may be unknown.
struct State {
    general: Vec<Option<u8>>,
    /// One for each flag, in the interpreter's order, then the direction.
    flags: Vec<Option<u8>>,
    vectors: Vec<Option<u8>>,
    mxcsr: Vec<Option<u8>>,
    /// The control word, then for each register whether it is in use and its content.
    x87: Vec<Option<u8>>,
    memory: Vec<Option<u8>>,
}

fn known(bytes: impl IntoIterator<Item = u8>) -> Vec<Option<u8>> {
    bytes.into_iter().map(Some).collect()
}

fn bytes_of(vector: &Vector) -> impl Iterator<Item = Option<u8>> + use<> {
    let Vector { bytes, unknown } = *vector;
    (0..32).map(move |n| (unknown >> n & 1 == 0).then_some(bytes[n]))
}

fn x87_bytes(stack: &FloatStack) -> Vec<Option<u8>> {
    let control = (0..2).map(|n| stack.control.map(|control| control.to_le_bytes()[n]));
    let slots = stack.slots.iter().flat_map(|slot| match slot {
        Slot::Empty => [Some(0); 11],
        Slot::Known(bits) => std::array::from_fn(|n| Some((bits << 8 | 1).to_le_bytes()[n])),
        Slot::Unknown(_) => [None; 11],
    });
    control.chain(slots).collect()
}

/// Where an `XSAVE` image keeps byte `n` of the sixteen 32-byte registers.
fn image_offset(n: usize) -> usize {
    [160, 576][n / 16 % 2] + n / 32 * 16 + n % 16
}

impl State {
    fn of_processor(tracee: &mut Tracee, registers: &Registers) -> Self {
        let set = flags::from_rflags(registers.rflags) | ((registers.rflags >> 10 & 1) as u8) << 6;
        let memory = known(tracee.bytes(WINDOW, WINDOW_BYTES));
        let image = tracee.vector_state().unwrap();
        Self {
            general: known(registers.general.into_iter().flat_map(u64::to_le_bytes)),
            flags: known((0..7).map(|n| set >> n & 1)),
            vectors: known((0..512).map(|n| image[image_offset(n)])),
            mxcsr: known([image[24] & 0x3f, image[24] & !0x3f, image[25]]),
            x87: x87_bytes(&FloatStack::from_image(image.first_chunk().unwrap())),
            memory,
        }
    }

    fn of_machine(m: &mut Machine) -> Self {
        let float = m.float_state();
        let control = |n: usize| float.control.map(|control| control.to_le_bytes()[n]);
        let mut flags: Vec<_> = (0..6).map(|n| m.flags(1 << n).map(|set| set >> n)).collect();
        flags.push(Some(m.backwards.into()));
        let mut memory = Vec::with_capacity(WINDOW_BYTES);
        for address in (WINDOW..).step_by(32).take(WINDOW_BYTES / 32) {
            let mut chunk = Vector::ZERO;
            chunk.unknown = m.load_bytes(address, &mut chunk.bytes).unwrap();
            memory.extend(bytes_of(&chunk));
        }
        Self {
            general: (0..128)
                .map(|n| m.get_bytes(n / 8, n % 8, 1).map(|byte| byte as u8))
                .collect(),
            flags,
            vectors: (0..16).flat_map(|n| bytes_of(&m.vector(n, 32))).collect(),
            mxcsr: vec![float.exceptions, control(0), control(1)],
            x87: x87_bytes(m.float_stack()),
            memory,
        }
    }

    fn parts(&self) -> [(&str, &[Option<u8>]); 6] {
        let Self { general, flags, vectors, mxcsr, x87, memory } = self;
        [
            ("general", general),
            ("flag", flags),
            ("vector", vectors),
            ("mxcsr", mxcsr),
            ("x87", x87),
            ("memory", memory),
        ]
    }

    /// The first known byte that differs from `truth`.
    fn contradiction(&self, truth: &Self) -> Option<String> {
        self.parts().into_iter().zip(truth.parts()).find_map(|((name, claimed), (_, real))| {
            let n = claimed
                .iter()
                .zip(real)
                .position(|(claimed, real)| claimed.is_some() && claimed != real)?;
            Some(format!("{name} byte {n} is {:x?}, not {:x?}", real[n], claimed[n]))
        })
    }

    /// Whether all is known, but for flags that the manuals leave undefined.
    fn is_complete(&self, i: &Instruction) -> bool {
        use RflagsBits as R;
        let undefined =
            [R::CF, R::ZF, R::SF, R::OF, R::PF, R::AF].map(|bit| i.rflags_undefined() & bit != 0);
        self.flags.iter().zip(undefined).all(|(flag, undefined)| flag.is_some() || undefined)
            && [&self.general, &self.vectors, &self.x87, &self.memory]
                .iter()
                .all(|part| !part.contains(&None))
    }
}

/// Makes some inputs unknown, and spoils what they hold.
fn blur(m: &mut Machine, rng: &mut Rng) {
    m.origin = Mnemonic::Rdrand;
    let some = |rng: &mut Rng| [0, 0, 0, u32::MAX, rng.u32(..), 1 << rng.u8(..32)][rng.usize(..6)];
    let spoil = |bytes: &mut [u8], unknown: u32, rng: &mut Rng| {
        (0..bytes.len()).filter(|n| unknown >> n & 1 != 0).for_each(|n| bytes[n] = rng.u8(..));
    };
    for number in 0..16 {
        let (unknown, mut bytes) = (some(rng) as u8, m.registers[number].to_le_bytes());
        if unknown != 0 {
            spoil(&mut bytes, unknown.into(), rng);
            m.registers[number] = u64::from_le_bytes(bytes);
            m.forget_bytes(number, unknown);
        }
        let mut vector = Vector { unknown: some(rng), ..m.vector(number, 32) };
        spoil(&mut vector.bytes, vector.unknown, rng);
        (0..2).for_each(|half| m.set_half(number, half, &vector));
    }
    let unknown = some(rng);
    (0..8)
        .filter(|n| unknown >> n & 1 != 0)
        .for_each(|n| m.float_stack().slots[n] = Slot::Unknown(Mnemonic::Rdrand));
    let unknown = some(rng) as u8 & ALL;
    m.set_flags(unknown, Some(rng.u8(..)));
    m.forget_flags(unknown);
    for address in (WINDOW + 224..WINDOW + 480).step_by(32) {
        let (unknown, mut bytes) = (some(rng), [0; 32]);
        m.load_bytes(address, &mut bytes).unwrap();
        spoil(&mut bytes, unknown, rng);
        m.store_bytes(address, &bytes, unknown).unwrap();
    }
}

struct Bench {
    tracee: Tracee,
    interpreter: Interpreter,
    image: Vec<u8>,
    rng: Rng,
}

impl Bench {
    fn new(seed: u64) -> Self {
        let folder = updraft_testkit::scratch();
        let mut tracee = Tracee::spawn(&mut Command::new(compile(folder.path(), "arena.c", &[])));
        assert_eq!(tracee.run_to_signal(), Some(libc::SIGTRAP));
        tracee.constant.push(CODE..CODE + 4096);
        let image = tracee.vector_state().unwrap().to_vec();
        Self { tracee, interpreter: Interpreter::new(), image, rng: Rng::with_seed(seed) }
    }

    fn load(&mut self, case: &Case) {
        self.tracee.write(CODE, &[&case.bytes[..], &SYSCALL].concat());
        self.interpreter.invalidate(CODE..CODE + 1);
        self.tracee.write(WINDOW, &case.memory);
        self.tracee.set_registers(&case.registers);
        (0..512).for_each(|n| self.image[image_offset(n)] = case.vectors[n]);
        self.image[24..28].copy_from_slice(&case.mxcsr.to_le_bytes());
        let (control, stack) = &case.x87;
        let top = self.rng.u8(..8);
        let occupied = (byte_set(stack.len()) as u8).rotate_left(top.into());
        self.image[..5].copy_from_slice(&[
            *control as u8,
            (control >> 8) as u8,
            0,
            top << 3,
            occupied,
        ]);
        for (slot, bits) in self.image[32..160].chunks_mut(16).zip(stack) {
            slot.copy_from_slice(&bits.to_le_bytes());
        }
        self.image[512] |= 7;
        self.tracee.set_vector_state(&self.image);
    }

    /// The next address and the state, or why the instruction did not finish.
    fn interpret(&mut self, case: &Case, i: &Instruction, way: Way) -> Result<(u64, State), End> {
        let Interpreter { code, memory } = &mut self.interpreter;
        memory.begin_burst(&mut self.tracee, case.registers.general[RSP]);
        let mut m = Machine::new(&case.registers, memory, &mut self.tracee);
        if let (Way::Full, Some(semantics)) = (way, semantics::exact(i)) {
            (m.origin, m.fuel) = (i.mnemonic(), 1000);
            semantics(&mut m, i)?;
            return Ok((m.taken.map_or(i.next_ip(), |taken| taken.0), State::of_machine(&mut m)));
        }
        if way != Way::Full {
            m.float_state();
            m.load(WINDOW, 1).and(m.load(WINDOW + WINDOW_BYTES as u64, 1)).unwrap();
        }
        if way == Way::Blurred {
            blur(&mut m, &mut self.rng);
        }
        let mut branches = Vec::new();
        let next = match (m.run(code, CODE, Limits::branches(1), &mut branches), &branches[..]) {
            (End::Limit, [branch]) if branch.from == CODE => branch.to,
            (End::SystemCall, [])
                if !matches!(
                    i.mnemonic(),
                    Mnemonic::Syscall | Mnemonic::Sysenter | Mnemonic::Int
                ) =>
            {
                i.next_ip()
            }
            (end, _) => return Err(end),
        };
        Ok((next, State::of_machine(&mut m)))
    }

    /// The next address and the state, or the signal.
    fn execute(&mut self, i: &Instruction) -> Result<(u64, State), i32> {
        loop {
            let signal = self.tracee.step().unwrap();
            let registers = self.tracee.registers();
            match signal {
                // Repeated instructions and gathers can stop between elements.
                libc::SIGTRAP
                    if (i.is_string_instruction() || i.is_vsib()) && registers.rip == CODE => {}
                libc::SIGTRAP
                    if !matches!(i.mnemonic(), Mnemonic::Int | Mnemonic::Int1 | Mnemonic::Int3) =>
                {
                    return Ok((registers.rip, State::of_processor(&mut self.tracee, &registers)));
                }
                _ => return Err(signal),
            }
        }
    }

    /// Checks one case. Returns whether the interpreter knew the whole result.
    fn check(&mut self, case: &Case) -> Result<bool, String> {
        let i = decode(&case.bytes);
        self.load(case);
        let claims =
            [Way::Quick, Way::Full, Way::Blurred].map(|way| (way, self.interpret(case, &i, way)));
        // The processor does not get what would change the tracee for good, such as a system call.
        if matches!(claims[0].1, Err(End::SystemCall | End::Unsupported(_))) {
            return Ok(false);
        }
        let truth = self.execute(&i);
        let exact = semantics::exact(&i).is_some() || semantics::does_nothing(&i);
        for (way, claim) in &claims {
            let problem = match (claim, &truth) {
                (Ok((next, _)), Ok((real, _))) if next != real => {
                    Some(format!("goes to {real:x}, not {next:x}"))
                }
                (Ok((_, state)), Ok((_, real))) => state.contradiction(real),
                // The faults of opaque instructions are not modelled, and many need other processors.
                (Ok(_), Err(signal)) => exact.then(|| format!("raises signal {signal}")),
                (Err(End::Unreadable), Ok(_)) if !exact => None,
                (Err(end @ (End::Fault | End::Unreadable | End::Undecodable)), Ok(_)) => {
                    Some(format!("runs, despite {end}"))
                }
                (Err(_), _) => None,
            };
            if let Some(problem) = problem {
                return Err(format!("{:?} {:02x?} ({way:?}): {problem}", i.code(), case.bytes));
            }
        }
        Ok(claims[..2]
            .iter()
            .all(|(_, claim)| claim.as_ref().is_ok_and(|(_, state)| state.is_complete(&i))))
    }
}

/// Forms with full semantics that never give a known result.
fn is_always_unknown(code: iced_x86::Code) -> bool {
    code == iced_x86::Code::Bswap_r16
        || [code.is_jmp_far_indirect(), code.is_call_far_indirect()].contains(&true)
        || matches!(code, iced_x86::Code::Jmp_rm16 | iced_x86::Code::Call_rm16)
}

#[test]
fn every_instruction_agrees_with_the_processor() {
    let rounds = setting("UPDRAFT_TEST_CASES", 24);
    let mut bench = Bench::new(setting("UPDRAFT_TEST_SEED", 1) as u64);
    let mut failures = Vec::new();
    let mut confirmed = BTreeSet::new();
    let (mut forms, mut cases) = (0, 0);
    'forms: for (form, template) in all_forms() {
        let i = decode(&template);
        let computed = semantics::exact(&i).is_some() || semantics::does_nothing(&i);
        let wanted = usize::from(computed && !is_always_unknown(i.code())) * rounds;
        let (mut complete, mut tries) = (0, 0);
        while tries < rounds / 4 || complete < wanted && tries < 40 * rounds {
            let bytes =
                if tries % 8 == 0 { template.clone() } else { vary(&template, &mut bench.rng) };
            let case = Case::new(bytes, &mut bench.rng);
            match bench.check(&case) {
                Ok(known) => complete += usize::from(known),
                Err(failure) => {
                    failures.push(failure);
                    continue 'forms;
                }
            }
            tries += 1;
        }
        if complete < wanted {
            failures.push(format!("{form:?}: only {complete} of {tries} results were known"));
        } else if wanted > 0 {
            confirmed.insert(i.mnemonic());
            forms += 1;
        }
        cases += tries;
    }
    let unconfirmed =
        Mnemonic::values().filter(|m| semantics::covers(*m) && !confirmed.contains(m));
    failures.extend(unconfirmed.map(|mnemonic| format!("{mnemonic:?} has no case")));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    eprintln!("{cases} cases; {forms} forms of {} mnemonics are computed", confirmed.len());
}
