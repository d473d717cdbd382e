use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fastrand::Rng;
use updraft_ark::static_ap::{ClassContext, DumpFilter, MergeError, Merger, Profile};
use updraft_testkit::{assert_mentions, corpus};

use crate::{damage, generate};

fn merge<'a>(profiles: impl IntoIterator<Item = &'a Profile>) -> Profile {
    let mut merger = Merger::default();
    profiles.into_iter().for_each(|profile| merger.add(profile).unwrap());
    merger.finish()
}

#[test]
fn writing_then_reading_gives_the_same_model() {
    let mut random = Rng::with_seed(1);
    for _ in 0..500 {
        let profile = generate::statics(&mut random);
        assert_eq!(Profile::from_bytes(&profile.to_bytes().unwrap()).unwrap(), profile);
        assert_eq!(
            serde_json::from_str::<Profile>(&serde_json::to_string(&profile).unwrap()).unwrap(),
            profile
        );
    }
}

#[test]
fn the_merge_depends_on_neither_order_nor_grouping() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let mut inputs: Vec<_> =
            (0..random.usize(2..7)).map(|_| generate::statics(&mut random)).collect();
        let expected = merge(&inputs).to_bytes().unwrap();
        random.shuffle(&mut inputs);
        assert_eq!(merge(&inputs).to_bytes().unwrap(), expected);
        let (left, right) = inputs.split_at(random.usize(1..inputs.len()));
        assert_eq!(merge([&merge(right), &merge(left)]).to_bytes().unwrap(), expected);
    }
}

/// Every count and receiver by file name, worked out without the merger.
fn facts(profiles: &[Profile]) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut counts = BTreeMap::<_, u64>::new();
    let mut sites = BTreeMap::<_, (bool, BTreeSet<_>)>::new();
    for profile in profiles {
        for (file, offset, method) in profile.methods() {
            let at = |pc| (profile.file_name(file).cloned(), offset, pc);
            let branches =
                method.branches.iter().flat_map(|b| [(b.pc, 0, b.taken), (b.pc, 1, b.not_taken)]);
            for (pc, what, count) in
                branches.chain(method.throws.iter().map(|t| (t.pc, 2, t.count)))
            {
                let total = counts.entry((at(pc), what)).or_default();
                *total = total.saturating_add(count);
            }
            for cache in &method.inline_caches {
                let site = sites.entry(at(cache.pc)).or_default();
                site.0 |= cache.is_megamorphic();
                site.1.extend(
                    cache
                        .receivers()
                        .filter_map(|r| Some((profile.file_name(r.file)?.clone(), r.class))),
                );
            }
        }
    }
    let receivers = |(site, (mega, set)): (_, (bool, BTreeSet<_>))| {
        (site, (!mega && set.len() <= 4).then_some(set))
    };
    (counts, sites.into_iter().map(receivers).collect::<Vec<_>>())
}

#[test]
fn the_merge_keeps_every_count_and_receiver() {
    let mut random = Rng::with_seed(3);
    for _ in 0..300 {
        let inputs: Vec<_> = (0..4).map(|_| generate::statics(&mut random)).collect();
        assert_eq!(facts(&[merge(&inputs)]), facts(&inputs));
    }
}

#[test]
fn a_refused_input_leaves_no_trace() {
    let profile = generate::statics(&mut Rng::with_seed(4));
    let (mut rebuilt, mut moved, mut nameless) =
        (profile.clone(), profile.clone(), profile.clone());
    rebuilt.class_context = format!("/new.abc*1:{}*ffffffff", profile.file_names[0]).into();
    moved.files.values_mut().last().unwrap().methods.values_mut().last().unwrap().class += 1;
    nameless.file_names.clear();
    let mut merger = Merger::default();
    merger.add(&profile).unwrap();
    assert!(matches!(merger.add(&rebuilt), Err(MergeError::OtherChecksum(_))));
    assert!(matches!(merger.add(&moved), Err(MergeError::OtherClass { .. })));
    assert!(matches!(merger.add_any_build(&nameless), Err(MergeError::UnknownFile(_))));
    assert_eq!(merger.finish(), merge([&profile]));
}

#[test]
fn contexts_split_at_the_last_star() {
    let context = ClassContext::parse(b":/a*b.abc*01::/c*02:").unwrap();
    assert_eq!(context.checksum(&"/a*b.abc".into()), Some(&"01".into()));
    for malformed in ["a", "*1", "a*", "a*1:a*2"] {
        assert!(ClassContext::parse(malformed.as_bytes()).is_err(), "{malformed}");
    }
}

#[test]
fn damage_never_panics_and_errors_point_into_the_file() {
    let mut random = Rng::with_seed(5);
    for _ in 0..40 {
        let sound = generate::statics(&mut random).to_bytes().unwrap();
        assert!((0..sound.len()).all(|length| Profile::from_bytes(&sound[..length]).is_err()));
        for _ in 0..100 {
            let mut bytes = sound.clone();
            damage(&mut bytes, 0, &mut random);
            match Profile::from_bytes(&bytes) {
                Ok(profile) => {
                    profile.dump(&[], &DumpFilter::default(), &mut std::io::sink()).unwrap()
                }
                Err(error) => assert!(error.offset <= bytes.len() as u64, "{error}"),
            }
        }
    }
}

#[test]
fn repeated_and_unterminated_names_are_refused() {
    let mut profile = generate::statics(&mut Rng::with_seed(6));
    (profile.class_context, profile.file_names) = ("".into(), vec!["a".into(), "b".into()]);
    let sound = profile.to_bytes().unwrap();
    let error_after = |at: usize, value| {
        let mut bytes = sound.clone();
        bytes[at] = value;
        Profile::from_bytes(&bytes).unwrap_err().to_string()
    };
    assert_mentions(&error_after(51, b'a'), &["offset 0x2b", "a repeats"]);
    assert_mentions(&error_after(20, 0), &["offset 0x14", "class context"]);
    assert_mentions(&error_after(28, 0xff), &["file names", "bytes remain"]);
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn upstream_files_are_rewritten_byte_for_byte_and_malformed_ones_rejected() {
    let files = |folder| {
        let entries = fs::read_dir(corpus(folder)).unwrap().map(|entry| entry.unwrap());
        let files: Vec<_> =
            entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
        assert!(files.len() >= 15);
        files
    };
    for (name, bytes) in files("ark-static/profiles") {
        assert_eq!(Profile::from_bytes(&bytes).unwrap().to_bytes().unwrap(), bytes, "{name:?}");
    }
    for (name, bytes) in files("ark-static/malformed") {
        assert_eq!(
            Profile::from_bytes(&bytes).is_ok(),
            name.as_encoded_bytes().starts_with(b"ok-"),
            "{name:?}"
        );
    }
}
