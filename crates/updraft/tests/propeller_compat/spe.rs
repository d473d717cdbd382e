//! Arm SPE packets in `perf.data`.

use updraft_binary::LinkAddress;
use updraft_testkit::assert_mentions;

use crate::support::elf::{BUILD_ID, Elf};
use crate::support::recording::{KERNEL, Recording, words};
use crate::support::spe::{ANY_THREAD, Branch, packet, packets};
use crate::support::*;

fn turn(base: u64, thread: Option<u32>, ticks: Option<u64>) -> Vec<u8> {
    packets(turns(base, 1).into_iter().map(|ends| Branch { thread, ticks, ..Branch::taken(ends) }))
}

#[test]
fn only_retired_branches_count_and_unknown_packets_are_skipped() {
    let (call, untaken) =
        (Branch::taken(turns(BASE, 1)[0]), Branch { address: BASE + 0x101c, ..Branch::default() });
    // A later packet of a kind replaces the earlier one.
    let changed = |extra: &[u8]| [call.packets().strip_suffix(&[1]).unwrap(), extra, &[1]].concat();
    let ignored = [
        packet(0x73, 1),
        packet(0xe5, 0x0101),
        vec![0x07],
        packet(0xb4, 0x7171),
        vec![0x21],
        packet(0xb0, 1),
    ];
    let buffer = [
        vec![0x23, 0, 0xb0, 0xb0, 0x71, 0x71, 0x71, 0x71, 1, 1, 1, 1, 1, 1, 1, 0xb0],
        changed(&[packet(0x52, 2 | 1 << 6), ignored.concat()].concat()),
        changed(&packet(0x42, 0)),
        changed(&packet(0x49, 0)),
        packets(turns(BASE, 1)[1..].iter().map(|&ends| Branch::taken(ends)).chain([untaken; 2])),
        call.packets()[..5].to_vec(),
    ];
    let samples =
        Bench::new().read(&Recording::spe().load(PID, BASE).trace(PID, &buffer.concat()).file());
    assert_turns(&samples, 1);
    assert_eq!(Vec::from_iter(samples.counts.untaken_branches), [(LinkAddress(0x101c), 2)]);
    assert_eq!(samples.stats.samples, 8);
}

#[test]
fn a_large_buffer_is_read_in_parts_in_any_form() {
    let (bench, mut recording) = (Bench::new(), Recording::spe());
    recording.load(PID, BASE).trace(ANY_THREAD, &turn(BASE, None, None).repeat(20_000));
    assert_turns(&bench.read(&recording.file()), 20_000);
    assert_turns(&bench.read(&recording.pipe()), 20_000);
}

#[test]
fn threads_lead_to_processes_at_the_records_time() {
    let (other, mut recording) = (BASE + 0x10_0000, Recording::spe());
    // The counter has 8 bits and was last seen at 0x1f0. A tick is 2.5 ns, counted from 500.
    recording.raw(79, 0, &words(&[1, 5, 500, 0x1f0, 0xff, 0x101]));
    let at = |time: u64| Some((time - 500) * 2 / 5 % 0x100);
    recording.load(PID, BASE).load(8, other).fork(PID, PID, 20).fork(PID, 9, 9).switch_to(PID);
    recording.time = 2000;
    recording.fork(8, 8, 20).exec(9).switch_to(8);
    let counted = [
        (BASE, Some(20), 1900),
        (other, Some(20), 2100),
        (BASE, Some(9), 1900),
        (BASE, None, 1900),
        (other, None, 2100),
    ];
    let lost =
        [(BASE, Some(20), 2100), (BASE, Some(9), 2100), (BASE, Some(55), 1900), (BASE, None, 2100)];
    for (base, thread, time) in counted.into_iter().chain(lost.repeat(10)) {
        recording.trace(ANY_THREAD, &turn(base, thread, at(time)));
    }
    // Without a time or a thread, only a buffer that belongs to one thread tells.
    recording
        .trace(8, &turn(other, None, None))
        .trace(ANY_THREAD, &turn(BASE, None, None).repeat(10));
    assert_turns(&Bench::new().read(&recording.file()), 6);
}

