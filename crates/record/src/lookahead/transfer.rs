//! Completes a blocking transfer that a stop cut short.
//!
//! A large write to a pipe or socket returns early when its thread is stopped, and many programs
//! never expect that. So the thread stays traced, repeats the call for the rest, and then gets its
//! registers back with the full count.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use libc::user_regs_struct;
use updraft_interpreter::Span;

use super::repair::{self, SYSCALL_LENGTH};
use crate::procfs;
use crate::sys::process::{self, Stop};
use crate::sys::ptrace;

/// Linux moves at most this much in one call, stop or no stop.
const MAX_TRANSFER: u64 = 0x7fff_f000;

pub(super) struct Transfer {
    original: user_regs_struct,
    /// The call for one piece, less its address and length.
    template: user_regs_struct,
    /// What is left, last piece first.
    pieces: Vec<Span>,
    done: u64,
}

impl Transfer {
    /// The rest of the call that has just returned to `saved`, if it would have gone on but for us.
    pub(super) fn cut_short(tid: u32, saved: &user_regs_struct) -> Option<Self> {
        let (call, done) = (saved.orig_rax as i64, saved.rax);
        if !(1..MAX_TRANSFER).contains(&done) {
            return None;
        }
        let (file, buffer) = (saved.rdi as u32, Span { address: saved.rsi, length: saved.rdx });
        let has = |flags: u64, flag: i32| flags & flag as u64 != 0;
        let mut template = user_regs_struct { rax: call as u64, ..*saved };
        let mut pieces = match call {
            libc::SYS_write | libc::SYS_read => vec![buffer],
            libc::SYS_getrandom => vec![Span { address: saved.rdi, length: saved.rsi }],
            libc::SYS_sendto if !has(saved.r10, libc::MSG_DONTWAIT | libc::MSG_FASTOPEN) => {
                vec![buffer]
            }
            libc::SYS_recvfrom
                if has(saved.r10, libc::MSG_WAITALL)
                    && !has(saved.r10, libc::MSG_DONTWAIT | libc::MSG_PEEK) =>
            {
                vec![buffer]
            }
            libc::SYS_writev => {
                template.rax = libc::SYS_write as u64;
                read_vectors(tid, saved.rsi, saved.rdx)?
            }
            libc::SYS_sendmsg if !has(saved.rdx, libc::MSG_DONTWAIT | libc::MSG_FASTOPEN) => {
                // Control messages went with the first byte. The vectors follow the peer's name.
                template = user_regs_struct {
                    rax: libc::SYS_sendto as u64,
                    r10: saved.rdx,
                    r8: 0,
                    r9: 0,
                    ..*saved
                };
                let vectors = read_vectors(tid, saved.rsi.checked_add(16)?, 1)?[0];
                read_vectors(tid, vectors.address, vectors.length)?
            }
            _ => return None,
        };
        pieces.reverse();
        let mut transfer = Self { original: *saved, template, pieces, done: 0 };
        transfer.advance(done);
        let is_incomplete = !transfer.pieces.is_empty();
        (is_incomplete && (call == libc::SYS_getrandom || waits_for_all(tid, file, call)))
            .then_some(transfer)
    }

    /// Sends the thread back to its `syscall` instruction, with the arguments for the next piece.
    pub(super) fn resume(&self, stop: Stop) {
        let Span { address, length } = self.pieces[self.pieces.len() - 1];
        let mut next = self.template;
        if next.rax == libc::SYS_getrandom as u64 {
            (next.rdi, next.rsi) = (address, length);
        } else {
            (next.rsi, next.rdx) = (address, length);
        }
        next.rip -= SYSCALL_LENGTH;
        // Both fail only if the thread was killed.
        let _ = stop.set_registers(next);
        stop.run_to_system_call();
    }

    /// Handles the next stop of the thread. Returns true if the thread can be released.
    pub(super) fn step(&mut self, stop: Stop, must_end: bool) -> bool {
        let Ok(registers) = stop.registers() else { return true };
        let result = registers.rax as i64;
        if stop.is_at_system_call() && result == -i64::from(libc::ENOSYS) {
            stop.run_to_system_call();
            return false;
        }
        if stop.is_at_system_call() {
            self.advance(result.max(0) as u64);
            let can_go_on = result > 0 || repair::was_interrupted(result);
            if can_go_on && !self.pieces.is_empty() && !must_end {
                self.resume(stop);
                return false;
            }
        } else if !must_end
            && (stop.is_ours()
                || (stop.signal() != 0 && !procfs::has_handler(stop.tid, stop.signal())))
        {
            // Untraced, the call would have noticed neither our request nor an ignored signal.
            stop.run_to_system_call();
            return false;
        }
        let _ = stop.set_registers(user_regs_struct { rax: self.done, ..self.original });
        true
    }

    fn advance(&mut self, mut count: u64) {
        self.done += count;
        while let Some(piece) = self.pieces.last_mut() {
            let step = count.min(piece.length);
            *piece =
                Span { address: piece.address.wrapping_add(step), length: piece.length - step };
            count -= step;
            if piece.length > 0 {
                break;
            }
            self.pieces.pop();
        }
    }
}

/// Whether `call` on this descriptor goes on until it has moved every byte.
fn waits_for_all(tid: u32, file: u32, call: i64) -> bool {
    let Ok(metadata) = fs::metadata(format!("/proc/{tid}/fd/{file}")) else { return false };
    let kind = metadata.file_type();
    let is_terminal =
        kind.is_char_device() && matches!(libc::major(metadata.rdev()), 4 | 5 | 136..=143);
    let blocks =
        || procfs::open_flags(tid, file).is_some_and(|flags| flags & libc::O_NONBLOCK == 0);
    match call {
        // `/dev/zero`, `/dev/random` and `/dev/urandom`.
        libc::SYS_read => {
            kind.is_char_device()
                && [5, 8, 9].map(|minor| libc::makedev(1, minor)).contains(&metadata.rdev())
        }
        libc::SYS_recvfrom => blocks() && process::is_stream_socket(tid, file),
        _ => (kind.is_fifo() || kind.is_socket() || is_terminal) && blocks(),
    }
}

fn read_vectors(tid: u32, address: u64, count: u64) -> Option<Vec<Span>> {
    let mut vectors = vec![[[0; 8]; 2]; count.min(libc::UIO_MAXIOV as u64) as usize];
    let bytes = vectors.as_flattened_mut().as_flattened_mut();
    let length = bytes.len();
    let read = ptrace::read_memory(tid, &[Span { address, length: length as u64 }], bytes).ok()?;
    let span = |[address, length]: [[u8; 8]; 2]| Span {
        address: u64::from_ne_bytes(address),
        length: u64::from_ne_bytes(length),
    };
    (read == length).then(|| vectors.into_iter().map(span).collect())
}
