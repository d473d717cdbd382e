//! Tests of the library's public interface.

mod formats;
