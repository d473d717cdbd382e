//! Finding the binary in a recording, and translating its addresses.

use updraft_samples::{Identify, ReadOptions};
use updraft_testkit::assert_mentions;

use crate::support::elf::{BUILD_ID, Elf};
use crate::support::recording::{APP, KERNEL, Recording};
use crate::support::{BASE, Bench, PID, PROGRAM, assert_turns, shifted, started, turns};

const TEXT: [u64; 3] = [BASE + 0x1000, 0x1000, 0x1000];
const KERNEL_BASE: u64 = 0xffff_ffff_8100_0000;

#[test]
fn build_ids_of_any_length_match_whatever_the_file_is_called() {
    for id in [&BUILD_ID[..16], &BUILD_ID[..32], BUILD_ID] {
        let bench = Bench::with(&Elf { build_id: id, ..Elf::new(PROGRAM) });
        let mut forms = [Recording::new(), Recording::new(), Recording::new()];
        forms[0].map(PID, TEXT, "/other", id);
        forms[1].map(PID, TEXT, "/other", "").list_id("/other", id, true);
        forms[2].old_map(PID, TEXT, "/other (deleted)").list_id("/other", id, false);
        for mut recording in forms {
            let samples = bench.read(&recording.sample(PID, &turns(BASE, 2)).file());
            assert_turns(&samples, 2);
            assert_eq!(samples.stats.files_matched_by_name, 0);
        }
    }
}

#[test]
fn without_a_build_id_the_name_decides() {
    for (own, recorded) in [("", ""), (BUILD_ID, ""), ("", BUILD_ID)] {
        let bench = Bench::with(&Elf { build_id: own, ..Elf::new(PROGRAM) });
        let mut recording = Recording::new();
        recording.map(PID, TEXT, APP, recorded).sample(PID, &turns(BASE, 1));
        recording.map(8, TEXT, "/opt/webapp", "").sample(8, &turns(BASE, 1));
        let samples = bench.read(&recording.file());
        assert_turns(&samples, 1);
        assert_eq!(samples.stats.files_matched_by_name, 1);
    }
}

#[test]
fn a_mismatch_shows_both_ids_and_a_name_overrides_it() {
    let (bench, mut recording) = (Bench::new(), Recording::new());
    recording.map(PID, TEXT, APP, "feedfacecafebeef").sample(PID, &turns(BASE, 1));
    assert_mentions(&bench.refusal(&recording.file(), ""), &["feedfacecafebeef", BUILD_ID]);
    for (name, matches) in [(APP, true), ("build/app", true), ("/usr/app", false)] {
        let mut options = ReadOptions::default();
        options.identify = Identify::Name(name.as_bytes().into());
        assert_eq!(bench.read_with(&recording.file(), &options).is_ok(), matches, "{name}");
    }
}

#[test]
fn no_page_size_is_assumed() {
    let program = PROGRAM.replace("1000", "1e24240").replace("1100", "1e24340");
    let segments = vec![(0x1e1_4240, 0x1e2_4240, 0x1000)];
    let bench = Bench::with(&Elf { segments, ..Elf::new(&program) });
    for offset in [0x1e1_4000, 0x1e1_0000, 0] {
        let mut recording = Recording::new();
        recording.map(PID, [BASE + 0x1_0000 + offset, 0x1e2_0000 - offset, offset], APP, BUILD_ID);
        recording.sample(PID, &turns(BASE + 0x1e2_3240, 25));
        assert_eq!(bench.lay_out(&recording, ""), crate::support::CC);
    }
}

#[test]
fn each_executable_segment_has_its_own_shift() {
    let segments = vec![(0x200, 0x1000, 0x100), (0x800, 0x1100, 0x100)];
    let bench = Bench::with(&Elf { segments, ..Elf::new(PROGRAM) });
    let loaded = |address| BASE + address - if address < 0x1100 { 0xe00 } else { 0x900 };
    let branches: Vec<_> =
        turns(0, 1).iter().map(|&(from, to)| (loaded(from), loaded(to))).collect();
    let mut recording = Recording::new();
    recording.map(PID, [BASE, 0x1000, 0], APP, BUILD_ID).sample(PID, &branches);
    recording.sample(PID, &shifted(BASE, &[(0x10, 0x400)]));
    assert_turns(&bench.read(&recording.file()), 1);
}

#[test]
fn a_fixed_address_binary_is_not_shifted() {
    let bench = Bench::with(&Elf { kind: "EXEC", ..Elf::new(PROGRAM) });
    let mut recording = Recording::new();
    assert_turns(&bench.read(&recording.load(PID, 0).sample(PID, &turns(0, 3)).file()), 3);
}

#[test]
fn address_spaces_follow_fork_and_exec() {
    let (other_base, mut recording) = (BASE + 0x70_0000, started());
    recording.load(8, other_base).fork(PID, 9, 9).fork(PID, PID, 10);
    recording
        .sample(PID, &turns(BASE, 1))
        .sample(8, &turns(other_base, 2))
        .sample(9, &turns(BASE, 4));
    // Another process's addresses, another program, and a recycled pid count for nothing.
    recording.sample(8, &turns(BASE, 100));
    recording.exec(9).sample(9, &turns(BASE, 100));
    recording.fork(1, 8, 8).sample(8, &turns(other_base, 100));
    recording.load(9, other_base).sample(9, &turns(other_base, 8));
    recording.map(PID, TEXT, "/lib/plugin.so", "").sample(PID, &turns(BASE, 100));
    let samples = Bench::new().read(&recording.file());
    assert_turns(&samples, 15);
    assert_eq!(samples.stats.processes, 3);
}