#[test]
fn kernel_addresses_get_their_top_byte_back() {
    let (base, mut recording) = (0xffff_8000_0800_0000, Recording::spe());
    recording.old_map(KERNEL, [base + 0x1000, 0x1000, base + 0x1000], "[kernel.kallsyms]_stext");
    recording
        .list_id("[kernel.kallsyms]", BUILD_ID, true)
        .trace(ANY_THREAD, &turn(base, None, None));
    assert_turns(&Bench::new().read(&recording.file()), 1);
}

#[test]
fn other_kinds_of_trace_are_skipped() {
    let mut recording = ordinary();
    recording
        .raw(70, 0, &words(&[1]))
        .trace(PID, &turn(BASE, None, None))
        .sample(PID, &turns(BASE, 1));
    assert_turns(&Bench::new().read(&recording.file()), 251);
}

#[test]
fn both_presets_lay_out_from_packets() {
    let (bench, mut recording) = (Bench::with(&Elf::new(PROGRAM)), Recording::spe());
    recording.load(PID, BASE).trace(PID, &turn(BASE, None, None).repeat(300));
    assert_eq!(bench.lay_out(&recording, ""), CC);
    updraft_testkit::run(&mut bench.layout("perf.data"));
    assert_mentions(&bench.text("ld.txt"), &["main", "leaf"]);
}

/// The branches that `perf report -D` finds, in the form of [`count_lines`] with `N` for untaken ones.
pub(crate) fn as_perf_decodes(bench: &Bench, base: u64, size: u64) -> Vec<String> {
    let mut counts = std::collections::BTreeMap::<String, u64>::new();
    let (mut ends, mut operation, mut events) = ([String::new(), String::new()], "", "");
    let dump = bench.run("perf report -D -i perf.data");
    let place = |text: &str| {
        let address =
            u64::from_str_radix(text.split(' ').next().unwrap(), 16).unwrap().wrapping_sub(base);
        if address < size { format!("{address:x}") } else { "-".to_owned() }
    };
    for line in dump.lines().filter(|line| line.starts_with(".  ")) {
        let packet = line.rsplit("   ").next().unwrap().trim();
        match packet.split_once(' ').unwrap_or((packet, "")) {
            ("PC", rest) => ends[0] = place(&rest[2..]),
            ("TGT", rest) => ends[1] = place(&rest[2..]),
            ("B", _) => operation = packet,
            ("EV", _) => events = packet,
            ("END" | "TS", _) if events.contains("RETIRED") => {
                let is_untaken = operation == "B COND" && events.contains("NOT-TAKEN");
                let key = if is_untaken {
                    format!("N {}", ends[0])
                } else {
                    format!("B {} {}", ends[0], ends[1])
                };
                *counts.entry(key).or_default() += 1;
            }
            _ => {}
        }
    }
    counts.remove("N -");
    counts.into_iter().map(|(key, count)| format!("{key} {count}")).collect()
}

pub(crate) fn as_updraft_decodes(bench: &Bench, content: &[u8]) -> Vec<String> {
    let counts = bench.read(content).counts;
    let mut lines = count_lines(&counts);
    lines.extend(
        counts.untaken_branches.iter().map(|(address, count)| format!("N {:x} {count}", address.0)),
    );
    lines.sort();
    lines
}

#[test]
fn perf_decodes_the_generated_packets_alike() {
    let (bench, mut random) = (Bench::new(), fastrand::Rng::with_seed(7));
    let branch = |_| Branch {
        address: BASE + 0x1000 + 4 * random.u64(..8),
        target: random.bool().then(|| BASE + 0x1800 * random.u64(1..3)),
        thread: random.bool().then_some(PID),
        ticks: random.bool().then(|| random.u64(..1 << 40)),
    };
    let content =
        Recording::spe().load(PID, BASE).trace(PID, &packets((0..500).map(branch))).file();
    let ours = as_updraft_decodes(&bench, &content);
    assert_eq!(ours.len(), 24);
    assert_eq!(ours, as_perf_decodes(&bench, BASE, 0x2000));
}
