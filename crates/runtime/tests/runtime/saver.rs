use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Arc, mpsc};

use updraft_ark::static_ap::Receiver;
use updraft_io::FileLock;
use updraft_runtime::saver::{Method, Mode, Options, Saver, Sites};
use updraft_testkit::{assert_mentions, scratch};

use crate::{ManualClock, PATIENCE, static_profile, taken};

pub(crate) const SITES: Sites = Sites::new().calls(&[4]).branches(&[8]).throws(&[12]);

fn start(path: &Path, adjust: impl FnOnce(&mut Options)) -> (Saver, Arc<Method>) {
    let mut options = Options::new(path);
    adjust(&mut options);
    let saver = Saver::new(options).unwrap();
    let method = saver.add_method(saver.track_file("a.abc"), 700, 600, SITES);
    (saver, method)
}

fn take_branch(method: &Method, times: u64) {
    method.branch(8).unwrap().add(times, 0);
}

#[test]
fn runs_add_up_or_replace_each_other() {
    for (mode, expected) in [(Mode::Accumulate, 14), (Mode::Replace, 7)] {
        let folder = scratch();
        let path = folder.path().join("new/profile.ap");
        for _ in 0..2 {
            let (saver, method) = start(&path, |options| options.mode = mode);
            take_branch(&method, 3);
            saver.save().unwrap();
            take_branch(&method, 4);
        }
        assert_eq!(taken(&path), [expected]);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn only_a_change_causes_a_write() {
    let folder = scratch();
    let (saver, method) = start(&folder.path().join("profile.ap"), |_| {});
    let call = || method.call(4).unwrap().record(saver.file("a.abc"), 1);
    let changes: [&dyn Fn(); 5] =
        [&|| {}, &call, &call, &|| take_branch(&method, 1), &|| method.throw(12).unwrap().record()];
    for change in changes {
        change();
        assert_eq!([saver.save().unwrap().len(), saver.save().unwrap().len()], [1, 0]);
    }
}

#[test]
fn threads_that_record_during_saves_lose_nothing() {
    let folder = scratch();
    let path = folder.path().join("profile.ap");
    let (saver, method) = start(&path, |_| {});
    let file = saver.file("a.abc");
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let (saver, method) = (&saver, &method);
            scope.spawn(move || {
                for round in 0..20_000 {
                    method.branch(8).unwrap().record(round % 4 == 0);
                    method.call(4).unwrap().record(file, 1 + (thread + round) % 4);
                    if round % 5000 == 0 {
                        saver.save().unwrap();
                    }
                }
            });
        }
    });
    saver.finish().unwrap();
    let saved = &static_profile(&path).files[&0].methods[&700];
    assert_eq!((saved.branches[0].taken, saved.branches[0].not_taken), (20_000, 60_000));
    assert_eq!(saved.inline_caches[0].slots, [1, 2, 3, 4].map(|class| Receiver { class, file: 0 }));
}

#[test]
fn a_failed_save_keeps_the_file_and_the_data() {
    for (mode, expected) in [(Mode::Accumulate, 111), (Mode::Replace, 11)] {
        let folder = scratch();
        let (path, obstacle) = (folder.path().join("p.ap"), folder.path().join("p.ap.saving"));
        let (other, method) = start(&path, |_| {});
        take_branch(&method, 100);
        other.finish().unwrap();

        let (saver, method) = start(&path, |options| options.mode = mode);
        take_branch(&method, 11);
        fs::create_dir(&obstacle).unwrap();
        assert_mentions(&saver.save().unwrap_err().to_string(), &["cannot write", "p.ap"]);
        assert_eq!(taken(&path), [100]);
        fs::remove_dir(&obstacle).unwrap();
        saver.finish().unwrap();
        assert_eq!(taken(&path), [expected]);
    }
}

#[test]
fn another_build_or_damage_is_discarded_and_said_so() {
    let folder = scratch();
    let path = folder.path().join("profile.ap");
    fs::write(&path, ".ap\0").unwrap();
    for (context, reason) in [("a.abc*01", "offset"), ("a.abc*02", "checksum")] {
        let (saver, method) = start(&path, |options| options.class_context = context.into());
        take_branch(&method, 5);
        assert_mentions(saver.finish().unwrap()[0].discarded.as_ref().unwrap(), &[reason]);
        assert_eq!(taken(&path), [5]);
    }
}

#[test]
fn files_can_have_profiles_of_their_own() {
    let folder = scratch();
    let [main, own] = ["main.ap", "own.ap"].map(|name| folder.path().join(name));
    let (saver, _) = start(&main, |options| {
        (options.boot_context, options.class_context) = ("boot*01".into(), "b.abc*02".into());
    });
    let file = saver.track_file("b.abc");
    saver.set_output(file, &own).unwrap();
    take_branch(&saver.add_method(file, 1, 1, SITES), 9);
    assert_eq!(saver.finish().unwrap().len(), 2);
    assert_eq!((taken(&main), taken(&own)), (vec![0], vec![9]));
    assert_eq!(static_profile(&main).class_context, "boot*01:b.abc*02".into());
    assert_eq!(static_profile(&own).class_context, "b.abc*02".into());
}

#[test]
fn requests_respect_the_interval_and_nothing_waits_for_their_save() {
    let (folder, clock, (saved, saves)) = (scratch(), ManualClock::default(), mpsc::channel());
    let path = folder.path().join("profile.ap");
    let (saver, method) = start(&path, |options| {
        options.clock = clock.clock();
        options.on_save = Some(Arc::new(move |outcome| _ = saved.send(outcome.is_ok())));
    });
    let request_at = |seconds: u64| {
        clock.set(seconds * 1_000_000);
        saver.request_save()
    };
    let held = FileLock::acquire(&path).unwrap();
    assert_eq!([39, 40, 41, 80].map(request_at), [false, true, false, false]);
    take_branch(&method, 1);
    take_branch(&saver.add_method(saver.track_file("b.abc"), 1, 1, SITES), 2);
    drop(held);
    assert_eq!(saves.recv_timeout(PATIENCE), Ok(true));

    saver.pause();
    assert!(!request_at(200));
    saver.resume().unwrap();
    assert_eq!([239, 240].map(request_at), [false, true]);
    saver.finish().unwrap();
    assert_eq!(taken(&path), [1, 2]);
}

#[test]
fn huge_counts_never_wrap() {
    let folder = scratch();
    let path = folder.path().join("profile.ap");
    for _ in 0..2 {
        let (_saver, method) = start(&path, |_| {});
        take_branch(&method, u64::MAX);
        method.branch(8).unwrap().record(true);
    }
    assert_eq!(taken(&path), [u64::MAX]);
}

#[test]
fn a_program_does_not_pass_for_a_damaged_profile() {
    let folder = scratch();
    let path = folder.path().join("vm");
    fs::write(&path, b"\x7fELF").unwrap();
    let error = Saver::new(Options::new(&path)).err().unwrap();
    assert_mentions(&error.to_string(), &["would overwrite a program"]);
}