#[test]
fn time_orders_records_and_their_position_does_not() {
    let mut recording = Recording::new();
    recording.time = 300;
    recording.exec(PID).sample(PID, &turns(BASE, 100));
    recording.time = 200;
    recording.sample(PID, &turns(BASE, 1));
    recording.time = 100;
    recording.sample(PID, &turns(BASE, 100)).load(PID, BASE);
    assert_turns(&Bench::new().read(&recording.file()), 1);
}

#[test]
fn the_kernel_is_in_every_process() {
    let bench = Bench::with(&Elf { kind: "EXEC", ..Elf::new(PROGRAM) });
    let (text, mut recording) = (KERNEL_BASE + 0x1000, Recording::new());
    recording.old_map(KERNEL, [text, 0x100_0000, text], "[kernel.kallsyms]_text");
    recording.list_id("[kernel.kallsyms]", BUILD_ID, true).exec(PID).map(PID, TEXT, "/bin/sh", "");
    recording.sample(0, &turns(KERNEL_BASE, 1)).sample(PID, &turns(KERNEL_BASE, 2));
    assert_turns(&bench.read(&recording.file()), 3);
}

#[test]
fn a_module_counts_from_the_start_of_its_code() {
    let bench = Bench::empty();
    bench.put("module.c", "void step(int);\nvoid work(int n) { while (n--) step(n); }\n");
    bench.run("clang-22 --target=x86_64-linux-gnu -O1 -fbasic-block-address-map -c module.c");
    bench.run("ld.lld-22 -r --build-id=0x0102030405060708 module.o -o app");
    let binary = bench.binary();
    let body = binary.block_map().blocks().iter().max_by_key(|block| block.size).unwrap();
    let mut recording = Recording::new();
    recording.old_map(KERNEL, [KERNEL_BASE, 0x4000, 0], "/lib/modules/work.ko.xz");
    recording.list_id("/lib/modules/work.ko.xz", "0102030405060708", true);
    recording.sample(PID, &shifted(KERNEL_BASE, &[(body.end().0 - 2, body.address.0); 9]));
    assert_mentions(&bench.lay_out(&recording, ""), &[&format!("f work\nc0 {}\n", body.number)]);
}

#[test]
fn a_kernel_is_placed_by_the_symbol_that_its_mapping_names() {
    let labels = vec![("_text", 0x800), ("_stext", 0x1000)];
    let elf = Elf {
        build_id: "",
        labels,
        segments: vec![(0x1_0000, 0x800, 0x2000)],
        ..Elf::new(PROGRAM)
    };
    let (bench, mut options) = (Bench::with(&elf), ReadOptions::default());
    options.identify = Identify::Name(b"boot/vmlinux-6.1"[..].into());
    let (text, start) = (KERNEL_BASE + 0x800, KERNEL_BASE + 0x1000);
    // The last is how old versions of perf map the kernel.
    for (place, symbol) in [
        ([start, 0x4000, start], "_stext"),
        ([text, 0x4000, text], "_text"),
        ([0, u64::MAX - 1, start], "_stext"),
    ] {
        let mut recording = Recording::new();
        recording
            .old_map(KERNEL, place, &format!("[kernel.kallsyms]{symbol}"))
            .sample(PID, &turns(KERNEL_BASE, 1));
        assert_turns(&bench.read_with(&recording.file(), &options).unwrap(), 1);
    }
}

#[test]
fn a_module_without_a_build_id_is_found_under_each_form_of_its_name() {
    let (bench, mut options) = (
        Bench::with(&Elf { kind: "REL", build_id: "", ..Elf::new(PROGRAM) }),
        ReadOptions::default(),
    );
    options.identify = Identify::Name(b"my-driver.ko"[..].into());
    for (name, is_found) in
        [("[my_driver]", true), ("/lib/my-driver.ko.zst", true), ("[my_driver2]", false)]
    {
        let content = Recording::new().old_map(KERNEL, [KERNEL_BASE, 0x4000, 0], name).file();
        assert_eq!(bench.read_with(&content, &options).is_ok(), is_found, "{name}");
    }
}

#[test]
fn text_on_huge_pages_is_still_the_binarys() {
    const HUGE: u64 = 2 << 20;
    let bench = Bench::with(&Elf { segments: vec![(0, 0, 3 * HUGE)], ..Elf::new(PROGRAM) });
    let count_after = |mappings: &[(u64, u64, &str)]| {
        let mut recording = Recording::new();
        for &(start, size, path) in mappings {
            let (offset, id) = if path == APP { (start, BUILD_ID) } else { (0, "") };
            recording.map(PID, [BASE + start, size, offset], path, id);
        }
        bench.read(&recording.sample(PID, &turns(BASE, 1)).file()).counts.own_branches()
    };
    // A process that was remapped before the recording, then during it.
    assert_eq!(
        count_after(&[
            (0, HUGE, "/anon_hugepage (deleted)"),
            (HUGE, HUGE, "//anon"),
            (2 * HUGE, HUGE, APP)
        ]),
        4
    );
    assert_eq!(count_after(&[(0, 0x1000, APP), (0x1000, 3 * HUGE, "//anon")]), 4);
    assert_eq!(count_after(&[(0, 3 * HUGE, APP), (0, 2 * HUGE, "//anon")]), 4);
    // Generated code where an unloaded library was, and memory that is not adjacent.
    assert_eq!(count_after(&[(0, 3 * HUGE, APP), (0, 0x4000, "//anon")]), 0);
    assert_eq!(count_after(&[(0, HUGE, "//anon"), (2 * HUGE, HUGE, APP)]), 0);
}
