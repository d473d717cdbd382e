//! Exceptions pass through the result, and the check of the file finds each way in which they would not.

use std::fs;

use updraft_binary::UnwindDefectKind::{
    HiddenRecord, LostLandingPad, UncoveredPart, UnsortedIndex, WrongFrame,
};
use updraft_testkit::assert_mentions;

use crate::folder::{Folder, TRAIN, function, parts};

const MAPPED: &str =
    "-O2 -fuse-ld=lld -ffunction-sections -fbasic-block-address-map -Wl,--build-id";
const HANDLERS: &str = "$CXX -O2 -g handlers.cc -o app";

/// Writes the profile that leaves only the empty block and the handler of `route` cold.
fn write_unsafe_profile(folder: &Folder, compiler: &str, path: &str) {
    folder.run(&format!("{compiler} {MAPPED} -g handlers.cc -o mapped"));
    let binary = folder.binary("mapped");
    let blocks = binary.block_map().blocks_of(function(&binary, "route")).iter();
    let hot = blocks.take_while(|it| !it.flags.is_landing_pad()).filter(|it| it.size > 0);
    let hot: Vec<_> = hot.map(|block| block.number.to_string()).collect();
    fs::write(folder.path(path), format!("v1\nf route\nc{}\n", hot.join(" "))).unwrap();
}

#[test]
fn the_check_alone_finds_a_lost_catch() {
    let folder = Folder::new();
    for compiler in ["clang++-19", "clang++-22"] {
        write_unsafe_profile(&folder, compiler, "cc.txt");
        assert_eq!(folder.defects("mapped"), []);
        let build =
            format!("{compiler} {MAPPED} -g -fbasic-block-sections=list=cc.txt handlers.cc");
        folder.run(&format!("{build} -o bad; {build} -fno-basic-block-address-map -s -o bare"));
        assert!(!folder.behaviour("./bad rare").0, "{compiler} no longer loses the catch");
        assert_eq!(folder.defects("bad"), [LostLandingPad]);
        assert_eq!(folder.defects("bare"), [LostLandingPad]);
        assert_mentions(&folder.run("updraft check mapped"), &["mapped is intact", "landing pads"]);
        for arguments in ["bad", "bare", "cc.txt --binary bad"] {
            let answer = folder.run(&format!("updraft check {arguments} || echo status $?"));
            assert_mentions(&answer, &["would skip its handler", "status 1"]);
        }
        let error = updraft_toolchain::verify_unwinding(&folder.binary("bad")).unwrap_err();
        assert_mentions(&error.to_string(), &["in route", "skip its handler"]);
    }
}

#[test]
fn optimize_keeps_a_catch_that_the_training_never_ran() {
    for compilers in ["export CC=clang-19 CXX=clang++-19", ""] {
        let folder = Folder::new();
        let summary = folder.optimize(compilers, HANDLERS, TRAIN);
        assert_mentions(&summary, &["Unwinding  ", "landing pads checked"]);
        assert!(!summary.contains("Unsplit"), "{summary}");
        assert!(parts(&folder.binary("app.optimized"), "route") > 1);
    }
}

#[test]
fn the_profiles_of_layout_and_compat_need_no_flag() {
    let folder = Folder::new();
    folder.run(&format!("$CXX {MAPPED} -g handlers.cc -o mapped"));
    folder.record("mapped");
    let layout = "updraft layout --binary mapped --cc-profile cc.txt --ld-profile ld.txt perf.data";
    let compat = "updraft compat generate_propeller_profiles --binary=mapped --profile=perf.data \
        --cc_profile=cc.txt --ld_profile=ld.txt";
    for command in [layout, &format!("{layout} --preset propeller"), compat] {
        folder.run(&format!(
            "rm -f cc.txt; {command}; $CXX {MAPPED} -g -fbasic-block-sections=list=cc.txt \
             -Wl,--symbol-ordering-file=ld.txt handlers.cc -o app"
        ));
        assert_eq!(folder.run("./app rare"), folder.run("./mapped rare"), "{command}");
        assert!(parts(&folder.binary("app"), "route") > 1);
    }
}

#[test]
fn an_unsafe_saved_layout_is_built_again_without_that_function() {
    let folder = Folder::new();
    folder.run("mkdir saved; echo route >saved/ld.txt");
    write_unsafe_profile(&folder, "$CXX", "saved/cc.txt");
    assert_mentions(&folder.optimize("", HANDLERS, "--layout saved"), &["Unsplit    1 function"]);
}

#[test]
fn parts_that_the_linker_folds_keep_their_own_frames() {
    let folder = Folder::new();
    let build = "$CXX -O2 -fuse-ld=lld -Wl,--icf=safe folded.cc";
    assert_mentions(
        &folder.optimize("", &format!("{build} -o app"), TRAIN),
        &["Unsplit    1 function"],
    );

    let binary = folder.binary("app.optimized");
    let mut profile = "v1\n".to_owned();
    for name in ["narrow", "wide"] {
        let blocks = binary.block_map().blocks_of(function(&binary, name)).iter();
        let hot = blocks.filter(|it| it.number == 0 || it.flags.returns());
        let hot: Vec<_> = hot.map(|block| block.number.to_string()).collect();
        profile += &format!("f {name}\nc{}\n", hot.join(" "));
    }
    fs::write(folder.path("cc.txt"), profile).unwrap();
    folder.run(&format!("{build} {MAPPED} -fbasic-block-sections=list=cc.txt -o bad"));
    assert!(!folder.behaviour("./bad rare").0);
    assert_eq!(folder.defects("bad"), [WrongFrame]);
}

