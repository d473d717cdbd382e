//! Reads what real compilers write, and compares with LLVM's own tools.

use std::path::{Path, PathBuf};
use std::process::Command;

use updraft_binary::{Binary, BuildId, FileKind, TransferKind};
use updraft_testkit::{assert_mentions, run, scratch};

const MAP: &str = "-fbasic-block-address-map";
const LABELS: &str = "-fbasic-block-sections=labels";
const ANALYSIS: &str = "-mllvm -pgo-analysis-map=func-entry-count,bb-freq,br-prob";
const TARGETS: [&str; 3] = ["x86_64", "aarch64", "i386"];

fn build(folder: &Path, llvm: u32, target: &str, flags: &str) -> PathBuf {
    let output = folder.join("program");
    run(Command::new(format!("clang-{llvm}"))
        .args(["-O2", "-fPIC", "-shared", "-nostdlib", "-fuse-ld=lld-22", "-Wl,--build-id=sha1"])
        .arg(format!("--target={target}-linux-gnu"))
        .args(flags.split_whitespace())
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/elf/program.cc"))
        .arg("-o")
        .arg(&output)
        .current_dir(folder));
    output
}

/// The map as `llvm-readobj` names and orders its fields.
fn fields(binary: &Binary) -> Vec<(&'static str, u64)> {
    let map = binary.block_map();
    let mut fields = Vec::new();
    for function in map.functions() {
        fields.push(("At", function.address.0));
        for range in map.ranges_of(function) {
            fields.push(("Base Address", range.address.0));
            for id in range.block_ids() {
                let (block, flags) = (&map[id], map[id].flags);
                fields.extend([
                    ("ID", block.number.into()),
                    ("Offset", block.address.0 - range.address.0),
                ]);
                fields.extend(
                    map.call_offsets(id)
                        .unwrap_or(&[])
                        .iter()
                        .map(|&at| ("Callsite End Offsets", at.into())),
                );
                fields.extend(map.hash(id).map(|hash| ("Hash", hash)));
                fields.extend([
                    ("Size", block.size.into()),
                    ("HasReturn", flags.returns().into()),
                    ("HasTailCall", flags.tail_calls().into()),
                    ("IsEHPad", flags.is_landing_pad().into()),
                    ("CanFallThrough", flags.falls_through().into()),
                    ("HasIndirectBranch", flags.branches_indirectly().into()),
                ]);
            }
        }
        fields.extend(function.entry_count.map(|count| ("FuncEntryCount", count)));
        for profile in function.block_ids().filter_map(|id| map.profile(id)) {
            fields.extend(profile.frequency.map(|frequency| ("Frequency", frequency)));
            fields.extend(profile.post_link_count.map(|count| ("PostLink Frequency", count)));
            for successor in profile.successors.iter().flatten() {
                fields.extend([
                    ("ID", successor.number.into()),
                    ("Probability", successor.probability.into()),
                ]);
                fields
                    .extend(successor.post_link_count.map(|count| ("PostLink Probability", count)));
            }
        }
    }
    fields
}

fn assert_agrees(llvm: u32, target: &str, flags: &str, must_have: &[&str]) {
    let folder = scratch();
    let profile = "v1\nf choose\nc0 1\nc3\n";
    let counts = if llvm >= 22 { "g 0:9,1:7 1:7,3:2 3:2\n" } else { "" };
    std::fs::write(folder.path().join("cc.txt"), [profile, counts].concat()).unwrap();
    let path = build(folder.path(), llvm, target, flags);
    let reader = llvm.max(16);
    let dump = run(Command::new(format!("llvm-readobj-{reader}")).arg("--bb-addr-map").arg(&path));
    let mut expected = Vec::new();
    let lines = dump.split_once("BBAddrMap").expect("a map").1.lines();
    for (key, values) in
        lines.filter_map(|line| line.trim().split_once(": ")).filter(|(key, _)| *key != "Name")
    {
        expected.extend(values.trim_matches(['[', ']']).split(", ").map(|value| {
            match value.strip_prefix("0x") {
                Some(hex) => (key, u64::from_str_radix(hex, 16).unwrap()),
                None if value == "Yes" || value == "No" => (key, u64::from(value == "Yes")),
                None => (key, value.parse().unwrap()),
            }
        }));
    }
    let binary = Binary::open(&path).unwrap();
    let mut found = fields(&binary);
    found.retain(|(key, _)| reader > 16 || !matches!(*key, "Base Address" | "HasIndirectBranch"));
    assert_eq!(found, expected, "clang {llvm} {target} {flags}");
    assert_mentions(&dump, must_have);
    assert_eq!(binary.llvm_major(), Some(llvm));
}

