//! clang accepts and applies what is written for it.

use updraft_propeller::CcProfile;
use updraft_testkit::{assert_mentions, run};

use crate::support::program::{Program, UNIQUE, assert_applied};
use crate::support::*;
use crate::{new_tool, old_tool};

fn modules_of_namesakes(cc: &CcProfile) -> Vec<&str> {
    let namesakes = cc.functions.iter().filter(|function| &*function.names[0] == b"work");
    namesakes.map(|function| str::from_utf8(function.module.as_ref().unwrap()).unwrap()).collect()
}

#[test]
fn debug_information_keeps_namesakes_apart() {
    let program = Program::build(22, "-g").record();
    assert!(
        !diagnostics(&mut program.bench.layout("--preset propeller perf.data"))
            .contains("same name")
    );
    let cc = program.cc();
    assert_eq!(modules_of_namesakes(&cc), ["main.c", "other.c"]);
    assert_eq!(cc.functions.iter().filter(|function| function.module.is_some()).count(), 2);
    assert_applied(&cc, &program.rebuild(""));

    run(&mut old_tool(
        &program.bench,
        "--propeller_output_module_name --propeller_cluster_encoding_version=1",
    ));
    assert_mentions(&program.bench.text("cc.txt"), &["!main M=main.c\n", "!work M=other.c\n"]);
    assert_applied(&program.cc(), &program.rebuild(""));
}

#[test]
fn unit_names_are_found_in_every_form_of_dwarf() {
    for (llvm, flags) in [
        (19, "-gdwarf-4 -gz=zlib"),
        (22, "-g -gz=zstd"),
        (22, "-g -gsplit-dwarf"),
        (22, "-gdwarf-4 -gsplit-dwarf"),
    ] {
        let bench = Program::build(llvm, flags).bench;
        let units_of_namesakes = || {
            let (binary, units) = (bench.binary(), bench.binary().compile_units().unwrap());
            let namesakes = binary.symbols().iter().filter(|symbol| &*symbol.name == b"work");
            namesakes.map(|symbol| units.name_at(symbol.address).map(Vec::from)).collect::<Vec<_>>()
        };
        let expected = [Some(b"main.c".to_vec()), Some(b"other.c".to_vec())];
        assert_eq!(units_of_namesakes(), expected, "{flags}");
        if flags.contains("split") {
            bench.run("llvm-dwp-22 -e app -o app.dwp");
            bench.run("rm app-main.dwo app-other.dwo");
            assert_eq!(units_of_namesakes(), expected, "{flags}");
        }
    }
}

#[test]
fn cloned_paths_are_applied_and_the_result_can_be_laid_out_again() {
    for llvm in [19, 22] {
        let program = Program::build(llvm, UNIQUE).record();
        let eager = "path_profile_options { enable_cloning: true hot_cutoff_percentile: 0 icache_penalty_factor: 0 }";
        let statistics = diagnostics(&mut new_tool(&program.bench, "--profile=perf.data", eager));
        assert!(program.cc().functions.iter().any(|function| !function.clone_paths.is_empty()));
        assert!(!statistics.contains("Cloned 0 paths"));
        assert_applied(&program.cc(), &program.rebuild(""));

        std::fs::rename(program.bench.path("new"), program.bench.path("app")).unwrap();
        let program = program.record();
        for flags in ["--preset best", "--preset propeller"] {
            assert_mentions(
                &run(&mut program.bench.layout(&format!("{flags} perf.data"))),
                &["4 functions"],
            );
            assert_applied(&program.cc(), &program.rebuild(""));
        }
    }
}

#[test]
fn hashes_lay_out_changed_source_and_prefetch_targets_get_symbols() {
    let program = Program::build(22, &format!("{UNIQUE} -mllvm -emit-bb-hash")).record();
    let (bench, binary) = (&program.bench, program.bench.binary());
    let (map, main) =
        (binary.block_map(), binary.symbols().iter().find(|it| &*it.name == b"main").unwrap());
    let blocks = map[map[map.target_block(main.address).unwrap()].function].block_ids();
    let block = blocks.into_iter().find(|&id| map.call_offsets(id).unwrap().len() == 2).unwrap();
    let after_call = map[block].address.0 + u64::from(map.call_offsets(block).unwrap()[0]);
    bench.put("hints", format!("{},{after_call}", main.address.0));
    run(&mut bench.layout("--preset propeller --prefetch hints perf.data"));
    let symbol = format!("__llvm_prefetch_target_main_{}_1", map[block].number);
    assert!(program.rebuild("").symbols().iter().any(|it| *it.name == *symbol.as_bytes()));

    run(&mut bench.layout("--preset propeller --hashes perf.data"));
    assert!(
        program
            .cc()
            .functions
            .iter()
            .all(|it| it.hashes.len() == it.counts.len() && !it.hashes.is_empty())
    );
    let check = "  if (count > 5)\n    return puts(\"many\");\n  if (count != 2)";
    bench.put("main.c", bench.text("main.c").replace("  if (count != 2)", check));
    let rebuilt = program.rebuild("-mllvm -basic-block-section-match-infer");
    let hot = rebuilt.symbols().iter().find(|it| &*it.name == b"main").unwrap().address;
    let map = rebuilt.block_map();
    let ranges = map.ranges_of(&map[map[map.target_block(hot).unwrap()].function]);
    assert_eq!(ranges.len(), 2);
    assert!(
        ranges[0].block_ids().any(|id| map.call_offsets(id).unwrap().len() == 2),
        "the loop is hot"
    );
}

#[test]
fn calls_through_the_plt_become_edges() {
    let program = Program::build(22, &format!("{UNIQUE} -fPIC -shared -Dmain=start"));
    let bench = &program.bench;
    bench.put(
        "host.c",
        "int start(int, char **);\nint main(int n, char **words) { return start(n, words); }\n",
    );
    bench.run("clang-22 host.c ./app -o host");
    bench.run("updraft record --source lookahead --overhead 50 -- ./host 12000000");
    let statistics = run(&mut bench.layout("--preset propeller --statistics perf.data"));
    let edges = statistics.lines().find(|line| line.starts_with("Profiled")).unwrap();
    let share = |kind: &str| {
        edges.split_once(kind).unwrap().1.split('%').next().unwrap().parse::<f64>().unwrap()
    };
    // Each turn has three calls, one of them through the PLT, and three returns.
    assert!((share("Call: ") / share("Return: ") - 1.0).abs() < 0.05, "{edges}");
}
