use std::time::Duration;

use fastrand::Rng;
use updraft_jit::{BlockUi, Event, Log, Origin, Stats, Summary, Tier};

use crate::events;

fn random_event(rng: &mut Rng) -> Event {
    let pieces = ["a.abc", ":", ".", "#", "&", "@", "é", ": 1ms", ", x", "[jit] y", "bytes"];
    let middle: String = (0..rng.usize(..5)).map(|_| rng.choice(pieces).unwrap()).collect();
    let (method, function) = (format!("m{middle}f"), format!("f{middle}g"));
    let tier = rng.choice([Tier::Baseline, Tier::Optimizing, Tier::ArkSteed]).unwrap();
    let (time, size) = (Duration::from_micros(rng.u64(..10_000_000)), rng.u64(..));
    match rng.u8(..14) {
        0 => Event::Queued { tier, method, bytecode_size: size, time },
        1 => Event::Started { tier, method },
        2 => Event::Compiled { tier, method, code_size: rng.bool().then_some(size), time },
        3 => Event::Failed { tier, method, time },
        4 => Event::Installed { tier: Tier::Optimizing, method, on_stack: rng.bool() },
        5 => {
            let bytecode_size = rng.bool().then_some(size);
            Event::Skipped { tier, method, reason: "too large".into(), bytecode_size }
        }
        6 => Event::Deopt {
            reason: "NotInt2".into(),
            function: Some(function),
            location: rng.bool().then(|| "C:\\a (b)\\c.ts:1:2".into()),
            instruction: rng.bool().then(|| "add2 3, v7".into()),
        },
        7 => Event::Invalidated { function, reason: rng.bool().then(|| "DETECTOR_CHECK".into()) },
        8 => Event::HotnessReset { function, threshold: size },
        9 => Event::Entered { function, depth: rng.usize(..9) },
        10 => Event::Exited { function, depth: rng.usize(..9) },
        11 => Event::SendFailed { stats: rng.bool(), code: rng.i64(..) },
        12 => {
            let mut stats = Stats::default();
            (stats.seconds, stats.main_ms, stats.lock_ms) = (size, rng.u64(..), rng.u64(..));
            Event::Stats(stats)
        }
        _ => {
            let mut stall = BlockUi::default();
            (stall.bundle, stall.method, stall.jit_ms) = ("a.b".into(), method, size);
            stall.tier = rng.choice([Tier::Baseline, Tier::Optimizing]).unwrap();
            Event::BlockUi(stall)
        }
    }
}

#[test]
fn what_is_written_is_read_back() {
    let mut rng = Rng::with_seed(1);
    let origin = Origin::new(Duration::from_millis(1_760_000_061_007), 7, 123_456);
    for _ in 0..3000 {
        let event = random_event(&mut rng);
        let forms = [event.to_console(), event.to_hilog(&origin)];
        for text in forms.into_iter().chain(event.to_system_event(&origin)) {
            assert_eq!(events(&text), std::slice::from_ref(&event), "{text}");
        }
    }
}

#[test]
fn a_name_cannot_pose_as_a_line() {
    let function = "f\n[trace] Check Type: Forged".into();
    let read = events(&Event::Entered { function, depth: 0 }.to_console());
    assert!(matches!(read[..], [Event::Entered { .. }]));
}

#[test]
fn garbled_logs_never_panic() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..400 {
        let origin = Origin::new(Duration::from_secs(rng.u64(..1 << 38)), 1, 2);
        let mut text = Vec::new();
        for _ in 0..8 {
            let event = random_event(&mut rng);
            let json = event.to_system_event(&origin).filter(|_| rng.bool());
            text.extend(json.unwrap_or_else(|| event.to_hilog(&origin)).bytes());
        }
        for _ in 0..20 {
            let at = rng.usize(..text.len());
            let junk = ["", "\n", "\x1b[", "é", "-", "99999999999999999999", ".", " ", "e99"];
            text.splice(at..=at, rng.choice(junk).unwrap().bytes());
        }
        let log = Log::parse(&String::from_utf8_lossy(&text));
        assert!(Summary::of(&log).compilations.len() <= 8);
    }
}
