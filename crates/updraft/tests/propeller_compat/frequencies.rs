//! Files of branch frequencies, and the inference of what lies between single branches.

use updraft_testkit::{assert_mentions, run};

use crate::support::elf::Elf;
use crate::support::spe::frequencies;
use crate::support::*;

const TEXT: &str = "# counts\ntaken_counts { source: 0x101c dest: 4144 count: 7 }\n\
    taken_counts { source: 18446744073709551615 dest: 4096 count: 10 }\nnot_taken_counts { address: 0x101c count: 2 }\n";

fn binary_form() -> Vec<u8> {
    frequencies(&[[0x101c, 0x1030, 7], [u64::MAX, 0x1000, 10]], &[[0x101c, 2]])
}

#[test]
fn text_and_binary_forms_agree() {
    let bench = Bench::new();
    let counts = bench.read(&binary_form()).counts;
    assert_eq!(count_lines(&counts), ["B - 1000 10", "B 101c 1030 7"]);
    let loose = format!("\u{feff}\r\n{}", TEXT.replace('\n', " \r\n\r\n"));
    let wide: Vec<u8> = loose.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_unknown_field = [binary_form(), vec![0x1d, 1, 2, 3, 4]].concat();
    for content in
        [TEXT.as_bytes(), &TEXT.as_bytes()[8..], loose.as_bytes(), &wide, &with_unknown_field]
    {
        assert_eq!(bench.read(content).counts, counts);
    }
}

#[test]
fn fallthroughs_are_measured_on_aarch64_and_balanced_elsewhere() {
    for (machine, counts) in [
        ("AARCH64", "g 0:10,1:10 1:10,2:2,3:7 2:2,3:2 3:9,4:9 4:9\n"),
        ("X86_64", "g 0:10,1:10 1:10,2:3,3:7 2:3,3:3 3:10,4:10 4:10\n"),
    ] {
        let bench = Bench::with(&Elf { machine, ..Elf::new(PROGRAM) });
        bench.put("counts", binary_form());
        run(&mut crate::new_tool(&bench, "--profile=counts", ""));
        assert_mentions(&bench.text("cc.txt"), &[counts]);
    }
}

#[test]
fn layout_adds_any_mixture_and_huge_counts_saturate() {
    let bench = Bench::new();
    bench.put("counts", frequencies(&[[0x100c, 0x1020, u64::MAX >> 1]; 3], &[]));
    assert_mentions(&bench.lay_out(&ordinary(), "--statistics counts"), &["c0 2 3 1\n"]);
    run(&mut bench.layout("counts perf.data"));
}

#[test]
fn damage_is_named() {
    let (bench, whole) = (Bench::new(), binary_form());
    for (content, cause) in [
        (
            TEXT.replace("dest: 4096", "dst: 1").into_bytes(),
            "line 3: there is no field called `dst`",
        ),
        (TEXT.replace("count: 2", "count: -2").into_bytes(), "line 4: expected a whole number"),
        (whole[..whole.len() - 1].to_vec(), "the rest of a field"),
        (frequencies(&[[1, 2, 3], [1, 2, u64::MAX]], &[]), "a count of 0 or more"),
        (b"notes on a recording\n".to_vec(), "not a perf.data"),
    ] {
        assert_mentions(&bench.refusal(&content, ""), &["perf.data: ", cause]);
    }
}
