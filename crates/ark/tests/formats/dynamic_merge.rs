use updraft_ark::dynamic_ap::{
    Conflict, Dialect, Format, Kind, MergeError, Method, Mode, Profile, Property, Root, Run, Slot,
    Transition, Tree, Type, Width,
};

use crate::generate;

fn empty(dialect: Dialect) -> Profile {
    Profile::new(Format::new(dialect, Width::Bits64))
}

/// A run of one module, whose class and entry point are both at `offset`.
fn run(dialect: Dialect, app_checksum: u32, module: &str, offset: u32) -> Profile {
    let mut profile = empty(dialect);
    profile.add_abc("/system/ui.abc", 1).unwrap();
    let abc = profile.add_abc("entry/ets/modules.abc", app_checksum).unwrap();
    let record = profile.add_record(Type::new(Kind::RECORD, abc, offset), module);
    record.methods.insert(offset, Method::new("func_main_0", 0, Mode::Call, u32::MAX));
    profile
}

#[test]
fn counts_add_up_by_path_whatever_the_abc_ids() {
    let counts = |profile: &Profile, totals: &mut std::collections::BTreeMap<_, u32>| {
        for (record, id, method) in profile.methods() {
            let path = match record {
                updraft_ark::dynamic_ap::RecordId::Type(ty) => profile.abc_path(ty.abc()).cloned(),
                _ => None,
            };
            *totals.entry((path, profile.record_name(record).cloned(), id)).or_default() +=
                method.count;
        }
    };
    for format in generate::formats() {
        let (mut merged, mut expected, mut found) =
            (Profile::new(format), Default::default(), Default::default());
        for seed in 0..20 {
            let input = generate::dynamic(format, seed);
            counts(&input, &mut expected);
            assert_eq!(merged.conflict_with(&input), None);
            merged.merge(input).unwrap();
        }
        counts(&Profile::from_bytes(&merged.to_bytes().unwrap()).unwrap(), &mut found);
        assert_eq!(found, expected);
    }
}

/// Merges the files both ways, and requires the same verdicts and the same bytes.
fn assert_runs_merge_as_profiles_do(format: Format, files: &[Vec<u8>], threshold: u32) {
    let (mut expected, mut found) = (Profile::new(format), Profile::new(format));
    for bytes in files {
        let mut profile = Profile::from_bytes(bytes).unwrap();
        let run = Run::from_bytes(bytes, threshold).unwrap();
        assert_eq!((run.format(), run.methods_read()), (profile.format, profile.methods().count()));
        profile.drop_cold(threshold);
        let verdict = expected.common_format(&profile).map(|_| expected.conflict_with(&profile));
        assert_eq!(run.check(&found), verdict);
        assert_eq!(run.merge_into(&mut found), expected.merge(profile));
        assert_eq!(found, expected);
        assert_eq!(found.to_bytes(), expected.to_bytes());
    }
}

#[test]
fn a_run_merges_as_its_profile_does() {
    let mut random = fastrand::Rng::with_seed(3);
    for format in generate::formats() {
        let same_header = |other: &Format| other.dialect.version() == format.dialect.version();
        let lookalikes: Vec<_> = generate::formats().filter(same_header).collect();
        for threshold in (0..30).map(|round| round % 10) {
            let files = [(); 5].map(|()| {
                let other = random.choice(&lookalikes).copied().filter(|_| random.u8(..4) == 0);
                generate::dynamic(other.unwrap_or(format), random.u64(..)).to_bytes().unwrap()
            });
            assert_runs_merge_as_profiles_do(format, &files, threshold);
        }
        let builds =
            [(2, "a", 10), (3, "a", 14), (4, "b", 10)].map(|(checksum, module, offset)| {
                run(format.dialect, checksum, module, offset).to_bytes().unwrap()
            });
        assert_runs_merge_as_profiles_do(format, &builds, 1);
    }
}

#[test]
fn a_run_with_one_path_under_two_ids_merges_as_its_profile_does() {
    let format = Format::new(Dialect::V16, Width::Bits64);
    let files = (0..50).map(|seed| {
        let json = serde_json::to_string(&generate::dynamic(format, seed)).unwrap();
        let doubled = json.replace("/system/b.abc", "/system/a.abc");
        serde_json::from_str::<Profile>(&doubled).unwrap().to_bytes().unwrap()
    });
    assert_runs_merge_as_profiles_do(format, &files.collect::<Vec<_>>(), 1);
}

