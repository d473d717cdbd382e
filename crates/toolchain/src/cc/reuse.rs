//! Spares a script, or a build that cleans first, from compiling the same objects again.
//!
//! With gcc, and with clang under LTO, a new layout changes only the link. An incremental build
//! notices that by itself.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Call, split_words};
use crate::error::cannot;
use crate::{Error, files};

/// The starts of the options with which a compiler writes or reads more than it tells.
const HAS_OTHER_FILES: [&str; 6] =
    ["-fmodule", "-gsplit-dwarf", "-fstack-usage", "-fcallgraph-info", "-fdump-", "-save-temps"];

/// The object that one command has made under the current flags.
pub(super) struct Kept<'a> {
    call: &'a Call<'a>,
    object: PathBuf,
    /// This file's time is the start of the compilation.
    stamp: PathBuf,
}

impl<'a> Kept<'a> {
    /// `None` unless the command makes one object and nothing else that the build could need.
    pub(super) fn of(call: &'a Call) -> Option<Self> {
        let Call { plan, compiler, invocation, folder } = call;
        let mut words = invocation.arguments.iter().map(|word| word.as_encoded_bytes());
        let has_others =
            words.any(|word| HAS_OTHER_FILES.iter().any(|it| word.starts_with(it.as_bytes())));
        let is_plain =
            invocation.generates_code && !invocation.links && invocation.outputs.len() == 1;
        let object =
            plan.kept_objects().join(files::digest((compiler, &invocation.arguments, folder)));
        let stamp = object.with_extension("stamp");
        (is_plain && !has_others && plan.stage.is_mapped()).then_some(Self { call, object, stamp })
    }

    /// Writes the command's outputs, if it has run before and nothing that it reads has changed.
    /// Otherwise the caller compiles, and then calls [`keep`](Self::keep).
    pub(super) fn restore(&self) -> Result<bool, Error> {
        let output = &self.call.invocation.outputs[0];
        if self.object.exists() && self.has_old_inputs() == Some(true) && self.write_dependencies()
        {
            fs::copy(&self.object, output).map_err(cannot("write", output))?;
            return Ok(true);
        }
        files::remove(&self.object)?;
        files::write(&self.stamp, b"\n").map(|()| false)
    }

    pub(super) fn keep(&self) -> Result<(), Error> {
        let output = &self.call.invocation.outputs[0];
        if self.is_gcc() || files::starts_with(output, files::BITCODE) {
            files::copy_over(output, &self.object)?;
        }
        Ok(())
    }

    /// The preprocessor lists the files that it reads, as a rule for make.
    fn has_old_inputs(&self) -> Option<bool> {
        let rule = self.run(&self.call.invocation.arguments_for(0)?, &["-M", "-MT", "rule"])?;
        let changed = |path: &Path| path.metadata().ok().map(|it| (it.ctime(), it.ctime_nsec()));
        let started = changed(&self.stamp)?;
        let words = split_words(rule.strip_prefix(b"rule:")?);
        let mut inputs = words.iter().filter(|word| *word != "\n");
        Some(inputs.all(|input| changed(input.as_ref()).is_some_and(|time| time < started)))
    }

    /// The first passes alone write the dependency file that the command asks for.
    fn write_dependencies(&self) -> bool {
        let arguments = &self.call.invocation.arguments;
        let asks = |word: &OsString| {
            ["-M", "-Wp,-M"].iter().any(|it| word.as_encoded_bytes().starts_with(it.as_bytes()))
        };
        // With -E, gcc would name another target in it.
        let early_end = if self.is_gcc() { "-fsyntax-only" } else { "-E" };
        !arguments.iter().any(asks) || self.run(arguments, &[early_end]).is_some()
    }

    fn is_gcc(&self) -> bool {
        self.call.plan.gcc.is_some()
    }

    fn run(&self, arguments: &[OsString], first: &[&str]) -> Option<Vec<u8>> {
        let mut command = Command::new(self.call.compiler);
        command
            .args(first)
            .args((!self.is_gcc()).then_some("-Qunused-arguments"))
            .args(arguments)
            .stdin(Stdio::null());
        command.output().ok().filter(|it| it.status.success()).map(|it| it.stdout)
    }
}
