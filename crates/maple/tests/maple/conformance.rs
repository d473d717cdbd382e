use std::fs;

use serde_json::{Value, json};
use updraft_maple::{FunctionName, Hotness, Kind, Options, Profile, demangle, mangle};
use updraft_testkit::corpus;

fn read(name: &str) -> Vec<u8> {
    fs::read(corpus("maple").join(name)).unwrap()
}

fn list(name: &str) -> Vec<Value> {
    serde_json::from_slice(&read(name)).unwrap()
}

fn answer(hotness: &Hotness, query: &str, key: &str) -> Value {
    match query {
        "function" => json!(hotness.is_function_hot(key)),
        "class" => json!(hotness.is_class_hot(key)),
        "field" => json!(hotness.is_field_hot(key)),
        "method" => json!(hotness.is_method_hot(key)),
        "signature" => json!(hotness.is_signature_hot(key)),
        "literal" => json!(hotness.is_literal_hot(key)),
        "reflection" => json!(hotness.reflection_layout(key)),
        "blocks" => json!(
            hotness
                .block_counters(key)
                .map(|found| json!({"hash": found.hash.to_string(), "counters": found.counts}))
        ),
        _ => panic!("unknown query {query}"),
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn every_case_gives_upstreams_answer_or_the_intended_one() {
    let cases = list("cases.json");
    assert_eq!(cases.len(), 60);
    for case in &cases {
        let (name, expected) = (&case["name"], case.get("intended").unwrap_or(case));
        let number = |key: &str| case[key].as_u64().map(|value| value as u32);
        let mut options = Options::default();
        options.dex_name = case["dex_name"].as_str().unwrap().into();
        options.only_kind = number("only_kind").map(|number| {
            let kinds = [Kind::Function, Kind::Class, Kind::CounterRange];
            kinds.into_iter().find(|&kind| kind as u8 == number as u8).unwrap()
        });
        options.hot_rate = number("hot_rate").unwrap_or(options.hot_rate);
        options.hot_count = number("hot_count");
        options.profile_mode = case["profile_mode"] == true;

        let profile = Profile::from_bytes(&read(case["file"].as_str().unwrap())).ok();
        assert_eq!(json!(profile.is_some()), expected["loaded"], "{name}");
        let hotness = profile
            .as_ref()
            .map(|profile| Hotness::new(profile, &options).unwrap())
            .unwrap_or_default();
        for (query, keys) in expected["queries"].as_object().into_iter().flatten() {
            for (key, value) in keys.as_object().unwrap() {
                assert_eq!(&answer(&hotness, query, key), value, "{name}: {query} {key}");
            }
        }
        let mut dump = Vec::new();
        hotness.dump(&mut dump).unwrap();
        let package = profile.as_ref().and_then(|profile| profile.package.clone());
        for (key, found) in [
            ("literal_count", json!(hotness.literal_count())),
            ("package", json!(package.unwrap_or_default())),
            ("threshold", json!(hotness.threshold())),
        ] {
            assert_eq!(expected.get(key).unwrap_or(&found), &found, "{name}: {key}");
        }
        if let Some(path) = expected["dump"].as_str() {
            assert_eq!(String::from_utf8(dump), String::from_utf8(read(path)), "{name}");
        }
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn a_range_one_past_the_end_is_skipped() {
    let profile = Profile::from_bytes(&read("edited/counter-range-off-by-one.prof")).unwrap();
    let hotness = Hotness::new(&profile, &Options::default()).unwrap();
    let has_counters = |method, signature| {
        hotness
            .block_counters(&FunctionName::new("Ljava/lang/String;", method, signature).key())
            .is_some()
    };
    assert!(has_counters("length", "()I") && !has_counters("<init>", "([C)V"));
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn rewriting_keeps_the_content_and_the_size() {
    for folder in ["real", "written"] {
        let paths =
            fs::read_dir(corpus("maple").join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let paths: Vec<_> = paths.filter(|path| !path.ends_with("LICENSE")).collect();
        assert!(paths.len() >= 8);
        for path in paths {
            let original = fs::read(&path).unwrap();
            let profile = Profile::from_bytes(&original).unwrap();
            let rewritten = profile.to_bytes().unwrap();
            assert_eq!(
                (Profile::from_bytes(&rewritten).unwrap(), rewritten.len()),
                (profile, original.len()),
                "{path:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn names_are_mangled_as_upstream_does() {
    let cases = list("mangling.json");
    assert!(cases.len() > 50);
    for case in cases {
        let [name, encoded] = ["name", "encoded"].map(|key| case[key].as_str().unwrap());
        assert_eq!(mangle(name), encoded);
        let lossy = name.replace('.', "/").replace('[', "A");
        assert_eq!(demangle(encoded), case["decoded"].as_str().unwrap_or(&lossy));
    }
}
