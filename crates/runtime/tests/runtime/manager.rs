use std::fs;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use updraft_runtime::dynamic_ap::{Dialect, Format, Kind, Sample, Type, Width};
use updraft_runtime::manager::{Dump, Manager, Mode, OtherBuild};
use updraft_testkit::{assert_mentions, scratch};

use crate::{
    ManualClock, PATIENCE, dynamic_profile, function, manager_options, plain_profiler, visits,
};

#[test]
fn no_visit_is_lost_or_saved_twice_in_any_mode() {
    let folder = scratch();
    let (path, obstacle) =
        (folder.path().join("modules.ap"), folder.path().join("modules.ap.saving"));
    let manager = Manager::new(manager_options(folder.path())).unwrap();
    let profiler = plain_profiler(&manager);
    let visit_and_save = || {
        profiler.mark_hot(1);
        manager.save().map(|_| visits(&path)[0].1).ok()
    };
    assert_eq!([visit_and_save(), visit_and_save()], [Some(1), Some(2)]);
    fs::create_dir(&obstacle).unwrap();
    assert_eq!(visit_and_save(), None);
    fs::remove_dir(&obstacle).unwrap();
    assert_eq!(visit_and_save(), Some(4));
    manager.set_mode(Mode::Overwrite);
    assert_eq!(visit_and_save(), Some(5));
    manager.set_mode(Mode::Merge);
    assert_eq!(visit_and_save(), Some(6));

    let second = Manager::new(manager_options(folder.path())).unwrap();
    second.set_mode(Mode::Overwrite);
    plain_profiler(&second).mark_warm(2);
    drop(second);
    assert_eq!(visits(&path), [(2, 1)]);
}

#[test]
fn warm_functions_wait_for_the_end_and_flags_filter() {
    let folder = scratch();
    let manager = Manager::new(manager_options(folder.path())).unwrap();
    manager.add_abc("a.abc", 1).unwrap();
    let off = manager.disabled_profiler(|id: u64, _: &Dump| Some(function(id)));
    off.mark_hot(9);
    assert!(!manager.is_enabled());
    let profiler = plain_profiler(&manager);
    manager.set_big_method_limit(100);
    [1, 2].into_iter().for_each(|id| profiler.mark_warm(id));
    [2, 100, 101].into_iter().for_each(|id| profiler.mark_hot(id));
    manager.set_disabled(true);
    profiler.mark_hot(8);
    assert!(!manager.is_enabled());
    assert_eq!(visits(&manager.save().unwrap().path), [(2, 1), (100, 1)]);
    drop((profiler, off));
    assert_eq!(visits(&manager.finish().unwrap().unwrap().path), [(1, 1), (2, 1), (100, 1)]);

    let unused = Manager::new(manager_options(&folder.path().join("unused.ap"))).unwrap();
    assert_eq!(unused.finish().unwrap(), None);
}

#[test]
fn a_periodic_save_needs_fifty_new_methods_and_over_thirty_seconds() {
    let (folder, clock, saves) = (scratch(), ManualClock::default(), Arc::new(AtomicU32::new(0)));
    let (mut options, counted) = (manager_options(folder.path()), saves.clone());
    options.clock = clock.clock();
    options.on_save = Some(Arc::new(move |_| _ = counted.fetch_add(1, Relaxed)));
    let manager = Manager::new(options).unwrap();
    let profiler = plain_profiler(&manager);
    let periodic_saves = |micros, functions: std::ops::Range<u64>| {
        clock.set(micros);
        functions.for_each(|id| profiler.mark_hot(id));
        manager.save().unwrap();
        saves.swap(0, Relaxed) - 1
    };
    assert_eq!(periodic_saves(30_000_000, 0..50), 0);
    assert_eq!(periodic_saves(30_000_001, 0..1), 1);
    assert_eq!(periodic_saves(99_000_000, 0..99), 0);
    assert_eq!(periodic_saves(99_000_000, 99..100), 1);
    assert_eq!(periodic_saves(100_000_000, 100..150), 0);
    profiler.reset(true);
    assert_eq!(periodic_saves(200_000_000, 0..1), 0);
}

