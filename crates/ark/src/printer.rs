//! Buffered text output. Dumps reach hundreds of megabytes, where `write!` would dominate.

use std::fmt::Arguments;
use std::io::{self, Write};

use crate::Text;

const FLUSH_AT: usize = 128 << 10;

pub(crate) struct Printer<'a> {
    buffer: Vec<u8>,
    sink: &'a mut dyn Write,
    /// The sink's first error, after which nothing more is written.
    status: io::Result<()>,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write) -> Self {
        Self { buffer: Vec::with_capacity(2 * FLUSH_AT), sink, status: Ok(()) }
    }

    #[inline]
    pub(crate) fn raw(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// Prints each of `items`, with `separator` between them.
    #[inline]
    pub(crate) fn join<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if self.status.is_err() {
                return;
            }
            if index > 0 {
                self.raw(separator.as_bytes());
            }
            print(self, item);
            if self.buffer.len() >= FLUSH_AT {
                self.flush();
            }
        }
    }

    /// Prints each of `items`.
    #[inline]
    pub(crate) fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        print: impl FnMut(&mut Self, T),
    ) {
        self.join(items, "", print);
    }

    fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.sink.write_all(&self.buffer);
        }
        self.buffer.clear();
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.flush();
        self.status
    }
}

/// Something that [`put!`] can print.
pub(crate) trait Piece {
    fn put(self, out: &mut Printer);
}

impl Piece for &str {
    #[inline]
    fn put(self, out: &mut Printer) {
        out.raw(self.as_bytes());
    }
}

/// The bytes as they are, since a dump is a file format.
impl Piece for &Text {
    #[inline]
    fn put(self, out: &mut Printer) {
        out.raw(self);
    }
}

impl Piece for Arguments<'_> {
    fn put(self, out: &mut Printer) {
        // Writing to memory cannot fail.
        let _ = out.buffer.write_fmt(self);
    }
}

macro_rules! decimal_pieces {
    ($($number:ty),*) => {$(
        impl Piece for $number {
            #[inline]
            fn put(self, out: &mut Printer) {
                out.raw(itoa::Buffer::new().format(self).as_bytes());
            }
        }
    )*};
}
decimal_pieces!(u8, u32, i32, u64, usize);

/// Prints each [`Piece`] in turn.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::printer::Piece::put($piece, $out);)+
    }};
}
pub(crate) use put;