#[test]
fn counts_saturate_before_the_cap() {
    let mut profile = run(Dialect::V16, 2, "a", 1);
    profile.merge(profile.clone()).unwrap();
    assert_eq!(profile.methods().next().unwrap().2.count, 10_000);
}

#[test]
fn other_builds_are_recognized_in_every_dialect() {
    for &dialect in Dialect::ALL {
        let ours = run(dialect, 2, "a", 10);
        assert_eq!(ours.conflict_with(&ours), None);
        let (rebuilt, other_app) = (run(dialect, 3, "a", 14), run(dialect, 3, "b", 10));
        if dialect >= Dialect::V15 {
            assert!(matches!(
                ours.conflict_with(&rebuilt),
                Some(Conflict::Checksum { ours: 2, theirs: 3, .. })
            ));
        } else {
            assert_eq!(
                ours.conflict_with(&rebuilt),
                Some(Conflict::MovedRecord { record: "a".into() })
            );
            assert_eq!(ours.conflict_with(&other_app), Some(Conflict::NoCommonRecord));
            let mut stranger = empty(dialect);
            stranger.add_abc("x.abc", 9).unwrap();
            assert_eq!(ours.conflict_with(&stranger), Some(Conflict::NoCommonChecksum));
        }
    }
}

#[test]
fn a_refused_input_leaves_no_trace() {
    let before = generate::dynamic(Format::new(Dialect::V16, Width::Bits64), 1);
    let mut profile = before.clone();
    let narrow = generate::dynamic(Format::new(Dialect::V16, Width::Bits32), 1);
    assert!(matches!(profile.merge(narrow), Err(MergeError::OtherWidth { .. })));
    assert!(matches!(
        profile.merge(run(Dialect::V15, 2, "a", 1)),
        Err(MergeError::OtherRelease { .. })
    ));
    let mut crowded = empty(Dialect::V16);
    for index in 0..960 {
        crowded.add_abc(format!("{index}.abc"), index).unwrap();
    }
    let run = Run::from_bytes(&crowded.to_bytes().unwrap(), 1).unwrap();
    assert_eq!(run.check(&profile), Err(MergeError::TooManyAbcFiles));
    assert_eq!(profile.merge(crowded), Err(MergeError::TooManyAbcFiles));
    assert_eq!(profile, before);
}

#[test]
fn a_file_that_hides_its_format_takes_the_other_one() {
    let format = Format::new(Dialect::V15b, Width::Bits32);
    let mut telling = Profile::new(format);
    let mut method = Method::new("f", 0, Mode::Hotness, 1);
    method.add_slot(0, Slot::new(Type::new(Kind::CLASS, 0, 1)), format.dialect);
    telling.add_record(Type::new(Kind::RECORD, 0, 1), "a").methods.insert(1, method);
    for (mut first, second) in
        [(empty(Dialect::V15), telling.clone()), (telling, empty(Dialect::V15))]
    {
        first.merge(second).unwrap();
        assert_eq!(first.format, format);
    }
}

#[test]
fn a_voided_transition_stays_void() {
    let class = |id| Type::new(Kind::CLASS, 0, id);
    let with = |base| {
        let mut profile = empty(Dialect::V16);
        profile.add_transition(
            class(1),
            Transition::new(Type::NONE, class(base), class(2), Type::NONE),
        );
        profile
    };
    let mut voided = with(3);
    voided.merge(with(4)).unwrap();
    for (mut first, second) in
        [(voided.clone(), with(3)), (with(3), voided.clone()), (empty(Dialect::V16), voided)]
    {
        first.merge(second).unwrap();
        assert_eq!(first.transitions().collect::<Vec<_>>(), [(class(1), &Transition::default())]);
    }
}

#[test]
fn tracks_widen_and_keep_the_symbol_bit() {
    let tree = |handler| {
        Tree::new(Type::NONE, Some(Root::new(0, 0, vec![Property { key: "x".into(), handler }])))
    };
    for (old, new, merged) in
        [(0x97, 0x21, 0xb1), (0x37, 0x43, 0x43), (0x47, 0x11, 0x41), (0x37, 0x11, 0x37)]
    {
        let mut result = tree(old);
        result.merge(tree(new), Dialect::V16);
        assert_eq!(result, tree(merged), "{old:#x} with {new:#x}");
    }
}
