//! The profiler manager.

use std::ffi::{c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use updraft_io::printable_path;
use updraft_runtime::Problem;
use updraft_runtime::dynamic_ap::{Dialect, Format};
use updraft_runtime::manager::{Manager, Mode, Options, OtherBuild};

use crate::edge::{self, Context, Opaque, bytes, handle, output, required, set_unless_zero, text};
use crate::load::problem_code;
use crate::status::{self, Failure, Outcome, c_string, guard};
use crate::{UPDRAFT_PROBLEM_NONE, UpdraftClock, UpdraftOnSave, UpdraftOutputHook, UpdraftStatus};

/// A save puts all that this process has recorded in the file's place.
pub const UPDRAFT_MODE_OVERWRITE: u32 = 0;
/// A save adds what this process has recorded since its last one. The default.
pub const UPDRAFT_MODE_MERGE: u32 = 1;

/// A save drops the content of a file of another build. The default.
pub const UPDRAFT_OTHER_BUILD_REPLACE: u32 = 0;
/// A save onto a file of another build fails, and leaves the file alone.
pub const UPDRAFT_OTHER_BUILD_REFUSE: u32 = 1;
/// A save onto a file of another build merges by offset regardless.
pub const UPDRAFT_OTHER_BUILD_MERGE: u32 = 2;

/// Owns one live profile and the thread that dumps into it, and saves it as a dynamic `.ap` file.
pub struct UpdraftManager(pub(crate) Manager);

impl Opaque for UpdraftManager {
    const NAME: &str = "manager";
    const TAG: [u8; 8] = *b"up.mangr";
}

/// The settings of a manager.
#[repr(C)]
pub struct UpdraftManagerOptions {
    /// sizeof(UpdraftManagerOptions).
    pub size: usize,
    /// A file that ends in `.ap`, or else a folder, which is created. Required.
    pub output: *const c_char,
    /// The format's version, from 12 to 16. 16 by default.
    pub version: u32,
    /// Methods that were only called, and less often than this, are dropped. 1 by default.
    pub hotness_threshold: u32,
    /// A periodic save needs this many new methods from a profiler. 50 by default.
    pub save_after_methods: u32,
    /// One of UPDRAFT_OTHER_BUILD_*.
    pub other_build: u32,
    /// A periodic save also needs more than this time to have passed since the last. 30,000 by
    /// default.
    pub save_interval_ms: u64,
    /// A larger profile is not written. 100 MiB by default.
    pub max_file_size: u64,
    /// Nothing is written to a disk with less free space. 300 MiB by default.
    pub min_free_space: u64,
    /// The clock that measures the interval between saves.
    pub clock: UpdraftClock,
    /// It is called with the outcome of every save.
    pub on_save: UpdraftOnSave,
    /// Passed to both callbacks.
    pub context: *mut c_void,
}

/// A manager's flags.
#[repr(C)]
pub struct UpdraftManagerFlags {
    /// A profiler was enabled at some time, and the disable flag is off.
    pub enabled: bool,
    /// As set by updraft_manager_set_aot_disabled().
    pub aot_disabled: bool,
    /// The last updraft_manager_check_profiles() had a usable input. The default is true.
    pub profile_compatible: bool,
}

/// Asks for a recompilation, and returns 0 if that worked. `trigger` is 0, for "when idle".
pub type UpdraftRequestAot = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        bundle: *const c_char,
        module: *const c_char,
        trigger: i32,
    ) -> i32,
>;

/// Makes an empty live profile and starts the background task. It handles no signal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_new(
    options: *const UpdraftManagerOptions,
    manager: *mut *mut UpdraftManager,
) -> UpdraftStatus {
    guard(|| {
        let given = edge::sized(options, "options")?;
        let manager = output(manager, "manager")?;
        let mut options = Options::new(edge::path(given.output, "output")?);
        if given.version != 0 {
            let dialect =
                Dialect::ALL.iter().find(|dialect| given.version == u32::from(dialect.version()));
            let unknown =
                || Failure::invalid(format!("no release writes version {}", given.version));
            options.format = Format::new(*dialect.ok_or_else(unknown)?, options.format.width);
        }
        let policies = [OtherBuild::Replace, OtherBuild::Refuse, OtherBuild::Merge];
        options.other_build = edge::choice(given.other_build, &policies, "value of other_build")?;
        set_unless_zero(&mut options.hotness_threshold, given.hotness_threshold);
        set_unless_zero(&mut options.save_after_methods, given.save_after_methods);
        set_unless_zero(&mut options.save_interval, Duration::from_millis(given.save_interval_ms));
        set_unless_zero(&mut options.max_file_size, given.max_file_size);
        set_unless_zero(&mut options.min_free_space, given.min_free_space);
        let context = Context::new(given.context);
        options.clock = context.clock(given.clock);
        options.on_save = context.observer(given.on_save);
        manager.write(edge::into_handle(UpdraftManager(Manager::new(options)?)));
        Ok(())
    })
}

