//! A real AArch64 program, with SPE packets made from its execution under `qemu-user`.

use std::collections::HashMap;

use updraft_binary::{Binary, TransferKind};
use updraft_propeller::CcProfile;
use updraft_testkit::run;

use crate::support::program::assert_applied;
use crate::support::recording::Recording;
use crate::support::spe::{ANY_THREAD, Branch, packets};
use crate::support::*;

const BUILD: &str = "clang-22 --target=aarch64-linux-gnu -O2 -ffreestanding -nostdlib -static -ffunction-sections \
    -fbasic-block-address-map -fuse-ld=lld-22 -Wl,--build-id,-T,script main.c";
const SCRIPT: &str = "SECTIONS { . = 0x400000; .text.distant : { *(.text.distant) }
    . = 0x10400000; .text : { *(.text .text.*) } . = ALIGN(0x10000); .bss : { *(.bss) } }";

/// Runs a program one instruction at a time, and gives every branch that it met.
fn branches(bench: &Bench, name: &str) -> Vec<Branch> {
    let (binary, mut transfers) = (Binary::open(&bench.path(name)).unwrap(), Vec::new());
    for section in binary.sections() {
        let code = binary.read_code(section.addresses.clone()).unwrap();
        binary.machine().find_transfers(&code, section.addresses.start, &mut transfers);
    }
    let kinds: HashMap<_, _> = transfers.iter().map(|it| (it.address.0, it.kind)).collect();
    run(bench
        .command(&format!("qemu-aarch64 -d exec,nochain -D steps {name}"))
        .envs([("QEMU_SINGLESTEP", "1"), ("QEMU_ONE_INSN_PER_TB", "1")]));
    let address = |line: &str| u64::from_str_radix(line.split('/').nth(1)?, 16).ok();
    let steps: Vec<_> = bench.text("steps").lines().filter_map(address).collect();
    let branch = |step: &[u64]| {
        let ran_on = *kinds.get(&step[0])? == TransferKind::Conditional && step[1] == step[0] + 4;
        Some(Branch {
            address: step[0],
            target: Some(step[1]).filter(|_| !ran_on),
            ..Branch::default()
        })
    };
    steps.windows(2).filter_map(branch).collect()
}

#[test]
fn a_program_is_laid_out_from_packets_and_runs_as_before() {
    let bench = Bench::empty();
    bench.put("main.c", include_str!("../layout/programs/freestanding.c"));
    bench.put("script", SCRIPT);
    bench.run(&format!("{BUILD} -o app"));
    assert!(bench.binary().symbols().iter().any(|symbol| symbol.name.starts_with(b"__AArch64")));
    let (before, mut random) = (branches(&bench, "app"), fastrand::Rng::with_seed(8));
    let mut recording = Recording::spe();
    recording.map(
        PID,
        [0x40_0000, 0x1100_0000, 0],
        "/app",
        &bench.binary().build_id().unwrap().to_string(),
    );
    recording.trace(ANY_THREAD, &packets(before.iter().copied().filter(|_| random.u8(..3) == 0)));
    bench.put("perf.data", recording.file());

    for preset in ["propeller", "best"] {
        run(bench
            .layout(&format!("--preset {preset} perf.data"))
            .arg("--options=write_cfg_profile: true"));
        let cc = CcProfile::parse(bench.text("cc.txt").as_bytes()).unwrap().0;
        assert_eq!(cc.functions.len(), 3);
        let profiles = "-fbasic-block-sections=list=cc.txt -Wl,--symbol-ordering-file=ld.txt,--no-warn-symbol-ordering";
        assert_eq!(diagnostics(&mut bench.command(&format!("{BUILD} {profiles} -o new"))), "");
        assert_applied(&cc, &Binary::open(&bench.path("new")).unwrap());
        assert_eq!(bench.run("qemu-aarch64 new"), bench.run("qemu-aarch64 app"));
        let taken = |branches: &[Branch]| branches.iter().filter(|it| it.target.is_some()).count();
        assert!(taken(&branches(&bench, "new")) + 1000 < taken(&before), "{preset}");
    }
    let statistics = run(&mut bench.layout("--preset propeller --statistics perf.data"));
    let edges = statistics.lines().find(|line| line.contains(" edges: ")).unwrap();
    let count: f64 = edges.split(' ').nth(1).unwrap().parse().unwrap();
    assert!(
        edges.contains(&format!("Call: {:.2}%", 200.0 / count)),
        "the call through the thunk is an edge: {edges}"
    );
}
