//! Keeps a mistyped output, such as a source file's name, from destroying that file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use updraft_toolchain::{copy_file, shown};

use crate::Error;
use crate::error::cannot;

/// Puts `program` at `output`. `warn` hears where a file that was there and is no program has gone.
pub(crate) fn write_result(
    program: &Path,
    output: &Path,
    warn: impl FnOnce(String),
) -> Result<(), Error> {
    // If the folder cannot be made, the copy fails and says why.
    let _ = fs::create_dir_all(output.parent().unwrap_or(output));
    if let Some(copy) = save_unless_program(output)? {
        let (output, copy) = (shown(output), shown(&copy));
        warn(format!("{output} was not a program, so its content is kept as {copy}"));
    }
    Ok(copy_file(program, output)?)
}

/// Copies the file at `output` to a free name beside it, unless it is empty or a program.
fn save_unless_program(output: &Path) -> Result<Option<PathBuf>, Error> {
    if !output.is_file() {
        return Ok(None);
    }
    let mut header = Vec::new();
    let read = File::open(output).and_then(|file| file.take(18).read_to_end(&mut header));
    read.map_err(cannot("read", output))?;
    // The last two bytes are `e_type`, which is `ET_EXEC` or `ET_DYN` in either byte order.
    if let [] | [0x7f, b'E', b'L', b'F', .., 2 | 3, 0] | [0x7f, b'E', b'L', b'F', .., 0, 2 | 3] =
        header[..]
    {
        return Ok(None);
    }
    let mut names = (1..u32::MAX).map(|number| output.with_added_extension(format!("old{number}")));
    let copy = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::copy(output, &copy).map_err(cannot("write", &copy))?;
    Ok(Some(copy))
}
