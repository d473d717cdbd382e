//! Signals, kills and several processes. Each test starts copies of itself to play the VMs.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use updraft_runtime::manager::{Manager, Profiler};
use updraft_runtime::saver::{Method, Options, Saver};
use updraft_runtime::{DEFAULT_SIGNAL, SaveObserver};
use updraft_testkit::{run, scratch};

use crate::saver::SITES;
use crate::{PATIENCE, manager_options, plain_profiler, taken, visits};

const FOLDER_VARIABLE: &str = "UPDRAFT_TEST_VM_FOLDER";
const METHODS: usize = 20;

struct Vm {
    saver: Saver,
    methods: Vec<Arc<Method>>,
    profiler: Profiler,
    manager: Manager,
}

impl Vm {
    /// `None` in the test itself.
    fn of_this_process(on_save: Option<SaveObserver>) -> Option<Self> {
        let folder = PathBuf::from(std::env::var_os(FOLDER_VARIABLE)?);
        let mut options = Options::new(folder.join("static.ap"));
        options.on_save = on_save.clone();
        let saver = Saver::new(options).unwrap();
        let add = |offset| saver.add_method(saver.track_file("a.abc"), offset, 1, SITES);
        let methods = (0..METHODS as u32).map(add).collect();
        let mut options = manager_options(&folder);
        options.on_save = on_save;
        let manager = Manager::new(options).unwrap();
        Some(Self { saver, methods, profiler: plain_profiler(&manager), manager })
    }

    fn count(&self) {
        self.methods.iter().for_each(|method| method.branch(8).unwrap().record(true));
    }

    fn mark(&self) {
        (0..METHODS as u64).for_each(|id| self.profiler.mark_hot(id));
    }

    fn count_and_save(&self) {
        self.count();
        self.saver.save().unwrap();
    }

    fn mark_and_save(&self) {
        self.mark();
        self.manager.save().unwrap();
    }
}

fn wait_for_end_of_input() {
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(test: &str, folder: &Path) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", &format!("processes::{test}"), "--nocapture"])
            .env(FOLDER_VARIABLE, folder);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// What follows `word` in the next line that has it.
    fn hear(&mut self, word: &str) -> String {
        let mut lines = (&mut self.output).lines().map(Result::unwrap);
        lines
            .find_map(|line| Some(line.split_once(word)?.1.trim().to_owned()))
            .expect("the VM ended")
    }

    fn signal(&self) {
        run(Command::new("sh").args(["-c", &format!("kill -{DEFAULT_SIGNAL} {}", self.child.id())]));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The count that every method has in each file. A torn or half-merged file has none.
fn counts(folder: &Path) -> (u64, u64) {
    let counted = taken(&folder.join("static.ap"));
    let visited: Vec<u64> =
        visits(&folder.join("modules.ap")).iter().map(|it| it.1.into()).collect();
    assert_eq!([&counted, &visited], [&[counted[0]; METHODS], &[visited[0]; METHODS]]);
    (counted[0], visited[0])
}

#[test]
fn the_signal_saves_an_idle_process() {
    if let Some(vm) = Vm::of_this_process(Some(Arc::new(|_| println!("saved")))) {
        vm.saver.save_on_signal(DEFAULT_SIGNAL).unwrap();
        vm.manager.save_on_signal(DEFAULT_SIGNAL).unwrap();
        vm.count();
        vm.mark();
        println!("ready");
        std::thread::sleep(PATIENCE);
        std::process::exit(1);
    }
    let folder = scratch();
    let mut vm = Process::start("the_signal_saves_an_idle_process", folder.path());
    vm.hear("ready");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
    let sent = Instant::now();
    vm.signal();
    vm.hear("saved");
    vm.hear("saved");
    eprintln!("both files were saved {:?} after starting kill", sent.elapsed());
    assert_eq!(counts(folder.path()), (1, 1));
    assert_eq!(vm.child.try_wait().unwrap(), None);
}

#[test]
fn no_signal_is_handled_unless_asked_for() {
    if let Some(_vm) = Vm::of_this_process(None) {
        println!("ready");
        return wait_for_end_of_input();
    }
    let folder = scratch();
    let mut vm = Process::start("no_signal_is_handled_unless_asked_for", folder.path());
    vm.hear("ready");
    vm.signal();
    assert_eq!(vm.child.wait().unwrap().signal(), Some(DEFAULT_SIGNAL));
}

#[test]
fn eight_processes_give_exact_totals() {
    const ROUNDS: u64 = 25;
    if let Some(vm) = Vm::of_this_process(None) {
        println!("ready");
        wait_for_end_of_input();
        for _ in 0..ROUNDS {
            vm.count_and_save();
            vm.mark_and_save();
        }
        return;
    }
    let folder = scratch();
    let mut vms =
        [(); 8].map(|()| Process::start("eight_processes_give_exact_totals", folder.path()));
    vms.iter_mut().for_each(|vm| drop(vm.hear("ready")));
    vms.iter_mut().for_each(|vm| drop(vm.child.stdin.take()));
    vms.iter_mut().for_each(|vm| assert!(vm.child.wait().unwrap().success()));
    assert_eq!(counts(folder.path()), (8 * ROUNDS, 8 * ROUNDS));
}

#[test]
fn a_thousand_kills_never_tear_a_file() {
    if let Some(vm) = Vm::of_this_process(None) {
        let start = Instant::now();
        vm.count_and_save();
        vm.mark_and_save();
        println!("took {}", start.elapsed().as_micros());
        std::thread::scope(|scope| {
            scope.spawn(|| {
                loop {
                    vm.count_and_save()
                }
            });
            scope.spawn(|| {
                loop {
                    vm.mark_and_save()
                }
            });
            wait_for_end_of_input();
            std::process::exit(1)
        });
    }
    let (folder, mut rng) = (scratch(), fastrand::Rng::with_seed(8));
    let (mut before, mut during_write) = ((0, 0), 0);
    for _ in 0..1000 {
        let mut vm = Process::start("a_thousand_kills_never_tear_a_file", folder.path());
        let two_saves: u64 = vm.hear("took").parse().unwrap();
        std::thread::sleep(Duration::from_micros(rng.u64(..=two_saves.min(10_000))));
        drop(vm);
        let after = counts(folder.path());
        assert!(after.0 > before.0 && after.1 > before.1, "{before:?} became {after:?}");
        before = after;
        let is_staged = |name| folder.path().join(name).exists();
        during_write += u32::from(is_staged("static.ap.saving") || is_staged("modules.ap.saving"));
    }
    eprintln!("{during_write} kills came between the start of a write and its rename");
    assert!(during_write > 0);
    assert!(std::fs::read_dir(&folder).unwrap().count() <= 6, "kills left litter");
}
