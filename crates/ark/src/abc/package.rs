//! App packages (`.hap`, `.hsp`), which are zip archives.

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive};
use updraft_io::ReadError;

use super::AbcFile;
use crate::Text;

/// The most bytecode that one package may unpack to.
const MAX_UNPACKED: usize = 1 << 30;
/// Bytecode deflates to about a quarter.
const MAX_RATIO: usize = 32;

/// A package cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackageError {
    /// The archive is damaged, encrypted or too large.
    #[error("it cannot be unpacked: {0}")]
    Archive(String),
    /// An abc file in it is damaged.
    #[error("its entry {entry} is damaged {cause}")]
    Entry {
        /// The entry's path in the package.
        entry: Text,
        /// What is wrong with it.
        cause: ReadError,
    },
}

/// Whether a file that starts with `head` is a zip archive.
pub fn is_package(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
}

/// Reads each `.abc` entry of a package, with its path there.
pub fn read_package(bytes: &[u8]) -> Result<Vec<(Text, AbcFile)>, PackageError> {
    fn damaged(cause: impl ToString) -> PackageError {
        PackageError::Archive(cause.to_string())
    }
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut room = bytes.len().saturating_mul(MAX_RATIO).clamp(16 << 20, MAX_UNPACKED);
    let mut files = Vec::new();
    for header in archive.entries() {
        let header = header.map_err(damaged)?;
        let entry = Text::from(header.file_path().as_bytes());
        if !entry.ends_with(b".abc") {
            continue;
        }
        if header.uncompressed_size_hint() > room as u64 {
            return Err(damaged("its bytecode exceeds the limit of 32 times its size, or 1 GiB"));
        }
        let size = header.uncompressed_size_hint() as usize;
        room -= size;
        // An abc file has its own checksum, which makes the archive's redundant.
        let packed = archive.get_entry(header.wayfinder()).map_err(damaged)?.data();
        let content = match header.compression_method() {
            CompressionMethod::STORE => packed[..size.min(packed.len())].to_vec(),
            CompressionMethod::DEFLATE => {
                decompress_to_vec_with_limit(packed, size).map_err(damaged)?
            }
            _ => return Err(damaged(format_args!("{entry} is neither stored nor deflated"))),
        };
        match AbcFile::from_bytes(content) {
            Ok(file) => files.push((entry, file)),
            Err(cause) => return Err(PackageError::Entry { entry, cause }),
        }
    }
    Ok(files)
}