#[test]
fn a_collection_interrupts_a_dump_which_then_counts_once() {
    let (folder, (started, starts), calls) = (scratch(), mpsc::channel(), AtomicU32::new(0));
    let manager = Manager::new(manager_options(folder.path())).unwrap();
    manager.add_abc("a.abc", 1).unwrap();
    let profiler = manager.profiler(move |id: u64, dump: &Dump| {
        if calls.fetch_add(1, Relaxed) == 0 {
            started.send(()).unwrap();
            while !dump.should_stop() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
        Some(function(id))
    });
    profiler.mark_hot(1);
    starts.recv_timeout(PATIENCE).unwrap();
    let collection = profiler.begin_collection();
    assert_eq!(visits(&manager.save().unwrap().path), []);
    drop(collection);
    assert_eq!(visits(&manager.save().unwrap().path), [(1, 1)]);
}

#[test]
fn neither_marks_nor_collections_wait_for_a_save() {
    let folder = scratch();
    let mut options = manager_options(folder.path());
    (options.save_after_methods, options.save_interval) = (1, std::time::Duration::ZERO);
    let manager = Manager::new(options).unwrap();
    let held = updraft_io::FileLock::acquire(&manager.path()).unwrap();
    let profiler = plain_profiler(&manager);
    for id in 0..200 {
        profiler.mark_hot(id);
        std::thread::yield_now();
        drop(profiler.begin_collection());
    }
    drop(held);
    assert_eq!(visits(&manager.save().unwrap().path).len(), 200);
}

#[test]
fn a_vm_that_panics_loses_one_function() {
    let folder = scratch();
    let manager = Manager::new(manager_options(folder.path())).unwrap();
    manager.add_abc("a.abc", 1).unwrap();
    let profiler = manager.profiler(|id: u64, _: &Dump| Some(function(id.checked_sub(1).unwrap())));
    profiler.mark_hot(0);
    profiler.mark_hot(5);
    assert_eq!(visits(&manager.save().unwrap().path), [(4, 1)]);
}

#[test]
fn a_function_that_cannot_be_written_does_not_spoil_the_rest() {
    let (folder, (failed, failures)) = (scratch(), mpsc::channel());
    let mut options = manager_options(folder.path());
    options.on_save = Some(Arc::new(move |it| _ = failed.send(it.err().map(ToString::to_string))));
    let manager = Manager::new(options).unwrap();
    manager.add_abc("a.abc", 1).unwrap();
    let profiler = manager.profiler(|id: u64, _: &Dump| {
        let mut seen = function(id);
        seen.name = vec![id as u8].into();
        seen.module.abc += u32::from(id == 66);
        Some(seen)
    });
    profiler.mark_hot(0);
    profiler.mark_hot(65);
    profiler.mark_hot(66);
    assert_eq!(visits(&manager.save().unwrap().path), [(65, 1)]);
    assert_mentions(&failures.try_recv().unwrap().unwrap(), &["left out", "NUL"]);
    assert_mentions(&failures.try_recv().unwrap().unwrap(), &["left out", "the id 65"]);
}

#[test]
fn feedback_combines_across_visits_in_every_dialect() {
    for &dialect in &Dialect::ALL[1..] {
        let folder = scratch();
        let mut options = manager_options(folder.path());
        options.format = Format::new(dialect, Width::Bits64);
        let manager = Manager::new(options).unwrap();
        let abc = manager.add_abc("a.abc", 1).unwrap();
        let target = move |id| Type::new(Kind::METHOD, abc, id);
        let profiler = manager.profiler(move |visit: u64, _: &Dump| {
            let mut seen = function(1);
            seen.operand(0, [1, 4, 1][visit as usize]);
            seen.call_target(2, target([7, 8, 7][visit as usize]));
            seen.call_target(4, target([0, 9, 9][visit as usize]));
            seen.branch(6, 1_000_000, 1);
            seen.branch(8, 3, 2);
            seen.operand(8, 1);
            Some(seen)
        });
        (0..3).for_each(|visit| profiler.mark_hot(visit));
        let saved = dynamic_profile(&manager.save().unwrap().path);
        let samples: Vec<_> =
            saved.methods().next().unwrap().2.scalars().iter().map(|it| it.sample).collect();
        assert_eq!(
            samples[..3],
            [Sample::Primitive(5), Sample::Type(Type::NONE), Sample::Type(target(9))]
        );
        assert_eq!(samples[3].branch_weights(dialect), Some((2047, 1)));
        assert_eq!(samples[4], Sample::Primitive(3 << 21 | 2 << 10 | 1));
    }
}

#[test]
fn module_names_choose_files_and_request_aot() {
    let (folder, (requested, requests)) = (scratch(), mpsc::channel());
    let manager = Manager::new(manager_options(folder.path())).unwrap();
    let profiler = plain_profiler(&manager);
    assert!(!manager.request_aot());
    manager.set_request_aot(move |bundle, module| {
        requested.send(format!("{bundle} {module}")).is_ok()
    });
    manager.set_request_aot(|_, _| panic!("only the first counts"));
    for name in ["", "entry", "later"] {
        manager.set_module_name(name).unwrap();
    }
    assert!(manager.save().unwrap().path.ends_with("rt_entry.ap") && requests.try_recv().is_err());
    manager.set_bundle_name("shop");
    for round in 1..=2 {
        profiler.mark_hot(1);
        let recent = manager.save().unwrap().path;
        assert_eq!(requests.try_recv().unwrap(), "shop entry");
        let merged = manager.collect_module("entry", true).unwrap().unwrap();
        assert!(merged.ends_with("merged_entry.ap") && !recent.exists());
        assert_eq!(visits(&merged), [(1, round)]);
    }
    fs::write(folder.path().join("lib.ap"), "").unwrap();
    assert_eq!(manager.collect_module("lib", false).unwrap(), None);
    assert_eq!(manager.collect_module("lib", true).unwrap(), Some(folder.path().join("lib.ap")));
}

#[test]
fn a_profile_of_another_build_is_not_relabelled() {
    for (policy, expected) in [
        (OtherBuild::Replace, vec![(2, 1)]),
        (OtherBuild::Refuse, vec![(1, 1)]),
        (OtherBuild::Merge, vec![(1, 1), (2, 1)]),
    ] {
        let folder = scratch();
        let path = folder.path().join("app.ap");
        for build in [1, 2] {
            let mut options = manager_options(&path);
            options.other_build = policy;
            let manager = Manager::new(options).unwrap();
            manager.add_abc("a.abc", build).unwrap();
            plain_profiler(&manager).mark_warm(build.into());
            assert!(manager.is_profile_compatible());
            manager.load(&[&path]);
            assert_eq!(manager.is_profile_compatible(), build == 2 && policy == OtherBuild::Merge);
            assert_eq!(manager.finish().is_err(), build == 2 && policy == OtherBuild::Refuse);
        }
        assert_eq!(visits(&path), expected);
    }
}

#[test]
fn limits_refuse_a_save_and_name_the_setting() {
    for setting in ["max_file_size", "min_free_space"] {
        let folder = scratch();
        let mut options = manager_options(folder.path());
        match setting {
            "max_file_size" => options.max_file_size = 10,
            _ => options.min_free_space = u64::MAX,
        }
        let manager = Manager::new(options).unwrap();
        assert_mentions(&manager.save().unwrap_err().to_string(), &["modules.ap", setting]);
        assert!(!manager.path().exists());
    }
}
