//! Damaged inputs give an error or a result, never a panic or a hang.

use updraft_binary::Binary;
use updraft_propeller::{Options, Preset, generate};

use crate::support::*;

fn damaged(content: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut content = content.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..content.len());
        let end = content.len().min(at / 8 * 8 + 8);
        match random.u8(..8) {
            0 => content.truncate(at + 1),
            1 => content[at / 8 * 8..end].fill(0xff),
            2 => content[at / 8 * 8..end].fill(0),
            _ => content[at] = random.u8(..),
        }
    }
    content
}

/// Damages the file `name` many times, and expects some of each outcome.
fn survive(bench: &Bench, name: &str, content: &[u8], seed: u64) {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(seed), [0, 0]);
    let mut options = [Options::default(), Options::default()];
    options[1].preset = Preset::Propeller(Default::default());
    (options[1].cloning, options[1].statistics) = (Some(Default::default()), true);
    // The default preset simulates a long run for each result, so it gets few turns.
    for options in (0..300).map(|turn| &options[usize::from(turn % 100 != 0)]) {
        bench.put(name, damaged(content, &mut random));
        let result =
            Binary::open(&bench.path("app")).map_err(|it| it.to_string()).and_then(|binary| {
                generate(&binary, &[bench.path("perf.data")], options, &|_, _| {})
                    .map_err(|it| it.to_string())
            });
        if let Err(error) = &result {
            assert!(
                error.contains(bench.folder().to_str().unwrap()),
                "no file is named in: {error}"
            );
        }
        outcomes[usize::from(result.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

#[test]
fn recordings() {
    let (bench, mut recording) = (Bench::new(), started());
    recording
        .list_id("/bin/sh", "0a0b0c0d", true)
        .fork(PID, 8, 8)
        .sample(8, &turns(BASE, 2))
        .exec(8);
    let forms = [recording.file(), recording.pipe(), recording.compressed(83, 99).file()];
    for (content, seed) in forms.iter().zip(1..) {
        survive(&bench, "perf.data", content, seed);
    }
}

#[test]
fn spe_packets_and_frequencies() {
    let (bench, mut recording) = (Bench::new(), recording::Recording::spe());
    let branch = |ends| spe::Branch { ticks: Some(2000), ..spe::Branch::taken(ends) };
    recording
        .raw(79, 0, &recording::words(&[1, 2, 0, 0, 0xffff, 0x101]))
        .load(PID, BASE)
        .switch_to(PID);
    recording.trace(PID, &spe::packets(turns(BASE, 2).into_iter().map(branch)));
    let counts = spe::frequencies(&TURN.map(|(from, to)| [from, to, 1 << 62]), &[[0x101c, 3]]);
    let text = b"taken_counts { source: 4116 dest: 4352 count: 9 } # the call of leaf".to_vec();
    for (content, seed) in [recording.file(), counts, text].iter().zip(1..) {
        survive(&bench, "perf.data", content, seed);
    }
}

#[test]
fn binaries() {
    let bench = Bench::with(&elf::Elf::new(PROGRAM));
    bench.put("perf.data", started().sample(PID, &turns(BASE, 3)).file());
    let content = std::fs::read(bench.path("app")).unwrap();
    for seed in 1..4 {
        survive(&bench, "app", &content, seed);
    }
}
