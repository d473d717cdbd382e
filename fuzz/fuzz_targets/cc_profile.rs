//! cc and ld profiles.
#![no_main]

use updraft_fuzz::{accepted, seed};
use updraft_propeller::{CcProfile, CcVersion, LdProfile};

const SEEDS: [&str; 2] = [
    "v1\nm a.c\nf main alias\np 1 3\nc0 1 3.1\nc2\ng 0:9,1:9 1:9\nh 0:ab 1:cd\nt 1,0\ni 0,1 main,1,0\n",
    "!main/alias M=a.c\n!!0 1\n!!2\n",
];

libfuzzer_sys::fuzz_target!(init: seed("cc_profile", SEEDS), |data: &[u8]| {
    if let Some(order) = accepted(LdProfile::parse(data)) {
        assert_eq!(LdProfile::parse(&order.to_text()).unwrap().symbols.len(), order.symbols.len());
    }
    let Some((profile, version)) = accepted(CcProfile::parse(data)) else { return };
    // Writing folds repeated lines, which moves comments, so the two models can differ in those.
    let text = profile.to_text(version);
    let (reread, _) = CcProfile::parse(&text).unwrap();
    assert_eq!(reread.to_text(version), text);
    assert_eq!(reread.functions.len(), profile.functions.len());
    for (new, old) in reread.functions.iter().zip(&profile.functions) {
        assert_eq!((&new.names, &new.module), (&old.names, &old.module));
        assert_eq!((&new.clusters, &new.counts), (&old.clusters, &old.counts));
    }
    for llvm in [14, 22] {
        profile.to_text(CcVersion::for_llvm(llvm));
    }
});
