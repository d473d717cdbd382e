use std::fmt::Write;
use std::fs;

use updraft_ark::abc::{AbcFile, is_abc};
use updraft_testkit::corpus;

use crate::{adler, damage};

const FILES: [&str; 3] = ["shapes", "app", "dynamic/demo"];

fn corpus_file(name: &str) -> Vec<u8> {
    fs::read(corpus(&format!("ark-static/abc/{name}"))).unwrap()
}

fn listing(file: &AbcFile) -> Result<String, std::fmt::Error> {
    let mut text = format!("checksum\t{:08x}\n", file.checksum());
    for class in file.classes() {
        let kind = if class.is_foreign { "foreign-class" } else { "class" };
        writeln!(text, "{kind}\t{}\t{}", class.offset, class.descriptor)?;
        for method in &class.methods {
            let size = file.code(method).map_or("-".into(), |code| code.len().to_string());
            writeln!(text, "method\t{}\t{}\t{size}", method.offset, method.name)?;
            let lines = file.lines(method).unwrap_or_default();
            for instruction in file.instructions(method).unwrap_or_default() {
                // Upstream counts the lines of dynamic files from 0.
                let line = lines
                    .line(instruction.pc)
                    .map(|line| i64::from(line) - i64::from(!file.is_static()));
                writeln!(text, "insn\t{}\t{}\t{instruction}", instruction.pc, line.unwrap_or(-1))?;
            }
        }
    }
    Ok(text)
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn listings_equal_upstreams() {
    for name in FILES {
        let bytes = corpus_file(&format!("{name}.abc"));
        assert!(is_abc(&bytes[..32]));
        let expected = String::from_utf8(corpus_file(&format!("{name}.listing.tsv"))).unwrap();
        assert_eq!(listing(&AbcFile::from_bytes(bytes).unwrap()).unwrap(), expected);
    }
}

#[test]
#[ignore = "needs UPDRAFT_CORPUS"]
fn damage_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, rounds) in FILES.into_iter().zip([2000, 2000, 200]) {
        let sound = corpus_file(&format!("{name}.abc"));
        for _ in 0..rounds {
            let mut bytes = sound.clone();
            damage(&mut bytes, 12, &mut random);
            let checksum = adler(1, &bytes[12..]);
            bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
            match AbcFile::from_bytes(bytes) {
                Ok(file) => {
                    listing(&file).unwrap();
                    file.classes()
                        .iter()
                        .flat_map(|class| &class.methods)
                        .for_each(|method| drop(file.signature(method)));
                }
                Err(error) => assert!(error.offset <= sound.len() as u64, "{error}"),
            }
        }
    }
}