#[test]
fn the_linker_s_index_is_repaired() {
    let folder = Folder::new();
    for (source, defect) in
        [("empty_function.cc", HiddenRecord), ("-mcmodel=large handlers.cc", UnsortedIndex)]
    {
        folder.run(&format!("$CXX {MAPPED} {source} -o bad"));
        assert!(!folder.behaviour("./bad rare").0, "lld now indexes {source} correctly");
        assert_eq!(folder.defects("bad"), [defect]);
        folder.optimize("", &format!("$CXX -O2 {source} -o app"), TRAIN);
        assert_eq!(folder.defects(".updraft/mapped"), []);
    }
}

#[test]
fn a_part_without_a_record_is_found() {
    let folder = Folder::new();
    fs::write(folder.path("cc.txt"), "v1\nf narrow\nc0\n").unwrap();
    folder.run(&format!(
        "$CXX {MAPPED} -w -fbasic-block-sections=list=cc.txt -S folded.cc
         sed -i '/^narrow.cold:/,/cfi_endproc/{{/\\.cfi_/d}}' folded.s
         $CXX -fuse-ld=lld folded.s -o bad"
    ));
    assert_eq!(folder.defects("bad"), [UncoveredPart]);
}

#[test]
fn a_block_that_cloning_leaves_unreachable_is_no_defect() {
    let folder = Folder::new();
    folder.run(&format!("$CC {MAPPED} cloned.c -o mapped"));
    let mapped = folder.binary("mapped");
    let blocks = mapped.block_map().blocks_of(function(&mapped, "report"));
    let cloned = blocks[1].number;
    let rest: Vec<_> = blocks[2..].iter().map(|block| block.number.to_string()).collect();
    let profile = format!("v1\nf report\np0 {cloned}\nc0 {cloned}.1 {}\n", rest.join(" "));
    fs::write(folder.path("cc.txt"), profile).unwrap();
    folder.run(&format!("$CC {MAPPED} -fbasic-block-sections=list=cc.txt cloned.c -o app"));
    let result = folder.binary("app");
    assert_eq!(result.block_map().blocks_of(function(&result, "report")).len(), blocks.len() + 1);
    assert_eq!(parts(&result, "report"), 2);
    assert_eq!(folder.defects("app"), []);
    assert_eq!(folder.run("./app"), folder.run("./mapped"));
}

#[test]
fn an_epilogue_that_starts_above_its_jump_is_no_defect_unless_its_frame_is_wrong() {
    let folder = Folder::new();
    fs::write(folder.path("cc.txt"), "v1\nf finish\nc0\n").unwrap();
    folder.run(&format!(
        "$CC {MAPPED} -w -fbasic-block-sections=list=cc.txt -S hoisted.c
         $CC -fuse-ld=lld hoisted.s -o app
         sed '/^finish.cold:/,/cfi_endproc/s/cfa_offset 24/cfa_offset 40/' hoisted.s >bad.s
         $CC -fuse-ld=lld bad.s -o bad"
    ));
    assert_mentions(&folder.run("sed -n '/^finish:/,/cfi_endproc/p' hoisted.s"), &["$8, %rsp"]);
    assert_eq!(folder.defects("app"), []);
    assert_eq!(folder.defects("bad"), [WrongFrame]);
}

#[test]
fn only_llvm_20_and_newer_describe_the_parts_on_aarch64() {
    let folder = Folder::new();
    fs::write(folder.path("cc.txt"), "v1\nf count\nc0\n").unwrap();
    for (major, defects) in [(19, &[WrongFrame][..]), (22, &[])] {
        folder.run(&format!(
            "clang++-{major} --target=aarch64-linux-gnu {MAPPED} -fPIC -shared -nostdlib \
             -fbasic-block-sections=list=cc.txt handlers.cc -o arm.so"
        ));
        assert_eq!(folder.defects("arm.so"), defects);
    }
}

#[test]
fn damaged_tables_give_defects_or_errors() {
    let folder = Folder::new();
    write_unsafe_profile(&folder, "$CXX", "cc.txt");
    folder.run(&format!("$CXX {MAPPED} -fbasic-block-sections=list=cc.txt handlers.cc -o app"));
    let intact = fs::read(folder.path("app")).unwrap();
    let headers = folder.run("readelf -SW app");
    let mut spans = Vec::new();
    for name in [".eh_frame_hdr ", ".eh_frame ", ".gcc_except_table ", ".llvm_bb_addr_map "] {
        let fields: Vec<_> = headers.split_once(name).unwrap().1.split_whitespace().collect();
        let [offset, size] = [2, 3].map(|it| usize::from_str_radix(fields[it], 16).unwrap());
        spans.push(offset..offset + size);
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut noticed = 0;
    for round in 0..600 {
        let mut bytes = intact.clone();
        for _ in 0..random.usize(1..4) {
            bytes[random.usize(spans[round % spans.len()].clone())] = random.u8(..);
        }
        fs::write(folder.path("damaged"), bytes).unwrap();
        let Ok(binary) = updraft_binary::Binary::open(&folder.path("damaged")) else { continue };
        let _ = binary.unwind_index_patches();
        for function in binary.block_map().functions() {
            let _ = binary.tie(function);
        }
        noticed += usize::from(!binary.check_unwinding().is_ok_and(|it| it.defects.is_empty()));
    }
    assert!(noticed > 150, "{noticed}");
}
