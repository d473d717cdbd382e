//! The manager's scheduler, compiled against loom, which tries the interleavings of each scenario.
//!
//! loom fails a scenario that deadlocks. A lost request shows as a deadlock too, because each
//! scenario waits for its results before anything could drain the lists another way.

#[allow(dead_code, reason = "the scenarios use only the calls that can race")]
#[path = "../../src/manager/scheduler.rs"]
mod scheduler;

mod sync {
    pub(crate) use loom::sync::{Condvar, Mutex, MutexGuard};

    pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use loom::thread::{self, JoinHandle};
use scheduler::{Dumped, Period, ProfilerId, Scheduler, Work};
use sync::{Condvar, Mutex, lock};

/// loom fails a scenario in which a dump and a change to the heap are not ordered.
#[derive(Default)]
struct Vm {
    heap: loom::cell::UnsafeCell<()>,
    is_destroyed: AtomicBool,
}

// SAFETY: the cell holds no data. It exists for loom to watch.
#[allow(unsafe_code)]
unsafe impl Sync for Vm {}

#[derive(Default)]
struct Seen {
    dumped: Vec<u64>,
    saved: Vec<u64>,
    /// Stands for a slow disk, or for a lock that another process holds.
    holds_saves: bool,
}

struct Recorder {
    seen: Mutex<Seen>,
    changed: Condvar,
    seconds: AtomicU64,
}

impl Work for Recorder {
    type Vm = Arc<Vm>;

    fn dump(&self, vm: &Arc<Vm>, function: u64, must_stop: &dyn Fn() -> bool) -> Dumped {
        vm.heap.with(|_| ());
        if must_stop() {
            return Dumped::Interrupted;
        }
        lock(&self.seen).dumped.push(function);
        self.changed.notify_all();
        vm.heap.with(|_| assert!(!vm.is_destroyed.load(Relaxed), "dumped a destroyed profiler"));
        Dumped::NewMethod
    }

    fn save(&self) {
        let mut seen = lock(&self.seen);
        while seen.holds_saves {
            seen = self.changed.wait(seen).unwrap();
        }
        seen.saved = seen.dumped.clone();
        self.changed.notify_all();
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.seconds.fetch_add(1, Relaxed))
    }
}

#[derive(Clone)]
struct World(Arc<Scheduler<Recorder>>);

impl World {
    fn profiler(&self) -> (ProfilerId, Arc<Vm>) {
        let vm = Arc::new(Vm::default());
        (self.0.register(vm.clone()), vm)
    }

    fn spawn(&self, run: impl FnOnce(&Self) + Send + 'static) -> JoinHandle<()> {
        let world = self.clone();
        thread::spawn(move || run(&world))
    }

    fn collect(&self, id: ProfilerId, vm: &Vm) {
        self.0.begin_collection(id);
        vm.heap.with_mut(|_| ());
        self.0.end_collection(id);
    }

    fn destroy(&self, id: ProfilerId, vm: &Vm) {
        self.0.destroy(id);
        vm.heap.with_mut(|_| vm.is_destroyed.store(true, Relaxed));
    }

    fn wait_until(&self, condition: impl Fn(&Seen) -> bool) {
        let mut seen = lock(&self.0.work.seen);
        while !condition(&seen) {
            seen = self.0.work.changed.wait(seen).unwrap();
        }
    }
}

const NEVER: u32 = u32::MAX;

/// Runs `scenario` beside the task, and requires that each of `functions` was dumped exactly once.
fn check(save_after: u32, functions: &'static [u64], scenario: fn(&World)) {
    let mut model = loom::model::Builder::new();
    // LOOM_MAX_PREEMPTIONS searches deeper.
    model.preemption_bound.get_or_insert(2);
    let runs = Arc::new(AtomicU64::new(0));
    let counted = runs.clone();
    model.check(move || {
        counted.fetch_add(1, Relaxed);
        let (seen, changed, seconds) = (Mutex::default(), Condvar::new(), 0.into());
        let period = Period { methods: save_after, interval: Duration::ZERO };
        let world = World(Arc::new(Scheduler::new(Recorder { seen, changed, seconds }, period)));
        let task = world.spawn(|world| world.0.run_task());
        scenario(&world);
        world.0.close();
        task.join().unwrap();
        let mut dumped = lock(&world.0.work.seen).dumped.clone();
        dumped.sort();
        assert_eq!(dumped, functions);
    });
    eprintln!("{} interleavings", runs.load(Relaxed));
}

#[test]
fn requests_from_two_vms_are_never_lost() {
    check(NEVER, &[1, 2, 3], |world| {
        let [(first, _), (second, _)] = [world.profiler(), world.profiler()];
        let other = world.spawn(move |world| world.0.mark_hot(second, 3));
        world.0.mark_hot(first, 1);
        world.0.mark_hot(first, 2);
        world.wait_until(|seen| seen.dumped.len() == 3);
        other.join().unwrap();
    });
}

#[test]
fn a_collection_excludes_dumps_and_they_resume() {
    check(NEVER, &[1, 2], |world| {
        let (id, vm) = world.profiler();
        let collector = world.spawn(move |world| world.collect(id, &vm));
        world.0.mark_hot(id, 1);
        world.0.mark_hot(id, 2);
        world.wait_until(|seen| seen.dumped.len() == 2);
        collector.join().unwrap();
    });
}

#[test]
fn a_destroyed_profiler_is_never_dumped() {
    check(1, &[1, 2, 3], |world| {
        let (id, vm) = world.profiler();
        let signal = world.spawn(|world| world.0.force_save());
        world.0.mark_hot(id, 1);
        world.0.mark_warm(id, 3);
        world.0.mark_hot(id, 2);
        world.destroy(id, &vm);
        signal.join().unwrap();
    });
}

#[test]
fn destruction_waits_for_a_collection() {
    check(NEVER, &[1], |world| {
        let (id, vm) = world.profiler();
        world.0.mark_hot(id, 1);
        world.0.begin_collection(id);
        let heap = vm.clone();
        let collector = world.spawn(move |world| {
            heap.heap.with_mut(|_| ());
            world.0.end_collection(id);
        });
        world.destroy(id, &vm);
        collector.join().unwrap();
    });
}

#[test]
fn a_forced_save_gets_the_hot_functions_despite_a_collection() {
    check(NEVER, &[1], |world| {
        let (id, vm) = world.profiler();
        let collector = world.spawn(move |world| world.collect(id, &vm));
        world.0.mark_hot(id, 1);
        world.0.force_save();
        world.wait_until(|seen| seen.saved == [1]);
        collector.join().unwrap();
    });
}

#[test]
fn a_periodic_save_and_a_waiting_caller_get_along_with_a_collection() {
    check(1, &[1], |world| {
        let (id, vm) = world.profiler();
        let collector = world.spawn(move |world| world.collect(id, &vm));
        world.0.mark_hot(id, 1);
        world.0.catch_up();
        world.wait_until(|seen| seen.saved == [1]);
        collector.join().unwrap();
    });
}

#[test]
fn a_collection_never_waits_for_a_save() {
    check(1, &[1], |world| {
        let (id, vm) = world.profiler();
        lock(&world.0.work.seen).holds_saves = true;
        world.0.mark_hot(id, 1);
        world.collect(id, &vm);
        lock(&world.0.work.seen).holds_saves = false;
        world.0.work.changed.notify_all();
        world.wait_until(|seen| seen.saved == [1]);
    });
}