#[test]
fn maps_agree_with_llvm_readobj() {
    for target in TARGETS {
        for (llvm, flag) in [(14, LABELS), (16, LABELS), (19, MAP), (22, MAP)] {
            if llvm >= 19 || target == "x86_64" {
                assert_agrees(llvm, target, flag, &["IsEHPad: Yes", "HasReturn: Yes"]);
            }
        }
    }
}

#[test]
fn every_feature_agrees_with_llvm_readobj() {
    let split = "-fbasic-block-sections=list=cc.txt";
    let extras = "-mllvm -emit-bb-hash -mllvm -pgo-analysis-map-emit-bb-sections-cfg";
    assert_agrees(19, "x86_64", &format!("{MAP} {ANALYSIS} {split}"), &["Probability"]);
    assert_agrees(22, "aarch64", &format!("{MAP} {ANALYSIS} {split}"), &["Probability"]);
    assert_agrees(
        22,
        "x86_64",
        &format!("{MAP} {ANALYSIS} {split} {extras}"),
        &["Hash", "PostLink"],
    );
}

#[test]
fn a_split_function_has_its_ranges_and_aliases() {
    let folder = scratch();
    std::fs::write(folder.path().join("cc.txt"), "v1\nf choose\nc0 1\nc3\n").unwrap();
    let binary = Binary::open(&build(
        folder.path(),
        22,
        "x86_64",
        &format!("{MAP} -fbasic-block-sections=list=cc.txt"),
    ))
    .unwrap();
    let map = binary.require_block_map().unwrap();
    let choose = &map.functions()[0];
    assert_eq!(map.ranges_of(choose).len(), 3);
    let mut names: Vec<_> = binary.names(choose).collect();
    names.sort();
    assert_eq!(names, [b"choose".as_slice(), b"pick"]);
    for id in choose.block_ids().filter(|&id| map[id].size > 0) {
        assert_eq!(map.source_block(map[id].address), Some(id));
    }
    assert_eq!(&*binary.section_at(map.functions()[1].address).unwrap().name, b"odd");
}

#[test]
fn decoded_calls_end_where_the_map_says() {
    for target in TARGETS {
        let folder = scratch();
        let binary = Binary::open(&build(
            folder.path(),
            22,
            target,
            &format!("{MAP} -fno-optimize-sibling-calls"),
        ))
        .unwrap();
        let map = binary.block_map();
        let mut calls = 0;
        for id in map.functions()[1].block_ids() {
            let (block, mut found) = (&map[id], Vec::new());
            binary.machine().find_transfers(
                &binary.read_code(block.address..block.end()).unwrap(),
                block.address,
                &mut found,
            );
            for transfer in &found {
                let end = (transfer.address.0 - block.address.0) as u32 + u32::from(transfer.size);
                match (transfer.kind, transfer.target) {
                    // 32-bit x86 calls the next instruction to learn its own address.
                    (TransferKind::Call, Some(to)) if to.0 == block.address.0 + u64::from(end) => {}
                    (TransferKind::Call, _) => {
                        calls += usize::from(map.call_offsets(id).unwrap().contains(&end))
                    }
                    (TransferKind::Return, _) => assert!(block.flags.returns()),
                    (_, to) => {
                        assert_eq!(map.target_block(to.unwrap()).map(|id| map[id].address), to)
                    }
                }
            }
        }
        let listed: usize =
            map.functions()[1].block_ids().map(|id| map.call_offsets(id).unwrap().len()).sum();
        assert!(calls == listed && calls >= 3, "{target}: {calls} of {listed}");
    }
}