/// Makes the final save, if a profiler was ever enabled, and frees the manager even if that fails.
/// Free the profilers first, or their warm functions are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_finish(manager: *mut UpdraftManager) -> UpdraftStatus {
    guard(|| {
        edge::take_handle(manager)?.0.finish()?;
        Ok(())
    })
}

/// Reads the flags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_flags(
    manager: *const UpdraftManager,
    flags: *mut UpdraftManagerFlags,
) -> UpdraftStatus {
    guard(|| {
        let manager = &handle(manager)?.0;
        output(flags, "flags")?.write(UpdraftManagerFlags {
            enabled: manager.is_enabled(),
            aot_disabled: manager.is_aot_disabled(),
            profile_compatible: manager.is_profile_compatible(),
        });
        Ok(())
    })
}

/// While this flag is set, every profiler ignores marks. What was recorded is still saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_disabled(
    manager: *const UpdraftManager,
    disabled: bool,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.set_disabled(disabled);
        Ok(())
    })
}

/// Stores a flag for the VM's loader of compiled code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_aot_disabled(
    manager: *const UpdraftManager,
    disabled: bool,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.set_aot_disabled(disabled);
        Ok(())
    })
}

/// Takes one of UPDRAFT_MODE_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_mode(
    manager: *const UpdraftManager,
    mode: u32,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.set_mode(edge::choice(mode, &[Mode::Overwrite, Mode::Merge], "mode")?);
        Ok(())
    })
}

/// Gives one of UPDRAFT_MODE_*.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_mode(
    manager: *const UpdraftManager,
    mode: *mut u32,
) -> UpdraftStatus {
    guard(|| {
        let is_merging = handle(manager)?.0.mode() == Mode::Merge;
        output(mode, "mode")?.write(if is_merging {
            UPDRAFT_MODE_MERGE
        } else {
            UPDRAFT_MODE_OVERWRITE
        });
        Ok(())
    })
}

/// The size above which a profile is neither written nor loaded as feedback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_max_file_size(
    manager: *const UpdraftManager,
    bytes: *mut u64,
) -> UpdraftStatus {
    guard(|| {
        output(bytes, "bytes")?.write(handle(manager)?.0.max_file_size());
        Ok(())
    })
}

/// Functions with more bytecode than this are not profiled. The default of 0 means no limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_big_method_limit(
    manager: *const UpdraftManager,
    bytecode_size: u32,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.set_big_method_limit(bytecode_size);
        Ok(())
    })
}

/// The limit on a function's bytecode, or 0 for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_big_method_limit(
    manager: *const UpdraftManager,
    bytecode_size: *mut u32,
) -> UpdraftStatus {
    guard(|| {
        output(bytecode_size, "bytecode_size")?.write(handle(manager)?.0.big_method_limit());
        Ok(())
    })
}

/// Whether a function of this size is over the limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_is_big_method(
    manager: *const UpdraftManager,
    bytecode_size: u32,
    is_big: *mut bool,
) -> UpdraftStatus {
    guard(|| {
        output(is_big, "is_big")?.write(handle(manager)?.0.is_big_method(bytecode_size));
        Ok(())
    })
}

/// Notes that a bytecode file runs, and gives its id. A path's first checksum stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_add_abc(
    manager: *const UpdraftManager,
    path: *const c_char,
    checksum: u32,
    abc: *mut u32,
) -> UpdraftStatus {
    guard(|| {
        output(abc, "abc")?.write(handle(manager)?.0.add_abc(bytes(path, "path")?, checksum)?);
        Ok(())
    })
}

/// The id of a bytecode file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_abc_id(
    manager: *const UpdraftManager,
    path: *const c_char,
    abc: *mut u32,
) -> UpdraftStatus {
    guard(|| {
        let id = handle(manager)?.0.abc_id(bytes(path, "path")?);
        let abc = output(abc, "abc")?;
        abc.write(id.ok_or_else(|| Failure::not_found("no bytecode file has that path"))?);
        Ok(())
    })
}

/// The path of a bytecode file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_abc_path(
    manager: *const UpdraftManager,
    abc: u32,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> UpdraftStatus {
    guard(|| {
        let missing = || Failure::not_found(format!("no bytecode file has the id {abc}"));
        edge::copy_out(
            &handle(manager)?.0.abc_path(abc).ok_or_else(missing)?,
            buffer,
            capacity,
            length,
        )
    })
}

/// Names the application for the request-AOT callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_bundle_name(
    manager: *const UpdraftManager,
    bundle: *const c_char,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.set_bundle_name(text(bundle, "bundle")?);
        Ok(())
    })
}

/// The application's name, which is empty until it is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_bundle_name(
    manager: *const UpdraftManager,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> UpdraftStatus {
    guard(|| edge::copy_out(handle(manager)?.0.bundle_name().as_bytes(), buffer, capacity, length))
}

/// Makes later saves to a folder write `rt_MODULE.ap`. Only the first name that is not empty counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_module_name(
    manager: *const UpdraftManager,
    module: *const c_char,
) -> UpdraftStatus {
    guard(|| Ok(handle(manager)?.0.set_module_name(&text(module, "module")?)?))
}

