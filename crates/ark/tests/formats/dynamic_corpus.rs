//! What only the library can show. The command's tests run the corpus's dumps and merges.

use std::fs;
use std::path::Path;

use updraft_ark::dynamic_ap::{Dialect, Profile, Width};
use updraft_testkit::corpus;

fn read(path: &Path) -> Profile {
    Profile::from_bytes(&fs::read(path).unwrap())
        .unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn each_folder_is_detected_as_its_dialect_and_width() {
    let folders: Vec<_> =
        fs::read_dir(corpus("ark-ap/generated")).unwrap().map(|entry| entry.unwrap()).collect();
    assert!(folders.len() >= 13);
    for folder in folders {
        let name = folder.file_name().into_string().unwrap();
        let profile = read(&folder.path().join("kinds.ap"));
        assert!(
            name.starts_with(&format!("{:?}-", profile.format.dialect).to_lowercase()),
            "{name}"
        );
        assert_eq!(profile.format.width == Width::Bits32, name.ends_with("-32"), "{name}");
        assert!(profile.format.has_known_aot_version());
        assert_eq!(Profile::from_bytes(&profile.to_bytes().unwrap()).unwrap(), profile);
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn the_real_profiles_have_their_published_figures() {
    // Each version 8 file stores two defines twice.
    for (name, dialect, figures) in [
        ("contacts-v8.ap", Dialect::V8, [7, 147, 419, 1024, 352, 1831, 440, 406]),
        ("mms-v8.ap", Dialect::V8, [3, 82, 333, 1695, 399, 1271, 279, 289]),
        ("viewer-v13.ap", Dialect::V13, [3, 2, 3, 4, 9, 2, 0, 0]),
    ] {
        let profile = read(&corpus("ark-ap/real").join(name));
        let methods = || profile.methods().map(|(_, _, method)| method);
        let found = [
            profile.checksums().count(),
            profile.records.len(),
            methods().count(),
            methods().map(|method| method.count as usize).sum(),
            methods().map(|method| method.scalars().len()).sum(),
            methods().map(|method| method.accesses().len()).sum(),
            methods().map(|method| method.defines().len()).sum(),
            profile.classes.len(),
        ];
        assert_eq!((profile.format.dialect, found), (dialect, figures), "{name}");
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn a_merging_save_is_a_merge_into_the_file() {
    let table = fs::read_to_string(corpus("ark-ap/cases.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let cases: Vec<_> = rows.filter(|row| row[1] == "resave").collect();
    assert_eq!(cases.len(), 2);
    for case in cases {
        let load = |name: &str| read(&corpus("ark-ap").join(case[0]).join(name));
        let (file, live) = case[3].split_once(':').unwrap();
        let (mut saved, mut expected) = (load(file), load(case[4]));
        saved.merge(load(live)).unwrap();
        expected.adopt_abc_ids(&saved).unwrap();
        assert_eq!(Profile::from_bytes(&saved.to_bytes().unwrap()).unwrap(), expected);
    }
}