#[test]
fn source_lines_equal_those_of_llvm() {
    let folder = scratch();
    for flags in ["-g", "-gdwarf-4 -gz", "-g -gsplit-dwarf", ""] {
        let path = build(folder.path(), 22, "x86_64", &format!("{MAP} {flags}"));
        let binary = Binary::open(&path).unwrap();
        let (lines, blocks) = (binary.source_lines().unwrap(), binary.block_map().blocks());
        let addresses = blocks.iter().map(|block| format!("{:#x}", block.address.0));
        let expected = run(Command::new("llvm-addr2line-22").arg("-e").arg(&path).args(addresses));
        assert_eq!(expected.lines().count(), blocks.len());
        for (block, line) in blocks.iter().zip(expected.lines()) {
            let line = line.split(" (").next().filter(|it| !it.ends_with([':', '?']));
            let line = line.filter(|it| !it.ends_with(":0")).map(str::to_owned);
            assert_eq!(lines.at(block.address).map(|it| it.to_string()), line, "{flags}");
            for (part, line) in lines.within(block.address..block.end()) {
                assert!(block.address <= part.start && part.end <= block.end());
                assert_eq!(lines.at(part.start), Some(line));
            }
        }
        let entry = lines.outermost_at(blocks[0].address);
        assert_eq!(entry.map(|it| it.line), (!flags.is_empty()).then_some(6), "{flags}");
    }
}

#[test]
fn object_files_take_addresses_from_relocations() {
    let folder = scratch();
    let binary = Binary::open(&build(folder.path(), 22, "x86_64", &format!("{MAP} -c"))).unwrap();
    assert_eq!(binary.kind(), FileKind::Relocatable);
    let first_names = binary
        .block_map()
        .functions()
        .iter()
        .map(|function| binary.names(function).next().unwrap());
    assert_eq!(first_names.collect::<Vec<_>>(), [b"choose".as_slice(), b"guarded"]);
}

#[test]
fn unusable_files_say_what_to_change() {
    let folder = scratch();
    let complaint =
        |path: &Path| Binary::open(path).unwrap().require_block_map().unwrap_err().to_string();
    assert_mentions(
        &complaint(&build(folder.path(), 22, "x86_64", "")),
        &["program", "no block map", MAP],
    );

    let skipped = format!(
        "{MAP} -mllvm -pgo-analysis-map=func-entry-count -mllvm -basic-block-address-map-skip-bb-entries"
    );
    assert_mentions(
        &complaint(&build(folder.path(), 22, "x86_64", &skipped)),
        &["lists no blocks"],
    );

    let path = build(folder.path(), 22, "x86_64", MAP);
    assert_eq!(
        Binary::open(&path).unwrap().build_id().cloned(),
        Some(BuildId::of_file(&path).unwrap())
    );
    run(Command::new("strip").arg(&path));
    assert_mentions(&complaint(&path), &["stripped"]);
    let stripped = Binary::open(&path).unwrap();
    let last = stripped.block_map().blocks().last().unwrap();
    assert_eq!(&*stripped.function_at(last.address).unwrap().name, b"guarded");
}

#[test]
fn damaged_files_never_panic() {
    let folder = scratch();
    let path = build(folder.path(), 22, "x86_64", &format!("{MAP} {ANALYSIS}"));
    let intact = std::fs::read(&path).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for _ in 0..1000 {
        let mut bytes = intact.clone();
        for _ in 0..8 {
            bytes[random.usize(..intact.len())] = random.choice([0, 0x80, 0xff]).unwrap();
        }
        std::fs::write(&path, bytes).unwrap();
        match Binary::open(&path) {
            Ok(binary) => binary
                .block_map()
                .blocks()
                .iter()
                .for_each(|it| drop(binary.read_code(it.address..it.end()))),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50, "{refused}");
}
