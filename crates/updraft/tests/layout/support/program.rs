//! A small C program, built and recorded by the real tools.

use updraft_propeller::CcProfile;

use super::{Bench, diagnostics};

pub(crate) const UNIQUE: &str = "-funique-internal-linkage-names";
const TURNS: &str = "12000000";

pub(crate) struct Program {
    pub(crate) bench: Bench,
    llvm: u32,
    flags: String,
}

impl Program {
    /// Builds `app` with a block map.
    pub(crate) fn build(llvm: u32, flags: &str) -> Self {
        let bench = Bench::empty();
        bench.put("main.c", include_str!("../programs/main.c"));
        bench.put("other.c", include_str!("../programs/other.c"));
        let program = Self { bench, llvm, flags: flags.into() };
        let map =
            if llvm < 19 { "-fbasic-block-sections=labels" } else { "-fbasic-block-address-map" };
        program.compile(&format!("{map} -o app"));
        program
    }

    /// The compiler must have nothing to say.
    fn compile(&self, more: &str) {
        let Self { llvm, flags, bench } = self;
        let line = format!(
            "clang-{llvm} -O2 -ffunction-sections -fuse-ld=lld-{llvm} -Wl,--build-id main.c other.c {flags} {more}"
        );
        assert_eq!(diagnostics(&mut bench.command(&line)), "");
    }

    pub(crate) fn record(self) -> Self {
        self.bench
            .run(&format!("updraft record --source lookahead --overhead 50 -- ./app {TURNS}"));
        self
    }

    /// Builds `new` from the two profiles, and checks that it behaves as `app` does.
    pub(crate) fn rebuild(&self, flags: &str) -> updraft_binary::Binary {
        let map = if self.llvm < 19 { "" } else { "-fbasic-block-address-map" };
        self.compile(&format!(
            "-fbasic-block-sections=list=cc.txt -Wl,--symbol-ordering-file=ld.txt,--no-warn-symbol-ordering {map} {flags} -o new"
        ));
        let [before, after] = ["app", "new"].map(|name| {
            updraft_testkit::run(std::process::Command::new(self.bench.path(name)).arg("1000"))
        });
        assert_eq!(before, after);
        updraft_binary::Binary::open(&self.bench.path("new")).unwrap()
    }

    pub(crate) fn cc(&self) -> CcProfile {
        CcProfile::parse(self.bench.text("cc.txt").as_bytes()).unwrap().0
    }
}

/// Asserts that each function's first cluster is the first range of a function of its name.
#[track_caller]
pub(crate) fn assert_applied(cc: &CcProfile, rebuilt: &updraft_binary::Binary) {
    let map = rebuilt.block_map();
    for wanted in &cc.functions {
        let named = map
            .functions()
            .iter()
            .filter(|it| rebuilt.names(it).any(|name| *name == *wanted.names[0]));
        let order =
            |function| map.ranges_of(function)[0].block_ids().map(|id| map[id].number).collect();
        let orders: Vec<Vec<_>> = named.map(order).collect();
        let cluster: Vec<_> = wanted.clusters[0].iter().map(|block| block.id).collect();
        // On AArch64, branches to the cold part get new blocks at the end.
        let may_grow = rebuilt.machine() == updraft_binary::Machine::AArch64;
        let is_applied =
            |order: &Vec<_>| *order == cluster || may_grow && order.starts_with(&cluster);
        assert!(orders.iter().any(is_applied), "{wanted:?} is none of {orders:?}");
    }
}