/// The file that the next save writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_path(
    manager: *const UpdraftManager,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> UpdraftStatus {
    guard(|| {
        edge::copy_out(handle(manager)?.0.path().as_os_str().as_bytes(), buffer, capacity, length)
    })
}

/// Has `hook` called on each output file before this manager first writes it. A file that is missing
/// is created empty first, and the hook then runs again. Saves keep the file's owner, mode and
/// extended attributes. It can be set once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_output_hook(
    manager: *const UpdraftManager,
    hook: UpdraftOutputHook,
    context: *mut c_void,
) -> UpdraftStatus {
    guard(|| Ok(handle(manager)?.0.set_output_hook(Context::new(context).output_hook(hook)?)?))
}

/// Has `request` called after each successful save, once both names are set. Only the first
/// callback that is set is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_set_request_aot(
    manager: *const UpdraftManager,
    request: UpdraftRequestAot,
    context: *mut c_void,
) -> UpdraftStatus {
    guard(|| {
        let manager = &handle(manager)?.0;
        let request = required(request)?;
        let context = Context::new(context);
        manager.set_request_aot(move |bundle, module| {
            request(context.get(), c_string(bundle).as_ptr(), c_string(module).as_ptr(), 0) == 0
        });
        Ok(())
    })
}

/// Calls that callback now. Without it or without both names, it is not `accepted`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_request_aot(
    manager: *const UpdraftManager,
    accepted: *mut bool,
) -> UpdraftStatus {
    guard(|| {
        output(accepted, "accepted")?.write(handle(manager)?.0.request_aot());
        Ok(())
    })
}

/// Loads profile files as a compiler would, and leaves the reasons for those that it skips.
unsafe fn check_profiles(
    manager: &Manager,
    paths: *const *const c_char,
    count: usize,
) -> Outcome<Vec<Option<Problem>>> {
    let paths = edge::array(paths, count, "paths")?.iter().map(|&path| edge::path(path, "a path"));
    let loaded = manager.load(&paths.collect::<Outcome<Vec<_>>>()?);
    let lines = (loaded.skipped.iter())
        .map(|(path, reason)| format!("cannot use {}: {reason}", printable_path(path)));
    if !loaded.skipped.is_empty() {
        status::explain(&lines.collect::<Vec<_>>().join("\n"));
    }
    Ok(loaded.problems)
}

/// Counts the profile files that are intact, of this release and of the running build, and sets the
/// flag `profile_compatible`. If `usable` is less than `count`, updraft_last_error() has a line for
/// each of the others that says why, valid until this thread's next failure or check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_check_profiles(
    manager: *const UpdraftManager,
    paths: *const *const c_char,
    count: usize,
    usable: *mut usize,
) -> UpdraftStatus {
    guard(|| {
        let manager = &handle(manager)?.0;
        let usable = output(usable, "usable")?;
        usable
            .write(check_profiles(manager, paths, count)?.iter().filter(|it| it.is_none()).count());
        Ok(())
    })
}

/// The same check, which stores one of UPDRAFT_PROBLEM_* for each path. `problems` has `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_profile_problems(
    manager: *const UpdraftManager,
    paths: *const *const c_char,
    count: usize,
    problems: *mut u32,
) -> UpdraftStatus {
    guard(|| {
        let found = check_profiles(&handle(manager)?.0, paths, count)?;
        for (index, problem) in found.into_iter().enumerate() {
            let code = problem.map_or(UPDRAFT_PROBLEM_NONE, problem_code);
            output(problems.wrapping_add(index), "problems")?.write(code);
        }
        Ok(())
    })
}

/// The profile to compile `module` from. It moves `rt_MODULE.ap` into `merged_MODULE.ap` and gives
/// that. With neither, it gives the shipped `MODULE.ap`, if `use_baseline`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_collect_module(
    manager: *const UpdraftManager,
    module: *const c_char,
    use_baseline: bool,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> UpdraftStatus {
    guard(|| {
        let found = handle(manager)?.0.collect_module(&text(module, "module")?, use_baseline)?;
        let path = found.ok_or_else(|| Failure::not_found("the module has no profile"))?;
        edge::copy_out(path.as_os_str().as_bytes(), buffer, capacity, length)
    })
}

/// Waits for the dumps that were asked for, except those that a collection holds up, and saves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_save(manager: *const UpdraftManager) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.save()?;
        Ok(())
    })
}

/// Has the background task do the same, and returns at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_request_save(
    manager: *const UpdraftManager,
) -> UpdraftStatus {
    guard(|| {
        handle(manager)?.0.request_save();
        Ok(())
    })
}

/// Requests a save whenever the signal arrives, usually UPDRAFT_DEFAULT_SIGNAL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_manager_save_on_signal(
    manager: *const UpdraftManager,
    signal_number: i32,
) -> UpdraftStatus {
    guard(|| Ok(handle(manager)?.0.save_on_signal(signal_number)?))
}
