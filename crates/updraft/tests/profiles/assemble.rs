//! Small `.abc` files and packages, spelled out field by field.

/// A method's name and code. Each byte of the code is on its own line, from line 10.
pub(crate) type Source<'a> = (&'a str, &'a [u8]);

pub(crate) struct Assembled {
    pub(crate) bytes: Vec<u8>,
    pub(crate) checksum: u32,
    pub(crate) class: u32,
    pub(crate) methods: Vec<u32>,
}

struct Image(Vec<u8>);

impl Image {
    fn bytes(&mut self, bytes: &[u8]) -> u32 {
        self.0.extend(bytes);
        (self.0.len() - bytes.len()) as u32
    }

    fn words(&mut self, words: &[u32]) -> u32 {
        self.bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }

    fn string(&mut self, text: &str) -> u32 {
        self.bytes(&[&[text.len() as u8 * 2 + 1], text.as_bytes(), &[0]].concat())
    }

    fn patch(&mut self, at: usize, words: &[u32]) {
        self.0.splice(at..at + 4 * words.len(), words.iter().flat_map(|word| word.to_le_bytes()));
    }
}

/// A file with one class. Every static method takes an `i32` and an object of that class.
pub(crate) fn abc(is_static: bool, descriptor: &str, sources: &[Source]) -> Assembled {
    let mut image = Image(b"PANDA\0\0\0\0\0\0\0".to_vec());
    image.bytes(if is_static { &[0, 1, 0, 7] } else { &[12, 0, 6, 0] });
    image.0.resize(if is_static { 72 } else { 60 }, 0);
    let class_index = image.words(&[0]);
    let next_byte_next_line = 12 + 15 + 5;
    let program = image.bytes(&[[next_byte_next_line; 40].as_slice(), &[0]].concat());
    let programs = image.words(&[program]);
    let debug_info = image.bytes(&[if is_static { 10 } else { 9 }, 0, 0, 0]);
    let prototype = image.bytes(&[0x71, 0x0e, 0, 0]);
    let prototypes = image.words(&[prototype]);
    let region = image.words(&[0, u32::MAX, 1, class_index, 0, 0, 0, 0, 1, prototypes]);
    let source_file = image.string("src/Main.ets");
    let parts: Vec<_> = (sources.iter())
        .map(|(name, code)| {
            (image.string(name), image.bytes(&[&[4, 0, code.len() as u8, 0], *code].concat()))
        })
        .collect();

    let class = image.string(descriptor);
    image.bytes(&[0, 0, 0, 0, 0, 0, sources.len() as u8, 7]);
    image.words(&[source_file]);
    image.bytes(&[0]);
    let method = |&(name, code): &(u32, u32)| {
        let offset = image.words(&[0, name]);
        image.bytes(
            &[&[0, 1], &code.to_le_bytes()[..], &[5], &debug_info.to_le_bytes(), &[0]].concat(),
        );
        offset
    };
    let methods = parts.iter().map(method).collect();

    image.patch(class_index as usize, &[class]);
    let places = if is_static { [32, 48, 64] } else { [28, 36, 52] };
    for (at, table) in places.into_iter().zip([class_index, programs, region]) {
        image.patch(at, &[1, table]);
    }
    image.patch(16, &[image.0.len() as u32]);
    let (low, high) = image.0[12..].iter().fold((1, 0), |(low, high), &byte| {
        ((low + u32::from(byte)) % 65521, (high + low + u32::from(byte)) % 65521)
    });
    image.patch(8, &[high << 16 | low]);
    Assembled { bytes: image.0, checksum: high << 16 | low, class, methods }
}

/// Packs `abc` as an app build does, with a real zip writer.
pub(crate) fn hap(abc: &[u8], compression: &str) -> Vec<u8> {
    let folder = updraft_testkit::scratch();
    std::fs::write(folder.path().join("modules.abc"), abc).unwrap();
    let script = format!(
        "import zipfile\nwith zipfile.ZipFile('out', 'w', zipfile.{compression}) as package:\n \
         package.writestr('module.json', '{{}}')\n package.write('modules.abc', 'ets/modules.abc')"
    );
    updraft_testkit::run(
        std::process::Command::new("python3").args(["-c", &script]).current_dir(&folder),
    );
    std::fs::read(folder.path().join("out")).unwrap()
}
