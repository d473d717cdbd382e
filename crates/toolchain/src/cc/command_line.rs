//! Reads a C or C++ compiler's command line, to learn what it makes.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::words::expand;

/// Options whose value is the next argument.
const TAKES_VALUE: &str = "-o -x -D -U -I -L -l -B -T -u -e -z -F -MF -MT -MQ -MJ -include -imacros \
    -include-pch -isystem -isystem-after -idirafter -iquote -iprefix -iwithprefix -iwithprefixbefore \
    -isysroot -ivfsoverlay -cxx-isystem --sysroot -target -arch -rpath -mllvm --param --config \
    -resource-dir -serialize-diagnostics --serialize-diagnostics -dumpdir --output \
    -A -aux-info -dumpbase -dumpbase-ext -imultiarch -imultilib -specs -wrapper \
    -Xclang -Xlinker -Xassembler -Xpreprocessor -Xanalyzer";
/// With one of these, the result is no object file.
const MAKES_NO_CODE: &str = "-E -S -M -MM -fsyntax-only -emit-llvm -emit-ast --analyze --precompile \
    -### -cc1 -cc1as --version --help -dumpversion -dumpfullversion -dumpmachine -dumpspecs";
/// The prefixes of the options that only ask a question.
const QUERIES: [&str; 3] = ["-print-", "--print-", "--help="];
const SOURCES: &str = "c C cc cp cpp CPP cxx c++ cppm ixx m mm i ii s S sx ll bc";
const ASSEMBLY: &str = "s S sx";
const HEADERS: &str = "h H hh hpp hxx";
/// The prefixes of the options that name the output or a dependency file.
const NAMES_AN_OUTPUT: [&str; 5] = ["-o", "--output", "-M", "-Wp,-M", "-Wl,--dependency-file="];
/// Where CMake and Meson try the compiler.
const PROBE_FOLDERS: &str = "CMakeScratch CMakeTmp CompilerIdC CompilerIdCXX meson-private";

fn among(list: &str, word: &OsStr) -> bool {
    list.split(' ').any(|known| word == known)
}

fn has_prefix(argument: &OsStr, prefix: &str) -> bool {
    argument.as_bytes().starts_with(prefix.as_bytes())
}

fn has_extension(list: &str, path: &Path) -> bool {
    path.extension().is_some_and(|extension| among(list, extension))
}

/// Whether `path` has the name of a file that a C or C++ compiler turns into code.
pub(crate) fn is_source(path: &Path) -> bool {
    has_extension(SOURCES, path) && !has_extension(ASSEMBLY, path)
}

/// A run of the compiler that writes object files or links.
#[derive(Debug, Default)]
pub(crate) struct Invocation {
    /// The arguments, with response files expanded.
    pub(crate) arguments: Vec<OsString>,
    pub(crate) has_response_file: bool,
    pub(crate) compiles: bool,
    /// Whether it compiles anything but assembly.
    pub(crate) generates_code: bool,
    pub(crate) links: bool,
    pub(crate) optimizes: bool,
    /// Whether the link makes another object file.
    pub(crate) is_partial: bool,
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) outputs: Vec<PathBuf>,
    /// The inputs that are compiled. Without `-o` or a link, each has an output.
    sources: Vec<PathBuf>,
}

