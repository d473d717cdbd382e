//! A child process under `ptrace`.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::{Registers, Span, Thread};

const NT_X86_XSTATE: usize = 0x202;

/// Where `user_regs_struct` keeps the general registers, in encoding order.
const GENERAL: [i32; 16] = {
    use libc::*;
    [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15]
};
type RawRegisters = [u64; size_of::<libc::user_regs_struct>() / 8];

pub(super) struct Tracee {
    child: Child,
    exited: bool,
    memory: File,
    image: Vec<u8>,
    pub(super) constant: Vec<Range<u64>>,
}

impl Tracee {
    /// Starts `command`, stopped at its first instruction.
    pub(super) fn spawn(command: &mut Command) -> Self {
        // SAFETY: the closure makes one system call, which is safe between fork and exec.
        unsafe {
            command.pre_exec(|| match libc::ptrace(libc::PTRACE_TRACEME, 0, 0usize, 0usize) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            });
        }
        let child =
            command.spawn().unwrap_or_else(|error| panic!("cannot trace {command:?}: {error}"));
        assert_eq!(wait(&child), Some(libc::SIGTRAP));
        let memory = File::options().write(true).open(format!("/proc/{}/mem", child.id())).unwrap();
        let tracee =
            Self { child, exited: false, memory, image: vec![0; 16384], constant: Vec::new() };
        tracee.request(libc::PTRACE_SETOPTIONS, 0, libc::PTRACE_O_EXITKILL as usize);
        tracee
    }

    fn request(&self, request: libc::c_uint, address: usize, data: usize) {
        // SAFETY: each caller in this file passes a live buffer of the size that its request needs.
        let result = unsafe { libc::ptrace(request, self.child.id(), address, data) };
        assert_eq!(result, 0, "ptrace {request}: {}", io::Error::last_os_error());
    }

    /// The signal of the next stop, or `None` if the process ended.
    fn next_stop(&mut self) -> Option<i32> {
        let signal = wait(&self.child);
        self.exited = signal.is_none();
        signal
    }

    pub(super) fn step(&mut self) -> Option<i32> {
        self.request(libc::PTRACE_SINGLESTEP, 0, 0);
        self.next_stop()
    }

    pub(super) fn proceed(&self) {
        self.request(libc::PTRACE_CONT, 0, 0);
    }

    pub(super) fn run_to_signal(&mut self) -> Option<i32> {
        self.proceed();
        self.next_stop()
    }

    pub(super) fn interrupt(&mut self) -> Option<i32> {
        // SAFETY: the child has not been reaped, so the id is still its own.
        unsafe { libc::kill(self.child.id() as i32, libc::SIGSTOP) };
        self.next_stop()
    }

    /// Stops the process whenever it is about to run `address`, without changing its code.
    pub(super) fn set_breakpoint(&self, address: Option<u64>) {
        let debug_register = |n: usize| std::mem::offset_of!(libc::user, u_debugreg) + 8 * n;
        if let Some(address) = address {
            self.request(libc::PTRACE_POKEUSER, debug_register(0), address as usize);
        }
        self.request(libc::PTRACE_POKEUSER, debug_register(7), address.is_some().into());
    }

    fn raw_registers(&self) -> RawRegisters {
        let mut raw: RawRegisters = [0; _];
        self.request(libc::PTRACE_GETREGS, 0, raw.as_mut_ptr() as usize);
        raw
    }

    /// Whether the kernel may still change the registers, to restart a system call.
    pub(super) fn is_in_system_call(&self) -> bool {
        self.raw_registers()[libc::ORIG_RAX as usize] as i64 >= 0
    }

    pub(super) fn registers(&self) -> Registers {
        let raw = self.raw_registers();
        let mut all = Registers::default();
        [all.rip, all.rflags, all.fs_base, all.gs_base] =
            [libc::RIP, libc::EFLAGS, libc::FS_BASE, libc::GS_BASE].map(|it| raw[it as usize]);
        all.general = GENERAL.map(|index| raw[index as usize]);
        all
    }

    pub(super) fn set_registers(&self, registers: &Registers) {
        let mut raw = self.raw_registers();
        let special = [
            (libc::RIP, registers.rip),
            (libc::EFLAGS, registers.rflags),
            (libc::FS_BASE, registers.fs_base),
            (libc::GS_BASE, registers.gs_base),
            (libc::ORIG_RAX, u64::MAX),
        ];
        for (index, value) in GENERAL.into_iter().zip(registers.general).chain(special) {
            raw[index as usize] = value;
        }
        self.request(libc::PTRACE_SETREGS, 0, raw.as_ptr() as usize);
    }

    pub(super) fn set_vector_state(&self, image: &[u8]) {
        let mut vector = libc::iovec { iov_base: image.as_ptr() as *mut _, iov_len: image.len() };
        self.request(libc::PTRACE_SETREGSET, NT_X86_XSTATE, &raw mut vector as usize);
    }

    pub(super) fn write(&self, address: u64, bytes: &[u8]) {
        self.memory.write_all_at(bytes, address).unwrap();
    }

    pub(super) fn bytes(&mut self, address: u64, length: usize) -> Vec<u8> {
        let mut buffer = vec![0; length];
        let count = self.read(&[Span { address, length: length as u64 }], &mut buffer);
        buffer.truncate(count);
        buffer
    }

    /// Reads the mappings again. Returns those that were constant and no longer are.
    pub(super) fn refresh_mappings(&mut self) -> Vec<Range<u64>> {
        let maps = fs::read_to_string(format!("/proc/{}/maps", self.child.id())).unwrap();
        let constant = maps.lines().filter_map(|line| {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let (start, end) = fields[0].split_once('-')?;
            let range = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
            (matches!(fields[1], "r--p" | "r-xp") && fields[4] != "0").then_some(range)
        });
        let mut gone = std::mem::replace(&mut self.constant, constant.collect());
        gone.retain(|range| !self.constant.contains(range));
        gone
    }
}

fn wait(child: &Child) -> Option<i32> {
    let mut status = 0;
    // SAFETY: `status` outlives the call.
    assert!(unsafe { libc::waitpid(child.id() as i32, &mut status, 0) } > 0);
    libc::WIFSTOPPED(status).then(|| libc::WSTOPSIG(status))
}

impl Thread for Tracee {
    fn read(&mut self, spans: &[Span], buffer: &mut [u8]) -> usize {
        let local = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        let (pid, count) = (self.child.id() as i32, spans.len() as _);
        // SAFETY: `local` covers `buffer`, and a span has the layout of an `iovec`.
        let read =
            unsafe { libc::process_vm_readv(pid, &local, 1, spans.as_ptr().cast(), count, 0) };
        read.max(0) as usize
    }

    fn vector_state(&mut self) -> Option<&[u8]> {
        let mut vector =
            libc::iovec { iov_base: self.image.as_mut_ptr().cast(), iov_len: self.image.len() };
        self.request(libc::PTRACE_GETREGSET, NT_X86_XSTATE, &raw mut vector as usize);
        Some(&self.image[..vector.iov_len])
    }

    fn has_shadow_stack(&mut self) -> bool {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.contains("shstk")
    }

    fn is_constant(&mut self, address: u64) -> bool {
        self.constant.iter().any(|range| range.contains(&address))
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        if !self.exited {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
