//! Items of an abc file can share their parts, which must not multiply the work.

use updraft_ark::abc::AbcFile;
use updraft_ark::dynamic_ap::Profile;

use crate::adler;

fn uleb(value: usize) -> [u8; 3] {
    [value as u8 | 0x80, (value >> 7) as u8 | 0x80, (value >> 14) as u8]
}

/// A dynamic file whose methods all have one name, one body and one line program.
#[derive(Default)]
struct Sharing {
    methods: usize,
    name: usize,
    code: usize,
    line_steps: usize,
    regions: usize,
}

impl Sharing {
    fn read(self) -> Result<AbcFile, String> {
        let mut file = b"PANDA\0\0\0\0\0\0\0\x0c\0\x06\0".to_vec();
        file.resize(60, 0);
        let mut add = |parts: &[&[u8]]| {
            let offset = file.len() as u32;
            file.extend(parts.concat());
            offset.to_le_bytes()
        };
        let name = add(&[&[1], &vec![b'f'; self.name], &[0]]);
        let code = add(&[&[0, 0], &uleb(self.code), &[0], &vec![0; self.code]]);
        let program = add(&[&vec![7; self.line_steps], &[0]]);
        let debug_info = add(&[&[1, 0, 0, 0]]);
        let method = [&[0; 4][..], &name, &[0, 1], &code, &[5], &debug_info, &[0]].concat();
        let class = add(&[&[0; 8], &uleb(self.methods), &[0], &method.repeat(self.methods)]);
        let tables = [
            (28, 1, add(&[&class])),
            (36, 1, add(&[&program])),
            (52, self.regions as u32, add(&[&vec![0; 40 * self.regions]])),
        ];
        for (at, count, offset) in tables {
            file[at..at + 8].copy_from_slice([count.to_le_bytes(), offset].as_flattened());
        }
        let size = file.len() as u32;
        file[16..20].copy_from_slice(&size.to_le_bytes());
        let checksum = adler(1, &file[12..]);
        file[8..12].copy_from_slice(&checksum.to_le_bytes());
        AbcFile::from_bytes(file).map_err(|error| error.to_string())
    }
}

#[test]
fn shared_parts_have_limits() {
    let many = || Sharing { methods: 1000, ..Sharing::default() };
    assert!(Sharing { name: 100, code: 100, regions: 4096, ..many() }.read().is_ok());
    for (file, limit) in [
        (Sharing { name: 10_000, ..many() }, "32 times"),
        (Sharing { code: 10_000, ..many() }, "32 times"),
        (Sharing { name: 65_537, ..many() }, "64 KiB"),
        (Sharing { regions: 4097, ..many() }, "4,096 regions"),
    ] {
        updraft_testkit::assert_mentions(&file.read().unwrap_err(), &[limit]);
    }
}

#[test]
fn a_line_program_must_fit_its_method() {
    let has_lines = |code| {
        let file = Sharing { methods: 1, code, line_steps: 5000, ..Sharing::default() };
        let file = file.read().unwrap();
        file.lines(&file.classes()[0].methods[0]).is_ok()
    };
    assert_eq!([10, 1000].map(has_lines), [false, true]);
}

/// Inserting them one by one took minutes.
#[test]
fn a_dump_may_list_many_sites_in_any_order() {
    let sites: Vec<_> = (0..100_000).rev().map(|offset| format!("{offset}:1")).collect();
    let dump = format!(
        "Profiler Version: 0.0.0.8\nPanda file sumcheck list: [ 1 ]\nr: [ 1/1/CALL_MODE/f/0x00000001/[{}] ]",
        sites.join("|")
    );
    let profile = Profile::from_dump(&dump).unwrap();
    let offsets = profile.methods().flat_map(|(_, _, method)| method.scalars());
    assert!(offsets.map(|site| site.offset).eq(0..100_000));
}