impl Invocation {
    /// Returns `None` for a command that must run untouched. That includes the probes of a
    /// configure step, since every stage needs the same answers as the ordinary build.
    pub(crate) fn parse(given: &[OsString], folder: &Path) -> Option<Self> {
        let (arguments, has_response_file) = expand(given);
        let mut parsed = Self { links: true, has_response_file, ..Self::default() };
        let (mut output, mut language, mut sources) = (None, None, Vec::new());
        let (mut words, mut options_ended) = (arguments.iter(), false);
        while let Some(word) = words.next() {
            if options_ended || word == "-" || !has_prefix(word, "-") {
                let path = PathBuf::from(word);
                let language = language.filter(|&it: &&[u8]| it != b"none");
                if language.map_or(has_extension(HEADERS, &path), |it| it.ends_with(b"-header")) {
                    parsed.links = false;
                    sources.push(path.clone());
                } else if language.is_some() || has_extension(SOURCES, &path) {
                    let is_assembly = match language {
                        Some(name) => name.starts_with(b"assembler"),
                        None => has_extension(ASSEMBLY, &path),
                    };
                    parsed.generates_code |= !is_assembly;
                    sources.push(path.clone());
                }
                parsed.inputs.push(path);
            } else if among(MAKES_NO_CODE, word) || QUERIES.iter().any(|it| has_prefix(word, it)) {
                return None;
            } else {
                let value = if among(TAKES_VALUE, word) { Some(words.next()?) } else { None };
                match (word.as_bytes(), value.map(|value| value.as_bytes())) {
                    (b"-o" | b"--output", Some(path)) => output = Some(path),
                    (b"-x", Some(name)) | ([b'-', b'x', name @ ..], None) => language = Some(name),
                    ([b'-', b'o', path @ ..], None) => output = Some(path),
                    (b"-c", _) => parsed.links = false,
                    ([b'-', b'O', level @ ..], _) => parsed.optimizes = level != b"0",
                    (b"-r" | b"-Wl,-r" | b"-Wl,--relocatable", _) => parsed.is_partial = true,
                    (b"--", _) => options_ended = true,
                    (other, _) if other.starts_with(b"--output=") => output = Some(&other[9..]),
                    _ => {}
                }
            }
        }
        parsed.compiles = !sources.is_empty();
        parsed.outputs = match output {
            Some(path) => vec![OsStr::from_bytes(path).into()],
            None if parsed.links => vec!["a.out".into()],
            None => {
                let names = sources.iter().filter_map(|source| source.file_name());
                names.map(|name| Path::new(name).with_extension("o")).collect()
            }
        };
        // A link can have all its inputs in `-Wl,` and `-l` options.
        let has_work = !parsed.inputs.is_empty() || output.is_some();
        parsed.arguments = arguments;
        parsed.sources = sources;
        (has_work && !parsed.is_probe(folder)).then_some(parsed)
    }

    pub(crate) fn source_count(&self) -> usize {
        self.sources.len()
    }

    /// Whether a source comes from standard input, so that the compilation cannot be repeated.
    pub(crate) fn reads_standard_input(&self) -> bool {
        self.inputs.iter().any(|input| input == Path::new("-"))
    }

