//! The profiler of one VM, and its part in garbage collections.

use std::ffi::c_void;

use updraft_runtime::manager::{Collection, Dump, Profiler};

use crate::edge::{self, Context, Opaque, handle, output, required};
use crate::status::guard;
use crate::{UpdraftDump, UpdraftManager, UpdraftStatus};

/// The profiler of one VM or thread. A function is any number that means something to that VM.
pub struct UpdraftProfiler(Profiler);
/// A garbage collection in progress.
pub struct UpdraftCollection(Collection);

impl Opaque for UpdraftProfiler {
    const NAME: &str = "profiler";
    const TAG: [u8; 8] = *b"up.profr";
}

impl Opaque for UpdraftCollection {
    const NAME: &str = "collection";
    const TAG: [u8; 8] = *b"up.collc";
}

/// Describes a function with updraft_dump_*(), or does nothing to leave it out.
///
/// It runs on the manager's thread, or on the one that frees the profiler, and never during a
/// collection. It must not begin one, save, or free a profiler or the manager.
pub type UpdraftDescribe =
    Option<unsafe extern "C" fn(context: *mut c_void, function: u64, dump: *mut UpdraftDump)>;

/// Returns false for a function that died. For one that moved, it stores where it is now.
pub type UpdraftSweep =
    Option<unsafe extern "C" fn(context: *mut c_void, function: *mut u64) -> bool>;

/// Makes a profiler. One that is not `enabled` records nothing until it is reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_profiler_new(
    manager: *const UpdraftManager,
    enabled: bool,
    describe: UpdraftDescribe,
    context: *mut c_void,
    profiler: *mut *mut UpdraftProfiler,
) -> UpdraftStatus {
    guard(|| {
        let manager = &handle(manager)?.0;
        let describe = required(describe)?;
        let profiler = output(profiler, "profiler")?;
        let context = Context::new(context);
        let vm = move |function: u64, dump: &Dump<'_>| {
            UpdraftDump::collect(dump, |dump| describe(context.get(), function, dump))
        };
        let made = if enabled { manager.profiler(vm) } else { manager.disabled_profiler(vm) };
        profiler.write(edge::into_handle(UpdraftProfiler(made)));
        Ok(())
    })
}

/// Waits for the profiler's dump and collections, dumps both of its lists on this thread, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_profiler_free(profiler: *mut UpdraftProfiler) -> UpdraftStatus {
    guard(|| edge::take_handle(profiler).map(drop))
}

/// Switches a profiler on or off, and starts the wait for a periodic save afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_profiler_reset(
    profiler: *const UpdraftProfiler,
    enabled: bool,
) -> UpdraftStatus {
    guard(|| {
        handle(profiler)?.0.reset(enabled);
        Ok(())
    })
}

/// Has the background task dump `function` soon. It never waits for a dump or a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_profiler_mark_hot(
    profiler: *const UpdraftProfiler,
    function: u64,
) -> UpdraftStatus {
    guard(|| {
        handle(profiler)?.0.mark_hot(function);
        Ok(())
    })
}

/// Has `function` dumped when the profiler is freed, unless it turns hot first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_profiler_mark_warm(
    profiler: *const UpdraftProfiler,
    function: u64,
) -> UpdraftStatus {
    guard(|| {
        handle(profiler)?.0.mark_warm(function);
        Ok(())
    })
}

/// Stops a profiler's dumps. It waits for the current function, but not for a save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_collection_begin(
    profiler: *const UpdraftProfiler,
    collection: *mut *mut UpdraftCollection,
) -> UpdraftStatus {
    guard(|| {
        let profiler = &handle(profiler)?.0;
        let collection = output(collection, "collection")?;
        collection.write(edge::into_handle(UpdraftCollection(profiler.begin_collection())));
        Ok(())
    })
}

/// Visits the functions on both of the profiler's lists.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_collection_sweep(
    collection: *const UpdraftCollection,
    update: UpdraftSweep,
    context: *mut c_void,
) -> UpdraftStatus {
    guard(|| {
        let collection = &handle(collection)?.0;
        let update = required(update)?;
        collection.sweep(|mut function| update(context, &raw mut function).then_some(function));
        Ok(())
    })
}

/// Lets dumps resume, and frees the collection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn updraft_collection_end(
    collection: *mut UpdraftCollection,
) -> UpdraftStatus {
    guard(|| edge::take_handle(collection).map(drop))
}