    /// The arguments that make the output with this index again, once `-o` is added, and write
    /// no dependency file. `None` if that cannot be done.
    pub(crate) fn arguments_for(&self, output: usize) -> Option<Vec<OsString>> {
        if self.reads_standard_input() || self.inputs.contains(&self.outputs[output]) {
            return None;
        }
        let is_other_source = |word: &OsStr| {
            let position = self.sources.iter().position(|source| source == word);
            self.outputs.len() > 1 && position.is_some_and(|index| index != output)
        };
        let mut kept = Vec::new();
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            let value = if among(TAKES_VALUE, word) { words.next() } else { None };
            let names_output = NAMES_AN_OUTPUT.iter().any(|prefix| has_prefix(word, prefix));
            if !names_output && !is_other_source(word) {
                kept.extend([word].into_iter().chain(value).cloned());
            }
        }
        Some(kept)
    }

    fn is_probe(&self, folder: &Path) -> bool {
        let is_discarded = |path: &PathBuf| path == Path::new("-") || path.starts_with("/dev/null");
        let is_trial = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| stem == "conftest")
                || folder.join(path).iter().any(|part| among(PROBE_FOLDERS, part))
        };
        self.outputs.iter().any(is_discarded)
            || self.inputs.iter().chain(&self.outputs).any(is_trial)
    }

    /// Takes out the options that drop the symbol table, and tells whether there were any.
    pub(crate) fn remove_stripping(&mut self) -> bool {
        let strips = |option: &[u8]| matches!(option, b"-s" | b"--strip-all" | b"-strip-all");
        let (mut kept, mut found) = (Vec::<OsString>::new(), false);
        let mut words = std::mem::take(&mut self.arguments).into_iter();
        while let Some(word) = words.next() {
            if among(TAKES_VALUE, &word) {
                let value = words.next().unwrap_or_default();
                if word == "-Xlinker" && strips(value.as_bytes()) {
                    found = true;
                } else {
                    kept.extend([word, value]);
                }
            } else if has_prefix(&word, "-Wl,") {
                let (dropped, rest): (Vec<_>, Vec<_>) =
                    word.as_bytes().split(|&byte| byte == b',').partition(|it| strips(it));
                found |= !dropped.is_empty();
                if rest.len() > 1 {
                    kept.push(OsString::from_vec(rest.join(&b',')));
                }
            } else if word == "-s" {
                found = true;
            } else {
                kept.push(word);
            }
        }
        self.arguments = kept;
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cc::split_words;

    fn parse(line: &str) -> Option<Invocation> {
        Invocation::parse(&split_words(line.as_bytes()), "/project".as_ref())
    }

    #[test]
    fn outputs_are_known_with_and_without_a_name() {
        for (line, compiles, links, outputs) in [
            ("-O2 -c src/a.c b.cc", true, false, &["a.o", "b.o"][..]),
            ("-MT x.o -MF x.d -include pre.h -c a.c -oout/a.o", true, false, &["out/a.o"]),
            ("a.o libb.a -lm", false, true, &["a.out"]),
            ("-xc program.txt -x none b.o --output=app", true, true, &["app"]),
            ("-Wl,--whole-archive,liba.a -shared -o liba.so", false, true, &["liba.so"]),
            ("-x c++-header all.hpp -o all.pch", true, false, &["all.pch"]),
            ("-Xlinker -E -o app -- -odd.c", true, true, &["app"]),
        ] {
            let parsed = parse(line).expect(line);
            assert_eq!((parsed.compiles, parsed.links), (compiles, links), "{line}");
            assert_eq!(parsed.outputs, outputs.iter().map(PathBuf::from).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_outputs_are_those_that_real_compilers_write() {
        let shared =
            ["-c a.c sub/b.c", "-O2 a.c", "-I sub -c sub/b.c -oout.o", "-r a.c --output=all.o"];
        let gcc_only = ["-dumpbase x.c -c a.c", "-aux-info /dev/null -imultilib y.c -c a.c"];
        let for_gcc = shared.iter().chain(&gcc_only).map(|line| ("gcc", line));
        for (compiler, line) in for_gcc.chain(shared.iter().map(|line| ("clang-22", line))) {
            let scratch = updraft_testkit::scratch();
            let script = format!(
                "mkdir sub; echo 'int main(void) {{}}' | tee a.c >sub/b.c
                {compiler} {line} 2>/dev/null; rm -r a.c sub; ls"
            );
            let mut shell = std::process::Command::new("sh");
            let listing =
                updraft_testkit::run(shell.args(["-ec", &script]).current_dir(scratch.path()));
            let written: Vec<_> = listing.lines().map(PathBuf::from).collect();
            assert_eq!(parse(line).unwrap().outputs, written, "{compiler} {line}");
        }
    }

    #[test]
    fn each_output_can_be_made_again_alone() {
        let again = |line, output| parse(line).unwrap().arguments_for(output);
        assert_eq!(
            again("-MD -MF x.d -MTx.o -I a.c -c a.c -o x.o", 0).unwrap(),
            ["-I", "a.c", "-c", "a.c"]
        );
        assert_eq!(again("-O2 -c a.c b.c", 1).unwrap(), ["-O2", "-c", "b.c"]);
        assert_eq!(
            again("a.c b.c -Xlinker -Map -oapp", 0).unwrap(),
            ["a.c", "b.c", "-Xlinker", "-Map"]
        );
        assert_eq!(again("-xc -c - -o a.o", 0), None);
    }

    #[test]
    fn queries_and_probes_are_left_alone() {
        for line in [
            "-v",
            "-E a.c -o a.i",
            "-print-file-name=libc.a",
            "-c -emit-llvm a.c",
            "-o conftest conftest.c",
            "-c -x c /dev/null -o /dev/null",
            "-c src.c -o CMakeFiles/CMakeScratch/TryCompile-1/src.o",
            "a.c -o",
        ] {
            assert!(parse(line).is_none(), "{line}");
        }
    }

    #[test]
    fn every_way_to_strip_is_taken_out() {
        let mut link = parse("a.o -s -Wl,-O1,-s -Wl,--strip-all -Xlinker -s -o -s").unwrap();
        assert!(link.remove_stripping());
        assert_eq!(link.arguments, ["a.o", "-Wl,-O1", "-o", "-s"]);
        assert!(!link.remove_stripping());
    }
}
